import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { isObject } from "../../src/base/json.js";
import { LOCALES } from "../../src/base/locale/catalogue.js";
import { startBot } from "../support/bot.js";

const source = new URL("../../src/", import.meta.url);
const catalogues = readdirSync(source, { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith("texts.ts"))
  .map((path) => [path, readFileSync(new URL(path, source), "utf8")] as const);

it("has one word for one thing, and Taiwan's own words in Traditional Chinese", () => {
  const unwanted =
    /运营者|營運者|部署者|架設者|私聊|禁用詞|服務器|默認|視頻|軟件|網絡|用戶名|屏蔽詞|私信給|管理者|設置/g;
  expect(catalogues.length).toBeGreaterThan(20);
  const found = catalogues.flatMap(([path, text]) =>
    [...text.matchAll(unwanted)].map(([word]) => `${path}: ${word}`),
  );
  expect(found).toEqual([]);
});

/** Every text of every catalogue for members, by its path, in English and both scripts. */
async function allTexts() {
  const walk = (path: string, versions: unknown[]): { path: string; versions: string[] }[] =>
    isObject(versions[0])
      ? Object.keys(versions[0]).flatMap((key) =>
          walk(
            `${path}.${key}`,
            versions.map((version) => (version as Record<string, unknown>)[key]),
          ),
        )
      : [{ path, versions: versions.map(String) }];
  const modules = await Promise.all(catalogues.map(([path]) => import(fileURLToPath(new URL(path, source)))));
  return modules
    .flatMap((module) => Object.entries(module))
    .flatMap(([name, texts]) =>
      isObject(texts) && "zh-TW" in texts
        ? walk(
            name,
            LOCALES.map((locale) => texts[locale]),
          )
        : [],
    );
}

it("calls a moderator 版主 and a manager 管理员, and neither by the other's name", async () => {
  const texts = await allTexts();
  expect(texts.length).toBeGreaterThan(500);
  const wrong = texts.filter(({ versions: [english = "", ...chinese] }) => {
    // "Moderators' records" are 管理记录, which names nobody.
    const isModerator = /\bmoderator(?!s' (?:acts|records))|manage messages/i.test(english);
    const isManager = /\bmanagers?\b|manage th(?:is|e) server/i.test(english);
    // An administrator is a platform's own term, which it too writes 管理员.
    const mayBeManager = isManager || /\badmin|\bmanage\b(?! messages)/i.test(english);
    return chinese.some((text) => {
      const saysManager = /管理[员員]/.test(text);
      return text.includes("版主") !== isModerator || (saysManager ? !mayBeManager : isManager);
    });
  });
  expect(wrong).toEqual([]);
});

it("keeps 摘要 for a digest, so that a conversation's summary is not taken for one", async () => {
  const wrong = (await allTexts()).filter(
    ({ path, versions: [english = "", ...chinese] }) =>
      /\bsummar(y|ies)\b/i.test(english) &&
      !/digest|regular summary/i.test(`${path} ${english}`) &&
      chinese.join().includes("摘要"),
  );
  expect(wrong).toEqual([]);
});

it("/help says what is seen and kept under the settings in force", async () => {
  const usual = await startBot();
  expect((await usual.command("help")).text).toMatch(/last 20 messages[\s\S]*for 90 days/);
  expect((await usual.command("help", {}, { locale: "zh-TW" })).text).toMatch(/20 則訊息[\s\S]*保留 90 天/);
  const other = await startBot({ settings: { RECENT_MESSAGES: "off", RETENTION_DAYS: "off" } });
  expect((await other.command("help")).text).toMatch(/Other messages do not[\s\S]*until they are deleted/);
});

it.each([
  [0.8871, "已用 $0.89 / $1.00"],
  [0.0031, "已用 $0.0031 / $1.00"],
])("/usage shows %d as %s", async (amount, shown) => {
  const bot = await startBot({ settings: { USER_DAILY_USD: "1" } });
  bot.budget.spentToday = async () => ({ member: amount, server: amount, total: amount });
  expect((await bot.command("usage", {}, { locale: "zh-CN" })).text).toContain(shown);
});
