// What an operator sees of a community at work: mirrors, a forum and moderators, through the bot itself.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { DAY } from "../../src/base/time/clock.js";
import { MARKUP, startAdminBot } from "../admin/harness.js";
import { insert, rowOf } from "../admin/sample.js";
import { BOB, type BotOptions, channel, GENERAL, MANAGER } from "../support/bot.js";
import { translated } from "../support/translator.js";
import { logIn, rowsOf, shoot, textOf } from "./page.js";

const CHINESE = channel("20", "200");
const MODERATOR = { id: "912345678901234567", name: "阿哲", roles: [] };
const SPAMMER = { id: "998765432109876543", name: "Cheap Followers" };
const AS_MODERATOR = { member: MODERATOR, named: SPAMMER, names: { server: "摄影社", channel: "general" } };
const settings = { OPERATOR_IDS: `test:${MODERATOR.id}` };

async function startMirrored(options: BotOptions = {}) {
  const bot = await startAdminBot(options);
  bot.platform.hears = true;
  bot.model.respondWith(({ asked }) => translated(asked) || "An answer.");
  const { text } = await bot.command("mirror", { language: "en" }, { may: MANAGER });
  await bot.command("mirror", { code: /code:(\w+)/.exec(text)?.[1] ?? "" }, { may: MANAGER, place: CHINESE });
  const cross = async (words: string, more: Parameters<typeof bot.say>[1] = {}) => {
    await bot.say(words, { addressed: false, ...more });
    await expect.poll(() => bot.texts(CHINESE).join().toLowerCase()).toContain(words);
  };
  return { ...bot, cross };
}

const cardOf = (page: Page, title: string) =>
  page.locator("section.card", { has: page.getByRole("heading", { name: title }) });
const amountsIn = (texts: string[]) => texts.map((text) => Number(/\$([\d.]+)/.exec(text)?.[1]));

test("every table of costs adds up to the card", async () => {
  const bot = await startMirrored();
  for (let n = 1; n <= 12; n++) {
    const member = { id: `${n}`, name: `Member ${n}`, roles: [] };
    await bot.ask("hi", { member, place: channel(`${30 + n}`) });
    await bot.cross(`good morning number ${n}`, { member });
  }
  // As for indexing documents, which no member pays for.
  await bot.store.database.db
    .updateTable("spending")
    .set((row) => ({ amount: row("amount", "+", 0.5) }))
    .where("scope", "=", "total")
    .execute();
  const page = await logIn(bot.url);
  const [whole = 0] = amountsIn(await page.locator(".figure", { hasText: /^Cost/ }).allInnerTexts());
  expect(whole).toBeGreaterThan(0.501);
  for (const by of ["kind", "model", "member", "channel", "server"]) {
    const amounts = amountsIn(await cardOf(page, `Cost by ${by}`).locator("td:nth-child(2)").allInnerTexts());
    // Each row is rounded to a hundredth of a cent.
    expect(Math.abs(amounts.reduce((a, b) => a + b) - whole), by).toBeLessThan(0.0007);
  }
  const members = await cardOf(page, "Cost by member").innerText();
  expect(members).toMatch(/12 in all.*2 more.*Charged to no member\s+\$0\.50/s);
  const [average = 0, top = 0] = amountsIn(members.split("\n").filter((line) => line.includes("$")));
  expect(average).toBeLessThanOrEqual(top);
});

test("a block has the names of two who never chatted, and a reason that can be read", async () => {
  const bot = await startAdminBot({ settings });
  const reason = `Posted the same advertisement in five channels ${MARKUP}`;
  await bot.command("block", { member: SPAMMER.id, reason }, AS_MODERATOR);
  await bot.store.standings.add([{ server: "test:100", standing: "waiting", reason: null }], 0);
  await bot.access.standings.reload();
  await bot.command("access", { allow: "test:100" }, AS_MODERATOR);
  const page = await logIn(bot.url);
  await page.getByRole("link", { name: "Moderation" }).click();
  await textOf(page).toMatch(/Cheap Followers\s+摄影社.*阿哲.*Cheap Followers\s+#general · 摄影社\s+20/s);
  await textOf(page).toMatch(/Let the server in\s+摄影社\s+20/);
  await textOf(page).not.toMatch(/\d{18}|摄影社 · 摄影社/);
  expect(await page.locator("main img, main script").count()).toBe(0);

  await bot.command("forget", {}, { member: MODERATOR });
  await bot.command("forget", {}, { member: { ...SPAMMER, roles: [] } });
  await textOf(page).not.toMatch(/阿哲|Cheap/);
  for (const cell of await page.getByRole("cell", { name: "advertisement" }).all())
    expect((await cell.boundingBox())?.width).toBeGreaterThan(200);
  expect(
    await page.locator(".scroll").evaluateAll((all) => all.some((one) => one.scrollWidth > one.clientWidth)),
  ).toBe(false);
  await shoot(page, "moderation-ids");
});

test("an open Moderation page follows the blocks, and loses them when the login ends", async () => {
  let ahead = 0;
  const bot = await startAdminBot({ settings, now: () => Date.now() + ahead });
  await bot.command("block", { member: SPAMMER.id }, AS_MODERATOR);
  const page = await logIn(bot.url);
  await page.goto(`${bot.url}/moderation`);
  const blocks = () => expect.poll(() => cardOf(page, "Blocks in force").innerText());
  await blocks().toContain("Cheap Followers");
  await bot.command("unblock", { member: SPAMMER.id }, AS_MODERATOR);
  await blocks().toContain("No moderator has blocked anyone");
  await bot.command("block", { member: BOB.id }, { ...AS_MODERATOR, named: BOB });
  await blocks().toContain("Bob");
  ahead = DAY;
  await textOf(page).toContain("Admin token");
  await textOf(page).not.toMatch(/Bob|Cheap/);
});

test("places where nobody mentioned the bot have their names, and are found by them", async () => {
  const bot = await startMirrored();
  await bot.cross("good morning", { place: GENERAL, names: { server: "摄影社", channel: "lounge" } });
  const place = channel("11");
  await bot.command(
    "task",
    { goal: "Plan a trip" },
    { place, names: { server: "摄影社", channel: "旅行计划" } },
  );
  await bot.settled(place);
  const group = "telegram:-100";
  await bot.store.standings.add([{ server: group, standing: "served", reason: "first", name: "爬山群" }], 0);
  await insert(bot.store, [rowOf("group", Date.now(), { kind: "job", conversation: group, server: group })]);

  const page = await logIn(bot.url);
  const shown = { lounge: "#lounge · 摄影社", 旅行: "#旅行计划 · 摄影社", 爬山: "爬山群" };
  for (const [typed, name] of Object.entries(shown)) {
    await page.goto(`${bot.url}/turns`);
    await page.getByRole("textbox", { name: "Conversation" }).fill(typed);
    await page.keyboard.press("Enter");
    await rowsOf(page).toHaveLength(1);
    await textOf(page, "tbody").toContain(name);
  }
});

test("mirrors, a model and a forum each have a cost, and their lists a count and a sum", async () => {
  const bot = await startMirrored();
  await bot.cross("good morning");
  for (const id of ["51", "52", "53"]) {
    const names = { server: "摄影社", channel: "help", thread: `Post ${id}` };
    await bot.ask("How?", { place: { ...channel(id), parents: ["50"] }, names });
  }
  const page = await logIn(bot.url);
  expect(await cardOf(page, "Cost by model").innerText()).toMatch(
    new RegExp(`${bot.model.id}\\s+\\$0\\.0*[1-9]`),
  );
  expect(await cardOf(page, "Cost by channel").innerText()).not.toContain("Post");
  for (const [name, count] of Object.entries({ Mirror: 1, "#help · 摄影社": 3 })) {
    await page.goto(bot.url);
    const row = page.getByRole("row", { name });
    const cost = await row.getByRole("cell").nth(1).innerText();
    await row.getByRole("link").click();
    await rowsOf(page).toHaveLength(count);
    await textOf(page, "#total").toBe(`Turns: ${count} · Cost: ${cost}`);
  }
});
