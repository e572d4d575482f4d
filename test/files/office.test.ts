import { utils, write } from "@e965/xlsx";
import { describe, expect, it } from "vitest";
import { csvToText } from "../../src/files/csv.js";
import { inspectFile } from "../../src/files/inspect.js";
import { shownNumber } from "../../src/files/sheetjs.js";
import { spreadsheetToText } from "../../src/files/spreadsheet.js";
import { zipOf } from "../support/documents.js";
import { CHART_FRAME, links, SALES_CHART } from "../support/office.js";

async function textOf(bytes: Buffer) {
  const found = await inspectFile(bytes);
  return found.kind === "text" ? found.text : found;
}

describe("Word", () => {
  const NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"';
  const run = (text: string, look = "") =>
    `<w:r><w:rPr>${look}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;
  const cell = (text: string, look = "") => `<w:tc><w:tcPr>${look}</w:tcPr><w:p>${run(text)}</w:p></w:tc>`;
  const math = (name: string, text: string) => `<m:${name}><m:r><m:t>${text}</m:t></m:r></m:${name}>`;

  it.each([
    [`<w:p>${run("a", "<w:strike/>")}${run(" b ")}${run("c", "<w:dstrike/>")}</w:p>`, "~~a~~ b ~~c~~"],
    [
      `<w:p><w:del>${run("old")}</w:del><w:ins>${run("new")}</w:ins>${run("hidden", "<w:vanish/>")}</w:p>`,
      "new",
    ],
    [`<w:p>${run("Due ")}<w:fldSimple w:instr="DATE">${run("today")}</w:fldSimple></w:p>`, "Due today"],
    [
      `<w:p><w:r><w:ruby><w:rt>${run("hàn")}</w:rt><w:rubyBase>${run("汉")}</w:rubyBase></w:ruby></w:r></w:p>`,
      "汉",
    ],
    [`<w:p>${run("Fee")}<w:r><w:footnoteReference w:id="7"/></w:r></w:p>`, "Fee[1]\n\n- [1] With tax"],
    [
      `<w:p><m:oMath><m:f>${math("num", "a+b")}${math("den", "2")}</m:f><m:r><m:t>&lt;</m:t></m:r>` +
        `<m:sSup>${math("e", "10")}${math("sup", "-4")}</m:sSup><m:rad><m:deg/>${math("e", "x")}</m:rad></m:oMath></w:p>`,
      "(a+b)/2<10^(-4)√x",
    ],
    [
      `<w:tbl><w:tr>${cell("a")}${cell("b", '<w:vMerge w:val="restart"/>')}${cell("c")}</w:tr><w:bookmarkStart w:name="x"/>` +
        `<w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>${cell("", "<w:vMerge/>")}${cell("d")}</w:tr></w:tbl>`,
      "a | b | c\n| b | d",
    ],
  ])("reads what is on the page (%#)", async (body, text) => {
    const file = zipOf({
      "word/document.xml": `<w:document ${NAMESPACE}><w:body>${body}</w:body></w:document>`,
      "word/footnotes.xml": `<w:footnotes ${NAMESPACE}><w:footnote w:id="7"><w:p>${run("With tax")}</w:p></w:footnote></w:footnotes>`,
    });
    expect(await textOf(file)).toBe(text);
  });
});

describe("Excel", () => {
  it.each(["xlsx", "xls"] as const)("reads an .%s file as it is shown", async (bookType) => {
    const number = (v: number, z: string) => ({ t: "n", v, z });
    const sheet = utils.aoa_to_sheet([
      ["地区", "日期", "比例", "编号"],
      ["华东", number(46296, "m/d/yy"), number(0.85, "0%"), 123456789012],
      [null, number(46296.5, "d/m/yy h:mm"), 0.1 + 0.2, number(7, "000")],
    ]);
    sheet["!merges"] = [utils.decode_range("A2:A3")];
    const book = utils.book_new(sheet, "销售");
    utils.book_append_sheet(book, utils.aoa_to_sheet([["secret"]]), "工资");
    book.Workbook = { Sheets: [{ Hidden: 0 }, { Hidden: 1 }] };
    expect(await textOf(write(book, { type: "buffer", bookType }))).toBe(
      "# 销售\n\n地区 | 日期 | 比例 | 编号\n华东 | 2026-10-01 | 85% | 123456789012\n华东 | 2026-10-01 12:00 | 0.3 | 007\n\n# 工资 (hidden, not read)",
    );
  });

  it("marks pictures in their cells, and reads the charts and text boxes that lie on a sheet", async () => {
    const text = (place: string, value: string) => `<c r="${place}" t="str"><v>${value}</v></c>`;
    const wps = '_xlfn.DISPIMG("ID_1",1)';
    const rows = [
      `${text("A1", "WPS")}<c r="B1" t="str"><f>${wps}</f><v>=${wps.slice(6)}</v></c>`,
      `${text("A2", "in")}<c r="B2" t="e" vm="1"><v>#VALUE!</v></c>`,
      text("A3", "over"),
    ];
    const anchor = (content: string) =>
      `<xdr:oneCellAnchor><xdr:from><xdr:col>1</xdr:col><xdr:row>2</xdr:row></xdr:from>${content}</xdr:oneCellAnchor>`;
    const box = (words: string, more = "") =>
      `<xdr:sp>${more}<a:p><a:r><a:t>${words}</a:t></a:r></a:p></xdr:sp>`;
    const unseen = [box("hidden", '<xdr:cNvPr hidden="1"/>'), `<mc:Fallback>${box("older")}</mc:Fallback>`];
    const drawings = ["<xdr:pic/>", box("含税"), CHART_FRAME, ...unseen];
    const file = zipOf({
      "[Content_Types].xml":
        '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"></Types>',
      "xl/workbook.xml":
        '<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheets><sheet name="S" r:id="worksheet"/></sheets></workbook>',
      "xl/_rels/workbook.xml.rels": links({ worksheet: "worksheets/sheet1.xml" }),
      "xl/worksheets/sheet1.xml": `<worksheet><sheetData>${rows.map((row, at) => `<row r="${at + 1}">${row}</row>`).join("")}</sheetData></worksheet>`,
      "xl/worksheets/_rels/sheet1.xml.rels": links({ drawing: "../drawing.xml" }),
      "xl/drawing.xml": `<xdr:wsDr>${drawings.map(anchor).join("")}</xdr:wsDr>`,
      "xl/_rels/drawing.xml.rels": links({ chart: "chart.xml" }),
      "xl/chart.xml": SALES_CHART,
    });
    expect(await textOf(file)).toBe(
      "# S\n\nWPS | [picture not read]\nin | [picture not read]\nover | [picture not read]\n\n含税\n\n| 销量\n一月 | 4.4\n二月 | 2",
    );
  });

  it("has no text if it holds only pictures", () => {
    const book = utils.book_new(utils.aoa_to_sheet([['=DISPIMG("ID_1",1)']]), "S");
    expect(spreadsheetToText(write(book, { type: "buffer", bookType: "xlsx" }))).toBe("");
  });

  it("visits only the rows in use of merges that reach the sheet's last row", async () => {
    const sheet = utils.aoa_to_sheet([
      ["a", "b"],
      [null, "c"],
    ]);
    // Row by row, these would be five billion steps, which is past the parser's limit of time.
    sheet["!merges"] = Array(5000).fill(utils.decode_range("A1:A1048576"));
    const file = write(utils.book_new(sheet, "S"), { type: "buffer", bookType: "xlsx" });
    expect(await textOf(file)).toBe("# S\n\na | b\na | c");
  });
});

it("says of an attached page that it needs scripts, and gives its source", async () => {
  const page = '<!doctype html><script src="app.js"></script><div id="app"></div>';
  const text = await textOf(Buffer.from(page));
  expect(text).toMatch(/^\[This page has next to no text, and probably needs scripts/);
  expect(text).toContain(page);
});

describe("CSV", () => {
  it.each([
    'name,price\ntea,"1,5"\n',
    "name;price\n\ntea;1,5\n;\n",
    "sep=;\nname;price\ntea;1,5",
    '"name"\t"price"\t\n tea \t1,5\t',
  ])("reads %j", (csv) => {
    expect(csvToText(csv)).toBe("name | price\ntea | 1,5");
  });

  it("keeps a title, a value of several lines, and a second table apart", () => {
    expect(csvToText('Sales, 2026\na;b\n"x\ny";1\n\nc;d\nz;2')).toBe(
      "Sales, 2026 |\na | b\nx y | 1\n\nc | d\nz | 2",
    );
  });

  it("refuses a quotation mark that would swallow the rest", () => {
    expect(() => csvToText('a,b\n"x,1\ny,2')).toThrow(/unclosed_quote/);
  });
});

describe("PowerPoint", () => {
  const words = (text: string) => `<a:p><a:r><a:t>${text}</a:t></a:r></a:p>`;
  const shape = (text: string, role: string) =>
    `<p:sp><p:nvSpPr><p:nvPr><p:ph type="${role}"/></p:nvPr></p:nvSpPr>${words(text)}</p:sp>`;

  it("follows the order of the show, with notes and merged cells, and names what it leaves out", async () => {
    const file = zipOf({
      "ppt/presentation.xml": `<p:presentation><p:sldIdLst>${[..."badc"].map((id) => `<p:sldId id="1" r:id="${id}"/>`)}</p:sldIdLst></p:presentation>`,
      "ppt/_rels/presentation.xml.rels": links({
        a: "slides/1.xml",
        b: "/ppt/slides/2.xml",
        c: "slides/3.xml",
        d: "slides/4.xml",
      }),
      "ppt/slides/1.xml": `<p:sld><a:tbl><a:tr><a:tc>${words("x")}</a:tc><a:tc hMerge="1"/></a:tr></a:tbl></p:sld>`,
      "ppt/slides/2.xml": `<p:sld>${shape("Body", "body")}${shape("Plan", "title")}${shape("1", "sldNum")}</p:sld>`,
      "ppt/slides/_rels/2.xml.rels": links({ notesSlide: "../notes.xml" }),
      "ppt/notes.xml": `<p:notes>${shape("Smile", "body")}</p:notes>`,
      "ppt/slides/3.xml": "<p:sld><p:pic><a:blip/></p:pic></p:sld>",
      "ppt/slides/4.xml": `<p:sld show="0">${shape("Draft", "body")}</p:sld>`,
    });
    expect(await inspectFile(file)).toMatchObject({
      text: "# Slide 1: Plan\n\nBody\n\nSpeaker notes: Smile\n\n# Slide 2\n\nx | x\n\n# Slide 3 (hidden, not read)\n\n# Slide 4\n\n[picture not read]",
      unreadPages: [4],
    });
  });
});

it.each([
  ['0"."0,"万"', 123456, "12.3万"],
  ['0!.00,,"亿"', 1234567890, "12.35亿"],
  ['[>=10000]0\\.0,"万";0', 950, "950"],
  ["00\\.00\\.00", 123456, "12.34.56"],
  ["[h]:mm:ss", 1.5, "36:00:00"],
  ['上午/下午h"时"', 0.625, "下午3时"],
  ["[DBNum2][$-804]General", 1234, "1234"],
  ["[$-804]0.00", 12, "12.00"],
  ["¥#,##0.00;¥-#,##0.00", -1234.5, "¥-1,234.50"],
  ["[$¥-804]0", 12, "¥12"],
  ['General"元"', -12.5, "-12.5元"],
  ["0.00;[Red]0.00", -3, "-3.00"],
  ["0.00;[Red]\\(0.00\\)", -3, "(3.00)"],
  ["[$-804]aaaa;@", 46296, "星期四"],
  ['"周"aaa', 46299, "周日"],
])("shows a number in the format %s", (format, value, shown) => {
  expect(shownNumber(value, format, false)).toBe(shown);
});
