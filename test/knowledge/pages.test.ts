import { expect, it } from "vitest";
import { readDocument } from "../../src/knowledge/documents/document.js";
import { REASONS } from "../../src/knowledge/documents/reason-texts.js";
import { encode } from "../support/encode.js";
import { pdfOf, printed } from "../support/pdf.js";
import { read } from "../support/read-document.js";

const FETCHED = { contentType: "text/html", link: "https://a.cn/tea" };
const SCRIPT = '<script src="app.js"></script>';

it.each([
  [
    "VitePress",
    `<header>MENU</header><aside><nav>MENU</nav></aside><div>On this page</div><script>"<main>"</script><main>
    <h1 id="tea">Tea <a class="header-anchor" href="#tea">&#8203;</a></h1><div class="warning custom-block"><p>Hot.</p></div>
    <h2 id="s">Sidebar</h2><div><button class="copy">Copy</button><span class="lang">js</span>
    <pre><code><span>a</span>\n\n<span> b</span></code></pre><div class="line-numbers-wrapper">1 2</div></div></main><div>Next</div>`,
  ],
  [
    "Docusaurus",
    `<main><article><nav>MENU</nav><div class="theme-doc-toc-mobile">On this page</div><header><h1>Tea</h1></header>
    <div class="alert alert--danger"><svg><title>x</title></svg>Hot.</div><h2 id="s">Sidebar<a href="#s" class="hash-link">#</a></h2>
    <pre><div>a<br></div><div><br></div><div> b<br></div></pre><footer>Edit</footer></article><ul class="table-of-contents"><li>MENU</ul></main>`,
  ],
  [
    "MkDocs",
    `<main><div class="md-sidebar"><nav>MENU<nav>MENU</nav>MENU</nav></div><article><h1>Tea</h1><div class="admonition warning">Hot.</div>
    <h2 id="s">Sidebar<a href="#s">¶</a></h2><table><tr><td class="linenos"><pre>1</pre><td><pre>a\n\n b\n</pre></table></article></main>`,
  ],
  [
    "mdBook",
    `<h1 class="menu-title">Book</h1><main><h1><a href="#tea">Tea</a></h1><div class="warning">Hot.</div>
    <h2 id="s"><a href="#s">Sidebar</a></h2><pre><span class="boring">fn main\n</span>a\n\n b</pre></main>`,
  ],
  [
    "Sphinx",
    `<div role="main"><section id="tea"><h1>Tea</h1><div class="deprecated">Hot.</div><section id="s"><span id="old"></span>
    <h2>Sidebar</h2><pre><span class="linenos">1</span>a\n\n b</pre></section></section></div><div>MENU</div>`,
  ],
  [
    "no generator",
    `<div id="sidebar">MENU</div><h1>Tea</h1><div data-callout-type="warning">Hot.</div>
    <h2 id="footer"></h2><h2><a name="s"></a>Sidebar</h2><pre>a\n\n b</pre><footer>MENU</footer>`,
  ],
])("reads the article in a page by %s", async (_name, body) => {
  const { title, passages } = await read("tea", `<title>Tea | Site</title>${SCRIPT}<body>${body}`, FETCHED);
  expect(title).toBe("Tea");
  expect(passages).toEqual([
    { text: "Tea\nHot.", link: "https://a.cn/tea" },
    { text: "Tea > Sidebar\n> Hot.\n\n```\na\n\n b\n```", section: "Sidebar", link: "https://a.cn/tea#s" },
  ]);
});

it("keeps questions on buttons, hidden tabs, and the headings after code that holds a fence", async () => {
  const html =
    "<main><pre>```js\na\n```</pre><h2 id=q><button>Why?</button></h2><div hidden>Because.</div></main>";
  expect((await read("a.html", html)).passages.at(-1)?.text).toBe("Why?\nBecause.");
});

it.each([
  ["<blockquote>\n<p><b>Deprecated:</b> use B.</blockquote>", "Deprecated: use B."],
  ['<div class="markdown-alert markdown-alert-caution">Hot.</div>', "Hot."],
  ['<div class="tip custom-block">Warning signs</div>', undefined],
])("finds the warning in %j", async (box, warning) => {
  expect((await read("a.html", `<h1>A</h1>${box}`)).warning).toBe(warning);
});

it.each([
  ["<title>Refunds - Tea Shop</title><p>a", "Refunds"],
  ["<title>退款说明_茶馆</title><p>a", "退款说明"],
  ['<title>Tea | Pre-paid - FAQ</title><meta property="og:site_name" content="Tea"><p>a', "Pre-paid - FAQ"],
  ["<title>Tea · Refunds</title><h2>Refunds</h2>a", "Refunds"],
  ["<title>Refunds | Tea</title><h1>Tea</h1><h1>Refunds</h1>a", "Refunds"],
  ["<p>a", undefined],
])("gives %j its title", async (html, title) => {
  expect((await read("a.html", html)).title).toBe(title);
});

it.each([
  ["noindex", '<meta name="ROBOTS" content="nofollow, NOINDEX"><p>Draft'],
  ["redirect", '<meta http-equiv="refresh" content="0; url=/b">'],
  ["needs_scripts", `<title>App</title>${SCRIPT}<header>Tea</header><main></main><footer>© Tea</footer>`],
  ["needs_scripts", '<div id="app">Fetching the docs</div><script>window.$docsify = {}</script>'],
  ["needs_scripts", "<p>You need to enable JavaScript to run this app."],
  ["needs_scripts", "<noscript>请启用 JavaScript</noscript>"],
  ["no_text", "<nav>MENU</nav>"],
] as const)("skips a page for %s", async (reason, html) => {
  const skipped = await readDocument({ path: "a", bytes: Buffer.from(html), ...FETCHED });
  expect(skipped).toEqual({ file: "a", reason: REASONS[reason] });
});

it("reads the names of tabs without ticking one", async () => {
  const tab = (name: string, more = "") =>
    `<input type="radio" id="tab-${name}" ${more}><label>${name}</label>`;
  const bytes = Buffer.from(`<main><div class="tabs">${tab("npm", "checked")}${tab("pnpm")}</div></main>`);
  expect(await readDocument({ path: "a.html", bytes })).toMatchObject({ text: "npm pnpm" });
});

it("reads a saved page in spite of noindex", async () => {
  expect((await read("a.html", '<meta name="robots" content="noindex"><p>Rota')).text).toBe("Rota");
});

it("goes by what the server says of a page, unless it is a PDF", async () => {
  const stale = encode('<meta charset="gbk"><p>茶', "big5");
  expect((await read("a", stale, { contentType: "text/html; charset=Big5" })).text).toBe("茶");
  expect((await read("a.html", "# A {#a}", { contentType: "text/markdown" })).text).toBe("# A");
  expect((await read("a", pdfOf([printed("Terms")]), FETCHED)).text).toContain("Terms");
});
