import { describe, expect, it } from "vitest";
import { extractText } from "../../src/files/extract.js";
import { htmlToText } from "../../src/files/html.js";
import { inspectFile } from "../../src/files/inspect.js";
import { docx, pdf, zip } from "../support/documents.js";
import { encode } from "../support/encode.js";

describe("inspectFile", () => {
  it.each([
    ["GBK text", encode("退款政策", "gbk"), "退款政策"],
    ["UTF-16 text", encode("\uFEFF退款政策", "utf-16le"), "退款政策"],
    ["text that starts like an image", Buffer.from("GIF or BMP?"), "GIF or BMP?"],
    ["a PDF", pdf("Refund policy"), "Refund policy"],
    ["a PDF in a Chinese CID font", pdf("退款政策"), "退款政策"],
    ["a Word document", docx("退款", "七天内"), "# 退款\n\n七天内"],
  ])("reads %s", async (_name, bytes, text) => {
    expect(await inspectFile(bytes)).toEqual({ kind: "text", text, truncated: false });
  });

  it.each([
    ["an archive", zip("a.txt", "a"), "unsupported"],
    ["a program", Buffer.from(`7f454c46020101${"00".repeat(57)}`, "hex"), "unsupported"],
    ["an empty file", Buffer.alloc(0), "no_text"],
    ["a PDF without text", pdf(""), "no_text"],
    ["a locked PDF", pdf("secret", { locked: true }), "encrypted"],
    ["a damaged PDF", Buffer.from("%PDF-1.7\nnothing"), "unreadable"],
    ["a damaged Word document", docx("a", "b").subarray(0, 80), "unreadable"],
  ])("refuses %s", async (_name, bytes, problem) => {
    expect(await inspectFile(bytes)).toEqual({ kind: "refused", problem });
  });

  it("cuts long text", async () => {
    const expected = { kind: "text", text: "字".repeat(400_000), truncated: true };
    expect(await inspectFile(Buffer.from("字".repeat(600_000)))).toEqual(expected);
  });

  it("gives up on a document when its time is over", async () => {
    const slow = docx("a", "</w:t><w:t>b".repeat(200_000));
    expect(await extractText(slow, { characters: 10, timeoutMs: 1 })).toEqual({
      kind: "refused",
      problem: "too_large",
    });
  });
});

describe("htmlToText", () => {
  it("keeps what a reader sees, with its structure", () => {
    const html =
      "<style>p{}</style><H2>Fees &amp; <b>tax</b></H2><script>x()</script><p>开<b>发票</b>\n now" +
      "<ul><li>one<li>two</ul><table><tr><td><p>a</p><td>b<tr><td>c<td>d</table><pre># x</pre>";
    expect(htmlToText(html)).toBe(
      "## Fees & tax\n\n开发票 now\n\n- one\n- two\n\na | b\nc | d\n\n```\n# x\n```",
    );
  });

  it("refuses endless nesting", () => {
    expect(() => htmlToText("<div>".repeat(6000))).toThrow(/nested/);
  });
});
