import fc from "fast-check";
import { expect, test } from "vitest";
import { plain } from "../../../src/base/text/markdown.js";
import { toHtml, toPlainText } from "../../../src/platforms/telegram/html.js";
import { plainBody } from "../../../src/platforms/telegram/outgoing.js";
import { parseHtml, pingsIn } from "../../support/telegram/entities.js";

test.each([
  ["**a** *b* ~~c~~ `<d>`", "<b>a</b> <i>b</i> <s>c</s> <code>&lt;d&gt;</code>"],
  ["**注意：**别迟到", "<b>注意：</b>别迟到"],
  ["***both*** **a *b* c**", "<i><b>both</b></i> <b>a <i>b</i> c</b>"],
  ["3~5天或7~9天", "3~5天或7~9天"],
  ["# Title\ntext\n\nmore", "<b>Title</b>\ntext\n\nmore"],
  ["<b>x</b> & <script>", "&lt;b&gt;x&lt;/b&gt; &amp; &lt;script&gt;"],
  ["```js\na < @bob\n```\nafter", '<pre><code class="language-js">a &lt; @bob</code></pre>\nafter'],
  ["```\nstill open", "<pre>still open</pre>"],
  ["intro\n- a\n  - b\n- [x] c\n\nend", "intro\n• a\n  • b\n• ☑ c\n\nend"],
  ["3. a\n4. b", "3. a\n4. b"],
  ["> a\n> > b", "<blockquote>a\nb</blockquote>"],
  ['[a](<https://x.org/?a=1&b="2">)', '<a href="https://x.org/?a=1&amp;b=&quot;2&quot;">a</a>'],
  ["[a](tg://user?id=1) @bob me@x.org", "[a](tg：//user?id=1) ＠bob me@x.org"],
  ["先运行**`npm ci`**再启动。", "先运行<b><code>npm ci</code></b>再启动。"],
  ["请**先跑`a*b`：**再说", "请<b>先跑<code>a*b</code>：</b>再说"],
  [
    "下载地址：https://example.com/dl，**务必**核对`sha256`。",
    '下载地址：<a href="https://example.com/dl">https://example.com/dl</a>，<b>务必</b>核对<code>sha256</code>。',
  ],
  ["见**https://x.org/a**。", "见<b>https://x.org/a</b>。"],
  [
    "是**3*4=12**，这是*重点*，第1**步**，共**3**个",
    "是<b>3*4=12</b>，这是<i>重点</i>，第1<b>步</b>，共<b>3</b>个",
  ],
  ["$5 **or** $6, **$7** or **$8**", "$5 <b>or</b> $6, <b>$7</b> or <b>$8</b>"],
  ...[
    "体积是 3*4*5=60 立方米。",
    "$$a_1*b_1+a_2*b_2$$",
    "即 $x^*_1 + y^*_2$ 和 $\\{a\\}$",
    "(a+b)*c*(d-e)",
    "2**10 + 3**4, x**2+y**2",
    "长*宽*高，5米*4米*3米",
    "总价=单价*数量*折扣",
    "*.ts和*.js，__init__.py",
  ].map((text) => [text, text]),
  ["https://x.org/@bob", "https://x.org/%40bob"],
])("%j is rendered", (markdown, html) => {
  expect(toHtml(markdown)).toBe(html);
});

const PIECES = [
  ...[
    "*",
    "**",
    "_",
    "~~",
    "`",
    "```",
    "\n",
    "\n\n",
    " ",
    "> ",
    "- ",
    "1. ",
    "# ",
    "\\",
    "[",
    "](",
    ")",
    "!",
    "|",
  ],
  ...[
    "<",
    ">",
    "&",
    "&#64;",
    '"',
    "<b>",
    "@",
    "@alice",
    "alice",
    "字",
    "tg://user?id=1",
    "https://x.org/",
    "[]",
  ],
];
const markdown = fc.array(fc.constantFrom(...PIECES), { maxLength: 30 }).map((pieces) => pieces.join(""));

test("any Markdown gives HTML that Telegram takes, and pings nobody either way", () => {
  fc.assert(
    fc.property(markdown, (source) => {
      const { text, entities } = parseHtml(toHtml(source));
      expect(pingsIn(text, entities)).toEqual([]);
      expect(pingsIn(plainBody({ text: source }).text, [])).toEqual([]);
    }),
    { numRuns: 2000 },
  );
});

test("text that the bot has escaped comes out as it went in", () => {
  const name = "a_b_ *c* <d> [e](f) `g` & \\";
  expect(toPlainText(plain(name, 100))).toBe(name);
});

test("quotes nested thousands deep still render", () => {
  expect(toPlainText(`${">".repeat(4000)}end`)).toContain("end");
});
