// With SCREENSHOTS set to a folder, the pages are also saved there as pictures.
import { join } from "node:path";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { defineTool } from "../../src/agent/tool.js";
import { newTask } from "../../src/turn/task-state.js";
import { echo, MARKUP, startAdminBot, TOKEN } from "../admin/harness.js";
import { fillWithSample, insert, requestOf, rowOf } from "../admin/sample.js";
import { MEI } from "../support/bot.js";
import { launchChromium } from "./chromium.js";

let browser: Browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

/** Logs in by keyboard. A script error, a breach of the policy or a request elsewhere fails the test. */
async function logIn(url: string, options: BrowserContextOptions = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 924 }, ...options });
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "console",
    (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()),
  );
  page.on("request", (request) => {
    if (!request.url().startsWith(url) || request.url().includes(TOKEN)) faults.push(request.url());
  });
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  await page.waitForSelector("input:focus");
  await shoot(page, "login");
  await page.keyboard.type(TOKEN);
  await page.keyboard.press("Enter");
  await page.waitForSelector("#now");
  return page;
}

async function shoot(page: Page, name: string, fullPage = true) {
  const folder = process.env.SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), fullPage });
}

const textOf = (page: Page, selector = "main") => expect.poll(() => page.locator(selector).innerText());
const chartsOf = (page: Page) => expect.poll(() => page.locator("canvas").count());

async function startWithSample() {
  const now = Date.parse("2027-05-20T21:30:00+08:00");
  const settings = { TIMEZONE: "Asia/Shanghai", USER_DAILY_USD: "1", TOTAL_DAILY_USD: "5" };
  const bot = await startAdminBot({ settings, now: () => now });
  await fillWithSample(
    bot.store,
    { turns: 4200, days: 31, members: 24, conversations: 12 },
    now,
    settings.TIMEZONE,
  );
  const goal = "比较三个团建地点的天气和预算";
  const plan = [
    { title: "查询天气", status: "done" },
    { title: "估算费用", status: "done" },
    { title: "写出建议", status: "pending" },
  ];
  const task = rowOf("discord:task", now - 24_300, {
    kind: "task",
    status: "running",
    ending: null,
    finished_at: null,
    step_count: 5,
    cost: 0.0412,
    request: JSON.stringify(requestOf(goal, "小美")),
    task: JSON.stringify({ ...newTask(goal), plan }),
  });
  await insert(bot.store, [task]);
  return bot;
}

test("an empty dashboard fills in live as a turn runs, and its text stays text", async () => {
  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  const slow = defineTool({
    name: "slow",
    description: "Waits.",
    input: z.object({}),
    run: () => held.then(() => "Waited."),
  });
  const bot = await startAdminBot({ tools: [echo, slow] });
  const page = await logIn(bot.url);
  await textOf(page).toMatch(/Nothing is running.*No turns in this period/s);
  await shoot(page, "empty");

  bot.model.script(
    {
      calls: [
        ["slow", {}],
        ["echo", { text: MARKUP }],
      ],
    },
    `Finished. ${MARKUP}`,
  );
  await bot.say(MARKUP, { member: { ...MEI, name: MARKUP } });
  await textOf(page, "#now").toContain("Running");
  await chartsOf(page).toBe(4);
  await page.locator("#now tbody a").first().click();
  await textOf(page).toContain("unfinished");
  await shoot(page, "running");
  const [left, right] = await Promise.all(
    [0, 1].map((index) => page.locator(".call").nth(index).boundingBox()),
  );
  expect(left?.y).toBe(right?.y);

  await page.locator("summary").focus();
  await page.keyboard.press("Enter");
  release();
  await textOf(page).toContain(`Finished. ${MARKUP}`);
  expect(await page.locator("details:not([open]) > summary:focus").count()).toBe(1);
  expect(await page.locator("main img, main script").count()).toBe(0);

  await page.getByRole("link", { name: "Turns" }).click();
  await page.locator("tbody a").first().focus();
  bot.model.script("Again.");
  await bot.ask("A newer turn");
  await textOf(page, "tbody").toMatch(/^\s*A newer turn/);
  expect(await page.locator(":focus").innerText()).toBe(MARKUP);

  await bot.admin.close();
  await textOf(page).toContain("may be out of date");
});

test("charts, filters, paging, a task's plan and logging out work on a desktop", async () => {
  const bot = await startWithSample();
  const page = await logIn(bot.url);
  await page.getByRole("link", { name: "Last 30 days" }).click();
  await page.waitForURL(/days=30/);
  await chartsOf(page).toBe(4);
  await shoot(page, "dashboard", false);
  await shoot(page, "overview");
  await page.locator(".u-over").first().hover();
  await textOf(page, ".u-legend >> nth=0").toMatch(/05-0\d/);

  await page.getByRole("link", { name: /get_ ?weather/ }).click();
  await textOf(page, "tbody").not.toContain("七个人");
  const newest = await page.locator("tbody tr").last().getAttribute("data-key");
  await page.getByRole("link", { name: "Older turns" }).click();
  await textOf(page).toContain("Newest turns");
  expect(await page.locator(`[data-key="${newest}"]`).count()).toBe(0);
  await page.locator("tbody a").first().click();
  await textOf(page).toContain("Trips need a week's notice");
  await shoot(page, "turn");

  await page.getByRole("link", { name: "Turns" }).click();
  await textOf(page).toContain("七个人");
  await shoot(page, "turns", false);
  await page.getByLabel("Search").fill("团建");
  await page.keyboard.press("Enter");
  await expect.poll(() => page.locator("tbody tr").count()).toBe(1);
  await page.locator("tbody a").first().click();
  await textOf(page).toMatch(/Done\s+估算费用\s+To do\s+写出建议/);

  await page.getByRole("button", { name: "Log out" }).click();
  await textOf(page).toContain("Admin token");
});

test("a phone gets its own language and theme, can change both, and never scrolls sideways", async () => {
  const bot = await startWithSample();
  const page = await logIn(bot.url, {
    viewport: { width: 360, height: 740 },
    locale: "zh-CN",
    colorScheme: "dark",
  });
  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  await chartsOf(page).toBe(4);
  await textOf(page).toContain("缓存命中率");
  expect(await background()).toBe("rgb(17, 18, 23)");
  for (const [name, path] of Object.entries({
    today: "/?days=1",
    turns: "/turns",
    turn: "/turn?id=discord:3",
  })) {
    await page.goto(bot.url + path);
    await chartsOf(page).toBe(name === "today" ? 4 : 0);
    await shoot(page, `phone-${name}`);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
  }

  await page.getByRole("link", { name: "繁體中文" }).click();
  await page.getByRole("link", { name: "淺色" }).click();
  await page.waitForURL(/theme=light/);
  await textOf(page).toContain("時間軸");
  await page.goto(bot.url);
  await textOf(page).toContain("快取命中率");
  expect(await background()).toBe("rgb(245, 246, 249)");
});
