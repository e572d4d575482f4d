import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { dayOf, lastDays } from "../../src/admin/period.js";
import { buildReport } from "../../src/admin/report.js";
import { percentiles } from "../../src/admin/totals.js";
import { DAY, HOUR } from "../../src/base/time/clock.js";
import { loadConfig } from "../../src/config/load.js";
import type { Config } from "../../src/config/schema.js";
import { openStore } from "../../src/store/open.js";
import type { TurnFilter } from "../../src/store/stats/filter.js";
import { Directory } from "../../src/store/stats/names.js";
import { TurnViews } from "../../src/store/stats/turns.js";
import type { Store } from "../../src/store/store.js";
import { startBot } from "../support/bot.js";
import { DATABASES } from "../support/postgres.js";
import { run } from "../support/program.js";
import { insert, requestOf, rowOf } from "./sample.js";

const NOW = Date.parse("2050-06-27T12:00:00+08:00");
const MIDNIGHT = NOW - 12 * HOUR;

test("a percentile is the smallest value that covers its share", () => {
  expect(percentiles([])).toEqual({ p50: null, p99: null });
  fc.assert(
    fc.property(fc.array(fc.nat(), { minLength: 1, maxLength: 300, size: "max" }), (values) => {
      const covering = (percent: number) =>
        Math.min(
          ...values.filter((x) => 100 * values.filter((y) => y <= x).length >= percent * values.length),
        );
      expect(percentiles(values)).toEqual({ p50: covering(50), p99: covering(99) });
    }),
  );
});

test("days follow the zone's clock through its changes", async () => {
  const days = await lastDays(365, Date.parse("2027-12-31T12:00Z"), "America/New_York");
  expect(days[0]?.from).toBe(Date.parse("2027-01-01T00:00-05:00"));
  const odd = days
    .map(({ date, from, to }) => [date, (to - from) / HOUR])
    .filter(([, hours]) => hours !== 24);
  expect(odd).toEqual([
    ["2027-03-14", 23],
    ["2027-11-07", 25],
  ]);
});

test("a date covers the same time as that day of a period, in any zone", async () => {
  for (const zone of ["Pacific/Kiritimati", "Pacific/Pago_Pago", "Asia/Kathmandu", "America/Santiago"]) {
    for (const { date, ...span } of await lastDays(8, Date.parse("2027-09-09T12:00Z"), zone))
      expect(dayOf(date, zone)).toEqual(span);
  }
});

type Open = (variables?: Record<string, string>) => Promise<{ store: Store; config: Config }>;

function onBoth(title: string, check: (open: Open) => Promise<void>) {
  for (const { name, skip, fresh } of DATABASES) {
    test.skipIf(skip)(`${title} (${name})`, () =>
      check(async (variables) => {
        const { config } = loadConfig(
          { variables: { TIMEZONE: "UTC", TOTAL_DAILY_USD: "off", ...variables }, inFile: [] },
          [],
        );
        const store = await openStore(await fresh());
        onTestFinished(() => store.database.close());
        return { store, config };
      }),
    );
  }
}

onBoth("each figure is as defined", async (open) => {
  const { store, config } = await open({ TIMEZONE: "Asia/Shanghai", USER_DAILY_USD: "2" });
  await insert(
    store,
    [
      rowOf("too old", MIDNIGHT - DAY - 1),
      rowOf("yesterday", MIDNIGHT - 1, { input_tokens: 10, cache_read_tokens: 60, cache_write_tokens: 30 }),
      rowOf("tools", MIDNIGHT, {
        finished_at: MIDNIGHT + 5000,
        step_count: 3,
        cost: 0.5,
        tool_calls: '[["calculate",true,10],["calculate",false,30],["not a name",false,0]]',
      }),
      rowOf("task", NOW, { kind: "task", finished_at: NOW + HOUR, step_count: 8, ending: "deadline" }),
      rowOf("refused", NOW, { status: "dropped", ending: "rate_limited", finished_at: NOW, step_count: 0 }),
      rowOf("stopping", NOW, { status: "running", ending: "stopped", finished_at: null, step_count: 5 }),
    ],
    [
      { day: "2050-06-25", scope: "total", subject: "", amount: 9 },
      { day: "2050-06-26", scope: "total", subject: "", amount: 1 },
      { day: "2050-06-26", scope: "member", subject: "discord:1", amount: 1 },
      { day: "2050-06-27", scope: "total", subject: "", amount: 0.5 },
      { day: "2050-06-27", scope: "member", subject: "discord:1", amount: 0.5 },
      { day: "2050-06-27", scope: "member", subject: "discord:2", amount: 1e-7 },
      { day: "2050-06-27", scope: "member", subject: "discord:3", amount: 0 },
    ],
  );

  const report = await buildReport(store.database.db, config, 2, NOW);
  expect(report).toMatchObject({
    turns: 5,
    answeredShare: 0.5,
    errors: 3,
    toolCalls: 3,
    failedToolCalls: 2,
    stepsPerTurn: 4,
    latencyMs: { p50: 1000, p99: 5000 },
    cacheShare: 0.6,
    tools: [
      { name: "calculate", calls: 2, failures: 1, successRate: 0.5, latencyMs: { p50: 10, p99: 30 } },
      { name: "(invalid)", calls: 1, successRate: 0 },
    ],
    cost: {
      dollars: 1.5,
      today: 0.5,
      perDay: 0.75,
      perMember: expect.closeTo(0.75),
      dailyBudgets: { member: 2, total: null },
    },
    series: [
      { turns: 1, dollars: 1 },
      { turns: 4, dollars: 0.5, cacheShare: null },
    ],
  });
  expect(report.errorsByKind.map(({ kind }) => kind).sort()).toEqual([
    "deadline",
    "rate_limited",
    "tool_failed",
  ]);
  expect(report.cost.members.top).toEqual([
    { id: "discord:1", dollars: 1.5, today: 0.5 },
    { id: "discord:2", dollars: 1e-7, today: 1e-7 },
  ]);
  const { series } = await buildReport(store.database.db, config, 1, NOW);
  expect([series.length, series[0]?.dollars, series[12]?.turns]).toEqual([24, 0.5, 3]);
});

onBoth("today's hours add up to today's cost, also when a turn crosses midnight", async (open) => {
  const { store, config } = await open({ TIMEZONE: "Asia/Shanghai" });
  await insert(
    store,
    [rowOf("crossing", MIDNIGHT - 500, { cost: 0.75 }), rowOf("noon", NOW, { cost: 1 })],
    [
      { day: "2050-06-26", scope: "total", subject: "", amount: 0.5 },
      { day: "2050-06-27", scope: "total", subject: "", amount: 1.25 },
    ],
  );
  const { series, cost } = await buildReport(store.database.db, config, 1, NOW);
  expect([series[0]?.dollars, series[12]?.dollars, cost.today, cost.carriedIn]).toEqual([
    0.25, 1, 1.25, 0.25,
  ]);
});

onBoth("search ignores case and Chinese script, however long the phrase", async (open) => {
  const { store } = await open();
  const texts = [
    "社團的場地要怎麼借？",
    "社团的场地要怎么借？",
    "社團的场地",
    "操场和地图",
    "ÉCOLE Привет",
    "a\\b\n𠮷😀!",
  ];
  await insert(
    store,
    texts.map((text, n) => rowOf(`${n}`, -n + 9, { request: JSON.stringify(requestOf(text, "陳小華")) })),
  );
  const cases = { 场地: "012", 場地: "012", 社团的場地要怎麼借: "01", 陈小华: "012345", "école пРИВЕТ": "4" };
  const turns = new TurnViews(store.database.db);
  for (const [text, ids] of Object.entries({
    ...cases,
    "借?": "01",
    "😀！": "5",
    "\\b\n𠮷😀": "5",
    ["場".repeat(200)]: "",
  }))
    expect((await turns.find({ text }, 9)).map(({ id }) => id).join(""), text).toBe(ids);
});

onBoth("scans and pages meet every turn once, also when many share a millisecond", async (open) => {
  const { store, config } = await open();
  const rows = Array.from({ length: 2600 }, (_, index) => rowOf(`t${index}`, NOW - Math.floor(index / 700)));
  await insert(store, rows);
  expect((await buildReport(store.database.db, config, 7, NOW)).turns).toBe(2600);

  const turns = new TurnViews(store.database.db);
  const ids: string[] = [];
  for (
    let page = await turns.find({}, 333);
    page.length > 0;
    page = await turns.find({ after: page.at(-1) }, 333)
  ) {
    ids.push(...page.map(({ id }) => id));
  }
  const oldest = await turns.one(ids.at(-1) ?? "");
  expect((await turns.find({ before: oldest }, 2000)).map(({ id }) => id)).toEqual(ids.slice(-2001, -1));
  expect(ids.sort()).toEqual(rows.map(({ id }) => id).sort());
});

onBoth("filters take what is typed literally, and search only what was said", async (open) => {
  const { store } = await open();
  const said = (text: string) => ({ request: JSON.stringify(requestOf(text)) });
  await insert(store, [
    rowOf("a", 1, { ...said('100% "Sure" text'), tool_calls: '[["get_weather",true,1]]' }),
    rowOf("b", 2, { ...said("北京天气"), ending: "bad_key", member: "discord:2", server: "discord:5" }),
    rowOf("c", 3, { ...said("100 percent"), kind: "task", status: "answered", finished_at: null }),
    rowOf("d", 4, {
      conversation: "discord:11",
      ending: "stopped",
      tool_calls: '[["get-weather",true,1],["calculate",false,1]]',
    }),
  ]);
  const turns = new TurnViews(store.database.db);
  const cases: [TurnFilter, string][] = [
    [{}, "dc"],
    [{ text: "100%" }, "a"],
    [{ text: '"sure"' }, "a"],
    [{ text: "text" }, "a"],
    [{ text: "天气" }, "b"],
    [{ tool: "get_weather" }, "a"],
    [{ state: "error" }, "db"],
    [{ state: "tool_failed" }, "d"],
    [{ state: "tool_failed", tool: "calculate" }, "d"],
    [{ state: "tool_failed", tool: "get-weather" }, ""],
    [{ member: "mei", text: "100" }, "ca"],
    [{ member: "percent" }, ""],
    [{ member: "2" }, "b"],
    [{ state: "open" }, "c"],
    [{ state: "answered" }, "a"],
    [{ kind: "task" }, "c"],
    [{ member: "discord:2", server: "discord:5" }, "b"],
    [{ conversation: "discord:11" }, "d"],
  ];
  for (const [filter, ids] of cases) {
    expect((await turns.find(filter, 2)).map(({ id }) => id).join(""), JSON.stringify(filter)).toBe(ids);
  }
  await insert(store, [rowOf("no text", 5, { member: "discord:2", request: null })]);
  expect(await new Directory(store.database.db).nameOf("member", "discord:2")).toBe("Mei");
  expect(await turns.open(5)).toMatchObject({ count: 1, turns: [{ id: "c", state: "sending" }] });
});

test("`liaobot stats` reports beside a running bot, with no keys", async () => {
  const bot = await startBot();
  bot.model.script({ calls: [["calculate", { expression: "1+1" }]] }, "2");
  await bot.ask("1+1?");
  const stats = (args: string[], env = {}) =>
    run(["stats", ...args], { cwd: bot.config.DATA_DIR, env: { DATA_DIR: ".", ...env } });
  const [json, text, wrong, missing] = await Promise.all([
    stats(["--json"]),
    stats(["--days", "30"], { LANG: "zh_CN.UTF-8" }),
    stats(["--days", "1.5"]),
    stats([], { DATA_DIR: "mistyped" }),
  ]);
  expect(JSON.parse(json.stdout)).toMatchObject({
    turns: 1,
    stepsPerTurn: 2,
    tools: [{ name: "calculate" }],
  });
  expect(text.stdout).toMatch(/^最近 30 天.*每轮步数 +2\.00.*calculate .*成功率 100%/s);
  expect(missing).toMatchObject({ code: 1, stderr: expect.stringContaining("does not exist") });
  expect(wrong).toMatchObject({ code: 2, stderr: expect.stringContaining("--days must be") });
});
