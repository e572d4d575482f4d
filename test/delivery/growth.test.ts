import { expect, it } from "vitest";
import { splitMarkdown } from "../../src/delivery/split.js";
import { flattenTables } from "../../src/delivery/tables.js";
import { toHtml } from "../../src/platforms/telegram/html.js";

it.each([
  ["heading", `|${"题".repeat(16_000)}|b|\n|-|-|\n${"|x|y|\n".repeat(2600)}`],
  ["indentation", `${">".repeat(16_000)}|a|b|\n|-|-|\n${"|x|y|\n".repeat(2600)}`],
])("a table does not repeat a long %s in every row", (_, table) => {
  const flat = flattenTables(table);
  expect(flat.length).toBeLessThan(table.length * 2);
  expect(flat.match(/x · y/g)).toHaveLength(2600);
});

it("cuts no more parts than are asked for", () => {
  const text = "A sentence. ".repeat(2000);
  expect(splitMarkdown(text, 2000, 3)).toEqual(splitMarkdown(text, 2000).slice(0, 3));
});

it.each([
  ["links by reference", `[a]: https://example.com/${"a".repeat(2000)}\n\n${"[a] ".repeat(500)}`],
  ["marks that never close", `**b** ${"_*a".repeat(1300)}`],
])("Telegram gets a message that is all %s as it was written", (_, text) => {
  expect(toHtml(text)).toBe(text);
});

it("Telegram still gets a message with much bold in it formatted", () => {
  expect(toHtml("- name: **some value** · b: c\n".repeat(130)).match(/<b>/g)).toHaveLength(130);
  expect(toHtml("Some words and then **bold** ones. ".repeat(110)).match(/<b>/g)).toHaveLength(110);
});
