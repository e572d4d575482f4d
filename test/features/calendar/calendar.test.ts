import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { LOCALES } from "../../../src/base/locale/catalogue.js";
import { addDays } from "../../../src/base/time/days.js";
import { Holidays } from "../../../src/base/time/holidays.js";
import { dayOfLunar, lunarDateOf } from "../../../src/base/time/lunar.js";
import { parseZoned } from "../../../src/base/time/moment.js";
import { describeRepeat } from "../../../src/base/time/repeat/describe.js";
import { firstOccurrence, nextOccurrence } from "../../../src/base/time/repeat/occurrences.js";
import { repeatSchema } from "../../../src/base/time/repeat/rule.js";
import { localDay, localTime } from "../../../src/base/time/wall-clock.js";
import { startWatch } from "../../../src/features/alerts/watch.js";
import { answer } from "../../../src/features/calendar/almanac.js";
import { checkHolidays, readHolidays } from "../../../src/features/calendar/holiday-file.js";
import { Digests } from "../../../src/features/digest/table.js";
import { watchHolidays } from "../../../src/features/reminders/holiday-alert.js";
import { Reminders } from "../../../src/features/reminders/table.js";
import {
  BOB,
  type BotOptions,
  channel,
  direct,
  GENERAL,
  MANAGER,
  MEI,
  restart,
  startBot,
  type TestBot,
} from "../../support/bot.js";
import { DATABASES } from "../../support/postgres.js";
import { groupPlatform } from "../digest/harness.js";

const parseMoment = (iso: string, zone: string) => parseZoned(iso, zone).epochMilliseconds;
vi.mock("../../../src/base/flow/async.js", async (real) =>
  (await import("../../support/quick-ticks.js")).withQuickTicks(await real()),
);

const SHANGHAI = "Asia/Shanghai";
const NEW_YORK = "America/New_York";
const holidays = new Holidays();

/** Made up, for a year that no release of the library will know soon. */
const NOTICE = `关于2050年部分节假日安排的通知
一、元旦：1月1日（周六）至3日（周一）放假调休，共3天。
二、春节：1月22日（农历除夕、周六）至28日（农历正月初六、周五）放假调休，共7天。1月16日（周日）、1月29日（周六）上班。
三、清明节：4月4日放假，与周末连休。
四、劳动节：4月30日至5月4日放假调休，共5天。
五、端午节：6月23日（周四）放假，不调休。
六、国庆节、中秋节：9月30日至10月7日放假调休，共8天。10月8日（星期六）上班。
`;

const folder = mkdtempSync(join(tmpdir(), "holidays-"));
afterAll(() => rmSync(folder, { recursive: true }));
function saved(content: string | Buffer) {
  const path = join(folder, "holidays.txt");
  writeFileSync(path, content);
  return path;
}

describe("chinese_calendar", () => {
  it.each([
    [{ date: "2026-10-10" }, "a working day (调休上班)"],
    [{ date: "2026-10-05T23:00:00-08:00" }, "official holiday from 2026-10-01 to 2026-10-07"],
    [{ date: "2027-02-06" }, "丁未年（羊年）正月初一"],
    [{ date: "2050-10-04" }, "no official holiday data for 2050"],
    [
      { date: "2050-10-03" },
      "a day off by law (法定节假日). How long the break around it is, and any 调休, is not known",
    ],
    [{ date: "2026-12-22" }, "On this day: 冬至"],
    [{ festival: "中秋", year: 2027 }, "Date: 2027-09-15"],
    [{ festival: "the Mid-Autumn Festival", year: 2028 }, "Date: 2028-10-03"],
    [{ festival: "清明節", year: 2026 }, "Date: 2026-04-05"],
    [{ festival: "冬至", year: 2026 }, "Date: 2026-12-22"],
    [{ festival: "除夕", year: 2027 }, "Date: 2027-02-05"],
    [{ festival: "除夕" }, "Date: 2027-02-05"],
    [{ lunar_month: 5, lunar_day: 1, leap_month: true, year: 2028 }, "Date: 2028-06-23"],
    [{ lunar_month: 5, lunar_day: 1, leap_month: true, year: 2027 }, "has no 闰五月"],
    [{ lunar_month: 12, lunar_day: 30, year: 2026 }, "三十 does not exist"],
    [{}, "Date: 2026-12-25 (Friday)"],
  ])("answers %j", (question, expected) => {
    expect(answer(question, "2026-12-25", holidays)).toContain(expected);
  });

  it.each([
    [{ date: "2027-02-30" }, "not a real date"],
    [{ date: "1500-01-01" }, "1900 to 2199"],
    [{ festival: "Christmas" }, "not known"],
    [{ lunar_month: 8 }, "both"],
    [{ date: "2027-01-01", festival: "中秋" }, "only one"],
  ])("refuses %j", (question, reason) => {
    expect(() => answer(question, "2026-12-25", holidays)).toThrow(reason);
  });

  it.each(["America/Los_Angeles", "Pacific/Kiritimati"])("converts both ways on a host in %s", (zone) => {
    vi.stubEnv("TZ", zone);
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(lunarDateOf("2027-02-06")).toEqual({ year: 2027, month: 1, day: 1, isLeap: false });
    for (let day = "2033-01-01"; day < "2035"; day = addDays(day, 5))
      expect(dayOfLunar(lunarDateOf(day))).toBe(day);
  });
});

describe.each([SHANGHAI, NEW_YORK])("repeats in %s", (timeZone) => {
  it.each([
    ["2026-09-25", "lunar yearly", "2026-09-25 2027-09-15 2028-10-03"],
    ["2028-05-24", "lunar monthly", "2028-05-24 2028-06-23 2028-07-22"],
    ["2028-05-28", "lunar yearly", "2028-05-28 2029-06-16"],
    ["2028-06-27", "lunar yearly", "2028-06-27 2029-06-16"],
    ["2028-01-25", "lunar yearly", "2028-01-25 2029-02-12 2030-02-02 2031-01-22"],
    ["2029-02-12", "lunar yearly day 29", "2029-02-12 2030-02-01"],
    ["2027-02-05", "lunar monthly day 30", "2027-02-05 2027-03-07 2027-04-06"],
    ["2026-09-30", "china workdays", "2026-09-30 2026-10-08 2026-10-09 2026-10-10 2026-10-12"],
    ["2026-09-30", "workdays", "2026-09-30 2026-10-01 2026-10-02 2026-10-05"],
    ["2050-09-30", "china workdays", "2050-10-04 2050-10-05"],
  ])("from %s, %s", (day, repeat, expected) => {
    const startMs = firstOccurrence(parseMoment(`${day}T23:30`, timeZone), repeat, timeZone, holidays);
    let at = startMs - 1;
    const found = expected.split(" ").map(() => {
      at = nextOccurrence({ startMs, repeat, timeZone }, at, holidays) ?? 0;
      return localTime(at, timeZone).slice(0, 16).replace("T23:30", "");
    });
    expect(found.join(" ")).toBe(expected);
  });
});

it.each([
  ["2031-01-31", "monthly", ["last day in shorter months", "每月 31 日（当月没有这一天则改在月末）", "月底"]],
  ["2031-01-31", "0 9 31 * *", ["skipped", "跳过", "跳過"]],
  ["2031-01-06", "0 9 * * 1#1", ["first Monday", "每月第一个周一 09:00", "每月第一個週一"]],
  ["2026-09-25", "lunar yearly", ["day 15 of lunar month 8", "每年农历八月十五", "每年農曆八月十五"]],
  ["2028-06-27", "lunar yearly", ["ordinary month", "闰五月初五", "閏五月初五"]],
  ["2027-02-05", "lunar yearly", ["New Year's Eve", "每年除夕", "每年除夕"]],
  ["2027-03-07", "lunar monthly", ["leap months too", "每月三十（含闰月；小月改在廿九）", "含閏月"]],
])("describes a repeat from %s, %s", (day, repeat, texts) => {
  const start = { startMs: Date.parse(day), timeZone: "UTC" };
  expect(LOCALES.map((locale) => describeRepeat(repeat, locale, start))).toEqual(
    texts.map((text) => expect.stringContaining(text)),
  );
});

it("refuses cron's either-or with the form that works, but a stored one keeps its meaning", () => {
  const first = (repeat: string) =>
    localDay(firstOccurrence(Date.parse("2031-01-01"), repeat, "UTC", holidays), "UTC");
  expect(repeatSchema.safeParse("0 9 1-7 * 1").error?.message).toContain("0 9 * * 1#1");
  expect(repeatSchema.safeParse("0 9 13 * fri").error?.message).toContain("0 9 13 * +FRI");
  expect(["0 9 * * 1#1", "0 9 13 * +FRI"].map((repeat) => first(repeatSchema.parse(repeat)))).toEqual([
    "2031-01-06",
    "2031-06-13",
  ]);
  expect(first("0 9 1-7 * 1")).toBe("2031-01-01");
});

describe("HOLIDAYS_FILE", () => {
  it.each([
    "2050-10-01 to 2050-10-03 off\n2050-10-08 work",
    "# 2050\r\n2050/10/1~2050/10/3 休\r\n\r\n2050.10.8 班 # 调休",
    "2050年\n国庆节：10月1日（周六）至3日（周一）放假调休，共3天。10月8日（周六）上班。",
    "２０５０年１０月１日—３日放假，１０月８日補班",
    "放假：2050年10月1-3日；上班：10月8日",
    'date,kind\n"20501001",off\n2050-10-02 00:00:00;Off\n2050-10-03\tholiday\nwork,2050-10-08',
    "1. 2050年10月1日、2日和3日放假\n2. 2050-10-08 (Sat) 调休上班",
    Buffer.from("\uFEFF2050年10月1日至3日放假\r\n2050年10月8日上班", "utf16le"),
  ])("reads %j", (content) => {
    expect(Object.fromEntries(readHolidays(saved(content)))).toEqual({
      "2050-10-01": false,
      "2050-10-02": false,
      "2050-10-03": false,
      "2050-10-08": true,
    });
  });

  it.each([
    ["2050-10-08", '"off"'],
    ["2050-10-08 调休", '"off"'],
    ["2050-10-08 holiday make-up work", '"off"'],
    ["2050-10-08 调休（国庆假期）", '"off"'],
    ["2050-10-08 make-up day for the holiday", '"off"'],
    ["2050-10-08 不上班", "not understood"],
    ["2050-10-01,2050-10-07,off", "join a range"],
    ["10/8/2050 work", "not understood"],
    ["十月八日上班", "not understood"],
    ["10月8日上班", "needs its year"],
    ["2050-02-30 off", "not a day"],
    ["2050年10月8日（周日）上班", "does not fall"],
    ["2050年10月1日至7日放假，共8天", "7 days, not 8"],
    ["2050-10-07 to 2050-10-01 off", "forwards"],
    ["2050-01-01 work", "both"],
  ])("names the line of %j", (line, reason) => {
    expect(() => readHolidays(saved(`2050-01-01 off\n${line}`))).toThrow(new RegExp(`line 2 .*${reason}`));
  });

  it("is checked by doctor, which warns of a missing year, also just before it, and of half a year", () => {
    const warnings = (path: string | undefined, today: string) =>
      checkHolidays(path, today).flatMap(({ status, detail }) => (status === "ok" ? [] : detail));
    expect(warnings(undefined, "2026-06-01")).toEqual([]);
    expect(warnings(undefined, "2050-06-01")).toEqual([expect.stringMatching(/2050.*Monday to Friday/)]);
    expect(warnings(saved(NOTICE), "2050-06-01")).toEqual([]);
    expect(warnings(saved(NOTICE), "2050-12-25")).toEqual([expect.stringContaining("2051")]);
    expect(warnings(saved("2050-01-01 off"), "2050-06-01")).toEqual([
      expect.stringMatching(/in part.*2050-01-23/),
    ]);
  });
});

describe("in a chat", () => {
  async function setUp(at: string, options: BotOptions = {}) {
    const clock = { at: Date.parse(at) };
    const all = { ...options, now: () => clock.at, settings: { TIMEZONE: SHANGHAI, ...options.settings } };
    return { clock, options: all, bot: await startBot(all) };
  }
  /** The reply, in which the model repeats the result. */
  function call(bot: TestBot, name: string, input: object, more = {}) {
    bot.model.script({ calls: [[name, input]] }, ({ results }) => results[0]?.content ?? "");
    return bot.ask("please do", more);
  }
  const set = (bot: TestBot, remind_at_iso: string, repeat?: string, more = {}) =>
    call(bot, "set_reminder", { reminder_text: "stand-up", remind_at_iso, repeat }, more);
  const due = async (bot: TestBot) =>
    (await bot.store.of(Reminders).pending(`test:${MEI.id}`)).map(
      ({ dueAt, timeZone }) => `${localTime(dueAt, timeZone).slice(0, 16)} ${timeZone}`,
    );

  it("today is the member's own day", async () => {
    const { bot } = await setUp("2027-02-05T20:00Z");
    expect(await call(bot, "chinese_calendar", {})).toContain("春节");
    await bot.command("settings", { timezone: NEW_YORK });
    expect(await call(bot, "chinese_calendar", {})).toContain("除夕");
  });

  it.each([
    ["2031-01-10T16:00:00[America/New_York]", NEW_YORK],
    ["2031-01-10T16:00:00-05:00", "Etc/GMT+5"],
    ["2031-01-10T16:00:00+08:00", SHANGHAI],
  ])("a repeat from %s runs in %s, and its receipt has three dates", async (iso, zone) => {
    const { bot } = await setUp("2031-01-01");
    const reply = await set(bot, iso, "weekdays");
    expect(await due(bot)).toEqual([`2031-01-10T16:00 ${zone}`]);
    const dates = ["10", "13", "14"].map((day) => parseMoment(`2031-01-${day}T16:00`, zone));
    expect(reply).toContain(dates.map((at) => `- ${bot.platform.formatTime(at, zone, "en")}`).join("\n"));
    expect(reply.includes("I assumed")).toBe(zone === SHANGHAI);
  });

  it("says that the zone is assumed, names what a new zone does not move, and moves it when asked", async () => {
    const { bot } = await setUp("2031-01-01");
    expect(await set(bot, "2031-01-02T09:00", "daily")).toMatch(
      /Shanghai is assumed.*I assumed the time zone/s,
    );
    expect(await call(bot, "set_timezone", { timezone: NEW_YORK })).toMatch(
      /move_reminders.*stand-up.*move:all/s,
    );
    expect(await due(bot)).toEqual([`2031-01-02T09:00 ${SHANGHAI}`]);
    expect(await call(bot, "move_reminders", {})).toContain("Moved to your time zone");
    expect(await due(bot)).toEqual([`2031-01-02T09:00 ${NEW_YORK}`]);
    expect(await set(bot, "2031-01-03T09:00")).not.toContain("assumed");
  });

  it("offers a button with /settings, which is its member's alone and leaves what would be past", async () => {
    const { bot } = await setUp("2031-01-01");
    await set(bot, "2031-01-01T10:00");
    await set(bot, "2031-01-02T09:00", "0 9 * * *");
    await set(bot, "2031-01-05T09:00", "every 24 hours");
    const offer = await bot.command("settings", { timezone: "Auckland" }, { place: channel("11") });
    expect(offer.text.match(/Asia\/Shanghai/g)).toHaveLength(2);
    expect(offer.text).not.toContain("stand-up");
    const options = offer.buttons?.[0]?.options;
    expect((await bot.command("reminders", options, { member: BOB })).text).toContain("only your own");
    expect((await bot.command("reminders", options)).text).toMatch(/Moved.*Not moved/s);
    expect(await due(bot)).toEqual([
      `2031-01-01T10:00 ${SHANGHAI}`,
      "2031-01-02T09:00 Pacific/Auckland",
      `2031-01-05T09:00 ${SHANGHAI}`,
    ]);
  });

  it("tells of a year without holidays, and corrects due dates once the file has it", async () => {
    const settings = { OPERATOR_IDS: BOB.id, BOT_LANGUAGE: "en", HOLIDAYS_FILE: saved("") };
    const { bot } = await setUp("2050-01-10", { settings });
    const told: string[] = [];
    const platform = Object.assign(bot.platform, {
      tell: async (_: string, text: string) => void told.push(text),
    });
    const round = await startWatch(bot, [{ platform, status: () => ({ role: "serving", connected: true }) }]);
    const news = async () => {
      const once = new AbortController();
      const watching = watchHolidays(bot, once.signal);
      once.abort();
      await watching;
      await round();
      return told.splice(0).join();
    };
    expect(await news()).toBe("");

    expect(await set(bot, "2050-01-15T09:00", "China workdays")).toMatch(
      /no official holiday data for 2050.*do not have the holiday notice for 2050.*law gives off/s,
    );
    await set(bot, "2050-01-24T09:00", "china workdays");
    await set(bot, "2050-01-25T09:00", "weekdays");
    expect(await news()).toMatch(/^⚠️.*2050.*HOLIDAYS_FILE/);
    const days = async () => (await due(bot)).map((text) => text.slice(5, 10));
    expect(await days()).toEqual(["01-17", "01-25", "01-26"]);

    saved(NOTICE);
    await expect.poll(days, { timeout: 10_000 }).toEqual(["01-16", "01-25", "01-29"]);
    expect(await news()).toMatch(/^✅/);
    saved("2050-13-01 off");
    await expect.poll(news, { timeout: 10_000 }).toContain("cannot be read");
    expect(bot.holidays.knows(2050)).toBe(true);
  });

  it("does not send what fell due by the fallback on a day that turns out to be a holiday", async () => {
    const { bot, clock } = await setUp("2050-01-10");
    await set(bot, "2050-01-24T09:00", "china workdays");
    bot.holidays.use(readHolidays(saved(NOTICE)));
    clock.at = Date.parse("2050-01-24T05:00Z");
    await expect.poll(() => due(bot)).toEqual([`2050-01-29T09:00 ${SHANGHAI}`]);
    expect(bot.texts().join()).not.toContain("⏰ Reminder:");
  });

  it("corrects a digest's next day too", async () => {
    const { bot } = await setUp("2050-01-22", { platform: groupPlatform() });
    await bot.command("digest", { repeat: "china workdays" }, { may: MANAGER });
    const next = async () => localTime((await bot.store.of(Digests).at(GENERAL))?.nextAt ?? 0, SHANGHAI);
    expect(await next()).toContain("2050-01-26T09:00");
    bot.holidays.use(readHolidays(saved(NOTICE)));
    await expect.poll(next).toContain("2050-01-29T09:00");
  });

  it("gives a job the same receipt, corrections and move", async () => {
    const { bot } = await setUp("2050-01-10");
    const job = { goal: "forecast", run_at_iso: "2050-01-24T09:00", repeat: "china workdays" };
    expect(await call(bot, "schedule_job", job, { place: direct(MEI) })).toMatch(/Next:.*holiday notice/s);
    bot.holidays.use(readHolidays(saved(NOTICE)));
    await expect.poll(() => due(bot)).toEqual([`2050-01-29T09:00 ${SHANGHAI}`]);
    await bot.command("settings", { timezone: NEW_YORK });
    await bot.command("reminders", { move: "all" });
    expect(await due(bot)).toEqual([`2050-01-29T09:00 ${NEW_YORK}`]);
    expect(await bot.store.of(Reminders).pending(`test:${MEI.id}`)).toMatchObject([
      { text: "forecast", job: {} },
    ]);
  });

  describe.each(DATABASES)("on $name", ({ skip, fresh }) => {
    it.skipIf(skip)(
      "corrects more due dates than fit a page, and revives none that is cancelled",
      async () => {
        const { bot, clock } = await setUp("2050-01-10", {
          settings: (await fresh()) as Record<string, string>,
        });
        await set(bot, "2050-01-24T09:00", "china workdays");
        const [first] = await bot.store.of(Reminders).pending(`test:${MEI.id}`);
        if (!first) throw new Error("nothing was set");
        await bot.store.transaction(async (tables) => {
          const reminders = tables.of(Reminders);
          for (let copy = 0; copy < 120; copy++) await reminders.insert({ ...first, id: `copy${copy}` });
          await reminders.end(first, clock.at);
        });
        expect(await bot.store.of(Reminders).anyWithRepeat("china workdays")).toBe(true);
        bot.holidays.use(readHolidays(saved(NOTICE)));
        await expect
          .poll(() => due(bot), { timeout: 20_000 })
          .toEqual(Array(120).fill(`2050-01-29T09:00 ${SHANGHAI}`));
      },
    );
  });

  it("checks due dates at a start, as the file may have changed meanwhile", async () => {
    const { bot, options } = await setUp("2050-01-10");
    bot.holidays.use(readHolidays(saved(NOTICE)));
    await set(bot, "2050-01-24T09:00", "china workdays");
    const second = await restart(bot, options);
    await expect.poll(() => due(second)).toEqual([`2050-01-26T09:00 ${SHANGHAI}`]);
  });
});

describe("the days that the law gives off", () => {
  const daysOf = (year: number) => Array.from({ length: 365 }, (_, index) => addDays(`${year}-01-01`, index));
  const isWeekend = (day: string) => new Date(day).getUTCDay() % 6 === 0;

  it("are off in a year without a notice, in which no weekend is worked and no other day is guessed", () => {
    const holidays = new Holidays();
    const unusual = (year: number) => daysOf(year).filter((day) => holidays.isWorked(day) === isWeekend(day));
    expect(unusual(2027).join(" ")).toBe(
      "2027-01-01 2027-02-05 2027-02-08 2027-04-05 2027-06-09 2027-09-15 2027-10-01",
    );
    expect(daysOf(2051).filter((day) => holidays.statusOf(day).basis === "statutory")).toHaveLength(13);
    expect(unusual(1990)).toEqual([]);
  });

  it("give way to the operator's file", () => {
    const holidays = new Holidays();
    holidays.use(new Map([["2050-05-02", true]]));
    expect([holidays.isWorked("2050-05-02"), holidays.isWorked("2050-10-03")]).toEqual([true, false]);
  });
});
