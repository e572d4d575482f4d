import { expect, it } from "vitest";
import { linkUnder } from "../../src/knowledge/documents/link-base.js";
import { read } from "../support/read-document.js";

it.each([
  ["https://github.com/o/r/blob/main", "docs/README.md", "/o/r/blob/main/docs/README.md"],
  ["https://git.cn/g/s/r/-/blob/v1/", "茶 (1).md", "/g/s/r/-/blob/v1/%E8%8C%B6%20%281%29.md"],
  ["https://git.cn/o/r/src/branch/main/{path}", "01-a.md", "/o/r/src/branch/main/01-a.md"],
  ["https://a.cn", "guide/01-a.md", "/guide/01-a"],
  ["https://a.cn/", "guide/index.md", "/guide/"],
  ["https://a.cn/book//", "README.md", "/book/"],
  ["https://a.cn/docs", "01-guide/02-a.mdx", "/docs/guide/a"],
  ["https://a.cn/docs", "2024-01-31-news.md", "/docs/2024-01-31-news"],
  ["https://a.cn/docs/{path}", "01-a.md", "/docs/01-a"],
  ["https://a.cn/{slug}", "01-a.md", "/a"],
  ["https://a.cn/{path}.html", "guide/README.md", "/guide/index.html"],
  ["https://a.cn/%7Bpath%7D.html", "terms.pdf", "/terms.pdf"],
  ["https://a.cn/{path}/", "guide/index.md", "/guide/"],
  ["https://a.cn/{path:src}/", "src/guide/a.md", "/guide/a/"],
  ["https://a.cn/{path}.md", "README.md", "/README.md"],
])("links under %s to %s", (base, path, address) => {
  expect(linkUnder(base, path)).toBe(new URL(base).origin + address);
});

it.each([
  ["slug: /start", "https://a.cn/docs/start"],
  ["slug: start", "https://a.cn/docs/guide/start"],
  ["id: first", "https://a.cn/docs/guide/first"],
  ["url: https://b.cn/own", "https://b.cn/own"],
])("follows %j in front matter, unless the page was fetched", async (field, link) => {
  const markdown = `---\n${field}\n---\nTea`;
  expect((await read("guide/a.md", markdown, { linkBase: "https://a.cn/docs" })).link).toBe(link);
  expect((await read("guide/a.md", markdown, { link: "https://c.cn/" })).link).toBe("https://c.cn/");
});

it("links each passage to its section", async () => {
  const headings = [
    "# Usage {#top}",
    "## What's `new_in()` **v2.0**?",
    '## [Options](b.md) <Badge text="beta" />',
    "Options\n---",
    "### 安装 {#install}",
    "### 安装",
    "## Own {/* #mine */}",
    "## {{ product }} setup",
  ];
  const { passages } = await read("a.md", headings.map((line) => `${line}\n\nText\n\n`).join(""), {
    link: "page",
  });
  expect(passages.map(({ link, section }) => [decodeURI(link ?? ""), section])).toEqual([
    ["page", undefined],
    ["page#whats-new_in-v20", "What's new_in() v2.0?"],
    ["page#options", "Options beta"],
    ["page#options-1", "Options"],
    ["page#install", "安装"],
    ["page#安装", "安装"],
    ["page#mine", "Own"],
    ["page", "{{ product }} setup"],
  ]);
});
