import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { SCOPES } from "../../../src/platforms/feishu/api.js";

describe.each([
  ["feishu.md", /quotes/, /10,000.*November 2024.*1,000,000.*June 2026/],
  ["feishu.zh-CN.md", /引用/, /2024 年 11 月.*1 万.*2026 年 6 月.*100 万/],
])("%s", (name, quotes, allowance) => {
  const page = readFileSync(new URL(`../../../docs/${name}`, import.meta.url), "utf8");

  it("names every permission that the doctor may ask for", () => {
    for (const [scope] of Object.values(SCOPES)) expect(page).toContain(`\`${scope}\``);
  });

  it("says that quotes in groups need im:message.group_msg", () => {
    expect(/^\| `im:message\.group_msg`.*/m.exec(page)?.[0]).toMatch(quotes);
  });

  it("says what a group with outsiders needs, and what fails there", () => {
    expect(page).toMatch(/对外共享.*234009/);
  });

  it("dates the monthly allowance", () => {
    expect(page).toMatch(allowance);
  });
});
