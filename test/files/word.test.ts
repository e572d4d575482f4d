import { describe, expect, it } from "vitest";
import { wordToText } from "../../src/files/word.js";
import { CHART_FRAME, chart, links, partsOf, SALES_CHART } from "../support/office.js";

const set = (name: string, value: string | number) => `<w:${name} w:val="${value}"/>`;
const run = (text: string, look = "") => `<w:r><w:rPr>${look}</w:rPr><w:t>${text}</w:t></w:r>`;
const paragraph = (text: string, properties = "") => `<w:p><w:pPr>${properties}</w:pPr>${run(text)}</w:p>`;
const inList = (list: number, at = 0) => `<w:numPr>${set("ilvl", at)}${set("numId", list)}</w:numPr>`;
const item = (text: string, at = 0, list = 1) => paragraph(text, inList(list, at));
const level = (at: number, format: string, pattern: string, more = "") =>
  `<w:lvl w:ilvl="${at}">${more}${set("start", 1)}${set("numFmt", format)}${set("lvlText", pattern)}</w:lvl>`;
const list = (id: number, definition: number, overrides = "") =>
  `<w:num w:numId="${id}">${set("abstractNumId", definition)}${overrides}</w:num>`;
/** A definition, and a list of it with the same id. */
const define = (id: number, ...levels: string[]) =>
  `<w:abstractNum w:abstractNumId="${id}">${levels.join("")}</w:abstractNum>${list(id, id)}`;
const style = (id: string, content: string) => `<w:style w:styleId="${id}">${content}</w:style>`;
const table = (...rows: string[][]) =>
  `<w:tbl>${rows.map((cells) => `<w:tr>${cells.map((cell) => `<w:tc>${cell}</w:tc>`).join("")}</w:tr>`).join("")}</w:tbl>`;
const OUTLINE = define(
  1,
  level(0, "decimal", "%1."),
  level(1, "decimal", "%1.%2"),
  level(2, "decimal", "%1.%2.%3."),
);

function read(body: string[], numbering = "", styles = "", more = {}) {
  return wordToText(
    partsOf({
      "word/document.xml": `<w:document><w:body>${body.join("")}</w:body></w:document>`,
      "word/numbering.xml": `<w:numbering>${numbering}</w:numbering>`,
      "word/styles.xml": `<w:styles>${styles}</w:styles>`,
      ...more,
    }),
  );
}

describe("automatic numbers", () => {
  it("let a clause be cited", () => {
    const clauses = ["会员每年缴费一次。", "退会须提前一个月告知。", "违反第二条的，押金不退。"];
    expect(
      read(
        clauses.map((text) => item(text)),
        define(1, level(0, "chineseCounting", "第%1条")),
      ),
    ).toBe("第一条 会员每年缴费一次。\n第二条 退会须提前一个月告知。\n第三条 违反第二条的，押金不退。");
  });

  it("keep the levels of an official notice", () => {
    const numbering = define(
      1,
      level(0, "japaneseCounting", "%1、"),
      level(1, "chineseCountingThousand", "（%2）"),
      level(2, "decimal", "%3."),
      level(3, "decimalEnclosedCircle", "%4"),
      level(4, "bullet", "\uF0B7"),
    );
    expect(
      read(
        [0, 1, 2, 3, 4, 1, 0, 1].map((at) => item("文", at)),
        numbering,
      ),
    ).toBe("一、文\n  （一）文\n    1. 文\n      ① 文\n        - 文\n  （二）文\n二、文\n  （一）文");
  });

  it.each([
    ["taiwaneseCounting", "二"],
    ["chineseLegalSimplified", "贰"],
    ["ideographLegalTraditional", "貳"],
    ["ideographTraditional", "乙"],
    ["decimalZero", "02"],
    ["upperRoman", "II"],
    ["lowerLetter", "b"],
    ["unheardOf", "2"],
  ])("come in the format %s", (format, second) => {
    expect(read([item("x"), item("y")], define(1, level(0, format, "(%1)")))).toContain(`\n(${second}) y`);
  });

  it("come to headings through their styles, unless a paragraph opts out", () => {
    const numbered = `<w:pPr><w:numPr>${set("numId", 1)}</w:numPr></w:pPr>`;
    const styles =
      style("1", set("name", "heading 1") + numbered) +
      style("2", set("name", "heading 2") + set("basedOn", 1)) +
      style("clause", set("basedOn", 2)) +
      style("loop", set("basedOn", "loop"));
    const numbering = define(1, level(0, "decimal", "%1."), level(1, "decimal", "%1.%2.", set("pStyle", 2)));
    const body = ["1", "2", "clause", "loop"].map((id) => paragraph("x", set("pStyle", id)));
    expect(read([...body, paragraph("y", set("pStyle", 1) + inList(0))], numbering, styles)).toBe(
      "# 1. x\n\n## 1.1 x\n\n  1.2. x\n\nx\n\n# y",
    );
  });

  it("follow a list style to its definition", () => {
    const numbering = OUTLINE + define(2, set("numStyleLink", "Legal"));
    expect(read([item("a"), item("b", 0, 2)], numbering, style("Legal", `<w:pPr>${inList(1)}</w:pPr>`))).toBe(
      "1. a\n2. b",
    );
  });

  it("run on in lists that share a definition, and start again once where one says so", () => {
    const restart = `<w:lvlOverride w:ilvl="0">${set("startOverride", 7)}</w:lvlOverride>`;
    const lettered = `<w:lvlOverride w:ilvl="0">${level(0, "upperLetter", "%1)")}</w:lvlOverride>`;
    const numbering =
      OUTLINE + list(2, 1, lettered) + list(3, 1, restart) + define(4, level(0, "decimal", "%1."));
    expect(
      read(
        [1, 2, 4, 3, 3, 1].map((id) => item("x", 0, id)),
        numbering,
      ),
    ).toBe("1. x\nB) x\n1. x\n7. x\n8. x\n9. x");
  });

  it("count a level that was skipped", () => {
    expect(read([item("a", 2), item("b", 1), item("c")], OUTLINE)).toBe("    1.1.1. a\n  1.2 b\n2. c");
  });

  it("let clauses run on through chapters, and cite a chapter in digits", () => {
    const numbering = define(
      1,
      level(0, "chineseCounting", "第%1章"),
      level(1, "chineseCounting", "第%2条", set("lvlRestart", 0)),
      level(2, "decimal", "%1.%2.%3", "<w:isLgl/>"),
    );
    expect(
      read(
        [0, 1, 0, 1, 2].map((at) => item("文", at)),
        numbering,
      ),
    ).toBe("第一章 文\n  第一条 文\n第二章 文\n  第二条 文\n    2.2.1 文");
  });

  it("fill a table's first column, and go on after it", () => {
    const rows = table([item(""), paragraph("茶")], [item(""), paragraph("水")]);
    expect(read([rows, item("end")], OUTLINE)).toBe("1. | 茶\n2. | 水\n\n3. end");
  });

  it("count a text box once and on its own", () => {
    const box = `<w:txbxContent>${item("in")}${item("box")}</w:txbxContent>`;
    const both = `<mc:AlternateContent><mc:Choice Requires="wps">${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback></mc:AlternateContent>`;
    expect(read([item("a"), `<w:p><w:r>${both}</w:r></w:p>`, item("b")], OUTLINE)).toBe(
      "1. a\n\n1. in\n2. box\n\n2. b",
    );
  });

  it("skip what tracked changes deleted, moved or took out of the list", () => {
    const gone = (how: string) =>
      `<w:p><w:pPr>${inList(1)}<w:rPr><w:${how}/></w:rPr></w:pPr><w:${how}>${run("old")}</w:${how}></w:p>`;
    const row = `<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>${item("row")}</w:tc></w:tr></w:tbl>`;
    const unlisted = paragraph("plain", `<w:pPrChange><w:pPr>${inList(1)}</w:pPr></w:pPrChange>`);
    const joined = paragraph("b", `${inList(1)}<w:rPr><w:del/></w:rPr>`) + item("c");
    expect(read([item("a"), gone("del"), gone("moveFrom"), row, unlisted, joined], OUTLINE)).toBe(
      "1. a\n\nplain\n\n2. bc",
    );
  });
});

describe("drawings", () => {
  const drawing = (graphic: string, properties = "") =>
    `<w:drawing><wp:inline><wp:docPr>${properties}</wp:docPr>${graphic}</wp:inline></w:drawing>`;
  const picture = "<a:graphic><a:graphicData><pic:pic><pic:blipFill/></pic:pic></a:graphicData></a:graphic>";
  const smartArt = '<a:graphic><a:graphicData><dgm:relIds r:dm="data"/></a:graphicData></a:graphic>';
  const between = (content: string, chartXml = SALES_CHART) =>
    read([`<w:p>${run("A")}<w:r>${content}</w:r>${run("B")}</w:p>`], "", "", {
      "word/_rels/document.xml.rels": links({ chart: "charts/1.xml", data: "data.xml" }),
      "word/charts/1.xml": chartXml,
      "word/data.xml": "<dgm:dataModel><a:p><a:r><a:t>申请</a:t></a:r></a:p></dgm:dataModel>",
    });

  it.each([
    [drawing(picture), "A [picture not read] B"],
    ['<w:pict><v:shape><v:imagedata r:id="1"/></v:shape></w:pict>', "A [picture not read] B"],
    ['<w:object><v:imagedata r:id="1"/><o:OLEObject/></w:object>', "A [picture not read] B"],
    [drawing(picture, '<adec:decorative val="1"/>'), "AB"],
    ['<w:pict><v:line><v:imagedata o:title=""/></v:line></w:pict>', "AB"],
    [drawing(CHART_FRAME), "AB\n\n| 销量\n一月 | 4.4\n二月 | 2"],
    [drawing(smartArt), "AB\n\n申请"],
  ])("are read or leave a mark (%#)", (content, text) => {
    expect(between(content)).toBe(text);
  });

  it("leave a mark for a chart without figures", () => {
    expect(between(drawing(CHART_FRAME), chart())).toBe("AB\n\n[picture not read]");
  });
});

it.each([
  [
    run("10") + run("-", set("vertAlign", "superscript")) + run("4", set("vertAlign", "superscript")),
    "10^(-4)",
  ],
  [run("a", set("rStyle", "hidden")) + run("b", set("rStyle", "hidden") + set("vanish", "false")), "b"],
  [`<w:r><w:sym w:font="Wingdings 2" w:char="0052"/></w:r>${run("是")}`, "☑是"],
  [
    `<w:r><w:fldChar><w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData></w:fldChar></w:r>${run("Tea")}`,
    "[x] Tea",
  ],
  [
    `<w:sdt><w:sdtPr><w14:checkbox><w14:checked w14:val="0"/></w14:checkbox></w:sdtPr>${run("☐")}</w:sdt>`,
    "[ ]",
  ],
  [`<w:r><w:instrText>REF _Ref1 \\r</w:instrText></w:r>${run("第二条")}`, "第二条"],
])("reads runs as they are shown (%#)", (runs, text) => {
  expect(read([`<w:p>${runs}</w:p>`], "", style("hidden", "<w:rPr><w:vanish/></w:rPr>"))).toBe(text);
});

it("finds a document under the name that Word for the web gives it", () => {
  const parts = partsOf({
    "_rels/.rels": links({ officeDocument: "/word/document2.xml" }),
    "word/document2.xml": `<w:document><w:body>${paragraph("x")}</w:body></w:document>`,
  });
  expect(wordToText(parts)).toBe("x");
});

it("keeps the tabs that set text in columns, but not one that indents", () => {
  const tabbed = (text: string) =>
    `<w:p>${text
      .split("\t")
      .map((part) => run(part))
      .join("<w:r><w:tab/></w:r>")}</w:p>`;
  const rota = ["\tMon\tTue", "Bo\t\t10"];
  expect(read(["\tRota", ...rota].map(tabbed))).toBe(["Rota", ...rota].join("\n\n"));
});
