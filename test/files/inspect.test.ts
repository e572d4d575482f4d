import { utils, write } from "@e965/xlsx";
import { describe, expect, it } from "vitest";
import { extractText } from "../../src/files/extract.js";
import { inspectFile } from "../../src/files/inspect.js";
import { PICTURE_MARK } from "../../src/files/notation.js";
import { docx, pdf, zip, zipOf } from "../support/documents.js";
import { encode } from "../support/encode.js";

const office97 = (stream: string) =>
  Buffer.concat([Buffer.from("d0cf11e0a1b11ae1", "hex"), Buffer.from(`${stream}\0`, "utf16le")]);

describe("inspectFile", () => {
  it.each([
    ["GBK text", encode("退款政策", "gbk"), "退款政策"],
    ["UTF-16 text", encode("\uFEFF退款政策", "utf-16le"), "退款政策"],
    ["text that starts like an image", Buffer.from("GIF or BMP?"), "GIF or BMP?"],
    [
      "text that starts like a BMP file",
      Buffer.from("BMW sells cars, and bikes too."),
      "BMW sells cars, and bikes too.",
    ],
    ["a PDF", pdf("Refund policy"), "Refund policy"],
    ["a PDF in a Chinese CID font", pdf("退款政策"), "退款政策"],
    ["a Word document", docx("退款", "七天内"), "# 退款\n\n七天内"],
  ])("reads %s", async (_name, bytes, text) => {
    expect(await inspectFile(bytes)).toEqual({ kind: "text", text, truncated: false });
  });

  it.each([
    ["a bomb", zip("word/document.xml", " ".repeat(20_000_000)), "too_large"],
    ["a bomb that lies", zipOf({ "word/document.xml": " ".repeat(20_000_000) }, 100), "unreadable"],
    ["an old Word document", office97("WordDocument"), "old_format"],
    ["old slides", office97("PowerPoint Document"), "old_format"],
    ["a locked Office file", office97("EncryptedPackage"), "encrypted"],
    ["text that was decoded wrongly before", Buffer.from("锟斤拷锟斤拷 1 \uFFFD\uFFFD"), "garbled"],
    ["Chinese that was read as Western", Buffer.from("ä½ å¥½ï¼Œä¸–ç•Œ"), "garbled"],
    ["an archive", zip("a.txt", "a"), "unsupported"],
    ["a program", Buffer.from(`7f454c46020101${"00".repeat(57)}`, "hex"), "unsupported"],
    ["an empty file", Buffer.alloc(0), "empty"],
    [
      "a workbook with empty sheets",
      write(utils.book_new(utils.aoa_to_sheet([])), { type: "buffer" }),
      "empty",
    ],
    ["nothing but the marks of pictures", Buffer.from(`${PICTURE_MARK} | ${PICTURE_MARK}`), "no_text"],
    ["a PDF without text", pdf(""), "no_text"],
    ["a locked PDF", pdf("secret", { locked: true }), "encrypted"],
    ["a damaged PDF", Buffer.from("%PDF-1.7\nnothing"), "unreadable"],
    ["a damaged Word document", docx("a", "b").subarray(0, 80), "unreadable"],
  ])("refuses %s", async (_name, bytes, problem) => {
    expect(await inspectFile(bytes)).toEqual({ kind: "refused", problem });
  });

  it("gives a web page as it reads, and a short one's source too", async () => {
    const page = "<!DOCTYPE html><p><s>$9</s> $7";
    expect(await inspectFile(Buffer.from(page))).toMatchObject({
      text: `~~$9~~ $7\n\n[The page's source follows.]\n${page}`,
    });
    expect(await inspectFile(Buffer.from(`${page}<script>${"x();".repeat(9000)}</script>`))).toMatchObject({
      text: "~~$9~~ $7\n\n[The page's source is left out.]",
    });
  });

  it.each([
    ["the server", encode("<p>價", "big5"), "Big5"],
    ["the page", encode('<meta charset="gb2312"><p>價', "gbk"), undefined],
    ["the byte-order mark, whatever the server says", encode("\uFEFF<p>價", "utf-16le"), "gbk"],
    ["nobody, if it is UTF-8 after all", Buffer.from("<p>價"), "gbk"],
  ])("takes a page's encoding from %s", async (_name, bytes, encoding) => {
    const limits = { characters: 100, timeoutMs: 20_000 };
    expect(await extractText(bytes, limits, { format: "html", encoding })).toMatchObject({ text: "價" });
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
