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
