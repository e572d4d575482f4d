// The whole bot in this process, with grammY against the stand-in for Telegram.
import { expect, test } from "vitest";
import { startBot } from "../../support/bot.js";
import { lockDatabase } from "../../support/database-faults.js";
import { scratchFolder } from "../../support/folder.js";
import type { MemoryPlatform } from "../../support/memory-platform.js";
import { gate, ScriptedModel } from "../../support/scripted-model.js";
import { adapter, server } from "./harness.js";

async function onTelegram() {
  const [telegram, model, DATA_DIR] = [await server(), new ScriptedModel(), scratchFolder()];
  model.respondWith("Answer.");
  const start = () => {
    const platform = adapter(telegram).platform as unknown as MemoryPlatform;
    return startBot({ platform, model, settings: { DATA_DIR } });
  };
  return { telegram, chat: telegram.group, model, start, bot: await start() };
}

test("the reply to /forget arrives although Telegram answers 502 once", async () => {
  const { telegram } = await onTelegram();
  telegram.fail({ method: "sendMessage", status: 502, times: 1 });
  telegram.say("/forget");
  await expect.poll(() => telegram.botMessages()).toHaveLength(1);
  expect(telegram.requests.filter(({ method }) => method === "sendMessage")).toHaveLength(2);
});

test("a private reply goes to the private chat, and the topic gets a link to that", async () => {
  const { telegram, chat } = await onTelegram();
  const topic = telegram.addTopic();
  const advice = await telegram.answerTo(telegram.say("/memory", { chat, topic }));
  expect(advice).toMatchObject({ text: expect.stringContaining("cannot write to you"), topic });
  expect(advice.entities).toMatchObject([{ url: "https://t.me/liao_bot?start=help" }]);

  telegram.dm().open = true;
  const pointer = await telegram.answerTo(telegram.say("/help", { chat, topic }));
  expect(pointer.entities).toMatchObject([{ url: "https://t.me/liao_bot" }]);
  expect(telegram.botMessages()).toMatchObject([{ text: expect.stringContaining("/forget") }]);
  expect(telegram.botMessages(chat)).toEqual([advice, pointer]);
});

test("a reply in the private chat names the group that it is about", async () => {
  const { telegram, chat } = await onTelegram();
  telegram.dm().open = true;
  telegram.say("/settings", { chat });
  expect((await telegram.botSays(/Time zone/)).text).toMatch(/^👥 Your command in Club:\n/);
  telegram.say("/usage");
  expect((await telegram.botSays(/today/i)).text).not.toContain("👥");
});

test("a command with a Chinese name is answered in Chinese, though the member's app is in English", async () => {
  const { telegram } = await onTelegram();
  telegram.say("/设置");
  expect((await telegram.botSays(/./)).text).toContain("时区");
});

test("an anonymous administrator is answered in the group", async () => {
  const { telegram, chat } = await onTelegram();
  const command = telegram.say("/help", { chat, extra: { sender_chat: { id: chat.id, title: "Club" } } });
  expect((await telegram.answerTo(command)).text).toContain("/forget");
});

test("a short private answer to a press is a toast", async () => {
  const { telegram, chat, bot } = await onTelegram();
  const buttons = [{ label: "Stop", command: "stop", options: {} }];
  const place = { platform: "telegram", channel: `${chat.id}`, server: `${chat.id}`, parents: [], route: 0 };
  await bot.platform.send(place, { text: "Working", buttons }, { key: "a" });
  expect(await telegram.press(telegram.botMessages(chat)[0], "Stop")).toMatch(/nothing/i);
  expect(telegram.botMessages(chat)).toHaveLength(1);
});

test("a command that comes again after a restart is not run again", async () => {
  const { telegram, model, start, bot } = await onTelegram();
  await telegram.answerTo(telegram.say("remember tea"));
  await expect.poll(() => telegram.unconfirmed()).toEqual([]);
  const mend = telegram.fail({
    method: "getUpdates",
    status: 502,
    when: ({ offset }) => offset !== undefined,
  });
  telegram.say("/reset");
  await telegram.answerTo(telegram.say("remember coffee"));
  await expect.poll(() => bot.store.turns.unfinished(bot.bot.share)).toEqual([]);
  await bot.stop();
  expect(JSON.stringify(telegram.unconfirmed())).toContain("/reset");
  mend();

  await start();
  await telegram.answerTo(telegram.say("which?"));
  expect(JSON.stringify(model.requests.at(-1)).match(/remember (tea|coffee)/g)).toContain("remember coffee");
  expect(JSON.stringify(model.requests.at(-1))).not.toContain("remember tea");
  expect(telegram.botMessages()).toHaveLength(4);
});

test("commands that hang hold their group back together, not one after another", async () => {
  const { telegram, chat, model } = await onTelegram();
  const hold = gate();
  model.respondWith(({ asked }) => (asked.includes("bonjour") ? hold.then(() => "Hello") : "Answer."));
  for (let n = 0; n < 45; n++) telegram.say("/translate bonjour", { chat });
  expect((await telegram.answerTo(telegram.ask("question", { from: telegram.owner }))).text).toBe("Answer.");
  hold.open();
});

test("one member's commands take few of a group's messages, and the other replies go to them privately", async () => {
  const { telegram, chat, bot } = await onTelegram();
  // With no windows to wait for, every reply that the group is to get comes at once.
  Object.assign(bot.bot.outbox.pace, { awaitAside: async () => {} });
  const from = telegram.owner;
  telegram.dm(from).open = true;
  for (let n = 0; n < 20; n++) telegram.say("/trace full", { chat, from });
  await expect.poll(() => telegram.botMessages(telegram.dm(from))).toHaveLength(15);
  await expect.poll(() => telegram.botMessages(chat)).toHaveLength(5 + 3);
});

test("a newcomer whom the bot cannot write to gets the help in the group", async () => {
  const { telegram, chat } = await onTelegram();
  const { text } = await telegram.answerTo(telegram.say("/help", { chat }));
  expect(text).toContain("/forget");
  expect(telegram.botMessages(chat)).toHaveLength(1);
});

test("a blocked member is not told that the database is down", async () => {
  const telegram = await server();
  const blocked = telegram.addUser("Blocked");
  const platform = adapter(telegram).platform as unknown as MemoryPlatform;
  const settings = { DATA_DIR: scratchFolder(), BLOCKED_USERS: `telegram:${blocked.id}` };
  const unlock = await lockDatabase(await startBot({ platform, settings }));
  const [chat, other] = [telegram.group, telegram.addGroup()];
  telegram.say("/usage", { chat, from: blocked });
  telegram.say("/usage", { chat: other });
  await telegram.botSays(/./, other);
  expect(telegram.botMessages(chat)).toEqual([]);
  unlock();
});
