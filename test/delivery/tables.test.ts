import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { flattenTables } from "../../src/delivery/tables.js";

const TABLE = "| 城市 | 气温 | 天气 |\n|:--|--:|:-:|\n| 北京 | 3°C | 晴 |\n| 上海 | 9°C | |";

describe("flattenTables", () => {
  it("turns a Chinese table into rows", () => {
    expect(flattenTables(`今天：\n${TABLE}\n\n完。`)).toBe(
      "今天：\n- 城市：**北京** · 气温：3°C · 天气：晴\n- 城市：**上海** · 气温：9°C\n\n完。",
    );
  });

  it.each([
    ["a | b\r\n--- | ---\r\n1 | 2", "- a: **1** · b: 2"],
    ["> |a|b|\n> |-|-|\n> |1|x<br>y|", "> - a: **1** · b: x y"],
    ["|a|b|\n|-|-|\n|`x\\|y`|`p || q`|", "- a: **`x|y`** · b: `p || q`"],
    ["| |b|\n|-|-|\n|**1**|2|3|", "- **1** · b: 2 · 3"],
    ["|a|b|\n|-|-|", "a · b"],
    [`|a|b|\n|-|-|\n|1|${"x".repeat(99)}|`, `- a: **1**\n  - b: ${"x".repeat(99)}`],
  ])("reads %j", (table, rows) => {
    expect(flattenTables(table)).toBe(rows);
  });

  it.each([`\`\`\`md\n${TABLE}\n\`\`\``, `~~~\n${TABLE}`, "a | b\n---\nc", "ls | grep -v x\n- a | b"])(
    "leaves %j alone",
    (text) => {
      expect(flattenTables(text)).toBe(text);
    },
  );

  it("keeps every cell and heading", () => {
    const row = fc.array(fc.stringMatching(/^[a-z字0-9]{1,40}$/), { minLength: 3, maxLength: 3 });
    fc.assert(
      fc.property(row, fc.array(row), (headings, rows) => {
        const table = [headings, ["-", "-", "-"], ...rows].map((cells) => `| ${cells.join(" | ")} |`);
        const flat = flattenTables(table.join("\n"));
        expect(flat).not.toContain("|");
        expect([headings, ...rows].flat().filter((cell) => !flat.includes(cell))).toEqual([]);
      }),
    );
  });
});
