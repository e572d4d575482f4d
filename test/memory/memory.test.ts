import { describe, expect, it } from "vitest";
import { DAY } from "../../src/base/time/clock.js";
import { promptTokens } from "../../src/models/messages.js";
import { ModelError } from "../../src/models/model.js";
import * as models from "../models/harness.js";
import { BOB, channel, MANAGER, startBot, type TestBot } from "../support/bot.js";
import { gate, type Seen } from "../support/scripted-model.js";

const SMALL = { CONTEXT_TOKENS: "4000" };
const isSummary = ({ system }: { system: string }) => system.includes("running summary");
const summaryOf = async (bot: TestBot) => (await bot.store.memories.get("test:10")).summary?.text;

/** Talks until `turns` turns of about 300 tokens each have been answered. */
async function chatter(bot: TestBot, turns: number, member = BOB) {
  for (let index = 0; index < turns; index++) await bot.ask(`闲聊${index}${"啊".repeat(200)}`, { member });
}

/** A model whose summary holds whatever it was shown of the secret. */
function faithful(request: Seen) {
  if (!isSummary(request)) return "OK";
  return request.asked.includes("发票抬头") ? "Summary: 发票抬头 was given." : "Summary: small talk.";
}

describe("the window", () => {
  it("keeps every request whole and within the limit while turns with tools leave it", async () => {
    // The system prompt and the tools take about 3,600 of these.
    const bot = await startBot({ settings: { CONTEXT_TOKENS: "5000" } });
    bot.model.respondWith((request) =>
      isSummary(request) || request.results.length > 0
        ? "OK"
        : { calls: [["calculate", { expression: "2^200" }], ["list_reminders"]] },
    );
    await chatter(bot, 25);
    const opening = bot.model.requests.filter(({ current }) => current.length === 1);
    expect(Math.max(...opening.map(({ tokens }) => tokens))).toBeLessThanOrEqual(5000);
    expect(bot.model.requests.filter(isSummary).length).toBeGreaterThan(2);
  });

  it("fits 20,000 Chinese characters into 8,000 tokens, and says what was left out", async () => {
    const bot = await startBot({ settings: { CONTEXT_TOKENS: "8000" } });
    bot.model.respondWith("好");
    await chatter(bot, 15);
    expect(await bot.ask("长".repeat(20_000))).toMatch(/消息太长，我只读了前 3,6\d\d 个字符/);
    await bot.ask("hi");
    expect(Math.max(...bot.model.requests.map(({ tokens }) => tokens))).toBeLessThanOrEqual(8000);
  });

  it("shrinks when the provider counts more than was estimated", async () => {
    // Half of this still leaves more beside the tools than the quarter that history always keeps.
    const bot = await startBot({ settings: { CONTEXT_TOKENS: "12000" } });
    bot.model.respondWith(({ tokens }) => ({ text: "OK", usage: { input: tokens * 2 } }));
    await chatter(bot, 25);
    expect(
      Math.max(...bot.model.requests.filter((seen) => !isSummary(seen)).map(({ tokens }) => tokens * 2)),
    ).toBeLessThanOrEqual(12_000);
  });

  it("trims and retries once when the prompt is too long", async () => {
    const bot = await startBot();
    bot.model.respondWith("OK");
    await chatter(bot, 6);
    const tooLong = { error: new ModelError("too_long") };
    bot.model.script(tooLong, "Fits now.");
    expect(await bot.ask("more please")).toBe("Fits now.");
    expect(bot.model.requests.slice(6, 8).map(({ history }) => history.length)).toEqual([6, 3]);
    bot.model.script(tooLong, tooLong);
    expect(await bot.ask("and more")).toContain("too long for the model");
  });

  it("reads at least 90% of input from the cache over 150 turns, with the real SDK", async () => {
    const { server: claude, model: realModel } = await models.claude();
    const bot = await startBot({ realModel });
    claude.respondWith((request) => {
      const wantsTool =
        request.lastUserText.includes("算") && request.toolResults.length === 0 && !isSummary(request);
      if (wantsTool) return { calls: [{ name: "calculate", input: { expression: "6*7" } }] };
      return { text: "这是回答。Here is the answer. ".repeat(20), chunkSize: 1000 };
    });
    for (let turn = 0; turn < 150; turn++)
      await bot.ask(`${turn % 4 ? "聊" : "算"} ${turn}：${"中英 mixed text，".repeat(15)}`);

    const total = (count: (request: (typeof claude.requests)[number]) => number) =>
      claude.requests.reduce((sum, one) => sum + count(one), 0);
    const share = total(({ usage }) => usage.cacheRead) / total(({ usage }) => promptTokens(usage));
    expect(claude.violations).toEqual([]);
    expect(claude.requests.filter(isSummary).length).toBeGreaterThanOrEqual(2);
    expect(share).toBeGreaterThanOrEqual(0.9);
  }, 90_000);

  it("counts the reasoning that DeepSeek is sent back on every turn", async () => {
    const { server: deepseek, model: realModel } = await models.deepseek({}, { flavour: "deepseek" });
    const bot = await startBot({ realModel, settings: { CONTEXT_TOKENS: "8000" } });
    deepseek.respondWith(() => ({ text: "好", thinking: "想".repeat(1500) }));
    for (let turn = 0; turn < 20; turn++) await bot.ask("问");
    expect(deepseek.violations).toEqual([]);
    expect(Math.max(...deepseek.requests.map(({ usage }) => promptTokens(usage)))).toBeLessThan(8000);
  });

  it("never takes a store error for an empty history", async () => {
    const bot = await startBot();
    bot.model.script("Noted.");
    await bot.ask("remember this");
    await bot.store.database.db
      .insertInto("keyv")
      .values({ key: "memory:test:10", value: "{broken" })
      .execute();
    expect(await bot.ask("what was it?")).toContain("Your message is saved");
    expect(bot.model.requests).toHaveLength(1);
  });

  it("passes over a damaged turn", async () => {
    const bot = await startBot();
    bot.model.respondWith("OK");
    await bot.ask("one", { id: "1" });
    await bot.ask("two");
    await bot.store.database.db
      .updateTable("turns")
      .set({ steps: "[{}]" })
      .where("id", "=", "test:1")
      .execute();
    expect(await bot.ask("three")).toBe("OK");
    expect(bot.model.last.history).toHaveLength(1);
    expect(bot.logs).toContainEqual(
      expect.objectContaining({ msg: "skipped a damaged turn", turn: "test:1" }),
    );
  });
});

describe("the summary and recall", () => {
  async function withSecretOutOfWindow(options: Parameters<typeof startBot>[0] = {}) {
    const bot = await startBot({ settings: SMALL, ...options });
    bot.model.respondWith(faithful);
    await bot.ask("我们公司的发票抬头是蓝鲸科技");
    await chatter(bot, 12);
    return bot;
  }

  async function recall(bot: TestBot, place = channel("10")) {
    let found = "";
    bot.model.script({ calls: [["search_history", { query: "發票" }]] }, ({ results }) => {
      found = results[0]?.content ?? "";
      return "OK";
    });
    await bot.ask("找一下", { place, member: BOB });
    return found;
  }

  it("carry what has left the window, within its own conversation", async () => {
    const bot = await withSecretOutOfWindow();
    await bot.ask("hi");
    const { allText } = bot.model.requests.findLast((seen) => !isSummary(seen)) as Seen;
    expect(allText).toContain("<chat:summary>\nSummary: 发票抬头 was given.");
    expect(allText).not.toContain("蓝鲸科技");
    expect(await recall(bot)).toMatch(/"speaker":"Mei","id":"1","date":"\d{4}-\d\d-\d\d.*蓝鲸科技/);
    expect(await recall(bot, channel("11"))).toContain("Nothing");
  });

  it.each(["reset", "forget"])("lose what /%s deletes", async (command) => {
    const bot = await withSecretOutOfWindow();
    await bot.command(command, {}, { may: MANAGER });
    expect(await summaryOf(bot)).toBeUndefined();
    expect(await recall(bot)).toContain("Nothing");
    // What others said is summarised anew.
    expect(await summaryOf(bot)).toBe(command === "forget" ? "Summary: small talk." : undefined);
  });

  it("leave no copy behind in the turn that searched", async () => {
    const bot = await withSecretOutOfWindow();
    expect(await recall(bot)).toContain("蓝鲸科技");
    await bot.command("forget");
    expect(
      JSON.stringify(await bot.store.database.db.selectFrom("turns").selectAll().execute()),
    ).not.toContain("蓝鲸科技");
  });

  it("lose what is past RETENTION_DAYS", async () => {
    let ahead = 0;
    const bot = await withSecretOutOfWindow({ now: () => Date.now() + ahead });
    ahead = 89 * DAY;
    await bot.tidy();
    expect(await summaryOf(bot)).toContain("发票抬头");
    await bot.ask("a recent turn");
    ahead = 91 * DAY;
    await bot.tidy();
    expect(await summaryOf(bot)).toBeUndefined();
    expect((await bot.memory.turns("test:10", 1, Infinity, 100)).map(({ request }) => request.text)).toEqual([
      "a recent turn",
    ]);
  });

  it("trims anyway when summarising fails, and summarises later", async () => {
    const bot = await startBot({ settings: SMALL });
    bot.model.respondWith((request) => (isSummary(request) ? { error: new ModelError("no_credit") } : "OK"));
    await bot.ask("发票抬头");
    await chatter(bot, 10);
    expect((await bot.store.memories.get("test:10")).windowStart).toBeGreaterThan(1);
    expect(await summaryOf(bot)).toBeUndefined();
    bot.model.respondWith(faithful);
    await bot.ask("hi");
    expect(await summaryOf(bot)).toContain("发票抬头");
  });

  it("does not store a summary of turns that were erased while it was being written", async () => {
    const bot = await startBot({ settings: SMALL });
    const erased = gate();
    bot.model.respondWith((request) => {
      if (!isSummary(request)) return "OK";
      if (request.asked.includes("发票抬头")) void bot.command("forget").then(erased.open);
      return { text: faithful(request), hold: erased };
    });
    await bot.ask("发票抬头");
    await chatter(bot, 12);
    expect(await summaryOf(bot)).toBe("Summary: small talk.");
  });

  it("offers the channel's last messages only with Message Content, and to those who may read them", async () => {
    const bot = await startBot();
    bot.model.respondWith(({ results }) => results[0]?.content ?? { calls: [["read_recent_messages"]] });
    bot.platform.recent = [{ author: "Li", text: "周五发布", files: [] }];
    bot.platform.sights.set("10 1", "live");
    expect(await bot.ask("总结一下刚才的讨论", { member: BOB })).toContain("Unknown tool");
    bot.platform.hears = true;
    expect(await bot.ask("总结一下刚才的讨论")).toContain("may not read");
    expect(await bot.ask("总结一下刚才的讨论", { member: BOB })).toContain('"Li": 周五发布');
  });
});

it("tells two members of one name apart for the summariser", async () => {
  const bot = await startBot({ settings: SMALL });
  bot.model.respondWith(faithful);
  await bot.ask("我对花生过敏", { member: { id: "7", name: "小王", roles: [] } });
  await bot.ask("我最爱吃花生", { member: { id: "8", name: "小王", roles: [] } });
  await chatter(bot, 14);
  const { asked } = bot.model.requests.find(isSummary) ?? {};
  expect(asked).toMatch(/from="小王" id="7"[^>]*>\n我对花生过敏.*from="小王" id="8"[^>]*>\n我最爱吃花生/s);
});
