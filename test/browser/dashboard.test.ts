import { expect, test } from "vitest";
import { z } from "zod";
import { defineTool } from "../../src/agent/tool.js";
import { DAY } from "../../src/base/time/clock.js";
import { Questions } from "../../src/features/helpdesk/questions-table.js";
import { newTask } from "../../src/features/tasks/state.js";
import { echo, MARKUP, startAdminBot, TOKEN } from "../admin/harness.js";
import {
  addCommunity,
  fillWithSample,
  insert,
  insertQuestions,
  type Row,
  requestOf,
  rowOf,
} from "../admin/sample.js";
import { DEFAULT_ACCESS, MANAGER, MEI } from "../support/bot.js";
import { chartsOf, logIn, rowsOf, shoot, textOf } from "./page.js";

const NOW = Date.parse("2027-05-20T21:30:00+08:00");

async function startWith(rows: Row[]) {
  const bot = await startAdminBot({ settings: { TIMEZONE: "Asia/Shanghai" }, now: () => NOW });
  await insert(bot.store, rows);
  return bot;
}

const said = (text: string, name = "Mei") => ({ request: JSON.stringify(requestOf(text, name)) });

async function startWithSample(more = {}) {
  const now = NOW;
  const settings = { TIMEZONE: "Asia/Shanghai", USER_DAILY_USD: "1", TOTAL_DAILY_USD: "5", ...more };
  const bot = await startAdminBot({ settings, now: () => now });
  await fillWithSample(
    bot.store,
    { turns: 4200, days: 31, members: 24, conversations: 12 },
    now,
    settings.TIMEZONE,
  );
  await addCommunity(bot.store, now, settings.TIMEZONE);
  await bot.knowledge.refresh();
  const goal = "比较三个团建地点的天气和预算";
  const plan = [
    { title: "查询天气", status: "done" },
    { title: "估算费用", status: "done" },
    { title: "写出建议", status: "pending" },
  ];
  const task = rowOf("discord:task", now - 24_300, {
    kind: "task",
    conversation: "discord:8805",
    server: "discord:102",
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

test("failed tool calls are counted, linked, marked and among the errors", async () => {
  const calls = (...figures: [string, boolean][]) => ({
    tool_calls: JSON.stringify(figures.map((figure) => [...figure, 5])),
  });
  const bot = await startWith([
    rowOf("twice", NOW - 1, calls(["get_weather", false], ["get_weather", false])),
    rowOf("other", NOW - 2, calls(["get_weather", true], ["calculate", false])),
    rowOf("fine", NOW - 3, calls(["get_weather", true])),
    rowOf("down", NOW - 4, { ending: "unavailable" }),
  ]);
  const page = await logIn(bot.url);
  await page.getByRole("link", { name: "Failed tool calls: 3" }).click();
  await rowsOf(page).toEqual(["twice", "other"]);
  await textOf(page, "tbody").toMatch(/Answered\s+2 tools failed.*Answered\s+Tool failed/s);
  await page.goBack();
  await page
    .getByRole("row", { name: /get_ ?weather/ })
    .getByRole("link", { name: "2" })
    .click();
  await rowsOf(page).toEqual(["twice"]);
  await page.goBack();
  await textOf(page).toMatch(/Errors by kind.*Tool call failed\s+2/s);
  await page.locator(".figure", { hasText: "Errors" }).getByRole("link", { name: "3", exact: true }).click();
  await rowsOf(page).toEqual(["twice", "other", "down"]);
});

test("filters add up, and take names", async () => {
  const mei = { ...said("你好", "小美"), member: "discord:7" };
  const bot = await startWith([
    rowOf("mei", NOW - 1, mei),
    rowOf("mei failed", NOW - 2, { ...mei, ending: "unavailable" }),
    rowOf("bob failed", NOW - 3, { ...said("小美在吗", "Bob"), ending: "unavailable" }),
  ]);
  const page = await logIn(bot.url);
  await page.goto(`${bot.url}/turns?state=error`);
  await page.getByRole("link", { name: "小美", exact: true }).click();
  await rowsOf(page).toEqual(["mei failed"]);
  expect(await page.getByLabel("Member · 小美").inputValue()).toBe("discord:7");
  await page.getByRole("link", { name: "Clear" }).click();
  await rowsOf(page).toHaveLength(3);
  await page.getByRole("textbox", { name: "Member" }).fill("小美");
  await page.keyboard.press("Enter");
  await rowsOf(page).toEqual(["mei", "mei failed"]);
});

test("the overview's links keep its period, and the list filters by date", async () => {
  const midnight = Date.parse("2027-05-14T00:00:00+08:00");
  const failed = (id: string, at: number) => rowOf(id, at, { ending: "unavailable" });
  const bot = await startWith([
    failed("today", NOW),
    failed("first", midnight),
    failed("just before", midnight - 1),
    failed("long before", midnight - 9 * DAY),
  ]);
  const page = await logIn(bot.url);
  await textOf(page).toMatch(/Model unavailable\s+2/);
  await page.getByRole("link", { name: "Model unavailable" }).click();
  await rowsOf(page).toEqual(["today", "first"]);
  await page.getByLabel("From", { exact: true }).fill("2027-05-13");
  await page.getByLabel("To", { exact: true }).fill("2027-05-13");
  await page.getByRole("button", { name: "Filter" }).click();
  await rowsOf(page).toEqual(["just before"]);
});

/** The numbers that are broken over two lines, or reach past the edge of something that clips or frames them. */
const CUT_NUMBERS = `(() => {
  const cut = [];
  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const node = texts.currentNode;
    for (const { 0: number, index } of node.data.matchAll(/[$]?\\d[\\d.,]*%?/g)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + number.length);
      const [box, ...more] = range.getClientRects();
      for (let frame = node.parentElement; box && frame; frame = frame.parentElement) {
        if (getComputedStyle(frame).overflowX === "visible" && !frame.matches(".card")) continue;
        if (more.length > 0 || box.right > frame.getBoundingClientRect().right + 0.5) cut.push(number);
      }
    }
  }
  return cut;
})()`;

test.each(["zh-CN", "zh-TW", "en"])("no figure is cut on a phone, in %s", async (locale) => {
  const bot = await startWithSample();
  const page = await logIn(bot.url, { locale });
  await page.locator("details > summary").click();
  for (const width of [360, 375, 390]) {
    await page.setViewportSize({ width, height: 740 });
    await expect.poll(() => page.evaluate(CUT_NUMBERS)).toEqual([]);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(width);
  }
  await shoot(page, `phone-overview-${locale}`);
});

test.each(["zh-CN", "zh-TW", "en"])(
  "every page and tab fits a desktop and a phone, in %s",
  async (locale) => {
    const bot = await startWithSample(DEFAULT_ACCESS);
    const page = await logIn(bot.url, { locale });
    const paths = ["?days=30", "turns?server=discord:101", "turn?id=discord:3", "moderation", "community"];
    for (const width of [1280, 360]) {
      await page.setViewportSize({ width, height: 740 });
      for (const path of paths) {
        await page.goto(`${bot.url}/${path}`);
        await expect.poll(() => page.locator("[data-live]:empty, .chart:empty").count()).toBe(0);
        await shoot(page, `${width}-${path.split("?")[0] || "overview"}-${locale}`);
        expect(await page.evaluate("document.documentElement.scrollWidth"), path).toBe(width);
        const isClipped = (all: Element[]) => all.some((one) => one.scrollWidth > one.clientWidth);
        expect(await page.locator("nav, .scroll").evaluateAll(isClipped), path).toBe(false);
      }
    }
  },
);

test("after Back, the form shows the filters that the list goes by", async () => {
  const bot = await startWith([rowOf("chat", NOW, said("你好")), rowOf("task", NOW - 1, { kind: "task" })]);
  const page = await logIn(bot.url);
  await page.goto(`${bot.url}/turns`);
  await page.getByLabel("Kind").selectOption("chat");
  await page.getByLabel("Search").fill("你好");
  await page.keyboard.press("Enter");
  await rowsOf(page).toEqual(["chat"]);
  await page.goBack();
  await rowsOf(page).toEqual(["chat", "task"]);
  for (const field of ["Kind", "Search"]) expect(await page.getByLabel(field).inputValue()).toBe("");
});

test("a search finds both Chinese scripts", async () => {
  const bot = await startWith([
    rowOf("traditional", NOW - 1, said("社團的場地要怎麼借？")),
    rowOf("neither", NOW - 2, said("操场的地图")),
    rowOf("simplified", NOW - 3, said("场地费多少？")),
  ]);
  const page = await logIn(bot.url, { locale: "zh-CN" });
  for (const typed of ["场地", "場地"]) {
    await page.goto(`${bot.url}/turns`);
    await page.getByLabel("搜索").fill(typed);
    await page.keyboard.press("Enter");
    await rowsOf(page).toEqual(["traditional", "simplified"]);
  }
});

test("the legend's choice outlasts a refresh and a reload", async () => {
  const bot = await startWith([rowOf("first", NOW)]);
  const page = await logIn(bot.url);
  await page.locator(".u-legend th", { hasText: "p99" }).click();
  await insert(bot.store, [rowOf("slow", NOW, { finished_at: NOW + 9000 })]);
  await textOf(page, ".headlines").toContain("9.0 s");
  await textOf(page, ".u-series.u-off").toContain("p99");
  await page.reload();
  await textOf(page, ".u-series.u-off").toContain("p99");
});

test("a turn's tab loses its text after /forget or logging out, and logging in leads back", async () => {
  const bot = await startAdminBot();
  bot.model.respondWith("OK");
  const page = await logIn(bot.url);
  const tab = await page.context().newPage();
  const openNewTurn = async () => {
    const { id } = await bot.say("A secret");
    await bot.settled();
    await tab.goto(`${bot.url}/turn?id=test:${id}`);
    await textOf(tab).toContain("A secret");
  };
  await openNewTurn();
  await bot.command("forget");
  await textOf(tab).not.toMatch(/A secret|Mei/);

  await openNewTurn();
  await tab.evaluate(`Object.defineProperty(document, "hidden", { value: true })`);
  await page.goto(`${bot.url}/turns?text=secret`);
  await page.getByRole("button", { name: "Log out" }).click();
  await textOf(tab).toContain("Admin token");
  await page.getByLabel("Admin token").fill(TOKEN);
  await page.keyboard.press("Enter");
  await rowsOf(page).toHaveLength(1);
  expect(await page.getByLabel("Search").inputValue()).toBe("secret");
});

async function startWithQuestions() {
  const bot = await startWith([]);
  const open = { status: "open", summary: "Can a locker be rented by the month?" } as const;
  const hostile = { server: "discord:200", conversation: "discord:20" };
  const asked = [
    { text: "储物柜能按月租吗？", ...open },
    { text: "Can I rent a locker by the month?" },
    { text: "Is a locker rented by the month?" },
    { text: "如何申请电子发票？", outcome: "answered" as const },
    { text: MARKUP, summary: `${MARKUP}!`, asker: { ...MEI, name: MARKUP }, ...hostile },
    { text: "W".repeat(1000), ...hostile },
    { text: `\u202Eright to left Z${"\u0301".repeat(80)} ${"很长的问题。\n".repeat(120)}` },
    ...Array.from({ length: 12 }, () => ({ text: "几点开门？", outcome: "answered" as const })),
  ];
  await insertQuestions(
    bot.store,
    asked.map((question, n) => ({ id: `q${n}`, created_at: NOW - n * 60_000, ...question })),
  );
  await bot.store.of(Questions).vote("q3", "discord:2", -1);
  const { place } = requestOf("");
  await bot.store.transaction(async ({ placeNames }) => {
    await placeNames.keep({ ...place, server: "100" }, { server: "灯笼创客俱乐部", channel: "help" });
    await placeNames.keep(
      { ...place, server: "200", channel: "20" },
      { server: MARKUP, channel: "长".repeat(100) },
    );
  });
  return bot;
}

test("questions are filtered, opened and followed to their turn on a desktop", async () => {
  const page = await logIn((await startWithQuestions()).url);
  const listed = () => expect.poll(() => page.locator(".questions li").count());
  await page.getByRole("link", { name: "Questions" }).click();
  await textOf(page, ".questions li >> nth=0").toMatch(/3×.*by the month.*#help · 灯笼创客俱乐部/s);
  await shoot(page, "questions");
  await page.getByLabel("Server").selectOption("discord:200");
  await page.getByRole("button", { name: "Filter" }).click();
  await listed().toBe(2);
  await page.getByRole("link", { name: "Last 7 days" }).click();
  await page.waitForURL(/server=discord%3A200.*days=7|days=7.*server=discord%3A200/);
  await page.getByRole("link", { name: "Clear" }).click();
  await listed().toBe(5);
  await page.locator(".figure", { hasText: "Open" }).getByRole("link").click();
  await listed().toBe(1);
  await page.getByRole("link", { name: "Show questions" }).click();
  await listed().toBe(3);
  await shoot(page, "questions-group");
  await page.getByRole("link", { name: "Show the turn" }).first().click();
  await textOf(page).toMatch(/Help desk · .*储物柜能按月租吗/s);
});

test.each(["zh-CN", "zh-TW", "en"])("questions fit a phone and stay text, in %s", async (locale) => {
  const bot = await startWithQuestions();
  const page = await logIn(bot.url, { locale, viewport: { width: 360, height: 740 } });
  for (const group of ["", "q4", "q5", "q6"]) {
    await page.goto(`${bot.url}/questions?group=${group}`);
    await shoot(page, `phone-questions-${locale}${group}`);
    await textOf(page, ".questions").toMatch(/onerror|WWW|很长/);
    expect(await page.locator("main img, main script").count()).toBe(0);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
    const isClipped = (all: Element[]) => all.some((nav) => nav.scrollWidth > nav.clientWidth);
    expect(await page.locator("nav").evaluateAll(isClipped)).toBe(false);
  }
  await page.setViewportSize({ width: 1280, height: 740 });
  await page.goto(`${bot.url}/questions`);
  await shoot(page, `questions-${locale}`);
});

test("an open list of questions gains a new one, and loses it after /forget", async () => {
  const bot = await startAdminBot();
  const page = await logIn(bot.url);
  await page.goto(`${bot.url}/questions`);
  await textOf(page).toContain("/helpdesk");
  await shoot(page, "questions-empty");
  await bot.command("helpdesk", {}, { may: MANAGER });
  bot.model.script("[unknown] No idea.");
  await bot.ask("A secret");
  await textOf(page).toContain("A secret");
  await bot.command("forget");
  await textOf(page).not.toContain("A secret");
});
