import { expect, it } from "vitest";
import { slidesToText } from "../../src/files/slides.js";
import { CHART_FRAME, chart, links, partsOf, points, SALES_CHART } from "../support/office.js";

const numbered = (type: string, more = "") => `<a:buAutoNum type="${type}" ${more}/>`;
const line = (text: string, bullet = "", level = 0) =>
  `<a:p><a:pPr lvl="${level}">${bullet}</a:pPr><a:r><a:t>${text}</a:t></a:r></a:p>`;
const shape = (content: string, placeholder = "") =>
  `<p:sp><p:nvSpPr><p:nvPr>${placeholder}</p:nvPr></p:nvSpPr><p:txBody>${content}</p:txBody></p:sp>`;

function show(content: string, more = {}) {
  return slidesToText(
    partsOf({
      "ppt/presentation.xml": '<p:presentation><p:sldIdLst><p:sldId r:id="a"/></p:sldIdLst></p:presentation>',
      "ppt/_rels/presentation.xml.rels": links({ a: "slide.xml" }),
      "ppt/slide.xml": `<p:sld>${content}</p:sld>`,
      "ppt/_rels/slide.xml.rels": links({ slideLayout: "layout.xml", chart: "chart.xml" }),
      "ppt/_rels/layout.xml.rels": links({ slideMaster: "master.xml" }),
      ...more,
    }),
  );
}
const read = (content: string, more = {}) => show(content, more).text.replace("# Slide 1\n\n", "");

it("numbers a list over deeper and empty paragraphs, and starts again after any other", () => {
  const [digit, letter] = [numbered("arabicPeriod"), numbered("alphaLcParenR")];
  const lines = [
    line("a", digit),
    line("b", letter, 1),
    line("", digit),
    line("c", digit),
    line("d", letter, 1),
  ];
  expect(read(shape(lines.join("") + line("e") + line("f", digit)) + shape(line("g", digit)))).toBe(
    "1. a\n  a) b\n2. c\n  a) d\ne\n1. f\n\n1. g",
  );
});

it.each([
  ["romanUcPeriod", "IV. x\nV. x"],
  ["arabicParenBoth", "(4) x\n(5) x"],
  ["ea1JpnChsDbPeriod", "四．x\n五．x"],
  ["ea1ChtPlain", "四 x\n五 x"],
  ["circleNumDbPlain", "④ x\n⑤ x"],
])("numbers in the scheme %s from where it starts", (scheme, text) => {
  expect(read(shape(line("x", numbered(scheme, 'startAt="4"')).repeat(2)))).toBe(text);
});

it("inherits numbers and bullets from the shape, the layout and the master", () => {
  const listStyle = (level: number, bullet: string) => `<a:lvl${level}pPr>${bullet}</a:lvl${level}pPr>`;
  const body = '<p:ph idx="1"/>';
  const own = `<a:lstStyle>${listStyle(3, numbered("romanLcPeriod"))}</a:lstStyle>`;
  const lines = line("a") + line("b", "", 1) + line("c", "", 2) + line("d", "<a:buNone/>");
  const bullets = [1, 2, 3].map((level) => listStyle(level, '<a:buChar char="•"/>')).join("");
  expect(
    read(shape(own + lines, body) + shape(line("box")), {
      "ppt/layout.xml": `<p:sldLayout>${shape(`<a:lstStyle>${listStyle(1, numbered("arabicPeriod"))}</a:lstStyle>`, body)}</p:sldLayout>`,
      "ppt/master.xml": `<p:sldMaster><p:txStyles><p:bodyStyle>${bullets}</p:bodyStyle></p:txStyles></p:sldMaster>`,
    }),
  ).toBe("1. a\n  - b\n    i. c\nd\n\nbox");
});

it("marks pictures and objects where they stand, but no decoration", () => {
  const [picture, decoration] = ["<p:pic/>", '<p:pic><adec:decorative val="1"/></p:pic>'];
  const object =
    "<p:graphicFrame><a:graphicData><p:oleObj><p:pic/></p:oleObj></a:graphicData></p:graphicFrame>";
  expect(read([picture + picture, decoration, object, ""].join(shape(line("x"))))).toBe(
    "[picture not read]\n\nx\n\nx\n\n[picture not read]\n\nx",
  );
  expect(show(picture)).toEqual({ text: "", unreadPages: [1] });
});

it.each([
  [SALES_CHART, "| 销量\n一月 | 4.4\n二月 | 2"],
  [chart(points("cat", ["46296"], "m/d/yyyy") + points("val", ["0.85"], "0%")), "2026-10-01 | 85%"],
  [
    chart(...["1", "2"].map((x) => points("tx", [`s${x}`]) + points("xVal", [x]) + points("yVal", ["9"]))),
    "| s1 | s2\n1 | 9 |\n2 |  | 9",
  ],
])("gives a chart's figures as they are shown (%#)", (xml, text) => {
  expect(read(CHART_FRAME, { "ppt/chart.xml": xml })).toBe(text);
});

const placed = (x: number, y: number, text: string, width = 90) =>
  shape(line(text)).replace(
    "<p:txBody>",
    `<p:spPr><a:xfrm><a:off x="${x}" y="${y}"/><a:ext cx="${width}" cy="40"/></a:xfrm></p:spPr>$&`,
  );

it("reads text boxes by their places, and keeps a figure under its label", () => {
  const figures = [placed(200, 100, "18"), placed(0, 100, "320")];
  const labels = ["会员", "志愿者", "活动"].map((text, at) => placed(100 * at, 62, text));
  expect(read([placed(0, 200, "End", 300), ...figures, ...labels, placed(0, 0, "Start")].join(""))).toBe(
    "Start\n\n会员 | 志愿者 | 活动\n320 |  | 18\n\nEnd",
  );
});
