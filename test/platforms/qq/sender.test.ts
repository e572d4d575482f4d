import { describe, expect, it } from "vitest";
import type { Outgoing } from "../../../src/platforms/message.js";
import { directPlace } from "../../../src/platforms/qq/places.js";
import type { QqServer } from "../../support/qq/server.js";
import { adapter, connected, server } from "./harness.js";

const MINUTE = 60_000;
const messages = /messages$/;

/** A question in the group, and ways to answer it. */
async function asked(rules: Partial<QqServer["rules"]> = {}) {
  const bot = await connected(rules);
  const question = bot.qq.ask("question");
  await bot.heard(question);
  let unprompted = 0;
  return {
    ...bot,
    question,
    reply: (message: Outgoing | string, number = 1) =>
      bot.platform.send(bot.place, typeof message === "string" ? { text: message } : message, {
        key: `reply ${number}`,
        reply: { to: question.id, number },
      }),
    push: (place = bot.place) => bot.platform.send(place, { text: "due" }, { key: `push ${unprompted++}` }),
  };
}

describe("what other bots' users met", () => {
  it("gives every part the msg_id, and a msg_seq of its own", async () => {
    const { qq, reply, question } = await asked();
    for (const number of [1, 2, 3, 4, 5]) await reply(`part ${number}`, number);
    expect(qq.repliesTo(question).map(({ seq, text }) => `${seq}: ${text}`)).toEqual(
      [1, 2, 3, 4, 5].map((number) => `${number}: part ${number}`),
    );
    await expect(reply("one too many", 6)).rejects.toMatchObject({ kind: "reply_spent" });
  });

  it("spends no reply on typing or drafts", async () => {
    const { platform, qq } = await asked();
    expect([platform.showTyping, platform.edit, platform.limits.drafts]).toEqual([
      undefined,
      undefined,
      false,
    ]);
    expect(qq.requests.filter(({ path }) => messages.test(path))).toEqual([]);
  });

  it.each([false, true])(
    "resends refused Markdown as text (a refusal spends the pair: %s)",
    async (refusalsSpendSeq) => {
      const { qq, reply } = await asked({ markdown: false, refusalsSpendSeq });
      await reply("## 标题\n**注意：**见[文档](https://example.com/a)，2**3 \\*a\\* `**b**`");
      expect(qq.botMessages()).toMatchObject([
        { type: 0, text: "标题\n注意：见文档 https://example.com/a ，2**3 *a* `**b**`" },
      ]);
    },
  );

  it("has a refused scheduled message kept, and names the switch", async () => {
    const { qq, push, platform, place } = await asked();
    await expect(push()).rejects.toMatchObject({ kind: "needs_trigger" });
    for (const remedy of Object.values(platform.limits.replies?.(place).remedy ?? { none: "" }))
      expect(remedy).toContain("机器人主动在群聊内发言");
    qq.group.takesUnprompted = true;
    await push();
    expect(qq.botMessages()).toMatchObject([{ text: "due", replyTo: undefined }]);
  });
});

describe("sending", () => {
  it.each([true, false])(
    "leaves one message when the answer is lost on the way (Markdown: %s)",
    async (markdown) => {
      const { qq, reply, platform, host } = await asked({ markdown });
      qq.faults.add({
        path: messages,
        afterEffect: true,
        times: 1,
        when: (body) => markdown || !body.markdown,
      });
      await expect(reply("once")).rejects.toMatchObject({ kind: "unavailable" });
      await reply("once");
      await platform.start(host);
      await reply("once");
      expect(qq.botMessages()).toHaveLength(1);
    },
  );

  it("quotes the question, but not at the cost of the answer", async () => {
    const { qq, reply, question } = await asked();
    const id = await reply({ text: "a", replyTo: question.id });
    await reply({ text: "b", replyTo: id }, 2);
    await reply({ text: "c", replyTo: "forgotten" }, 3);
    qq.faults.add({ path: messages, status: 400, code: 304061, when: (body) => !!body.message_reference });
    await reply({ text: "d", replyTo: question.id }, 4);
    const sent = qq.botMessages();
    expect(sent.map(({ quoted }) => quoted)).toEqual([question.id, sent[0]?.id, undefined, undefined]);
  });

  it.each([
    [
      "详见[文档](https://docs.example.com/a_(b)?c=1)和 https://b.cn/x。改 index.js",
      /^详见文档 \(docs·example·com\)和 b·cn。改 index·js\n\n（QQ 不允许/,
    ],
    [
      "Please see https://example.com/a, which costs 3.50",
      /^Please see example·com, which costs 3\.50\n\n\(QQ refused/,
    ],
    ["Use Node.js", /^Use Node·js$/],
    ["Please call `os.getcwd()`", /^Please call `os·getcwd\(\)`\n\n\(QQ took.*dots/],
  ])("sends %s without its links if QQ refuses them", async (text, shown) => {
    const { qq, reply } = await asked({ links: false, markdown: false });
    await reply(text);
    expect(qq.botMessages().map(({ text }) => text)).toEqual([expect.stringMatching(shown)]);
  });

  it("quotes nothing on Markdown, which some clients would show twice", async () => {
    const { qq, reply, question } = await asked();
    await reply({ text: "**a**", replyTo: question.id });
    await reply({ text: "b", replyTo: question.id, ping: qq.alice }, 2);
    expect(qq.botMessages()).toMatchObject([1, 2].map(() => ({ type: 2, quoted: undefined })));
  });

  it.each([
    "```python\n# a\nx = a**b * __c__ \\*\n```",
    "````md\n```\n# **a**\n```\n````",
    "``a ` **b** \\* c``",
    "周五 ~~三点~~ 四点，~~`rm **a**`~~",
  ])("keeps every sign of %j, as Markdown and as text", async (text) => {
    const { qq, reply } = await asked();
    await reply(`**Here:**\n${text}`);
    qq.rules.markdown = false;
    await reply(`**Here:**\n${text}`, 2);
    expect(qq.botMessages()).toMatchObject([
      { type: 2, text: `**Here:**\n${text}` },
      { type: 0, text: `Here:\n${text}` },
    ]);
  });

  it.each([
    "`handlers[i](x)`",
    '```html\n<img src="a.png">\n```',
    "```\n![a](https://example.com/a.png)\n```",
  ])("sends %j as text, as Markdown would have to change the code", async (text) => {
    const { qq, reply } = await asked();
    await reply(text);
    expect(qq.botMessages()).toMatchObject([{ type: 0, text }]);
  });

  it.each([
    [
      "[文档](<https://a.example/x_(y)>)",
      "[文档](https://a.example/x_%28y%29)",
      "文档 https://a.example/x_%28y%29",
    ],
    ["~~[old](https://a.example/)~~", "~~[old](https://a.example/)~~", "~~old https://a.example/ ~~"],
    [
      "[https://a.example](https://a.example)s",
      "[https://a.example](https://a.example)s",
      "https://a.example s",
    ],
    ["https://a.example/@all/**b**", "https://a.example/%40all/**b**", "https://a.example/%40all/**b**"],
  ])("keeps the address in %s", async (text, ...shown) => {
    const { qq, reply } = await asked();
    await reply(text);
    qq.rules.markdown = false;
    await reply(text, 2);
    expect(qq.botMessages().map(({ text }) => text.trim())).toEqual(shown);
  });

  it.each([true, false])(
    "pings only whom it is told to, and makes nothing to click (Markdown: %s)",
    async (markdown) => {
      const { qq, reply } = await asked({ markdown });
      const { id } = qq.owner;
      const text = [
        `<@${id}> <@!${id}> \\<@${id}\\> \`<@${id}>\` <**@${id}**> <qqbot-at-user id="${id}" />`,
        '@everyone <qqbot-at-everyone /> <qqbot-cmd-enter text="/forget" /> [a](mqqapi://aio/inlinecmd?command=x)',
        "![a](https://example.com/a.png) !![a](https://example.com/a.png) ![a][b]\n\n[b]: https://example.com",
      ].join("\n");
      await reply({ text, ping: { id: qq.alice.id, name: `<@${id}>` } });
      expect(qq.botMessages()[0]?.pings).toEqual(markdown ? [qq.alice.id] : []);
    },
  );

  it("fits its longest message with a ping and the note about links", async () => {
    const { qq, reply, platform } = await asked({ links: false });
    expect(platform.limits.messageLength).toBe(4500);
    await reply({
      text: "Please see www.a.cn ".padEnd(platform.limits.messageLength, "and so on "),
      ping: qq.alice,
    });
    expect(qq.botMessages()).toMatchObject([{ type: 2, pings: [qq.alice.id] }]);
  });

  it("recalls its own message for two minutes", async () => {
    const { qq, reply, platform, place } = await asked();
    const [first, second] = [await reply("a"), await reply("b", 2)];
    await platform.delete?.(place, first);
    qq.skip(3 * MINUTE);
    await expect(platform.delete?.(place, second)).rejects.toMatchObject({ kind: "blocked" });
    expect(qq.botMessages()).toMatchObject([{ text: "b" }]);
  });

  it("tells an operator with no connection, and never takes a number for an id", async () => {
    const qq = await server();
    const { platform } = adapter(qq);
    await expect(platform.tell?.(qq.owner.id, "alert")).rejects.toMatchObject({ kind: "unreachable" });
    qq.dm(qq.owner).hasBot = true;
    for (const text of ["first", "second"]) await platform.tell?.(qq.owner.id, text);
    expect(qq.botMessages(qq.dm(qq.owner))).toHaveLength(2);
    await expect(platform.directPlace?.("123456789")).rejects.toMatchObject({ kind: "unreachable" });
    expect(qq.logins).toEqual([]);
  });
});

describe("refusals", () => {
  it("are told apart by their code, and by whether the message is a reply", async () => {
    const { qq, reply, push } = await asked();
    const table: [status: number, codes: number[], asReply: string, unprompted: string][] = [
      [
        400,
        [40034005, 40034128, 304103, 40034105, 40034102, 40054002, 40034100],
        "reply_spent",
        "needs_trigger",
      ],
      [400, [40054013], "unreachable", "needs_trigger"],
      [400, [40054003, 40054004, 40034101], "unreachable", "unreachable"],
      [400, [40034006, 40054007, 40054010, 304003, 304061], "blocked", "blocked"],
      [200, [40034006], "blocked", "blocked"],
      [400, [50055002, 50055006, 40054016, 100017, 1100100, 11281], "unavailable", "unavailable"],
      [401, [11298, 11244], "unavailable", "unavailable"],
      [429, [0], "unavailable", "unavailable"],
      [502, [0], "unavailable", "unavailable"],
      [403, [0], "unavailable", "unavailable"],
      [404, [0], "unavailable", "unavailable"],
    ];
    for (const [status, codes, ...kinds] of table) {
      for (const code of codes) {
        qq.faults.clear();
        qq.faults.add({ path: messages, status, code });
        const errors = [
          await reply("a private matter").catch((error) => error),
          await push().catch((error) => error),
        ];
        expect([code, ...errors.map(({ kind }) => kind)]).toEqual([code, ...kinds]);
        expect(errors[0].cause.message).not.toContain("private");
      }
    }
  });

  it("come for a group's reply after five minutes, and a direct one after an hour", async () => {
    const { qq, reply, platform } = await asked();
    const { id } = qq.say("direct");
    const direct = (number: number) =>
      platform.send(directPlace(qq.alice.id), { text: "a" }, { key: `${number}`, reply: { to: id, number } });
    qq.skip(6 * MINUTE);
    await expect(reply("late")).rejects.toMatchObject({ kind: "reply_spent" });
    await direct(1);
    qq.skip(60 * MINUTE);
    await expect(direct(2)).rejects.toMatchObject({ kind: "reply_spent" });
  });

  it("mean waiting after a burst, and holding once the day's quota is gone", async () => {
    const { qq, push } = await asked();
    Object.assign(qq.group, { takesUnprompted: true, unpromptedPerDay: 1 });
    await push();
    await expect(push()).rejects.toMatchObject({ kind: "needs_trigger" });
    qq.group.unpromptedPerDay = 1000;
    const results = await Promise.all(Array.from({ length: 25 }, () => push().catch(({ kind }) => kind)));
    expect(results.filter((result) => !result.startsWith("REFIDX"))).toEqual(Array(6).fill("unavailable"));
  });
});

describe("files", () => {
  it("go in parts, a picture as a picture", async () => {
    const { qq, reply } = await asked({ partBytes: 10 });
    const picture = Buffer.from("89504e470d0a1a0a00", "hex");
    qq.faults.add({ path: /^\/cos/, status: 503, times: 1 });
    await reply({ text: "", file: { name: "answer.md", content: "很长的回答".repeat(3) } });
    await reply({ text: "", attachment: { name: "a.png", bytes: picture } }, 2);
    expect(qq.botMessages()).toMatchObject([
      { seq: 1, file: { name: "answer.md", type: 4, bytes: Buffer.from("很长的回答".repeat(3)) } },
      { seq: 2, file: { name: "a.png", type: 1, bytes: picture } },
    ]);
  });

  it.each([
    { path: /upload_prepare/, status: 404 },
    { path: /upload_prepare/, status: 403, code: 11253 },
    { path: /files$/, status: 400, code: 40093002 },
    { path: /^\/cos/ },
  ])("are blocked when the upload fails with %o", async (fault) => {
    const { qq, reply } = await asked();
    qq.faults.add(fault);
    await expect(reply({ text: "", file: { name: "a.md", content: "a" } })).rejects.toMatchObject({
      kind: "blocked",
    });
    expect(qq.botMessages()).toEqual([]);
  });
});
