import { expect, it } from "vitest";
import { htmlToText } from "../../src/files/html.js";

it("keeps what a reader sees, with its structure", () => {
  const html =
    "<style>p{}</style><H2>Fees &amp; <b>tax</b></H2><script>x()</script><p>开<b>发票</b>\n now" +
    "<ul><li>one<li>two</ul><table><tr><td><p>a</p><td>b<tr><td>c<td>d</table><pre># x</pre>";
  expect(htmlToText(html)).toBe(
    "## Fees & tax\n\n开发票 now\n\n- one\n- two\n\na | b\nc | d\n\n```\n# x\n```",
  );
});

it.each([
  ["<s>¥99</s>¥79", "~~¥99~~¥79"],
  ['was<span style="text-decoration: line-through"> 9 </span>7', "was ~~9~~ 7"],
  ["<del><p>a</p><ul><li>b</ul></del>", "~~a~~\n\n- ~~b~~"],
  ["10<sup>-4</sup> m<sup>2</sup> H<sub>2</sub>O 1<sup>st</sup>", "10^(-4) m^2 H₂O 1st"],
  ['<input type="checkbox" checked>Tea<input type="radio">Milk', "[x] Tea [ ] Milk"],
  ["<math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>2</mn></mfrac></math>", "(a+1)/2"],
  ["<math><msup><mi>x</mi><mn>2</mn></msup><mi>y</mi></math>", "x^2 y"],
  ["<ruby>汉<rt>hàn</rt></ruby>字", "汉字"],
  ["<table><tr><td rowspan=2>a<td colspan=2>b<tr><td><td>c|d</table>", "a | b | b\na |  | c\\|d"],
  ["<table><tr><th>#<th>b<tr><td colspan=100 rowspan=9999>all</table>", "\\# | b\nall | all"],
  ["<table><tr><td>menu<td><h1>A</h1><p>text</table>", "menu\n\n# A\n\ntext"],
])("reads %s", (html, text) => {
  expect(htmlToText(html)).toBe(text);
});

it.each(["<div>".repeat(6000), `<table>${"<tr><td colspan=1000>a<td>b".repeat(3000)}`])(
  "refuses endless nesting and spans (%#)",
  (html) => {
    expect(() => htmlToText(html)).toThrow(/too_large/);
  },
);
