import { describe, expect, it } from "vitest";
import { encode } from "../support/encode.js";
import { read } from "../support/read-document.js";

const textOf = async (markdown: string, files = {}, path = "docs/guide/a.md") =>
  (await read(path, markdown, { files })).text;

it.each([
  ["front matter", "---\n# note\nsidebar: false\n---\n\nTea", "Tea"],
  ["TOML front matter", "+++\nweight = 1\n+++\nTea", "Tea"],
  ["all but a home page's words", "---\nlayout: home\nhero:\n  name: Tea\n  image: a.png\n---\n", "Tea"],
  ["anchors", "## Tea {#tea}\n\n## 茶 {: #cha .wide }", "## Tea\n\n## 茶"],
  [
    "wrappers",
    '<div class="a">\n\n```js\n<b>\n```\n\n</div>\n<p>A &amp; <kbd>B</kbd>',
    "```js\n<b>\n```\n\nA & B",
  ],
  ["comments", "A<!-- x\n\n```\ny\n```\n-->B{/* z */}", "AB"],
  ["scripts", "<script setup>\nlet a = `\n\n# x`\n</script>\n<style>a{}</style>\n\nTea", "Tea"],
  [
    "containers",
    "::: tip 提示\nA\n:::\n\n:::: code-group\n::: details More\nB\n:::\n::::",
    "Tip: 提示\nA\n\nMore\nB",
  ],
  ["MkDocs's boxes", '=== "Linux"\n\n    A <b>b</b>\n\n??? note\n    C', "Linux\n\n    A b\n\nNote:\n    C"],
  ["Hugo's shortcodes", '{{< tab title="Linux" >}}A{{< /tab >}} [B]({{< ref "b" >}})', "Linux A B"],
  [
    "GitBook's tags",
    '{% hint style="info" %}\nA\n{% endhint %}\n{% embed url="https://a.cn" %}',
    "A\n\nhttps://a.cn",
  ],
  [
    "Jekyll's tags",
    "{% raw %}{% if a %}{% endraw %}\n{: .wide }\n{% highlight c %}\n<b>x</b>\n{% endhighlight %}",
    "{% if a %}\n\n```\n<b>x</b>\n```",
  ],
  ["Mintlify's notice", "> ## Documentation Index\n> Fetch it at https://a.cn/llms.txt\n\n# Tea", "# Tea"],
  [
    "a parameter's tag",
    '<ParamField body="cups" type="int" required>How many</ParamField>',
    "cups, int, required How many",
  ],
  [
    "huge addresses",
    `![Pot](data:image/png;base64,${"A".repeat(900)}) [Try](https://a.cn/#${"e".repeat(900)})`,
    "Pot Try",
  ],
  ["relative addresses", "[A](../a.md#b) [B](https://a.cn/b_(c))", "A [B](https://a.cn/b_(c))"],
  [
    "a table's tags",
    "<table>\n<tr>\n<th>A</th><th>B</th>\n</tr>\n<tr><td></td><td>2</td></tr></table>",
    "| A | B |\n|  | 2 |",
  ],
])("leaves out %s", async (_name, markdown, text) => {
  expect(await textOf(markdown)).toBe(text);
});

it("reads MDX", async () => {
  const mdx = [
    "import {\n  Tabs,\n} from '@theme/Tabs';\nimport Part from './_part.mdx';",
    "export const A = () => {\n  const b = `c`;\n\n  return <p>{b}</p>;\n};",
    '```mdx-code-block\n<Tabs values={[{ label: "a > {", icon: <Pot /> }]}>\n```',
    '  <TabItem value="npm">\n\n    ## Steep\n\n    Two <b>minutes</b>.\n\n  </TabItem>\n</Tabs>\n<Part />',
  ].join("\n\n");
  expect(await textOf(mdx, { "_part.mdx": "Pour." }, "a.mdx")).toBe(
    "npm\n\n## Steep\n\n    Two minutes.\n\nPour.",
  );
});

it.each([
  "A Vec<T>, a Box<dyn Fn>, a <your name>, 1<2 and a<b, at <https://a.cn/?a&copy=1>.",
  "`<div>` and ``a ` {#b} <!-- c -->`` and `{{#include a.rs}}`",
  "````md\n```\n:::danger\n# A {#a}\n<script>x</script>\n\n\n\n&lt; \n```\n````",
  "> ```html\n> <div>a</div>\n>\n> ```",
  "Code:\n\n    <div>\n\n    ## a {#b}\n    </div>",
  "```js\nimport A from './a.mdx'\n```\n\n> ```\n> <A />\n> ```",
  "- Item\n\n      <b>code</b>",
  "import duties are due\n\nexport const x in your file",
  "A <script> tag, and a <!-- that stays open",
  "---\n\nBetween rules\n\n---",
  "Use {{ name }}, &#xFDD4;0&#xFDD5; and [1](see above)",
])("keeps %j", async (markdown) => {
  expect(await textOf(markdown)).toBe(markdown);
});

describe("an include", () => {
  const files = {
    "docs/a.rs":
      "one\n// ANCHOR: all\ntwo\n// ANCHOR: in\nthree\n// ANCHOR_END: in\n// ANCHOR_END: all\nfour\n",
    "docs/b.js": "a\n// #region r\nb\n// #region\nregion = 1\n// #endregion\n// #endregion\nc",
    "docs/parts/c.md": "---\ntitle: C\n---\nC <!--@include: ./d.md-->",
    "docs/parts/d.md": "D",
    "docs/e.md": "## One\n1\n## Two\n2",
    "docs/loop.md": "L <!--@include: ./loop.md-->",
    "f.py": "a\n# --8<-- [start:s]\nb\nc\n# --8<-- [end:s]",
    "../secret": "secret",
  };

  it.each([
    ["```rust\n{{#rustdoc_include ../a.rs:all}}\n```", "```rust\ntwo\nthree\n```"],
    ["{{#include ../a.rs:1}} {{#include ../a.rs:8:}} {{#include ../a.rs::3}}", "one four one\ntwo"],
    ["<!--@include: ../parts/c.md-->", "C D"],
    ["<!-- @include: @/e.md{3,} -->\n<!--@include: ../e.md#one-->", "## Two\n2\n\n1"],
    ["<<< @/b.js#r{2} [name]", "```js\nb\nregion = 1\n```"],
    ['- A\n  ```\n  --8<-- "f.py:s"\n  ```', "- A\n  ```\n  b\n  c\n  ```"],
    ["--8<--\nparts/d.md\n; no.md\nf.py:1:1\n--8<--", "D\na"],
    ["{{#include no.rs}} {{#include ../a.rs:no}}", "[not included: no.rs] [not included: a.rs]"],
    ["{{#include ../../../secret}}", "[not included: secret]"],
    ["<!--@include: ../loop.md-->", "L [not included: loop.md]"],
    ["{% include note.html %}", "[not included: note.html]"],
    ["```\n<!--@include: ./no.md-->\n<<< @/b.js\n```", "```\n<!--@include: ./no.md-->\n<<< @/b.js\n```"],
  ])("%j is resolved or named", async (markdown, text) => {
    expect(await textOf(markdown, files)).toBe(text);
  });

  it("is bounded in count, size and depth", async () => {
    const chain = Object.fromEntries(
      [1, 2, 3, 4, 5, 6].map((n) => [`${n}.md`, `${n} {{#include ${n + 1}.md}}`]),
    );
    const expand = (markdown: string) =>
      textOf(markdown, { ...chain, x: "X", big: "y".repeat(2 ** 20) }, "a.md");
    expect(await expand("{{#include 1.md}}")).toBe("1 2 3 4 5 [not included: 6.md]");
    expect((await expand("{{#include x}}".repeat(300))).match(/X/g)).toHaveLength(200);
    expect((await expand("{{#include big}}".repeat(10))).match(/not included/g)).toHaveLength(2);
  });
});

it("reads a file as Windows saves it", async () => {
  const markdown =
    "---\ntitle: 退款说明\n---\n::: warning 已废弃\n请改用新的流程办理退款。\n:::\n## 条件 {#if}\n七天之内";
  const clean = await read("a.md", markdown);
  const windows = markdown.replaceAll("\n", "\r\n");
  expect(clean).toMatchObject({ title: "退款说明", warning: "Warning: 已废弃 请改用新的流程办理退款。" });
  expect(await read("a.md", `\uFEFF${windows}`)).toEqual(clean);
  expect(await read("a.md", encode(windows, "gbk"))).toEqual(clean);
});

it("leaves plain text as it is", async () => {
  const text = "# A {#a}\n\n:::danger\n<b>B</b>\n:::";
  expect((await read("a.txt", text)).passages).toEqual([{ text: "A {#a}\n:::danger\n<b>B</b>\n:::" }]);
});
