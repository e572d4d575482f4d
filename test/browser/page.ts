// With SCREENSHOTS set to a folder, the pages are also saved there as pictures.
import { join } from "node:path";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { TOKEN } from "../admin/harness.js";
import { launchChromium } from "./chromium.js";

let browser: Browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

/** Logs in by keyboard. A script error, a breach of the policy or a request elsewhere fails the test. */
export async function logIn(url: string, options: BrowserContextOptions = {}) {
  const page = await (
    await browser.newContext({ viewport: { width: 1280, height: 924 }, ...options })
  ).newPage();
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
    await page.context().close();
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

export async function shoot(page: Page, name: string, fullPage = true) {
  const folder = process.env.SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), fullPage });
}

export const textOf = (page: Page, selector = "main") =>
  expect.poll(() => page.locator(selector).innerText());
export const chartsOf = (page: Page) => expect.poll(() => page.locator("canvas").count());

export const rowsOf = (page: Page) =>
  expect.poll(() =>
    page.locator("#turns tbody tr").evaluateAll((rows) => rows.map((row) => row.dataset.key)),
  );
