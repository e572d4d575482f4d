import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { server as feishuServer } from "../platforms/feishu/harness.js";
import { server as qqServer } from "../platforms/qq/harness.js";
import { server as telegramServer } from "../platforms/telegram/harness.js";
import { freshDatabase, NO_POSTGRES } from "../support/postgres.js";
import { setStage } from "../support/stage.js";

const LOCKERS = "https://docs.example.com/lockers";
const [QUESTION, REPLY, TRANSLATION] = ["Is there a sauna?", "Yes, it is on the roof.", "有，在楼顶。"];
const CALL = /needs a person[\s\S]*Is there a sauna/;
const TAUGHT = /^On the roof[\s\S]*staff answer “Is there a sauna\?”/;

/** One document, and a model that answers from what it is shown or else calls staff. */
async function setDesk(platform: Record<string, string> = {}) {
  const stage = await setStage({ messageContent: true, rateLimits: false });
  mkdirSync(join(stage.cwd, "knowledge"));
  const page = `---\nurl: ${LOCKERS}\n---\n# Lockers\n\nA locker (储物柜) costs five yuan.`;
  writeFileSync(join(stage.cwd, "knowledge", "lockers.md"), page);
  stage.claude.respondWith(({ system, lastUserText: found, toolResults }) => {
    if (system.startsWith("Translate")) return TRANSLATION;
    if (system.startsWith("A help desk has")) return `${QUESTION}\nWhere is the steam room?\n有桑拿吗？`;
    if (toolResults.length > 0) return "[unknown] 文档里没有写。";
    if (found.includes(REPLY)) return "On the roof [1].";
    if (found.includes("five yuan")) return "五元 [1]。";
    return { calls: [{ name: "ask_staff", input: { question: QUESTION } }] };
  });
  const settings = {
    ...(Object.keys(platform).length > 0 && { ...platform, DISCORD_TOKEN: undefined }),
    DATABASE_URL: NO_POSTGRES ? undefined : await freshDatabase(),
  };
  return { discord: stage.discord, start: () => stage.start(settings) };
}

test("a Discord forum answers a title, calls its role, translates the reply and learns it", async () => {
  const { discord, start } = await setDesk();
  const [role, user, forum] = [
    discord.addRole("Support"),
    discord.addUser("Sam"),
    discord.addChannel({ type: "forum" }),
  ];
  discord.setMember(user, { roles: [role] });
  discord.setMentionable(role, true);
  await start();
  const manager = { user: discord.owner, channel: discord.addThread(forum) };
  await discord.command("helpdesk", { staff: role.id, language: "en" }, manager);

  const answer = await discord.answerTo(discord.post(forum, "储物柜多少钱？", ""));
  expect(answer.content).toBe(`五元。\n\n来源：[Lockers](<${LOCKERS}>)`);
  await discord.press(answer, "👍");
  const { channel } = discord.post(forum, "桑拿", "有桑拿吗？", discord.addUser("Mei"));
  await discord.waitFor(() => discord.botMessages(channel).some(({ content }) => CALL.test(content)));
  expect((await discord.command("questions", {}, { user })).text).toMatch(/1 of 2 questions.*1 open/s);
  const reply = discord.say(REPLY, { channel, user });
  expect((await discord.answerTo(reply)).content).toContain(TRANSLATION);
  expect((await discord.messageCommand("Teach", reply, { user })).text).toContain(`> ${REPLY}`);
  expect((await discord.answerTo(discord.post(forum, "Hi", "Do you have a steam room?"))).content).toMatch(
    TAUGHT,
  );
  expect(discord.botMessages(channel).flatMap(({ pings }) => pings)).toEqual([role.id]);
});

test("a Telegram group calls its admins, and takes a mention of the asker for a reply", async () => {
  const telegram = await telegramServer();
  const { ask, say, answerTo, botSays, owner, user, group: chat } = telegram;
  user.username = "mei_88";
  await (await setDesk(telegram.env)).start();
  await answerTo(say("/helpdesk language:English", { chat, from: owner }));

  expect(
    await telegram.press(await answerTo(ask("储物柜多少钱？", { from: telegram.addUser("Lin") })), "👍"),
  ).toContain("👍");
  ask("请问这里有没有桑拿？");
  expect((await botSays(CALL, chat)).pings).toEqual([`${owner.id}`]);
  say("Good morning", { chat, from: telegram.addUser("Bob") });
  const entities = [{ type: "text_mention", offset: 0, length: 3, user }];
  for (const mention of [
    say("Mei, let me ask for you", { chat, from: owner, entities }),
    say("@Mei_88 it will take a minute", { chat, from: owner }),
  ])
    expect((await answerTo(mention)).text).toContain(TRANSLATION);
  const replyTo = say(REPLY, { chat, from: owner });
  expect((await answerTo(say("/teach", { chat, from: owner, replyTo }))).text).toContain(REPLY);
  expect((await answerTo(ask("Do you have a steam room?"))).text).toMatch(TAUGHT);
});

test("a Feishu group that shows only mentions gets its ping through a kill, and the reply to it", async () => {
  const feishu = await feishuServer();
  const { ask, answerTo, botSays, owner: from } = feishu;
  const { start } = await setDesk(feishu.env);
  const first = await start();
  await answerTo(ask("/helpdesk language:en", { from }));

  expect(
    await feishu.press(await answerTo(ask("储物柜多少钱？", { from: feishu.addUser("Lin") })), "👍"),
  ).toContain("👍");
  feishu.fail({
    status: 502,
    times: 1,
    when: (call) => CALL.test(JSON.stringify(call.body ?? "")) && first.child.kill("SIGKILL"),
  });
  ask("请问这里有没有桑拿？");
  await first.exited;
  await start();
  const call = await botSays(CALL);
  expect(call).toMatchObject({ pings: [from.id], text: expect.stringContaining("mention me") });
  const reply = ask(REPLY, { from, parent: call });
  for (const said of [reply, ask(REPLY, { from, thread: call })])
    expect((await answerTo(said)).text).toContain(TRANSLATION);
  expect((await answerTo(ask("/teach", { from, parent: reply }))).text).toContain(
    "I cannot read that message",
  );
  await answerTo(ask(`/teach question:${QUESTION} answer:${REPLY}`, { from }));
  expect((await answerTo(ask("Do you have a steam room?"))).text).toMatch(TAUGHT);
});

test("a QQ group gets its ping through a kill, though the next process has seen no admin", async () => {
  const qq = await qqServer();
  const { ask, answerTo, botSays, owner: from } = qq;
  const { start } = await setDesk(qq.env);
  const first = await start();
  await answerTo(ask("/答疑台 语言：English", { from }));

  expect((await answerTo(ask("储物柜多少钱？", { from: qq.addUser("Lin") }))).text).toContain(
    "@ 我并发送 `/反馈 有用`",
  );
  expect((await answerTo(ask("/反馈 有用"))).text).toContain("👍");
  qq.faults.add({
    path: /messages$/,
    times: 1,
    when: (body) => CALL.test(JSON.stringify(body)) && first.child.kill("SIGKILL"),
  });
  ask("请问这里有没有桑拿？");
  await first.exited;
  await start();
  const quote = ask(REPLY, { from, quote: await botSays(CALL) });
  expect((await answerTo(quote)).text).toContain(TRANSLATION);
  expect((await answerTo(ask("/教", { from, quote }))).text).toContain(REPLY);
  expect((await answerTo(ask("Do you have a steam room?"))).text).toMatch(TAUGHT);
  expect(qq.botMessages().flatMap(({ pings }) => pings)).toEqual([from.id]);
});
