import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { termsIn } from "../../src/features/translate/glossary-file.js";
import { MANAGER, startBot } from "../support/bot.js";

test.each([
  ["no header", "raid,团本\nboss,首领"],
  ["a header the other way round", "中文;English\n团本;raid\n首领;boss\n"],
  ["numbers and notes", 'ID,術語,譯文,備註\n1,raid,团本,"ten,\ntwenty"\n2,boss,首领\n'],
  [
    "a title, blank rows and a repeated header",
    "Terms,2027\n\nterm,translation\nraid,团本\n,\nterm,translation\nboss,首领",
  ],
  ["Excel's hint, spaces and quotes", 'sep=|\n "raid" | 团本\nboss|"首领"'],
  ["tabs and empty columns", "\traid\t团本\t\n\tboss\t首领\t"],
  ["a delimiter after every row", "term,translation\nraid,团本,\nboss,首领,"],
  ["Chinese commas and a comment", "# ours，mostly\nraid，团本\nboss，首领"],
])("a glossary file with %s", (_, csv) => {
  expect(termsIn(csv).terms).toMatchObject([
    { term: "raid", translation: "团本" },
    { term: "boss", translation: "首领" },
  ]);
});

test("a term that is also a column's name is no header", () => {
  expect(termsIn("raid,团本\nEnglish,英语\ntarget,目标\nname,名称").terms).toHaveLength(4);
});

test.each([
  ['raid,团本\nboss,"首领\nguild,"公会"\nally,盟友', "Line 2: unclosedQuote"],
  ["raid,团本\nHello, World,你好", "Line 2: whichColumns"],
  ["1,raid,团本", "Line 1: whichColumns"],
  ["English,简体,繁體\nraid,团本,團本", "Line 1: whichColumns"],
  ["term,translation,note\nraid,团本,\nHello, World,你好,", "Line 3: extraCell"],
  ["sep=,\nraid,??", "Line 2: damaged"],
  ["raid,#NAME?", "Line 1: damaged"],
])("%j is refused", (csv, fault) => {
  expect(() => termsIn(csv)).toThrow(fault);
});

test("an import adds all terms or none, and says how it read the file", async () => {
  const bot = await startBot({ parts: [{ censor: (text) => text.replaceAll("darn", "████") }] });
  const upload = async (content: string | Buffer, may = MANAGER) => {
    bot.platform.files.set("f", Buffer.from(content));
    return (await bot.command("glossary", {}, { may, files: [{ name: "terms.csv", ref: "f" }] })).text;
  };
  await bot.command("glossary", { term: "Raid", translation: "副本" }, { may: MANAGER });
  await bot.command("glossary", { term: "ally", translation: "盟友" }, { may: MANAGER });
  const fromExcel = iconv.encode("术语,译文\r\nraid,团队副本\r\nguild,\r\nboss,首领\r\nBOSS,首領\r\n", "gbk");
  expect(await upload(fromExcel)).toMatch(
    /imported: 2.*replaced: 1.*- raid = 团队副本\n- boss = 首领.*line 1 as the header.*pair: 3$/s,
  );

  const many = Array.from({ length: 5000 }, (_, n) => `term ${n},词 ${n}`).join("\n");
  expect(await upload(many)).toContain("would have 5003 terms");
  expect(await upload(many.repeat(4))).toContain("over 256 KiB");
  expect(await upload("a,甲\nb,darn")).toMatch(/line 2.*blocked word/);
  expect(await upload("a,甲\nb,乙\nA,丙")).toMatch(/line 3.*Line 1 has another/);
  expect(await upload(Buffer.from("PK\x03\x04\x14\0\0\0\x08\0\0\0"))).toContain("not a CSV file");
  expect(await upload("a,甲", { manageMessages: true, manageServer: false })).toContain("manage this server");
  const { entries } = await bot.store.glossaries.get("test:100");
  expect(entries.map(({ term }) => term)).toEqual(["raid", "boss", "ally"]);
});
