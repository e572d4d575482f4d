import { text as readText } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { parseCommandLine } from "../../../src/platforms/command-line.js";
import { downloadFrom } from "../../../src/platforms/download.js";
import { ownUrl } from "../../../src/platforms/qq/files.js";
import { accessTo, connected, server } from "./harness.js";

const never = new AbortController().signal;
const face = (ext: string) => `<faceType=1,faceId="14",ext="${Buffer.from(ext).toString("base64")}">`;

describe("messages", () => {
  it("takes a direct message, whose sender is named once a group has named them", async () => {
    const { qq, heard } = await connected();
    const first = qq.say("你好");
    expect(await heard(first)).toMatchObject({
      text: "你好",
      addressed: true,
      backlog: false,
      sentAt: first.at,
      member: { id: qq.alice.id, name: `QQ-${qq.alice.id.slice(-4)}` },
    });
    expect((await heard(first)).place.server).toBeUndefined();
    expect((await heard(qq.ask("hi"))).place).toMatchObject({ channel: qq.group.id, server: qq.group.id });
    expect((await heard(qq.say("again"))).member.name).toBe("Alice");
  });

  it("hands in once what comes as both group events, or twice", async () => {
    const { qq, heard, received, platform, place } = await connected();
    expect(platform.hearsEverything(place)).toBe(false);
    qq.group.hearsAll = true;
    qq.ask("once").deliverAgain();
    // Here the event that comes first does not show the mention.
    qq.ask("", { more: { mentions: [], content: "hidden" } });
    await heard(qq.say("aside", { chat: qq.group }));
    expect(received.map(({ text, addressed }) => [text, addressed])).toEqual([
      ["once", true],
      ["hidden", true],
      ["aside", false],
    ]);
    expect(platform.hearsEverything(place)).toBe(true);
  });

  it("still answers a mention whose event comes long after its twin", async () => {
    const { qq, heard, received } = await connected();
    qq.group.hearsAll = true;
    const { id } = await heard(qq.say("late", { chat: qq.group }));
    qq.ask("late", { more: { id } });
    await expect.poll(() => received.map(({ addressed }) => addressed)).toEqual([false, true]);
  });

  it("reads mentions as names and faces as words, and is not woken by a mention of everyone", async () => {
    const { qq, heard } = await connected();
    qq.group.hearsAll = true;
    const text = `ask <@${qq.owner.id}> or <@${qq.bot.id}> ${face('{"text":"微笑"}')}${face("junk")}`;
    expect((await heard(qq.ask(text, { mentions: [qq.owner] }))).text).toBe(
      "ask @群主 or @小聊 [sticker: 微笑][sticker]",
    );
    const more = { mentions: [{ scope: "all", is_you: true, username: "全体成员" }] };
    expect(await heard(qq.say("<@all> 开会", { chat: qq.group, more }))).toMatchObject({
      text: "@everyone 开会",
      addressed: false,
    });
  });

  it("ignores bots and other events, and goes on after a malformed one", async () => {
    const { qq, heard, received, logs } = await connected();
    qq.ask("beep", { from: { ...qq.addUser("Other"), isBot: true } });
    qq.dispatch("GROUP_ADD_ROBOT", { group_openid: qq.group.id });
    qq.dispatch("C2C_MESSAGE_CREATE", { content: "a private matter" });
    qq.ask("nowhere", { more: { group_openid: null } });
    await heard(qq.ask("fine", { more: { attachments: null, mentions: 7, message_scene: null } }));
    expect(received).toHaveLength(1);
    expect(logs.filter((line) => line.includes("Gave up on an event"))).toHaveLength(2);
    expect(logs.join()).not.toContain("private matter");
  });

  it("gives a card's link, and a forwarded chat as a quote that runs no command", async () => {
    const { qq, heard } = await connected();
    const ark_data = { prompt: "[分享]新闻", fields: { jump_url: "https://example.com/a" } };
    const card = await heard(qq.say("", { more: { message_type: 3, ark_data } }));
    expect(card.text).toBe("[分享]新闻\nhttps://example.com/a");
    const forward = await heard(qq.say("/reset", { more: { message_type: 102 } }));
    expect(forward).toMatchObject({ text: "", quotes: [{ text: "/reset" }] });
  });
});

describe("every part of a message", () => {
  const ark = (ark_name: string, prompt: string, fields: object) => ({
    message_type: 3,
    ark_data: { ark_type: "any", ark_name, prompt, fields },
  });
  const nested = (depth: number): object =>
    depth ? { msg_elements: [nested(depth - 1)] } : { content: "deep" };

  it.each<[string, object, string]>([
    ["", ark("位置", "[位置]东门", { desc: "东门", address: "学院路 8 号" }), "[位置]东门\n学院路 8 号"],
    ["看", ark("小程序", "[QQ小程序]视频", { title: "三分钟学会" }), "看\n[QQ小程序]视频\n三分钟学会"],
    ["看", ark("一起听歌", "", { preview: "https://a.example/p" }), "看\n[Unsupported content: 一起听歌]"],
    ["", { message_type: 3, ark_data: "junk" }, "[Unsupported content: card]"],
    ["", { message_type: 77 }, "[Unsupported content: type 77]"],
    ['<faceType=6,faceId="0"><emoji:4>', {}, "[sticker][sticker]"],
    [
      "a",
      { attachments: [{ filename: "b.mp4" }, null] },
      "a\n[Unsupported content: b.mp4]\n[Unsupported content: file]",
    ],
    [
      "a",
      { message_type: 101, msg_elements: [{ content: "a" }, { message_type: 9 }, 7, nested(2)] },
      "a\n[Unsupported content: type 9]\n[Unsupported content: element]\ndeep",
    ],
    ["", { message_type: 101, ...nested(50) }, "[Unsupported content: element]"],
  ])("is read or named: %j with %j", async (content, more, text) => {
    const { qq, heard } = await connected();
    expect((await heard(qq.say(content, { more }))).text).toBe(text);
  });

  it("is named in a forward or a quote that came empty", async () => {
    const { qq, heard } = await connected();
    const sent = [qq.say("", { more: { message_type: 102 } }), qq.say("?", { quote: qq.say("") })];
    expect((await Promise.all(sent.map(heard))).map(({ quotes }) => quotes)).toMatchObject([
      [{ text: "[Unsupported content: forwarded chat]" }],
      [{ text: "[This message could not be read]" }],
    ]);
  });

  it("is taken from an event with every field that Tencent documents", async () => {
    const { qq, heard } = await connected();
    const user = (id: string, username: string) => ({
      ...{ id, username, bot: false, member_openid: id, member_role: "admin" },
      ...{ user_openid: "", union_openid: "", union_user_account: "" },
    });
    const photo = { url: `${qq.url}/download/p`, filename: "p.jpg", content_type: "image/jpeg", size: 9 };
    const fields = {
      tag: "新闻",
      title: "停水",
      desc: "周六全天",
      jump_url: "https://a.example/n",
      source: "物业",
    };
    const pictures = { preview: "https://a.example/p", source_logo: "https://a.example/l", tag_icon: "" };
    const ark_data = {
      prompt: "[分享]停水",
      ark_type: "tuwen",
      ark_name: "图文 H5",
      fields: { ...fields, ...pictures },
    };
    qq.dispatch("GROUP_AT_MESSAGE_CREATE", {
      id: "ROBOT1.0_a",
      author: user("A1", "阿青"),
      content: " 转告 ",
      group_openid: "G1",
      group_id: "G1",
      timestamp: "2026-07-21T10:00:00+08:00",
      message_type: 103,
      message_scene: {
        source: "default",
        ext: ["msg_idx=REFIDX_a==", `auth_token=${qq.authToken}`, "ref_msg_idx=REFIDX_b=="],
      },
      attachments: [{ ...photo, width: 4, height: 3 }],
      mentions: [{ ...user("C3", "小周"), scope: "single", is_you: false }],
      msg_elements: [
        {
          msg_idx: "REFIDX_b==",
          author: user("B2", "老王"),
          message_type: 3,
          content: "",
          attachments: [],
          ark_data,
        },
      ],
    });
    expect(await heard({ id: "ROBOT1.0_a" })).toMatchObject({
      place: { server: "G1" },
      member: { id: "A1", name: "阿青" },
      text: "转告 @小周",
      sentAt: Date.UTC(2026, 6, 21, 2),
      files: [{ name: "p.jpg", size: 9 }],
      quotes: [{ author: "老王", authorId: "B2", text: "[分享]停水\n周六全天\n物业\nhttps://a.example/n" }],
    });
  });
});

describe("a temporary index", () => {
  const temporary = (...msg_elements: object[]) => ({
    more: { message_type: 103, msg_elements, message_scene: { ext: ["ref_msg_idx=TMP_1"] } },
  });

  it.each([1, 3])(
    "on %i of a group's recent messages makes no quote and no command's subject",
    async (count) => {
      const { qq, heard, ran } = await connected();
      const [first, second] = [1, 2].map(() => qq.addGroup({ getsRecent: true }));
      for (const chat of [first, second]) for (let said = 0; said < count; said++) qq.say("aside", { chat });
      const question = await heard(qq.ask("hello", { chat: first }));
      expect(question).toMatchObject({ text: "hello", repliesTo: undefined });
      expect(JSON.stringify(question)).not.toContain("aside");
      expect((await ran(qq.ask("/translate good night", { chat: second }))).target?.text).toBe("good night");
      expect((await ran(qq.ask("/translate", { chat: second }))).target).toBeUndefined();
    },
  );

  it("on what may be a true quote of an unknown author leaves a mark in its place", async () => {
    const { qq, heard, ran } = await connected();
    const byTwo = [qq.alice, qq.owner].map(({ id }) => ({ content: "words", author: { member_openid: id } }));
    for (const elements of [[{ content: "words" }], byTwo]) {
      const { quotes } = await heard(qq.ask("?", temporary(...elements)));
      expect(quotes).toMatchObject([{ text: expect.stringMatching(/^\[Left out/), files: [] }]);
      expect((await ran(qq.ask("/translate", temporary(...elements)))).target).toBeUndefined();
    }
  });

  it("on a quote whose author is known, or in a direct chat, changes nothing", async () => {
    const { qq, heard } = await connected();
    const { index: msg_idx } = qq.ask("words", { from: qq.owner });
    for (const known of [{ msg_idx }, { author: { member_openid: qq.owner.id } }])
      expect((await heard(qq.ask("?", temporary({ content: "words", ...known })))).quotes).toMatchObject([
        { text: "words", authorId: qq.owner.id },
      ]);
    expect((await heard(qq.say("?", temporary({ content: "words" })))).quotes).toMatchObject([
      { text: "words" },
    ]);
  });
});

describe("quotes", () => {
  it("of a reply hold its own words, and not those that it quoted in turn", async () => {
    const { qq, heard } = await connected();
    const digest = (own: string) =>
      `=== 消息 1 ===\n[消息内容] ${own}\n[消息类型] 引用消息\n[关联消息]\n--- 第1条 ---\n    [消息内容] 周六爬山`;
    const quoted = async (text: string) =>
      (await heard(qq.ask("?", { quote: qq.say(text, { chat: qq.group }) }))).quotes[0]?.text;
    expect(await quoted(digest("我也去"))).toBe("我也去");
    expect(await quoted(digest("[群聊的聊天记录]"))).toContain("周六爬山");
  });

  it.each([false, true])(
    "keep their text, files, id and author (left out by QQ: %s)",
    async (quoteIsAnonymous) => {
      const { qq, heard } = await connected();
      const quote = qq.ask("the plan", { from: qq.owner, files: [{ name: "plan.txt", content: "go" }] });
      expect(await heard(qq.ask("why?", { quote, quoteIsAnonymous }))).toMatchObject({
        files: [],
        repliesTo: { id: quote.id, authorId: qq.owner.id },
        quotes: [
          { id: quote.id, author: "群主", isOwn: false, text: "the plan", files: [{ name: "plan.txt" }] },
        ],
      });
    },
  );

  it("address the bot if they are of its own message, also one from before a restart", async () => {
    const { qq, heard, platform, place } = await connected();
    Object.assign(qq.group, { hearsAll: true, takesUnprompted: true });
    const id = await platform.send(place, { text: "mine" }, { key: "a" });
    const quote = await qq.botSays(/mine/);
    const own = { addressed: true, isAddressedByReply: true, quotes: [{ isOwn: true, author: "小聊" }] };
    const reply = await heard(qq.say("more", { chat: qq.group, quote, quoteIsAnonymous: true }));
    expect(reply).toMatchObject({ ...own, repliesTo: { id } });
    const old = { ...quote, index: "REFIDX_old" };
    expect(await heard(qq.say("more", { chat: qq.group, quote: old }))).toMatchObject(own);
    for (const author of [qq.addUser("小聊"), { ...qq.addUser("Other"), isBot: true }])
      expect((await heard(qq.say("more", { chat: qq.group, quote: { ...old, author } }))).addressed).toBe(
        false,
      );
  });
});

describe("files", () => {
  it("passes on pictures, and voice as WAV with QQ's transcript", async () => {
    const { qq, heard, platform } = await connected();
    const { files } = await heard(
      qq.say("", {
        files: [
          { name: "", type: "image/png", content: "picture" },
          { name: "a.amr", type: "voice", content: "wave", transcript: "明天几点" },
        ],
      }),
    );
    expect(files).toMatchObject([
      { name: "image.png", size: 7 },
      { name: "voice.wav", isVoice: true, transcript: "明天几点" },
    ]);
    const read = files.map(async (file) => readText(await platform.download(file, never)));
    expect(await Promise.all(read)).toEqual(["picture", "wave"]);
  });

  it("asks only QQ's own hosts, over HTTPS", async () => {
    const asked: string[] = [];
    const recording = async (url: unknown) => new Response(String(asked.push(String(url))));
    const access = accessTo(await server(), { fetch: recording });
    for (const own of ["//qqbot.ugcimg.cn/a", "multimedia.nt.qq.com.cn/a", "http://gchat.qpic.cn/a"])
      await downloadFrom(ownUrl, access, own, never);
    for (const foreign of [
      "https://notqq.com/a",
      "https://a.qq.com.example/a",
      "https://a.qq.com:8/",
      "ftp://a.qq.com",
      "",
    ])
      await expect(downloadFrom(ownUrl, access, foreign, never)).rejects.toThrow("not in QQ's file store");
    expect(asked).toEqual([
      "https://qqbot.ugcimg.cn/a",
      "https://multimedia.nt.qq.com.cn/a",
      "https://gchat.qpic.cn/a",
    ]);
  });

  it("follows a redirect only within the file store, and not for ever", async () => {
    const [qq, other] = [await server(), await server()];
    const fetchFile = (name: string) =>
      downloadFrom(ownUrl, accessTo(qq), `${qq.url}/download/${name}`, never);
    for (const { files } of [qq, other]) files.set("/download/file", Buffer.from("bytes"));
    qq.files.set("/download/moved", { redirect: "file" });
    qq.files.set("/download/away", { redirect: `${other.url}/download/file` });
    qq.files.set("/download/loop", { redirect: "loop" });
    expect(await readText(await fetchFile("moved"))).toBe("bytes");
    await expect(fetchFile("away")).rejects.toThrow("not in QQ's file store");
    await expect(fetchFile("loop")).rejects.toThrow("too often");
    await expect(fetchFile("expired")).rejects.toThrow("404");
  });
});

describe("commands", () => {
  it("carry the rights of the member's role, which is remembered", async () => {
    const { qq, ran, platform, place } = await connected();
    await expect(platform.isModerator?.(place, qq.owner.id)).rejects.toThrow();
    const sent = [qq.ask("/reset"), qq.ask("/reset", { from: qq.owner }), qq.say("/reset")];
    const rights = (await Promise.all(sent.map(ran))).map(({ may }) => [
      may.manageMessages,
      may.manageServer,
    ]);
    expect(rights).toEqual([false, true, true].map((may) => [may, may]));
    expect(await platform.isModerator?.(place, qq.owner.id)).toBe(true);
    await ran(qq.ask("/help", { from: { ...qq.owner, role: "member" } }));
    expect(await platform.isModerator?.(place, qq.owner.id)).toBe(false);
  });

  it("run without a mention only if they are the bot's", async () => {
    const { qq, ran, invoked, received } = await connected();
    qq.group.hearsAll = true;
    const other = { ...qq.addUser("Other"), isBot: true };
    qq.say("/roll", { chat: qq.group });
    qq.say(`/help <@${other.id}>`, { chat: qq.group, mentions: [other] });
    qq.say("/help", { chat: qq.group });
    await ran(qq.ask("/roll"));
    expect(invoked.map(({ command }) => command)).toEqual(["help", "roll"]);
    expect(received.map(({ text }) => text)).toEqual(["/roll", "/help @Other"]);
  });

  it("are read in Chinese, wherever the mention of the bot stands", async () => {
    const { qq, ran } = await connected();
    qq.group.hearsAll = true;
    expect(await ran(qq.ask("／幫助"))).toMatchObject({ command: "help", typedIn: "zh-TW" });
    expect((await ran(qq.ask(`/task 写诗 <@${qq.bot.id}>`))).options).toEqual({ goal: "写诗" });
  });

  it("act on the quoted message, or else on the text after them", async () => {
    const { qq, ran, host } = await connected();
    const typedAs = { "zh-CN": "翻译", "zh-TW": "翻譯" };
    const commands = host.commands.map((spec) => (spec.name === "translate" ? { ...spec, typedAs } : spec));
    Object.assign(host, { commands, parse: (line: string) => parseCommandLine(line, commands) });
    expect((await ran(qq.ask("/翻译：今晚见"))).target).toMatchObject({ text: "今晚见" });
    const quote = qq.ask("早上好", { from: qq.owner });
    const reply = qq.ask(`<@${qq.owner.id}> /translate`, { quote, mentions: [qq.owner] });
    expect((await ran(reply)).target).toMatchObject({ id: quote.id, text: "早上好", authorId: qq.owner.id });
    expect((await ran(qq.ask("/translate good night"))).target).toMatchObject({ text: "good night" });
  });

  it("name a member by a mention or a quote", async () => {
    const { qq, ran, host } = await connected();
    const description = { en: "", "zh-CN": "", "zh-TW": "" };
    const options = [
      { name: "member", description, namesMember: true },
      { name: "for", description },
    ];
    const commands = [{ name: "block", description, options, usuallyPrivate: true }];
    Object.assign(host, {
      commands,
      parse: (line: string, to?: string) => parseCommandLine(line, commands, to),
    });
    const named = { options: { member: qq.alice.id, for: "2h" }, named: { id: qq.alice.id, name: "Alice" } };
    const from = qq.owner;
    expect(await ran(qq.ask(`/block <@${qq.alice.id}>2h`, { from, mentions: [qq.alice] }))).toMatchObject(
      named,
    );
    expect(await ran(qq.ask("/block 2h", { from, quote: qq.ask("spam") }))).toMatchObject(named);

    // Where the bot gets only mentions, the text may hold another member's as a name, or not at all.
    const [mentions, quote] = [[qq.alice], qq.ask("other", { from })];
    for (const line of ["/block  2h", "/block @Alice 2h", "/block member: for:2h"])
      expect(await ran(qq.ask(line, { from, mentions }))).toMatchObject(named);
    expect(await ran(qq.ask("/block 2h", { from, quote, mentions: [from, qq.alice] }))).toMatchObject(named);
    const ofTwo = await ran(qq.ask("/block", { from, quote, mentions: [qq.alice, qq.addUser("Bo")] }));
    expect(ofTwo.named).toBeUndefined();
  });

  it("do not hold back later messages", async () => {
    const { qq, heard, host } = await connected();
    let attempts = 0;
    host.respond = () => new Promise(() => attempts++);
    qq.ask("/translate slow");
    await heard(qq.ask("next"));
    expect(attempts).toBe(1);
  });
});
