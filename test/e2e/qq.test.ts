import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { portOf, startProxy } from "../cli/setup/loopback.js";
import { server } from "../platforms/qq/harness.js";
import { freshDatabase, NO_POSTGRES } from "../support/postgres.js";
import type { Posted } from "../support/qq/world.js";
import { setStage } from "../support/stage.js";

const GUARDED_TOOL = `import { defineTool, z } from "liaobot";
const tool = defineTool({ name: "open_door", description: "Opens it.", input: z.object({}), run: () => "It is open." });
export default { ...tool, mayApprove: (member) => member.name === "群主" };`;
const PAST_THE_REPLY_WINDOW = 6 * 60_000;

const words = (messages: Posted[]) => messages.map(({ text }) => text.replace(/[^字]/g, "")).join("").length;

test("the built program serves QQ within its replies, through a proxy", async () => {
  const [qq, { claude, cwd, start }, proxy] = [await server(), await setStage(), await startProxy()];
  const { ask, say, answerTo, repliesTo, botSays, waitFor, owner, alice } = qq;
  const elsewhere = () => ({ from: qq.addUser("Member"), chat: qq.addGroup() });
  const blocked = qq.addUser("Blocked");
  writeFileSync(join(cwd, "door.mjs"), GUARDED_TOOL);
  const program = await start({
    ...qq.env,
    DISCORD_TOKEN: undefined,
    HTTPS_PROXY: proxy.url,
    TOOL_MODULES: "door.mjs",
    ALLOWED_GUILDS: "qq:*",
    ALLOW_DMS: "on",
    // The long answers must not set off a summary.
    CONTEXT_TOKENS: "100000",
    BLOCKED_USERS: `qq:${blocked.id}`,
    LOG_LEVEL: "debug",
  });
  expect(proxy.ports).toContain(portOf(qq.url));

  // Four parts and then the trace, once, for a message that comes as both events and twice.
  qq.group.hearsAll = true;
  const refused = ask("你好", { from: blocked });
  await answerTo(ask("/过程 完整", { from: owner }));
  claude.script({ calls: [{ name: "calculate", input: { expression: "15 * 8 + 6" } }] }, "字。".repeat(8000));
  const long = ask("", { files: [{ name: "a.amr", type: "voice", content: "a", transcript: "请详细讲讲" }] });
  long.deliverAgain();
  expect(await botSays(/执行过程[\s\S]*calculate/)).toMatchObject({ replyTo: long.id, seq: 5 });
  expect([words(repliesTo(long)), claude.requests[0]?.lastUserText]).toEqual([
    8000,
    expect.stringContaining("请详细讲讲"),
  ]);

  // A private reply goes to the direct chat or nowhere.
  expect((await answerTo(ask("/历史"))).text).toContain("没法给你发私信");
  expect((await answerTo(say("/帮助"))).text).toContain("/重置");
  expect((await answerTo(ask("/历史"))).text).toContain("已私信");
  await botSays(/请详细讲讲/, qq.dm(alice));

  // A very long answer is a file. Without uploads it is text, and its rest comes with the next message.
  claude.script("字。".repeat(14_000), "字。".repeat(14_000));
  expect((await answerTo(ask("写长一点", elsewhere()))).file?.bytes.toString()).toBe("字。".repeat(14_000));
  qq.rules.uploads = false;
  const reader = elsewhere();
  ask("写长一点", reader);
  await botSays(/我会补上/, reader.chat);
  ask("/用量", reader);
  await waitFor(() => words(qq.botMessages(reader.chat)) === 14_000);

  // An approval is typed.
  const house = elsewhere();
  claude.script(
    { calls: [{ name: "open_door", input: {} }] },
    ({ toolResults }) => `${toolResults[0]?.content}`,
  );
  const approve = /`(\/approve.*?)`/.exec((await answerTo(ask("开门", house))).text)?.[1] ?? "";
  expect((await answerTo(ask(approve, house))).text).toContain("没有权限");
  ask(approve, { ...house, from: owner });
  await botSays(/It is open/, house.chat);

  expect(await program.kill("SIGTERM")).toBe(0);
  expect(repliesTo(refused)).toEqual([]);
  const files = readdirSync(cwd, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const kept = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1")).join();
  const written = JSON.stringify(program.output);
  expect(kept).toContain(alice.id);
  expect(qq.secrets().filter((secret) => (kept + written).includes(secret))).toEqual([]);
  expect(written).not.toContain("请详细讲讲");
}, 60_000);

test("a kill between parts doubles none, and loses neither a refused reminder nor what is said meanwhile", async () => {
  const [qq, { claude, start }] = [await server(), await setStage()];
  const DATABASE_URL = NO_POSTGRES ? undefined : await freshDatabase();
  const settings = { ...qq.env, DISCORD_TOKEN: undefined, DATABASE_URL, ALLOWED_GUILDS: "qq:*" };
  const first = await start(settings);

  const soon = () => new Date(Date.now() + 2000).toISOString();
  claude.script(
    () => ({ calls: [{ name: "set_reminder", input: { reminder_text: "浇水", remind_at_iso: soon() } }] }),
    "好的",
  );
  expect((await qq.answerTo(qq.ask("提醒我浇水"))).text).toContain("机器人主动在群聊内发言");
  qq.skip(PAST_THE_REPLY_WINDOW);
  await qq.waitFor(() => qq.requests.some(({ code }) => code === 40034105));

  // QQ takes the second part, and the program dies before it hears so.
  claude.script("字。".repeat(6000));
  qq.faults.add({
    path: /users.*messages$/,
    afterEffect: true,
    times: 1,
    when: ({ msg_seq }) => msg_seq === 2 && first.child.kill("SIGKILL"),
  });
  const question = qq.say("写长一点");
  await first.exited;
  claude.script("刚回来");
  const meanwhile = qq.ask("人呢", { chat: qq.addGroup() });
  await start(settings);
  expect((await qq.answerTo(meanwhile)).text).toBe("刚回来");
  await qq.waitFor(() => words(qq.repliesTo(question)) >= 6000);
  expect(qq.repliesTo(question).map(({ seq }) => seq)).toEqual([1, 2, 3]);

  claude.script("在的");
  const next = qq.ask("在吗", { from: qq.owner });
  await qq.botSays(/⏰ 提醒：浇水/);
  expect(qq.repliesTo(next)).toMatchObject([{ text: "在的" }, { pings: [qq.alice.id] }]);
}, 60_000);

test("with default settings, a command in a group opens the direct chat, and bystanders stay unheard", async () => {
  const [qq, { claude, start }] = [await server(), await setStage()];
  const { ask, say, answerTo, owner, group } = qq;
  const settings = { ...qq.env, DISCORD_TOKEN: undefined };
  claude.respondWith("Hello.");
  const first = await start(settings);
  expect((await answerTo(say("hello"))).text).toContain("/claim");
  await answerTo(ask("/help"));
  await first.kill("SIGTERM");
  const second = await start(settings);
  expect((await answerTo(say("hello"))).text).toBe("Hello.");

  // The operator needs no group.
  const operator = { from: qq.addUser("Operator") };
  await answerTo(say(/\/claim \w+/.exec(second.output.stdout)?.[0] ?? "", operator));
  expect((await answerTo(say("hello", operator))).text).toBe("Hello.");

  // A mention that QQ has dropped, and one that it only lists.
  expect((await answerTo(ask("/block  2h", { from: owner }))).text).toMatch(/回复对方的消息|as a reply/);
  const troll = qq.addUser("Troll");
  expect((await answerTo(ask("/block  2h", { from: owner, mentions: [troll] }))).text).toMatch(/🚫.*Troll/);

  group.getsRecent = true;
  say("an aside", { chat: group, from: troll });
  await answerTo(ask("/translate 晚安"));
  expect(claude.requests.at(-1)?.allText).toContain("晚安");
  await answerTo(ask("what is new?"));
  expect(claude.requests.map(({ allText }) => allText).join()).not.toContain("an aside");
}, 60_000);
