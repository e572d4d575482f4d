import { expect, it } from "vitest";
import { isGarbledPage } from "../../src/files/garbled.js";
import { inspectFile } from "../../src/files/inspect.js";
import { encode } from "../support/encode.js";
import { pdfOf, printed, SCANNED_PAGE } from "../support/pdf.js";

const NOISE = printed(Buffer.from("e0e1f2e3f4e5e6f7e8f9eaebfced", "hex"));

it.each([
  ["GBK in a Western font", printed(encode("协议规定：七天内退款 OK", "gbk")), "协议规定：七天内退款 OK"],
  ["Western accents", printed(Buffer.from("AÇÃO, informações", "latin1")), "AÇÃO, informações"],
  [
    "overprinted text once",
    [0, 0.2, 0.4].map((by) => printed("Code 300218", 50 + by)).join(""),
    "Code 300218",
  ],
  ["narrow neighbours as two", printed("al") + printed("l", 59.4) + printed("all", 50, 680), "all\nall"],
])("reads %s", async (_name, content, text) => {
  expect(await inspectFile(pdfOf([content]))).toEqual({ kind: "text", text, truncated: false });
});

it("puts a form's values beside their labels", async () => {
  const field = (x: number, y: number, keys: string) =>
    `<</Subtype/Widget/Rect[${x} ${y - 2} ${x + 12} ${y + 12}]${keys}>>`;
  const fields = [
    field(120, 700, "/FT/Tx/T(a)/V(Alice)"),
    field(120, 650, "/FT/Ch/T(b)/V(l)/Opt[[(s)(Small)][(l)(Large)]]"),
    field(35, 600, "/FT/Btn/T(c)/V/Yes/AS/Yes/AP<</N<</Yes 4 0 R/Off 4 0 R>>>>"),
    field(35, 550, "/FT/Btn/T(d)/V/Off/AS/Off/AP<</N<</Yes 4 0 R/Off 4 0 R>>>>"),
    field(120, 100, "/FT/Tx/T(City)/V(Paris)"),
  ];
  const labels = ["Name", "Size", "Tea", "Milk"].map((label, at) => printed(label, 50, 700 - 50 * at));
  expect(await inspectFile(pdfOf([labels.join("")], `/Annots[${fields.join("")}]`))).toMatchObject({
    text: "Name Alice\nSize Large\n[x] Tea\n[ ] Milk\nCity: Paris",
  });
});

it("names scanned and garbled pages, but not blank ones, and keeps their noise out", async () => {
  const pages = [printed("One"), SCANNED_PAGE, "", NOISE, printed("Five")];
  expect(await inspectFile(pdfOf(pages))).toMatchObject({ text: "One\n\nFive", unreadPages: [2, 4] });
});

it.each([
  [SCANNED_PAGE, "no_text"],
  [NOISE, "garbled"],
])("refuses a file with no good page (%#)", async (page, problem) => {
  expect(await inspectFile(pdfOf([page]))).toEqual({ kind: "refused", problem, unreadPages: [1] });
});

it("tells a font's raw codes from other languages and from ornaments", () => {
  const codes = String.fromCharCode(...Array.from({ length: 20 }, (_, at) => 0x400 + at * 311));
  const pages = [codes, "Привет, мир. สวัสดีครับ", `目录 ${"·".repeat(40)} 1`, "\uF0B7 一\n".repeat(5)];
  expect(pages.map(isGarbledPage)).toEqual([true, false, false, false]);
});
