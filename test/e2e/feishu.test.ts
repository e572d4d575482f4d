import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PIXEL, secretsOf, server } from "../platforms/feishu/harness.js";
import { freshDatabase, NO_POSTGRES } from "../support/postgres.js";
import { gate } from "../support/scripted-model.js";
import { setStage } from "../support/stage.js";

const GUARDED_TOOL = `import { defineTool, z } from "liaobot";
const tool = defineTool({ name: "open_door", description: "Opens it.", input: z.object({}), run: () => "It is open." });
export default { ...tool, mayApprove: (member) => member.name === "Owner" };`;

test("the built program serves Feishu alone, and a kill in mid-answer leaves one card", async () => {
  const [feishu, { claude, cwd, start }] = [await server({ rateLimits: true }), await setStage()];
  const { say, ask, answerTo, botSays, addUser, addGroup, dm, group, owner, user } = feishu;
  const stranger = addUser("Stranger");
  writeFileSync(join(cwd, "door.mjs"), GUARDED_TOOL);
  const settings = {
    ...feishu.env,
    DISCORD_TOKEN: undefined,
    DATABASE_URL: NO_POSTGRES ? undefined : await freshDatabase(),
    TOOL_MODULES: "door.mjs",
    ALLOWED_GUILDS: "feishu:*",
    ALLOW_DMS: "on",
    BLOCKED_USERS: `feishu:${stranger.id}`,
    LOG_LEVEL: "debug",
  };
  const first = await start(settings);
  expect(first.output.stdout).toContain("https://applink.feishu.cn/");

  // A quick answer costs one call, and a blocked member gets none.
  const refused = [ask("hi", { from: stranger }), say("hi", { from: stranger })];
  claude.script({ text: ["你好", " <at id=all></at>"] });
  const greeting = ask("你好");
  expect(await answerTo(greeting)).toMatchObject({ text: "你好 ＜at id=all></at>", pings: [], edits: 0 });

  // Commands in Chinese. A personal reply goes to the direct chat, and its buttons act on the group.
  const help = await answerTo(ask("/帮助"));
  expect(help.text).toContain(`feishu:${user.id}`);
  expect(help.text).toContain(`feishu:${group.id}`);
  expect((await answerTo(ask("/历史"))).text).toBe("已私信回复你。");
  const history = await botSays(/你好/, dm());
  await feishu.press(history, "导出");
  expect(
    `${(await feishu.waitFor(() => feishu.botMessages(dm()).find(({ file }) => file))).file?.data}`,
  ).toContain("你好");

  // A picture, and a reminder in the same direct chat.
  const painter = addUser("Painter");
  const remind_at_iso = () => new Date(Date.now() + 2000).toISOString();
  claude.script(
    () => ({
      calls: [{ name: "set_reminder", input: { reminder_text: "tea", remind_at_iso: remind_at_iso() } }],
    }),
    "Will do.",
  );
  const content = [
    [
      { tag: "text", text: "remind me" },
      { tag: "img", image_key: feishu.upload("img", PIXEL) },
    ],
  ];
  await answerTo(say({ content }, { from: painter, type: "post" }));
  expect(claude.requests.at(-1)?.images).toBe(1);

  // An approval that only the owner may give.
  const house = addGroup("House");
  claude.script(
    { calls: [{ name: "open_door", input: {} }] },
    ({ toolResults }) => `${toolResults[0]?.content}`,
  );
  ask("let me in", { chat: house, from: addUser("Guest") });
  const approval = await botSays(/open_door/, house);
  expect(await feishu.press(approval, "Approve", painter)).not.toContain("Approved");
  expect(await feishu.press(approval, "Approve", owner)).toContain("Approved");
  await botSays(/It is open/, house);

  // A slow answer is drafted. Feishu repeats its question, and a command, to the next process.
  claude.script({ text: ["Half", " done"], hold: gate(), holdAfter: 1 }, "Once.");
  const [command, question] = [say("/reset", { from: owner }), ask("slowly", { from: owner })];
  const draft = await botSays(/Half ▌/, group);
  await feishu.waitFor(() => feishu.botMessages(dm(painter)).some(({ pings }) => pings.includes(painter.id)));
  const asked = claude.requests.length;
  await first.kill();
  const second = await start(settings);
  await Promise.all([feishu.repeat(question), feishu.repeat(command)]);
  expect(await answerTo(question)).toBe(draft);
  expect(await second.kill("SIGTERM")).toBe(0);
  expect(feishu.repliesTo(question).map(({ text }) => text)).toEqual(["Once."]);
  expect([claude.requests.length, feishu.botMessages(dm(owner)).length]).toEqual([asked + 1, 1]);
  expect(refused.flatMap(feishu.repliesTo)).toEqual([]);
  const output = JSON.stringify([first.output, second.output]);
  for (const secret of [...secretsOf(feishu), "slowly"]) expect(output).not.toContain(secret);
}, 60_000);

test("a member who floods Feishu stops costing calls, and can still be forgotten", async () => {
  const [feishu, { claude, start }] = [await server(), await setStage()];
  const { say, ask, answerTo, botSays, dm, group, owner, user } = feishu;
  // The count resets at midnight, so the test runs where it is about noon.
  const hoursPastNoon = new Date().getUTCHours() - 12;
  const TIMEZONE = `Etc/GMT${hoursPastNoon < 0 ? "" : "+"}${hoursPastNoon}`;
  await start({ ...feishu.env, DISCORD_TOKEN: undefined, TIMEZONE, FEISHU_USER_DAILY_REQUESTS: "3" });
  claude.script("Hello.", "Hello to you.");
  await answerTo(ask("hi"));
  await answerTo(ask("/history"));
  const history = await botSays(/Hello/, dm());
  await answerTo(ask("/help"));
  expect((await answerTo(ask("/help"))).text).toContain("today's 3 requests");

  const parent = say("quote me", { from: owner });
  await answerTo(parent);
  const spent = feishu.calls.length;
  for (let round = 0; round < 20; round++) for (const text of ["/usage", "more"]) ask(text, { parent });
  say("in private");
  await feishu.caughtUp();
  expect(await feishu.press(history, "Export")).toContain("today's 3 requests");
  expect(feishu.calls.slice(spent)).toEqual([]);

  expect((await answerTo(ask("/forget", { chat: group, from: user }))).text).toContain("I have deleted");
  expect(claude.requests).toHaveLength(2);
}, 60_000);

test("with default settings, an answer and its /history pass an organisation's filter and a refused reply", async () => {
  const [feishu, { claude, start }] = [await server({ auditsContacts: true }), await setStage()];
  await start({ ...feishu.env, DISCORD_TOKEN: undefined });
  claude.script("Please write to help@example.com.");
  Object.assign(feishu.ask("Whom do I write to?"), { closedWith: 230111 });
  expect((await feishu.botSays(/help/, feishu.group)).text).toMatch(/help\[at\]example\.com.*masked/s);
  feishu.ask("/history");
  expect((await feishu.botSays(/Whom/, feishu.dm())).text).toContain("help[at]example.com");
}, 60_000);
