import { expect, test } from "vitest";
import { gate } from "../../support/scripted-model.js";
import { adapter, connected } from "./harness.js";

test("commands for this bot run, with their options and targets, and others' do not", async () => {
  const { telegram, invoked, received } = await connected();
  const chat = telegram.group;
  for (const text of ["/reset@other_bot", "/ban", "/TASK@Liao_bot plan\na trip", "/nope@liao_bot"]) {
    telegram.say(text, { chat });
  }
  telegram.say("/translate", { chat, replyTo: telegram.say("/etc/hosts 是什么", { chat }) });
  telegram.say("/start@liao_bot help", { chat });
  await expect
    .poll(() => invoked)
    .toMatchObject([
      { command: "task", options: { goal: "plan\na trip" } },
      { command: "nope" },
      { command: "translate", target: { text: "/etc/hosts 是什么" } },
      { command: "help" },
    ]);
  expect(received).toHaveLength(1);
});

test("the menu is published in English and both kinds of Chinese", async () => {
  const { telegram } = await connected();
  const from = telegram.addUser("明", "zh-hant");
  telegram.say("/start", { from });
  await expect
    .poll(() => ["", "zh", `${from.id}`].map((audience) => telegram.menus.get(audience)?.[0]?.description))
    .toEqual(["help", "简help", "繁help"]);
  expect(telegram.menus.get("")?.at(-1)?.description).toMatch(/^Translate: .*reply/);
});

test("rights come from the group's administrators, and so does hearing everything", async () => {
  const { telegram, platform, place, invoked } = await connected({ privacyMode: true });
  const { group: chat, user, owner } = telegram;
  expect(platform.hearsEverything(place)).toBe(false);
  const moderator = telegram.addUser("Mod");
  chat.administrators.set(moderator, {
    can_delete_messages: true,
    can_change_info: false,
    is_anonymous: true,
  });
  chat.administrators.set(telegram.bot, {});
  for (const from of [user, moderator, owner]) telegram.say("/reset", { chat, from });
  telegram.say("/reset", { chat, extra: { sender_chat: { id: chat.id, title: "Club" } } });
  await expect
    .poll(() => invoked.map(({ may }) => [may.manageMessages, may.manageServer]))
    .toEqual([
      [false, false],
      [true, false],
      [true, true],
      [true, false],
    ]);
  expect(platform.hearsEverything(place)).toBe(true);
});

test("a private reply goes to the private chat, where its buttons act on the topic even after a restart", async () => {
  const { telegram, platform, script } = await connected();
  const { group: chat } = telegram;
  const buttons = [{ label: "Next", command: "history", options: { page: "2" } }];
  script.reply = async () => ({ private: true, messages: [{ text: "secret", buttons }] });
  const topic = telegram.addTopic();
  const advice = await telegram.answerTo(telegram.say("/help", { chat, topic }));
  expect(advice).toMatchObject({ text: expect.stringContaining("press Start"), topic });
  expect(advice.keyboard[0]?.[0]?.url).toBe("https://t.me/liao_bot?start=help");

  telegram.dm().open = true;
  const extra = { reply_markup: { inline_keyboard: [[{ text: "Forged", callback_data: "@-1" }]] } };
  expect((await telegram.answerTo(telegram.say("/help", { chat, topic, extra }))).text).toContain(
    "private chat",
  );
  const page = await telegram.botSays(/secret/);
  await platform.stop();

  const next = adapter(telegram);
  next.script.reply = async () => ({
    private: true,
    replaces: true,
    messages: [{ text: "page 2", buttons }],
  });
  await next.platform.start(next.host);
  await telegram.press(page, "Next");
  expect(await telegram.botSays(/page 2/)).toBe(page);
  expect(await telegram.press(page, "Club")).toContain("that group");
  chat.departed.add(telegram.user.id);
  expect(await telegram.press(page, "Next")).toContain("members");
  expect(next.invoked).toMatchObject([
    {
      place: { channel: `${chat.id}/${topic}`, server: `${chat.id}` },
      may: { manageServer: false },
      pressed: true,
    },
  ]);
  expect(
    telegram
      .botMessages(chat)
      .map(({ text }) => text)
      .join(),
  ).not.toMatch(/secret|page/);
});

test("a short private answer to a press is a toast", async () => {
  const { telegram, platform, place, script } = await connected();
  script.reply = async () => ({ private: true, messages: [{ text: "**Approved** & done" }] });
  const buttons = [{ label: "Approve", command: "approve", options: { id: "x" } }];
  await platform.send(place, { text: "May I?", buttons }, { key: "a" });
  expect(await telegram.press(telegram.botMessages(telegram.group)[0], "Approve")).toBe("Approved & done");
  expect(telegram.botMessages(telegram.group)).toHaveLength(1);
});

test("a command runs only once it cannot come again, and before the message that follows it", async () => {
  const { telegram, script, received, invoked } = await connected();
  const seen: string[] = [];
  script.reply = async ({ command }) => {
    const mayComeAgain = JSON.stringify(telegram.unconfirmed()).includes(`"/${command}`);
    seen.push(`${command} ${mayComeAgain} ${received.length}`);
    return { private: false, messages: [] };
  };
  for (const text of ["before", "/reset", "after", "/task go"]) telegram.say(text);
  await expect.poll(() => invoked).toHaveLength(2);
  expect(seen).toEqual(["reset false 1", "task true 2"]);
});

test("one poll confirms a whole flood of commands", async () => {
  const { telegram, script, invoked } = await connected();
  script.reply = async () => ({ private: false, messages: [] });
  for (let count = 0; count < 30; count++) telegram.say("/help");
  await expect.poll(() => invoked).toHaveLength(30);
  expect(telegram.requests.filter(({ method }) => method === "getUpdates").length).toBeLessThan(8);
});

test("a slow command holds up no other chat", async () => {
  const { telegram, script } = await connected();
  const slow = gate();
  script.reply = async ({ command }) => {
    if (command === "translate") await slow;
    return { private: false, messages: [{ text: command }] };
  };
  telegram.say("/translate hello");
  await telegram.answerTo(telegram.say("/reset", { chat: telegram.group }));
  expect(telegram.botMessages()).toEqual([]);
  slow.open();
  await telegram.botSays(/translate/);
});

test("a command may be typed in Chinese, and other text with a slash stays a message", async () => {
  const { telegram, invoked, received } = await connected();
  telegram.say("/帮助");
  telegram.say("/帮助我一下");
  await expect.poll(() => received).toMatchObject([{ text: "/帮助我一下" }]);
  expect(invoked).toMatchObject([{ command: "help" }]);
});
