import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { startBot } from "./support/bot.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const textOf = (path: string) => readFileSync(join(ROOT, path), "utf8");
const filesIn = (folder: string, ending: string) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));
const PAGES = ["README.md", "README.zh-CN.md", "CHANGELOG.md", ...filesIn("docs", ".md")];

const anchorsOf = (path: string) =>
  [...textOf(path).matchAll(/^#+ (.*)/gm)].map(([, heading = ""]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

test.each(PAGES)("every link in %s leads to a file and a heading", (page) => {
  const broken = [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(
    ([, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("every page that the program names exists", () => {
  const named = [".env.example", ...filesIn("src", ".ts")].flatMap(
    (path) => textOf(path).match(/\bdocs\/[\w-]+\.md/g) ?? [],
  );
  expect(named.filter((page) => !existsSync(join(ROOT, page)))).toEqual([]);
});

test("the page of commands has each with its Chinese name and its options", async () => {
  const rows = textOf("docs/commands.md").split("\n");
  const missing = (await startBot()).commands.flatMap(({ name, typedAs, options }) => {
    const own = rows.filter((row) => new RegExp(`^\\|[^|]*\`/${name}\\b`).test(row)).join();
    const names = [`/${typedAs?.["zh-CN"] ?? name}`, ...options.map((option) => option.name)];
    return names.filter((word) => word !== "page" && !own.includes(word)).map((word) => `${name}: ${word}`);
  });
  expect(missing).toEqual([]);
});
