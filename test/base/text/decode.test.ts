import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { decodeText } from "../../../src/base/text/decode.js";
import { encode } from "../../support/encode.js";

const simplified = ["你好", "联通", "发票", "退款政策", "NAME=小助手\n", "如何验证用户身份？\n请先登录。"];
const traditional = ["你好", "台灣", "發票", "退款政策", "會議記錄", "如何驗證使用者身分？\n請先登入。"];

describe("decodeText", () => {
  it.each(simplified)("reads %j in GBK", (text) => {
    expect(decodeText(encode(text, "gbk"))).toBe(text);
  });

  it.each(traditional)("reads %j in Big5", (text) => {
    expect(decodeText(encode(text, "big5"))).toBe(text);
  });

  it("reads Traditional text in GBK, and Chinese that follows pages of ASCII", () => {
    for (const text of ["如何驗證使用者身分？請先登入。", `${"plain line\n".repeat(2000)}退款政策`]) {
      expect(decodeText(encode(text, "gbk"))).toBe(text);
    }
  });

  it.each(["a", "KEY=value\n", "如何验证用户身份？\n请先登录。", "Привет, мир", "ok 👍\n"])(
    "reads %j in UTF-16 of either order, marked or not",
    (text) => {
      for (const encoding of ["utf-16le", "utf-16be"] as const) {
        expect(decodeText(encode(text, encoding))).toBe(text);
        expect(decodeText(encode(`\uFEFF${text}`, encoding))).toBe(text);
      }
    },
  );

  it("reads Chinese at the end of one long line of ASCII", () => {
    const text = `${"plain words ".repeat(30_000)}如何验证用户身份`;
    expect(decodeText(encode(text, "gbk"))).toBe(text);
  });

  it("reads unmarked UTF-16 whose first bytes look like a line of ASCII", () => {
    const text = "本周上课时间：\n9:00 到 11:30\n";
    expect(decodeText(encode(text, "utf-16le"))).toBe(text);
    expect(decodeText(encode(text, "utf-16be"))).toBe(text);
  });

  it("reads two words in UTF-16 when they are marked", () => {
    for (const encoding of ["utf-16le", "utf-16be"] as const) {
      expect(decodeText(encode("\uFEFF退款政策", encoding))).toBe("退款政策");
    }
  });

  it("reads Hong Kong's characters in Big5", () => {
    const [dei, ge] = [Buffer.from("925d", "hex"), Buffer.from("9def", "hex")];
    const bytes = Buffer.concat([encode("我", "big5"), dei, ge, encode("會議在星期五舉行。", "big5")]);
    expect(decodeText(bytes)).toBe("我哋嘅會議在星期五舉行。");
  });

  it.each([
    ["gbk", "你是读书会的助手，请用中文回答。"],
    ["big5", "你是讀書會的助手，請用中文回答。"],
    ["windows-1252", "You’re the café’s assistant."],
  ] as const)("reads one line of %s in a long settings file", (encoding, prompt) => {
    const text = `${"# MAX_OUTPUT_TOKENS=8192\n".repeat(200)}SYSTEM_PROMPT=${prompt}\nMODEL=x\n`;
    expect(decodeText(encode(text.replaceAll("\n", "\r\n"), encoding))).toBe(text);
  });

  it.each(["hello\0 world\n", "营业时间：九点\0", "\0a=1"])("reads %j without its one NUL", (text) => {
    expect(decodeText(Buffer.from(text))).toBe(text.replace("\0", ""));
  });

  it.each(["", "\uFEFF"])("keeps UTF-8 around a damaged byte, after %j", (mark) => {
    const half = "如何验证用户身份？请先登录。";
    const bytes = Buffer.concat([Buffer.from(mark + half), Buffer.of(0xff), Buffer.from(half)]);
    expect(decodeText(bytes)).toBe(`${half}\uFFFD${half}`);
  });

  it("loads the detector only for what is not UTF-8", () => {
    const script = `
      import { createRequire } from "node:module";
      import { extractText } from "${new URL("../../../dist/files/extract.js", import.meta.url)}";
      const loaded = () => Object.keys(createRequire(import.meta.url).cache).join().includes("jschardet");
      for (const bytes of ["plain", "\\uFEFF你好", "a\\0b", "长".repeat(100), [0xc4, 0xe3, 0xba, 0xc3]]) {
        await extractText(Buffer.from(bytes), { characters: 20 });
        console.log(loaded());
      }`;
    const output = execFileSync(process.execPath, ["--input-type=module", "-e", script], {
      encoding: "utf8",
    });
    expect(output.trim().split("\n")).toEqual(["false", "false", "false", "false", "true"]);
  });

  it.each(["café", "Größe und Qualität", "It’s a “test” – really", "La réunion est prévue à midi"])(
    "reads %j in Windows-1252",
    (text) => {
      expect(decodeText(encode(text, "windows-1252"))).toBe(text);
    },
  );

  it.each(["gbk", "big5"] as const)("reads one line of %s in pages of English", (encoding) => {
    const english = "The quick brown fox jumps over the lazy dog, and then it goes home.\n".repeat(50);
    const text = `${english}明天上午九時在三樓開會，請準時到場。\n${english}`;
    expect(decodeText(encode(text, encoding))).toBe(text);
  });

  it.each([
    ["gbk", "王芳"],
    ["gbk", "连接超时"],
    ["big5", "連線失敗"],
    ["big5", "台中"],
    ["windows-1252", "Müller, José"],
  ] as const)("reads a word or two of %s in a log, a table and English prose: %s", (encoding, words) => {
    for (const line of [
      "12:00:07 INFO request 41 took 9ms\n",
      "7,1204,3.50,SKU-12\n",
      "Then it goes home.\n",
    ]) {
      const text = `${line.repeat(200)}${words}\n${line.repeat(200)}`;
      expect(decodeText(encode(text, encoding))).toBe(text);
    }
  });

  it.each([
    ["a rare character that GBK and Big5 both have", encode("NAME=昊\nMODEL=x\n", "gbk")],
    ["GBK with many damaged bytes", Buffer.from("cdcbbfeeffd5feb2dfffb7a2c6b1ff0a", "hex")],
  ])("does not guess at %s", (_, bytes) => {
    expect(decodeText(bytes)).toEqual({ problem: "unknown_encoding" });
  });

  it.each([
    ["ISO-8859-1", "windows-1252", "“€5”"],
    ["GB2312", "gbk", "價"],
    ["utf-8", "gbk", "退款政策"],
    ["no-such-encoding", "gbk", "退款政策"],
  ] as const)("reads what is labelled %s and is %s", (label, encoding, text) => {
    expect(decodeText(encode(text, encoding), label)).toBe(text);
  });

  it("drops the mark and normalises line ends", () => {
    expect(decodeText(Buffer.from("\uFEFFA=1\r\nB=二\rC=3\n"))).toBe("A=1\nB=二\nC=3\n");
    expect(decodeText(new Uint8Array())).toBe("");
  });

  it("keeps UTF-8 that was cut in the middle of a character", () => {
    expect(decodeText(Buffer.from("如何验证用户身份").subarray(0, -1))).toBe("如何验证用户身\uFFFD");
  });

  it("leaves printable UTF-8 as it is", () => {
    fc.assert(
      fc.property(fc.string({ unit: "grapheme" }), (text) => {
        expect(decodeText(Buffer.from(text))).toBe(text);
      }),
    );
  });

  it("refuses binary data", () => {
    for (let seed = 0; seed < 100; seed++) {
      const noise = createHash("shake256", { outputLength: 200 + seed * 40 }).update(`${seed}`);
      expect(decodeText(noise.digest())).toEqual({ problem: "unsupported" });
    }
    expect(decodeText(new Uint8Array(64))).toEqual({ problem: "unsupported" });
  });
});
