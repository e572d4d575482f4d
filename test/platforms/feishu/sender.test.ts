import { describe, expect, it } from "vitest";
import { toCardMarkdown } from "../../../src/platforms/feishu/markdown.js";
import { SCOPES } from "../../support/feishu/server.js";
import { connected, PIXEL, started } from "./harness.js";

const TABLES = "| a | b |\n| --- | --- |\n| 1 | 2 |\n\n".repeat(6).trim();

describe("Markdown", () => {
  it.each([
    ["List<T> <font color='red'>x</font>", "List&#60;T> &#60;font color='red'>x&#60;/font>"],
    ["![cat](https://a.example/c.png)", "&#33;[cat](https://a.example/c.png)"],
    ["[a \\< b](<https://a.example/x_(y)>)", "[a &#60; b](https://a.example/x_%28y%29)"],
    ["[open](lark://client) a[i](x)", "[open]&#40;lark://client) a[i]&#40;x)"],
    ["`a<b` ``<`>`` \\`<i>\\`", "`a<b` ``<`>`` &#96;&#60;i>&#96;"],
    ["```html\n<p>![x](y)</p>\n```\n<p>", "```html\n<p>![x](y)</p>\n```\n&#60;p>"],
    ["\\<at id=all>", "＜at id=all>"],
    ["~~~\n<open", "~~~\n<open"],
    ["```<a>``` <b>", "```<a>``` &#60;b>"],
  ])("%j", (text, card) => expect(toCardMarkdown(text)).toBe(card));

  it("pings nobody, in any form or field", async () => {
    const { feishu, platform, place } = await connected();
    const text =
      '<at id=all></at> `<AT id=all>` <\u0001at user_id="all"> <**at id=all> @_all\n```\n<at id=all></at>\n```';
    const message = {
      text,
      ping: { id: "all></at><at id=all", name: "<at id=all></at>" },
      buttons: [{ label: "<at id=all></at>", command: "task", options: { goal: "<at id=all> @_all" } }],
    };
    for (const times of [0, 1, 2]) {
      if (times) feishu.fail({ code: 230099, times });
      await platform.send(place, message, { key: `${times}` });
    }
    expect(feishu.botMessages()).toMatchObject([
      { isMarkdown: true, pings: [] },
      { isMarkdown: false, pings: [] },
      { type: "text", pings: [] },
    ]);
  });

  it.each(["<", '"', "\\", "字", "😀", "\u0001a", "\n.", "\ud800"])(
    "of %j fits in 30 KB beside 15 buttons",
    async (unit) => {
      const { feishu, platform, place } = await connected();
      const text = unit.repeat(platform.limits.messageLength / unit.length);
      const button = { label: "字".repeat(80), command: "history", options: { page: "9".repeat(51) } };
      const message = { text, ping: feishu.user, buttons: Array(15).fill(button), actsOn: place };
      await platform.edit?.(place, await platform.send(place, message, { key: "a" }), message);
      expect(feishu.botMessages()).toMatchObject([
        { edits: 1, pings: [feishu.user.id], buttons: { length: 15 } },
      ]);
    },
  );
});

describe("a refused card", () => {
  it("with many tables goes unformatted, on a send and on an edit", async () => {
    const { feishu, platform, place } = await connected();
    await platform.send(place, { text: TABLES }, { key: "a" });
    await platform.edit?.(place, await platform.send(place, { text: "|", draft: true }, { key: "b" }), {
      text: TABLES,
    });
    expect(feishu.botMessages().map(({ text }) => text)).toEqual([TABLES, TABLES]);
  });

  it("goes as a text in place of its draft", async () => {
    const { feishu, platform, place } = await connected();
    const id = await platform.send(place, { text: "An", draft: true }, { key: "a" });
    feishu.fail({ code: 230099, when: ({ body }) => body.content?.includes("schema") === true });
    await expect(platform.edit?.(place, id, { text: "Ans", draft: true })).rejects.toMatchObject({
      kind: "blocked",
    });
    await expect(platform.edit?.(place, id, { text: "Answer" })).rejects.toMatchObject({
      kind: "message_gone",
    });
    await platform.send(place, { text: "Answer", ping: feishu.user }, { key: "a:again", maybeSentSince: 0 });
    expect(feishu.botMessages()).toMatchObject([{ type: "text", text: "Answer", pings: [feishu.user.id] }]);
  });
});

describe("where the organisation refuses contact details", () => {
  it.each([
    [
      "请写信给 li.na+x@mail.example.cn 或 b＠example.com",
      "请写信给 li.na+x[at]mail.example.cn 或 b[at]example.com",
    ],
    [
      "请拨打电话13812345678、+86 138-1234-5678 或 010-87654321",
      "请拨打电话138xxxx5678、+86 138-xxxx-5678 或 010-xxxx4321",
    ],
    ["Please call +1 (415) 555-0134", "Please call +1 (41x) xxx-0134"],
  ])("%s is sent once more, masked and with a note", async (text, masked) => {
    const { feishu, platform, place } = await connected({ auditsContacts: true });
    const rest = " @Mei 2026-07-21 10:00 v1.2.3 1784570523000";
    await platform.send(place, { text: text + rest }, { key: "a" });
    const [body, note] = feishu.botMessages()[0]?.text.split("\n\n") ?? [];
    expect([body, feishu.count("create")]).toEqual([masked + rest, 2]);
    expect(note).toMatch(text.startsWith("请") ? /邮箱/ : /e-mail/);
  });

  it("so are an edit, a button and the plainer forms", async () => {
    const { feishu, platform, place } = await connected({ auditsContacts: true });
    const buttons = [{ label: "a@example.com", command: "help", options: {} }];
    const id = await platform.send(place, { text: "Write", draft: true }, { key: "a" });
    await platform.edit?.(place, id, { text: `${TABLES}\na@example.com`, buttons });
    expect(feishu.botMessages()).toMatchObject([
      { id, text: expect.stringContaining("a[at]example.com"), buttons: [{ label: "a[at]example.com" }] },
    ]);
  });

  it("nothing is masked elsewhere, and nothing is sent again that masking would not change", async () => {
    const { feishu, platform, place } = await connected();
    await platform.send(place, { text: "a@example.com" }, { key: "a" });
    feishu.fail({ code: 230028 });
    for (const text of ["secret", "b@example.com"])
      await expect(platform.send(place, { text }, { key: text })).rejects.toMatchObject({ kind: "blocked" });
    expect([feishu.botMessages()[0]?.text, feishu.count("create")]).toEqual(["a@example.com", 4]);
  });
});

describe("a send", () => {
  it.each([230050, 230054, 230071, 230072, 230111, 231003])(
    "goes as a plain message if the reply is refused with %i",
    async (closedWith) => {
      const { feishu, platform, place } = await connected();
      const question = Object.assign(feishu.ask("?"), { closedWith });
      await platform.send(place, { text: "a", replyTo: question.id }, { key: "a" });
      expect(feishu.botMessages(feishu.group).map(({ text, parent }) => [text, parent])).toEqual([
        ["a", undefined],
      ]);
    },
  );

  it.each([230050, 230111, 231003])(
    "takes the place of a draft whose edit is refused with %i",
    async (closedWith) => {
      const { feishu, platform, place } = await connected();
      const id = await platform.send(place, { text: "a", draft: true }, { key: "a" });
      Object.assign(feishu.botMessages()[0] ?? {}, { closedWith });
      await expect(platform.edit?.(place, id, { text: "ab" })).rejects.toMatchObject({
        kind: "message_gone",
      });
    },
  );

  it("whose answer was lost leaves one message with the later text, across a restart", async () => {
    const { feishu, platform, place } = await connected();
    feishu.fail({ losesAnswer: true, times: 1 });
    const key = "k".repeat(200);
    await expect(platform.send(place, { text: "One", draft: true }, { key })).rejects.toMatchObject({
      kind: "unavailable",
    });
    await platform.stop();
    const next = await started(feishu);
    await next.platform.send(place, { text: "One two" }, { key, maybeSentSince: 0 });
    expect(feishu.botMessages()).toMatchObject([{ text: "One two" }]);
  });

  it("is made anew if its earlier copy is recalled, and without the reply if the question is", async () => {
    const { feishu, platform, place } = await connected();
    const question = feishu.ask("?");
    await platform.send(place, { text: "a", replyTo: question.id }, { key: "a" });
    for (const message of [question, ...feishu.botMessages()]) message.isRecalled = true;
    await platform.send(place, { text: "b", replyTo: question.id }, { key: "a" });
    expect(feishu.botMessages().map(({ text, parent }) => [text, parent])).toEqual([["b", undefined]]);
  });

  it("to a direct chat never follows its reply into a group", async () => {
    const { feishu, platform, direct } = await connected();
    const [heard, unheard] = [feishu.ask("?"), feishu.say("?", { chat: feishu.group })];
    await feishu.caughtUp();
    for (const { id } of [heard, unheard])
      await platform.send(direct, { text: "secret", replyTo: id }, { key: id });
    expect(feishu.botMessages().map(({ chat }) => chat)).toEqual([feishu.dm(), feishu.dm()]);
  });

  it.each([
    ...[230002, 230013, 230018, 230035, 230053, 232009].map((code) => [code, 400, "unreachable"] as const),
    ...[230022, 230025, 230028, 230099].map((code) => [code, 400, "blocked"] as const),
    ...[230020, 230049, 99991400].map((code) => [code, 400, "unavailable"] as const),
    [230028, 200, "blocked"],
    [undefined, 404, "unavailable"],
    [99991400, 429, "unavailable"],
    [2200, 500, "unavailable"],
    [undefined, 403, "unavailable"],
  ])("refused with %s (HTTP %s) is %s", async (code, status, kind) => {
    const { feishu, platform, place } = await connected();
    feishu.fail({ code, status });
    await expect(platform.send(place, { text: "a" }, { key: "a" })).rejects.toMatchObject({ kind });
  });

  it("waits for its chat's rate rather than be refused", async () => {
    const { feishu, platform, place } = await connected({ rateLimits: true });
    await Promise.all([..."abcdefgh"].map((key) => platform.send(place, { text: key }, { key })));
    expect([feishu.botMessages().length, feishu.count("create")]).toEqual([8, 8]);
  });

  it("renews a token that Feishu has dropped, once for all who wait", async () => {
    const { feishu, platform, place } = await connected();
    feishu.world.tokens.clear();
    await Promise.all(["a", "b", "c"].map((key) => platform.send(place, { text: key }, { key })));
    expect([feishu.botMessages().length, feishu.count("token")]).toEqual([3, 2]);
  });
});

it("a recalled card is gone, and so is one past its 14 days", async () => {
  const { feishu, platform, place } = await connected();
  const ids = [
    await platform.send(place, { text: "a" }, { key: "a" }),
    await platform.send(place, { text: "b" }, { key: "b" }),
  ];
  await platform.delete?.(place, ids[0] ?? "");
  for (const message of feishu.botMessages()) message.sentAt = 0;
  for (const id of [...ids, "../chats"])
    await expect(platform.edit?.(place, id, { text: "c" })).rejects.toMatchObject({ kind: "message_gone" });
  expect(feishu.botMessages()).toMatchObject([{ text: "b" }]);
});

it("files go as files and pictures as pictures, as far as size and permission allow", async () => {
  const { feishu, platform, place } = await connected();
  const send = (name: string, bytes: Buffer) =>
    platform.send(place, { text: "", attachment: { name, bytes } }, { key: name });
  await platform.send(place, { text: "", file: { name: "回答.md", content: "长文" } }, { key: "a" });
  await send("cat.png", PIXEL);
  await send("fake.png", Buffer.from("text"));
  await send("cat.png", PIXEL);
  expect(feishu.botMessages()).toMatchObject([
    { type: "file", file: { name: "回答.md", data: Buffer.from("长文") } },
    { type: "image", file: { data: PIXEL } },
    { type: "file", file: { name: "fake.png" } },
  ]);
  await expect(send("empty", Buffer.alloc(0))).rejects.toMatchObject({ kind: "blocked" });
  feishu.world.options.scopes = SCOPES.slice(0, 3);
  await expect(send("b.txt", PIXEL)).rejects.toMatchObject({ kind: "blocked", lacking: "im:resource" });
});
