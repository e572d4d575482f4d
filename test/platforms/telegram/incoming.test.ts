import { expect, test } from "vitest";
import { readAll } from "../discord/harness.js";
import { connected } from "./harness.js";

test("private messages, mentions and replies address the bot, and ids differ between chats", async () => {
  const { telegram, platform, place, received, caughtUp } = await connected();
  const chat = telegram.group;
  telegram.say("private", { from: telegram.addUser("明", "zh-hant") });
  telegram.say("😀 @Liao_Bot see this", {
    chat,
    entities: [{ type: "text_link", offset: 17, length: 4, url: "https://x.org" }],
  });
  telegram.say("hello @liao_bot2", { chat });
  await platform.send(place, { text: "earlier" }, { key: "a" });
  telegram.say("why?", { chat, replyTo: telegram.botMessages(chat)[0] });
  await caughtUp();
  expect(received.map(({ text, addressed }) => [text, addressed])).toEqual([
    ["private", true],
    ["😀  see this (https://x.org)", true],
    ["hello @liao_bot2", false],
    ["why?", true],
  ]);
  expect(new Set(received.map(({ id }) => id)).size).toBe(4);
  expect(received[0]).toMatchObject({
    locale: "zh-TW",
    place: { server: undefined },
    member: { name: "明" },
  });
  expect(received[3]).toMatchObject({ place, quotes: [{ author: "Liao", text: "earlier" }] });
});

test("a topic is its own conversation, and its opening message is no reply", async () => {
  const { telegram, platform, received, caughtUp } = await connected();
  const { group } = telegram;
  const topic = telegram.addTopic(group, telegram.bot);
  const question = telegram.say("among ourselves", { chat: group, topic });
  await caughtUp();
  const place = { channel: `${group.id}/${topic}`, server: `${group.id}`, parents: [`${group.id}`] };
  expect(received).toMatchObject([{ place, addressed: false, quotes: [] }]);
  for (const { id, place } of received)
    await platform.send(place, { text: "here", replyTo: id }, { key: "a" });
  expect(telegram.repliesTo(question)).toMatchObject([{ topic }]);
});

test("anonymous administrators speak as the group; bots, channel posts and notices are ignored", async () => {
  const { telegram, received, caughtUp } = await connected();
  const from = { id: 1087968824, is_bot: true, first_name: "Group" };
  telegram.ask("anonymous", { from, extra: { sender_chat: { id: telegram.group.id, title: "Club" } } });
  telegram.ask("post", { extra: { sender_chat: { id: -5, title: "News" }, is_automatic_forward: true } });
  telegram.ask("from a bot", { from });
  telegram.say("", { extra: { pinned_message: {} } });
  await caughtUp();
  expect(received).toMatchObject([
    { text: "anonymous", member: { id: `${telegram.group.id}`, name: "Club" } },
  ]);
});

test("quotes, forwards and other media all reach the bot, and a forwarded command is only text", async () => {
  const { telegram, received, invoked, caughtUp } = await connected();
  const long = telegram.say("one two three", { extra: { document: telegram.upload("x", "a.txt") } });
  telegram.say("this?", { replyTo: long, extra: { quote: { text: "two" } } });
  telegram.say("/reset", {
    extra: { forward_origin: { type: "hidden_user", sender_user_name: "Lin", date: 5 } },
  });
  telegram.say("", { extra: { voice: telegram.upload("OggS") } });
  telegram.say("", { extra: { contact: { phone_number: "1" } } });
  await caughtUp();
  expect(received.slice(1)).toMatchObject([
    { text: "this?", quotes: [{ author: "Mei", text: "two", files: [{ name: "a.txt" }] }] },
    { text: "", quotes: [{ author: "Lin", text: "/reset", sentAt: 5000 }] },
    { files: [{ name: "voice.ogg" }] },
    { text: "[Unsupported content: contact]" },
  ]);
  expect(invoked).toEqual([]);
});

test("an album is one request though its parts come in different polls, and its files hold no token", async () => {
  const { telegram, platform, received, caughtUp } = await connected();
  const part = (content: string) => ({
    extra: { media_group_id: "1", photo: [telegram.upload("thumbnail"), telegram.upload(content)] },
  });
  telegram.say("", { chat: telegram.group, ...part("first") });
  telegram.say("elsewhere");
  await expect.poll(() => received).toMatchObject([{ text: "elsewhere" }]);
  telegram.ask("compare", part("second"));
  await caughtUp();
  expect(received.slice(1)).toMatchObject([{ text: "compare", addressed: true }]);
  const { signal } = new AbortController();
  const contents = received[1]?.files.map(async (file) => readAll(await platform.download(file, signal)));
  expect(await Promise.all(contents ?? [])).toEqual(["first", "second"]);
  expect(JSON.stringify(received)).not.toContain(telegram.token);
});

test("a moving sticker is its emoji and thumbnail, and a rich message is its text and pictures", async () => {
  const { telegram, received, caughtUp } = await connected();
  const thumbnail = telegram.upload("still");
  telegram.say("", {
    extra: { sticker: { ...telegram.upload("tgs"), is_animated: true, emoji: "😭", thumbnail } },
  });
  telegram.say("", { extra: { sticker: { ...telegram.upload("webm"), is_video: true, emoji: "🎉" } } });
  const link = { type: "url", text: "路线", url: "https://x.org" };
  const blocks = [
    { type: "heading", size: 1, text: "周末安排" },
    { type: "paragraph", text: [{ type: "mention", text: `@${telegram.bot.username}` }, " 看看", link] },
    { type: "list", items: [{ label: "1.", blocks: [{ type: "paragraph", text: "爬山" }] }] },
    { type: "table", cells: [[{ text: "周六" }, { text: "晴" }]] },
    { type: "details", summary: "地图", blocks: [{ type: "photo", photo: [thumbnail] }] },
  ];
  await caughtUp();
  telegram.say("", { chat: telegram.group, extra: { rich_message: { blocks } } });
  await caughtUp();
  expect(received).toMatchObject([
    { text: "[sticker: 😭]", files: [{ ref: thumbnail.file_id }] },
    { text: "[sticker: 🎉]", files: [] },
    {
      text: `# 周末安排\n@${telegram.bot.username} 看看路线 (https://x.org)\n1. 爬山\n周六 | 晴\n地图`,
      files: [{ name: "photo.jpg" }],
      addressed: true,
    },
  ]);
});
