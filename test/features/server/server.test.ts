import { expect, it, vi } from "vitest";
import { z } from "zod";
import { defineTool } from "../../../src/agent/tool.js";
import type { Member } from "../../../src/base/place.js";
import { maySchedule } from "../../../src/features/reminders/rights.js";
import {
  BOB,
  type BotOptions,
  channel,
  direct,
  GENERAL,
  MANAGER,
  MEI,
  restart,
  startBot,
} from "../../support/bot.js";
import { lockDatabase } from "../../support/database-faults.js";
import { MemoryPlatform } from "../../support/memory-platform.js";

const ELSEWHERE = channel("20", "200");
const ROLE = { id: "77", name: "Helpers" };
const DELEGATE: Member = { ...BOB, roles: [ROLE.id] };

async function start(options: BotOptions = {}) {
  const platform = Object.assign(new MemoryPlatform(), {
    isModerator: async () => false,
    rolesOf: async (_: unknown, { id }: Member) => (id === BOB.id ? DELEGATE.roles : []),
  });
  const bot = await startBot({ platform, ...options });
  bot.model.respondWith("ok");
  const set = async (given: Record<string, string>) =>
    (await bot.command("server", given, { may: MANAGER, role: ROLE })).text;
  const type = async (line: string) => {
    const typed = bot.host.parse(line);
    return (await bot.command("", {}, { ...typed, may: MANAGER })).text;
  };
  const acts = async () =>
    (await bot.store.database.db.selectFrom("acts").select(["kind", "reason"]).execute()).map(
      ({ kind, reason }) => `${kind} ${reason}`,
    );
  return { ...bot, set, type, acts, offered: () => bot.model.last.tools.map(({ name }) => name) };
}

it("gives the persona to this server's channels that have none, until it is cleared", async () => {
  const bot = await start();
  await bot.set({ persona: "A pirate" });
  await bot.command("settings", { persona: "A poet" }, { may: MANAGER, place: channel("11") });
  const personas = async (running: Pick<typeof bot, "ask">) => {
    const found = [];
    for (const place of [GENERAL, channel("11"), ELSEWHERE, direct(MEI)]) {
      await running.ask("Hi", { place });
      found.push(/A (pirate|poet)/.exec(bot.model.last.system)?.[1]);
    }
    return found;
  };
  const again = await restart(bot);
  expect(await personas(again)).toEqual(["pirate", "poet", undefined, undefined]);
  expect((await again.command("settings")).text).toMatch(/Persona of the server.*A pirate/);
  await again.command("server", { clear: "persona" }, { may: MANAGER });
  expect(await personas(again)).toEqual([undefined, "poet", undefined, undefined]);
});

it("counts a role as manager in its own server, but not as more, and not for choosing the role", async () => {
  const bot = await start();
  const asDelegate = async (name: string, options: Record<string, string>, place = GENERAL) =>
    (await bot.command(name, options, { member: DELEGATE, place, role: ROLE })).text;
  expect(await asDelegate("server", {})).toContain("Only");
  expect(await bot.set({ admins: ROLE.id })).toContain("<@&77>");

  expect(await asDelegate("server", { persona: "A pirate" })).toContain("Saved");
  expect(await asDelegate("settings", { persona: "A poet" })).toContain("Saved");
  expect(await asDelegate("server", { persona: "A pirate" }, ELSEWHERE)).toContain("Only");
  expect(await asDelegate("block", { member: MEI.id })).toContain("Only");
  for (const options of [{ admins: ROLE.id }, { admins: "none" }, { clear: "admins" }] as Record<
    string,
    string
  >[])
    expect(await asDelegate("server", options)).toContain("manage the server itself");
  expect(await maySchedule(bot.bot, GENERAL, DELEGATE)).toBe(true);
  expect(await maySchedule(bot.bot, ELSEWHERE, DELEGATE)).toBe(false);
  expect((await bot.command("block", { member: BOB.id }, { may: MANAGER })).text).toContain(
    "cannot block each other",
  );

  await bot.set({ clear: "admins" });
  expect(await asDelegate("server", {})).toContain("Only");
  expect(await maySchedule(bot.bot, GENERAL, DELEGATE)).toBe(false);
});

it("lowers members' budget in this server alone, also one that the operator has raised", async () => {
  const bot = await start({ settings: { USER_DAILY_USD: "5", ROLE_DAILY_USD: "test:77=9" } });
  bot.model.script({ text: "dear", usage: { input: 150_000 } });
  await bot.ask("Hi", { member: DELEGATE });
  expect(await bot.set({ member_budget: "＄０.２５" })).toContain("$0.25");
  expect(await bot.ask("Again", { member: DELEGATE })).toContain("daily budget");
  expect(await bot.ask("Hi", { member: DELEGATE, place: ELSEWHERE })).toBe("ok");
  expect(await bot.ask("Hi")).toBe("ok");
  expect((await bot.command("usage")).text).toMatch(/of \$0.25\nThis server's managers/);
  expect((await bot.command("usage", {}, { place: ELSEWHERE })).text).toMatch(/of \$5.00\nBudgets/);

  const lowered = await restart(bot, { settings: { USER_DAILY_USD: "0.2" } });
  expect((await lowered.command("usage")).text).toContain("of $0.20");
  expect((await lowered.command("server", {}, { may: MANAGER })).text).toContain(
    "$0.20, set by the operator",
  );
});

it.each(["off", "on"])(
  "takes no budget that is too small for one question, with WEB_SEARCH=%s",
  async (WEB_SEARCH) => {
    const bot = await start({ settings: { WEB_SEARCH } });
    const [, least = ""] =
      /answer nobody.*about \$(\d+\.\d+)/s.exec(await bot.set({ member_budget: "0.05" })) ?? [];
    expect(await bot.ask("Hi", { member: DELEGATE })).toContain("daily budget");
    expect(await bot.set({ member_budget: least })).not.toContain("answer nobody");
    expect(await bot.ask("Hi")).toBe("ok");
  },
);

it("neither offers nor runs a tool that is off, even one that goes off while the model thinks", async () => {
  const run = vi.fn(() => "rung");
  const bell = defineTool({ name: "ring", description: "Rings.", input: z.object({}), run });
  const bot = await start({ tools: [bell], settings: { WEB_SEARCH: "on" } });
  const report = ({ results }: { results: { isError: boolean }[] }) => `refused: ${results[0]?.isError}`;
  bot.model.script(async () => {
    await bot.set({ tools_off: "Ring，remember、search_web" });
    return { calls: [["ring"]] };
  }, report);
  expect(await bot.ask("Ring")).toBe("refused: true");
  bot.model.script({ calls: [["ring"]] }, report);
  expect(await bot.ask("Ring")).toBe("refused: true");
  expect([run.mock.calls, bot.model.last.maxSearches]).toEqual([[], 0]);
  expect(bot.offered()).not.toContain("remember");
  expect(bot.bot.hooks.toolsFor(GENERAL, MEI, true).map(({ name }) => name)).not.toContain("ring");

  await bot.ask("Hi", { place: ELSEWHERE });
  expect(bot.offered()).toEqual(expect.arrayContaining(["ring", "remember"]));
  await bot.set({ tools_off: "none" });
  await bot.ask("Hi");
  expect(bot.offered()).toContain("ring");
});

it("offers nowhere what DISABLED_TOOLS names, and warns of a name that is no tool's", async () => {
  const bot = await start({ settings: { DISABLED_TOOLS: "remember, remembr" } });
  await bot.ask("Hi", { place: direct(MEI) });
  expect(bot.offered()).not.toContain("remember");
  expect(await bot.set({})).not.toContain("`remember`");
  expect(bot.logs.find(({ unknown }) => unknown)).toMatchObject({ unknown: ["remembr"] });
});

it("changes nothing if any option is refused", async () => {
  const bot = await start({ settings: { USER_DAILY_USD: "1" } });
  const refusals: [Record<string, string>, string][] = [
    [{ admins: "100" }, "every member"],
    [{ admins: "Helpers" }, "from the list"],
    [{ persona: "x".repeat(4001) }, "at most 4000"],
    [{ tools_off: "remember, fly" }, "no tool named `fly`"],
    [{ clear: "persona" }, "either set"],
    ...["1.01", "-1", "1e-1", "0,5", "lots"].map((member_budget): [Record<string, string>, string] => [
      { member_budget },
      "to $1.00",
    ]),
  ];
  for (const [options, why] of refusals)
    expect(await bot.set({ persona: "A pirate", ...options })).toContain(why);
  expect(await bot.type("/server budget:0.5")).toContain("name it");
  expect(
    (await bot.command("server", { persona: "x" }, { place: direct(MEI), may: MANAGER })).text,
  ).toContain("only in a server");
  const unlock = await lockDatabase(bot);
  expect(await bot.set({ persona: "A pirate" })).toContain("⚠️");
  unlock();
  expect([await bot.access.policies.of(GENERAL), await bot.acts()]).toEqual([{}, []]);
});

it("is typed in Chinese, records each change once, and follows a group to its new id", async () => {
  const bot = await start();
  for (const _ of [1, 2]) await bot.type("/服务器 人设：海盗 成员额度：0.5美元 停用工具：remember");
  await bot.type("/伺服器 清除 停用工具");
  expect((await bot.acts()).sort()).toEqual([
    'set_member_budget "$0.50"',
    'set_persona "海盗"',
    'set_tools_off "remember"',
    "set_tools_off null",
  ]);
  const [from, to] = [channel("100", "100"), channel("300", "300")];
  await bot.host.moved(from, to);
  expect([await bot.access.policies.of(from), await bot.access.policies.of(to)]).toEqual([
    {},
    { persona: "海盗", memberBudget: 0.5 },
  ]);
});
