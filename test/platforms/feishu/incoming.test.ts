import { buffer } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { contentOf } from "../../../src/platforms/feishu/content.js";
import { placeAt } from "../../../src/platforms/feishu/places.js";
import { HEARING_ALL, SCOPES } from "../../support/feishu/server.js";
import { gate } from "../../support/scripted-model.js";
import { connected, PIXEL, started } from "./harness.js";

describe("a message", () => {
  it("has its place, names and mentions", async () => {
    const { feishu, platform, received } = await connected();
    const { group, user, owner, bot } = feishu;
    const tricky = feishu.addUser("@_user_1");
    feishu.ask("问 @_user_2 和 @_user_3", { mentions: [tricky, owner] });
    feishu.say("thanks @_user_1", { chat: group, mentions: [bot] });
    await feishu.caughtUp();
    feishu.say("长".repeat(20_000));
    await feishu.caughtUp();
    expect(received).toMatchObject([
      {
        text: "问 @@_user_1 和 @Owner",
        addressed: true,
        member: { id: user.id, name: "Mei" },
        place: { channel: group.id, server: group.id },
        names: { server: "Club" },
      },
      { text: "thanks @Liao", addressed: true },
      { text: "长".repeat(20_000), addressed: true },
    ]);
    expect(received[2]?.place).toEqual(await platform.directPlace?.(user.id));
    expect([feishu.count("names"), feishu.count("group")]).toEqual([1, 1]);
  });

  it("is not addressed by a mention of everyone, and is dropped if a bot wrote it", async () => {
    const { feishu, platform, place, received } = await connected();
    feishu.say("@_all 开会", { chat: feishu.group });
    feishu.ask("beep", { from: { id: "ou_bot2", name: "Other" } });
    await feishu.caughtUp();
    expect(received).toMatchObject([{ text: "@all 开会", addressed: false }]);
    expect(platform.hearsEverything(place)).toBe(false);
  });

  it("in a thread is a conversation of its own, which is answered there", async () => {
    const { feishu, platform, received } = await connected({ scopes: HEARING_ALL });
    const root = feishu.say("周五聚餐", { chat: feishu.group, from: feishu.owner });
    feishu.ask("几点？", { thread: root });
    await feishu.caughtUp();
    const place = received[1]?.place ?? expect.unreachable();
    expect(received.slice(1)).toMatchObject([
      { quotes: [], repliesTo: undefined, place: { parents: [feishu.group.id] } },
    ]);
    expect(await platform.starterOf?.(place)).toMatchObject([{ author: "Owner", text: "周五聚餐" }]);
    await platform.send(place, { text: "in" }, { key: "a" });
    root.isRecalled = true;
    await platform.send(place, { text: "out" }, { key: "b" });
    expect(feishu.botMessages(feishu.group).map(({ thread }) => thread)).toEqual([root, undefined]);
  });

  it("brings images, files, voice and posts, which can be downloaded", async () => {
    const { feishu, platform, received } = await connected();
    const [image_key, file_key] = [feishu.upload("img", PIXEL), feishu.upload("file", "数据")];
    feishu.say({ image_key }, { type: "image" });
    feishu.say({ file_key, file_name: "报告.txt" }, { type: "file" });
    feishu.say({ file_key, duration: 2000 }, { type: "audio" });
    const content = [
      [
        { tag: "at", user_id: "@_user_1" },
        { tag: "text", text: " 看 " },
        { tag: "a", text: "这里", href: "https://a.example" },
      ],
      [{ tag: "img", image_key }],
      [{ tag: "code_block", language: "GO", text: "x := 1\n" }],
    ];
    feishu.say({ title: "", content }, { type: "post", mentions: [feishu.bot] });
    await feishu.caughtUp();
    expect(received).toMatchObject([
      { text: "", files: [{ name: "image-1.png" }] },
      { files: [{ name: "报告.txt" }] },
      { files: [{ name: "voice.ogg", isVoice: true }] },
      { text: "看 这里 (https://a.example)\n\n```go\nx := 1\n```" },
    ]);
    const { signal } = new AbortController();
    const files = received.flatMap(({ files }) => files);
    const data = await Promise.all(files.map(async (file) => buffer(await platform.download(file, signal))));
    expect(data).toEqual([PIXEL, Buffer.from("数据"), Buffer.from("数据"), PIXEL]);
    await expect(platform.download({ name: "a", ref: "om_1/file/../../chats" }, signal)).rejects.toThrow(
      "not a file",
    );
    feishu.world.files.clear();
    await expect(platform.download(files[0] ?? expect.unreachable(), signal)).rejects.toMatchObject({
      code: 234003,
    });
  });

  it.each([
    ["text", "not JSON", ""],
    ["post", '{"zh_cn":{"title":"题","content":[null,[7,{"tag":"text","text":"文"}]]}}', "题\n\n文"],
    ["sticker", '{"file_key":"k"}', "[sticker]"],
    ["hongbao", "null", "[Unsupported content: hongbao]"],
    ["interactive", '{"title":"告警","elements":[[{"tag":"text","text":"磁盘已满"}]]}', "告警\n磁盘已满"],
    ["interactive", `{"elements":${"[".repeat(5000)}${"]".repeat(5000)}}`, "[Unsupported content: card]"],
  ])("of type %s is read whatever its shape", (type, json, text) => {
    expect(contentOf("om_1", type, json)).toEqual({ text, files: [] });
  });
});

describe("a quote", () => {
  it("of a card keeps its text, and addresses the bot after a restart too", async () => {
    const { feishu, platform, place } = await connected({ scopes: HEARING_ALL });
    const buttons = [{ label: "More", command: "help", options: {} }];
    await platform.send(place, { text: "**1 <b> 2**", ping: feishu.user, buttons }, { key: "a" });
    await platform.stop();
    const { received } = await started(feishu);
    feishu.say("why?", { chat: feishu.group, parent: feishu.botMessages()[0] });
    await feishu.caughtUp();
    expect(received).toMatchObject([
      {
        addressed: true,
        isAddressedByReply: true,
        quotes: [{ author: "Liao", isOwn: true, text: "**1 <b> 2**" }],
      },
    ]);
  });

  it("brings its file, or what it forwards, and says when it cannot be read", async () => {
    const { feishu, received } = await connected({ scopes: HEARING_ALL });
    const [chat, from] = [feishu.group, feishu.owner];
    const file = feishu.say(
      { file_key: feishu.upload("file", "x"), file_name: "a.txt" },
      { chat, from, type: "file" },
    );
    const forwards = Array.from({ length: 52 }, (_, index) => feishu.say(`line ${index}`, { chat, from }));
    const recalled = Object.assign(feishu.say("oops", { chat }), { isRecalled: true });
    for (const parent of [file, feishu.say({}, { chat, type: "merge_forward", forwards }), recalled])
      feishu.ask("read", { parent });
    await feishu.caughtUp();
    feishu.fail({ call: "message", status: 502 });
    feishu.ask("read", { parent: file });
    await feishu.caughtUp();
    const [ofFile, ofForward = [], ofRecalled, unread] = received
      .filter(({ addressed }) => addressed)
      .map(({ quotes }) => quotes);
    expect(ofFile).toMatchObject([{ id: file.id, authorId: from.id, files: [{ name: "a.txt" }] }]);
    expect([ofForward[49]?.text, ofForward[50]?.text]).toEqual([
      "line 49",
      "[2 more messages were left out]",
    ]);
    expect([ofRecalled, unread?.[0]?.text]).toEqual([[], "[This message could not be read]"]);
  });
});

describe("without the permission to fetch it", () => {
  const UNREAD = [{ text: "[This message could not be read]" }];
  const linesWith = (logs: string[], words: string) => logs.filter((line) => line.includes(words));

  it("a group's message costs one call, and the log names the permission once", async () => {
    const { feishu, platform, received, logs } = await connected();
    const parent = feishu.say("look", { chat: feishu.group });
    for (const _ of [1, 2, 3]) {
      feishu.ask("why?", { parent });
      await feishu.caughtUp();
    }
    expect(await platform.starterOf?.(placeAt(`${feishu.group.id}/${parent.id}`))).toEqual([]);
    expect(received).toMatchObject([1, 2, 3].map(() => ({ quotes: UNREAD })));
    expect([feishu.count("message"), linesWith(logs, "im:message.group_msg").length]).toEqual([1, 1]);

    // A direct chat needs no such permission, and a grant counts from the first message that is overheard.
    feishu.say("why?", { parent: feishu.say("direct") });
    await feishu.caughtUp();
    expect(received.at(-1)?.quotes).toMatchObject([{ text: "direct" }]);
    feishu.world.options.scopes = HEARING_ALL;
    feishu.say("aside", { chat: feishu.group });
    await feishu.caughtUp();
    feishu.ask("why?", { parent });
    await feishu.caughtUp();
    expect(received.at(-1)?.quotes).toMatchObject([{ text: "look" }]);
  });

  it("so it is with any message, for an app that may only send", async () => {
    const { feishu, logs } = await connected({ scopes: ["im:message:send_as_bot", ...SCOPES.slice(1)] });
    for (const _ of [1, 2]) {
      feishu.say("why?", { parent: feishu.say("look") });
      await feishu.caughtUp();
    }
    expect([feishu.count("message"), linesWith(logs, "im:message:readonly").length]).toEqual([1, 1]);
  });

  it("a file in a group with outsiders is refused, and the log says why once", async () => {
    const { feishu, platform, received, logs } = await connected({ scopes: HEARING_ALL });
    feishu.group.isExternal = true;
    feishu.say({ file_key: feishu.upload("file", "x") }, { chat: feishu.group, type: "file" });
    await feishu.caughtUp();
    const file = received[0]?.files[0] ?? expect.unreachable();
    for (const _ of [1, 2])
      await expect(platform.download(file, new AbortController().signal)).rejects.toMatchObject({
        code: 234009,
      });
    expect(linesWith(logs, "234009")).toEqual([expect.stringContaining("outside")]);
  });
});

describe("the month's allowance", () => {
  it("is not spent on a merged forward that is not for the bot, which comes as a forward that names it", async () => {
    const { feishu, received } = await connected({ scopes: HEARING_ALL });
    const chat = feishu.group;
    feishu.say({}, { chat, type: "merge_forward", forwards: [feishu.say("hello", { chat })] });
    await feishu.caughtUp();
    expect(received.at(-1)?.addressed).toBe(false);
    expect(received.at(-1)?.quotes).toEqual([
      { author: "?", text: "[Forwarded chat history, not shown]", files: [] },
    ]);
    expect(feishu.count("message")).toBe(0);
  });

  it("pays for few of a busy group's names, and none of its replies", async () => {
    const { feishu, platform, place, received } = await connected({ scopes: HEARING_ALL });
    let parent = feishu.say("first", { chat: feishu.group });
    for (let index = 0; index < 100; index++)
      parent = feishu.say("so", { chat: feishu.group, from: feishu.addUser(`n${index}`), parent });
    await feishu.caughtUp();
    expect([received.length, platform.hearsEverything(place)]).toEqual([101, true]);
    expect(received[1]?.repliesTo?.authorId).toBe(feishu.user.id);
    expect(["names", "message", "group"].map(feishu.count)).toEqual([30, 0, 0]);
  });

  it("pays for ten quotes a minute of one member's", async () => {
    const { feishu } = await connected({ scopes: HEARING_ALL });
    const parent = feishu.say("look", { chat: feishu.group });
    for (let index = 0; index < 40; index++) feishu.ask("again", { parent });
    await feishu.caughtUp();
    expect(feishu.count("message")).toBe(10);
  });

  it("pays once to learn that an old message is not the bot's", async () => {
    const { feishu, platform } = await connected({ scopes: HEARING_ALL });
    const parent = feishu.say("old", { chat: feishu.group });
    await feishu.caughtUp();
    await platform.stop();
    const { received } = await started(feishu);
    for (let index = 0; index < 3; index++) {
      feishu.say("agreed", { chat: feishu.group, parent });
      await feishu.caughtUp();
    }
    expect([received.length, feishu.count("message")]).toEqual([3, 1]);
  });

  it("is not spent on a permission that is missing", async () => {
    const { feishu, received, logs } = await connected({ scopes: SCOPES.slice(0, 4) });
    for (const name of ["a", "b", "c"]) {
      feishu.ask("hi", { from: feishu.addUser(name), chat: feishu.addGroup() });
      await feishu.caughtUp();
    }
    expect(received.map(({ member }) => member.name).join()).toMatch(/^(user-\w{4},?){3}$/);
    expect([feishu.count("names"), feishu.count("group")]).toEqual([1, 1]);
    expect(logs.filter((line) => line.includes("contact:user.basic_profile:readonly"))).toHaveLength(1);
  });
});

describe("an event", () => {
  it("is refused until it is stored, and then handed in no more", async () => {
    const { feishu, script, received } = await connected();
    let failures = 2;
    script.store = async () => failures-- > 0 && Promise.reject(new Error("disk full"));
    const message = feishu.say("keep me");
    await feishu.caughtUp();
    await feishu.repeat(message);
    expect(feishu.gateway.answers).toEqual([500, 500, 200, 200]);
    expect(received).toMatchObject([{ id: message.id, backlog: true }]);
  });

  it("is refused in time while storage is slow, and so is a press answered", async () => {
    const { feishu, platform, place, script, received, sources } = await connected();
    const slow = gate();
    script.store = () => slow;
    script.reply = () => slow.then(() => ({ messages: [], private: true }));
    await platform.send(
      place,
      { text: "?", buttons: [{ label: "Go", command: "help", options: {} }] },
      { key: "a" },
    );
    feishu.say("slow");
    expect(await feishu.press(feishu.botMessages()[0], "Go")).toBeUndefined();
    expect(sources[0]?.toast?.("too late")).toBe(false);
    await feishu.waitFor(() => feishu.gateway.answers.includes(500));
    slow.open();
    await feishu.caughtUp();
    expect(received).toHaveLength(1);
  });

  it("keeps its order behind one that waits for a look-up, and so does its recall", async () => {
    const { feishu, received, deleted } = await connected();
    const slow = gate();
    feishu.fail({ call: "message", until: slow });
    const first = feishu.ask("first", { parent: feishu.say("old", { chat: feishu.group }) });
    feishu.ask("second");
    void feishu.recall(first);
    await feishu.waitFor(() => feishu.count("message") && feishu.count("names"));
    expect([received, deleted]).toEqual([[], []]);
    slow.open();
    await feishu.caughtUp();
    expect([received.map(({ text }) => text), deleted.length]).toEqual([["first", "second"], 1]);
  });

  it("of a disbanded group reports the group as deleted, once", async () => {
    const { feishu, deletedPlaces } = await connected();
    await feishu.disband(feishu.group);
    await feishu.disband(feishu.group);
    expect(deletedPlaces).toMatchObject([{ channel: feishu.group.id, server: feishu.group.id }]);
  });

  it("of a recall finds the conversation, and a message that comes after its recall is dropped", async () => {
    const { feishu, received, deleted } = await connected();
    const root = feishu.say("unheard", { chat: feishu.group });
    const messages = [feishu.say("direct"), feishu.ask("thread", { thread: root }), root];
    await feishu.caughtUp();
    for (const message of messages) await feishu.recall(message);
    await feishu.repeat(root);
    expect(deleted.map(([{ channel }, ids]) => [channel, ...ids])).toEqual([
      [feishu.user.id, messages[0]?.id],
      [`${feishu.group.id}/${root.id}`, messages[1]?.id],
      [feishu.group.id, root.id],
    ]);
    expect(received).toHaveLength(2);
  });
});
