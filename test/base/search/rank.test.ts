import { describe, expect, it } from "vitest";
import { rankTexts } from "../../../src/base/search/rank.js";

const others = ["今天天气很好", "The cafeteria opens at noon", "开发团队周五开会"];

describe("rankTexts", () => {
  it.each([
    ["用户", "如何验证用户身份"],
    ["发票", "开发票"],
    ["发票", "開發票"],
    ["頭髮", "头发"],
    ["里面", "裡面"],
    ["看着", "看著"],
    ["软件", "軟體"],
    ["滑鼠", "鼠标"],
    ["猫", "我的猫叫小白"],
    ["ＡＰＩ", "用api调用"],
    ["resume", "my résumé"],
    ["running", "she runs daily"],
    ["langraph", "LangGraph"],
    ["who", "WHO guidelines"],
    ["パスワード", "パスワードを忘れた"],
    ["needle", `${"hay ".repeat(5000)}needle`],
  ])("finds %s", async (query, text) => {
    const [best] = await rankTexts(query, [...others, text], 5);
    expect(best?.index).toBe(others.length);
  });

  it("returns only matches, best first, up to the limit", async () => {
    const texts = ["tea", "green tea", "", "coffee", "green"];
    expect((await rankTexts("green tea", texts, 9)).map(({ index }) => index)).toEqual([1, 4, 0]);
    expect(await rankTexts("green tea", texts, 1)).toHaveLength(1);
    expect(await rankTexts("green tea", texts, 0)).toEqual([]);
    expect(await rankTexts("？！", texts, 5)).toEqual([]);
    expect(await rankTexts("tea", [], 5)).toEqual([]);
  });

  it("lets other work run meanwhile", async () => {
    await rankTexts("warm", ["up"], 1);
    let turns = 0;
    const timer = setInterval(() => turns++, 1);
    await rankTexts("用户", ["如何验证用户身份".repeat(12_000)], 1);
    clearInterval(timer);
    expect(turns).toBeGreaterThan(1);
  });
});
