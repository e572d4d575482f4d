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

it.each([
  ["<ol start=42><li>a<li>b<li value=7>c<li>d</ol>", "42. a\n43. b\n7. c\n8. d"],
  ["<ol reversed><li>a<ol><li>b</ol><li>c</ol>", "2. a\n  1. b\n1. c"],
  ["<ol type=A><li>a<li type=i>b</ol>", "A. a\nii. b"],
  ['<ol type=a start=11 style="list-style-type: cjk-ideographic"><li>甲</ol>', "十一、甲"],
  [
    '<ul style="list-style: none outside lower-roman"><li>a</ul><ol style="list-style:none"><li>b</ol>',
    "i. a\n\n- b",
  ],
  ["<ol><li>a<ul><li>b</ul><li><ol type=a><li>c</ol></ol>", "1. a\n  - b\n2.\n  a. c"],
  ["<ol><li><h2>Scope</h2><li><pre>x</pre></ol>", "## 1. Scope\n\n2.\n\n```\nx\n```"],
  ["<table><tr><td><ol start=2><li></ol><td>茶</table>", "2. | 茶"],
  [
    "<p><![if !supportLists]><span>一、</span><![endif]><span style='font-family:\"Wingdings 2\"'>R</span>是",
    "一、☑是",
  ],
])("numbers %s", (html, text) => {
  expect(htmlToText(html)).toBe(text);
});

it.each([
  "<center><table border=1></center><tr><td>场地<td>上午<td>下午<tr><td>松厅<td><td>200</table>",
  "<div><font><table><tr><td>场地</div><td>上午</font><td>下午<tr><td>松厅<td></p><td>200",
])("ends no table at a stray end tag (%#)", (html) => {
  expect(htmlToText(html)).toBe("场地 | 上午 | 下午\n松厅 |  | 200");
});

it.each([
  ['a<img src="1.png" alt="Floor plan">b', "a [picture not read] (Floor plan) b"],
  ['<img src="blank.gif" data-src="1.png" alt="IMG_1.JPG">', "[picture not read]"],
  ['<p><img src="notice.png" alt=""></p>', "[picture not read]"],
  ['<svg width="600"><text>9</text></svg>a<embed src="a.pdf">', "[picture not read] a [picture not read]"],
  [
    'a<img src="1.png" alt=""><img src="2.png" width=16 height=16><img style="height:1px" width=900><svg/>',
    "a",
  ],
  ['a<img class="site-logo" alt="Us"><img src="/spacer.gif"><img role="presentation">', "a"],
  ['a<img class="emoji" alt="🎉"><table><tr><td>Tea<td><img width=16 alt="Yes"></table>', "a🎉\n\nTea | Yes"],
])("marks pictures, but not decorations: %s", (html, text) => {
  expect(htmlToText(html)).toBe(text);
});

const SCRIPT = '<script src="app.js"></script><noscript>Please enable JavaScript.</noscript>';

it.each(["<title>活动报名 - 青山社区</title>", "", "<p>加载中…</p>"])(
  "refuses a page that only scripts fill, after %j",
  (start) => {
    expect(() => htmlToText(`${start}${SCRIPT}<div id="app"></div>`)).toThrow(/needs_scripts/);
  },
);

it("keeps the little that such a page says, and doubts no page that has text or needs no script", () => {
  expect(htmlToText(`${SCRIPT}<p>© 2026`)).toMatch(/^© 2026\n\n\[This page has next to no text.*scripts/);
  const thread = "帖子".repeat(50);
  expect(htmlToText(`${SCRIPT}<noscript><p>${thread}</p></noscript>`)).toBe(thread);
  expect(htmlToText('<title>停水</title><script type="application/ld+json">{}</script>')).toBe("# 停水");
});
