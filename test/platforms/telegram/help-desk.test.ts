import { expect, test } from "vitest";
import { readAll } from "../discord/harness.js";
import { RICH_COMMANDS } from "../recording-host.js";
import { connected } from "./harness.js";

async function withCommands() {
  const bot = await connected();
  Object.assign(bot.host, { commands: [...bot.host.commands, ...RICH_COMMANDS] });
  return { ...bot, chat: bot.telegram.group };
}

test("a command takes the files of its caption, its album or the message that it replies to", async () => {
  const { telegram, platform, chat, invoked, received, caughtUp } = await withCommands();
  const attach = (caption: string, name: string, more = {}) =>
    telegram.say(caption, { chat, extra: { document: telegram.upload(`in ${name}`, name), ...more } });
  attach("/knowledge@liao_bot here", "a.md");
  await caughtUp();
  attach("", "b.md", { media_group_id: "1" });
  attach("/knowledge", "c.md", { media_group_id: "1" });
  await caughtUp();
  const replyTo = attach("/reset", "d.md");
  await caughtUp();
  for (const text of ["/knowledge file", "/help"]) telegram.say(text, { chat, replyTo });
  await caughtUp();
  expect(invoked.map(({ files }) => files?.map(({ name }) => name))).toEqual([
    ["a.md"],
    ["b.md", "c.md"],
    ["d.md"],
    undefined,
  ]);
  expect([invoked[0].options, received.map(({ text }) => text)]).toEqual([{ here: "on" }, ["/reset"]]);
  expect(await readAll(await platform.download(invoked[0].files[0], AbortSignal.timeout(5000)))).toBe(
    "in a.md",
  );
});

test("an address comes bare, prose keeps its code, and only a reply is a target", async () => {
  const { telegram, platform, place, chat, invoked, caughtUp } = await withCommands();
  const id = await platform.send(place, { text: "Answer" }, { key: "a" });
  const link = { type: "text_link", offset: 15, length: 5, url: "https://x.io/a_b" };
  telegram.say("/knowledge add Guide here", { chat, entities: [link] });
  telegram.say("/teach How? answer: npm i", { chat, entities: [{ type: "code", offset: 20, length: 5 }] });
  for (const text of ["/teach How?", "/feedback up"])
    telegram.say(text, { chat, replyTo: telegram.botMessages(chat)[0] });
  await caughtUp();
  expect(invoked).toMatchObject([
    { options: { add: "https://x.io/a_b", here: "on" } },
    { options: { question: "How?", answer: "`npm i`" }, target: undefined },
    { options: { question: "How?" }, target: { id, text: "Answer" } },
    { options: { vote: "up" }, target: { id, isOwn: true } },
  ]);
});

test("moderators are listed once, and five of them are pinged, in plain text too", async () => {
  const { telegram, platform, place, chat } = await withCommands();
  const rights = { can_delete_messages: true };
  const people = Array.from({ length: 6 }, (_, n) => telegram.addUser(`@everyone<${n}>${"名".repeat(64)}`));
  chat.administrators = new Map([
    [telegram.bot, rights],
    [telegram.addUser("Hidden"), { ...rights, is_anonymous: true }],
    ...people.map((one) => [one, rights]),
    ...chat.administrators,
  ]);
  const members = await platform.moderatorsOf(place);
  const ids = [telegram.owner, ...people].map(({ id }) => `${id}`);
  expect(members.map(({ id }) => id)).toEqual(ids);
  expect([
    await platform.isModerator(place, ids[1]),
    await platform.isModerator(place, `${telegram.user.id}`),
  ]).toEqual([true, false]);
  expect(telegram.requests.filter(({ method }) => method === "getChatAdministrators")).toHaveLength(1);

  const message = {
    text: "@someone ".padEnd(platform.limits.messageLength - 400, "x"),
    pingStaff: { members },
  };
  await platform.send(place, message, { key: "a" });
  telegram.fail({ method: "sendMessage", status: 400, times: 1 });
  await platform.send(place, message, { key: "b" });
  expect(telegram.botMessages(chat).map(({ pings }) => pings)).toEqual([ids.slice(0, 5), ids.slice(0, 5)]);
});

test("a topic keeps its name in replies, and takes a new name", async () => {
  const { telegram, chat, received, caughtUp } = await withCommands();
  const topic = telegram.addTopic(chat, telegram.user, "No sound");
  telegram.say("More", { chat, topic, from: telegram.owner, replyTo: telegram.say("Why?", { chat, topic }) });
  await caughtUp();
  telegram.renameTopic(topic, "Solved");
  telegram.say("Thanks", { chat, topic });
  await caughtUp();

  expect(received).toMatchObject(["No sound", "No sound", "Solved"].map((thread) => ({ names: { thread } })));
});
