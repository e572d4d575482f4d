import { expect, test } from "vitest";
import { download as downloadFile } from "../../../src/platforms/telegram/files.js";
import { scratchFolder } from "../../support/folder.js";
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

test("struck words, spoilers and hidden pictures keep their marks, also in a quote or a command", async () => {
  const { telegram, received, invoked, caughtUp } = await connected();
  const photo = { photo: [telegram.upload("picture")], has_media_spoiler: true };
  const spoiler = [{ type: "spoiler", offset: 3, length: 2 }];
  telegram.say("聚会改到周五周六晚上", { entities: [{ type: "strikethrough", offset: 4, length: 2 }] });
  const hidden = telegram.say("凶手是管家", { entities: spoiler, extra: photo });
  const quote = { text: "是管家", position: 2, entities: [{ type: "spoiler", offset: 1, length: 2 }] };
  telegram.say("真的？", { replyTo: hidden, extra: { quote } });
  const text = ["a ", { type: "spoiler", text: ["b ", { type: "code", text: "c" }] }];
  telegram.say("", { extra: { rich_message: { blocks: [{ type: "paragraph", text }] } } });
  telegram.say("/translate 是管家", { entities: [{ type: "spoiler", offset: 12, length: 2 }] });
  await caughtUp();
  expect(received).toMatchObject([
    { text: "聚会改到~~周五~~周六晚上" },
    { text: "凶手是||管家||", files: [{ name: "SPOILER_photo.jpg" }] },
    { quotes: [{ text: "是||管家||" }] },
    { text: "a ||b `c`||" },
  ]);
  expect(invoked).toMatchObject([{ target: { text: "是||管家||" } }]);
});

test("a hidden video loses its name, and what cannot be read is named", async () => {
  const { telegram, received, caughtUp } = await connected();
  telegram.say("", { extra: { video: telegram.upload("x", "butler.mp4"), has_media_spoiler: true } });
  telegram.say("", { extra: { giveaway_winners: { winner_count: 1 } } });
  await caughtUp();
  expect(received).toMatchObject([
    { files: [{ name: "SPOILER_video.mp4" }] },
    { text: "[Unsupported content: giveaway_winners]" },
  ]);
});

test("a live location arrives once, and its moves are no edits", async () => {
  const { telegram, received, edited, caughtUp } = await connected();
  const at = (latitude: number) => ({ location: { latitude, longitude: 121, live_period: 900 } });
  const shared = telegram.say("", { chat: telegram.group, extra: at(25) });
  telegram.editMessage(Object.assign(shared, { extra: at(26) }), "");
  await caughtUp();
  expect([received.map(({ text }) => text), edited]).toEqual([["[Location: 25, 121]"], []]);
});

test("files come from the disk of a local Bot API server, and otherwise the error says what they need", async () => {
  const { telegram, platform } = await connected({ ownServer: { localDir: scratchFolder() } });
  const { file_id: ref } = telegram.upload("words");
  const download = () => platform.download({ name: "a.txt", ref }, AbortSignal.timeout(5000));
  expect(await readAll(await download())).toBe("words");

  telegram.options.ownServer = {};
  await expect(download()).rejects.toThrow("--local");
  for (const [file_path, message] of [
    [`/nowhere/${telegram.token}/documents/a`, /^ENOENT.*--dir/],
    [`/nowhere/${telegram.token}/../../etc/hostname`, /outside the bot's folder/],
  ] as const) {
    const network = { fetch: async () => Response.json({ ok: true, result: { file_path } }) };
    const credentials = { token: telegram.token, apiUrl: telegram.url, network };
    const { message: said } = await downloadFile(credentials, ref, AbortSignal.timeout(5000)).catch(
      (error) => error,
    );
    expect(said).toMatch(message);
    expect(said).not.toContain(telegram.token);
  }
});
