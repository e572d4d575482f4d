import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { decodeText } from "../../../src/base/text/decode.js";
import { encode } from "../../support/encode.js";

const simplified = [
  "你好",
  "学习",
  "联通",
  "发票",
  "退款政策",
  "NAME=小助手\n",
  "如何验证用户身份？\n请先登录。",
];
const traditional = [
  "你好",
  "謝謝",
  "台灣",
  "發票",
  "退款政策",
  "會議記錄",
  "如何驗證使用者身分？\n請先登入。",
];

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

  it.each(["a", "KEY=value\n", "退款政策", "如何验证用户身份？\n请先登录。", "Привет, мир", "ok 👍\n"])(
    "reads %j in UTF-16 of either order, marked or not",
    (text) => {
      for (const encoding of ["utf-16le", "utf-16be"] as const) {
        expect(decodeText(encode(text, encoding))).toBe(text);
        expect(decodeText(encode(`\uFEFF${text}`, encoding))).toBe(text);
      }
    },
  );

  it.each(["café", "Größe und Qualität", "It’s a “test” – really", "La réunion est prévue à midi"])(
    "reads %j in Windows-1252",
    (text) => {
      expect(decodeText(encode(text, "windows-1252"))).toBe(text);
    },
  );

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
      expect(decodeText(noise.digest())).toBeUndefined();
    }
    expect(decodeText(new Uint8Array(64))).toBeUndefined();
  });
});
