import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ToolError } from "../../../src/base/errors.js";
import { LOCALES } from "../../../src/base/locale/catalogue.js";
import { DAY } from "../../../src/base/time/clock.js";
import { Holidays } from "../../../src/base/time/holidays.js";
import { parseZoned, zoned } from "../../../src/base/time/moment.js";
import { describeRepeat } from "../../../src/base/time/repeat/describe.js";
import { firstOccurrence, nextOccurrence } from "../../../src/base/time/repeat/occurrences.js";
import { repeatSchema } from "../../../src/base/time/repeat/rule.js";

const parseMoment = (iso: string, zone: string) => parseZoned(iso, zone).epochMilliseconds;
const holidays = new Holidays();
const NEW_YORK = "America/New_York";
const local = (ms: number) => zoned(ms, NEW_YORK).toString().slice(5, 16);

function occurrences(start: string, repeat: string, count: number) {
  const startMs = firstOccurrence(parseMoment(start, NEW_YORK), repeat, NEW_YORK, holidays);
  const all = [startMs];
  while (all.length < count) {
    all.push(
      nextOccurrence({ startMs, repeat, timeZone: NEW_YORK }, Math.max(...all), holidays) ?? Number.NaN,
    );
  }
  return all.map(local).join(" ");
}

describe("a time", () => {
  it.each([
    ["2030-01-02T09:00", "Asia/Shanghai", "2030-01-02T01:00Z"],
    ["2030-01-02 09:00:00", NEW_YORK, "2030-01-02T14:00Z"],
    ["2030-01-02T09:00:00+05:30", NEW_YORK, "2030-01-02T03:30Z"],
    ["2030-01-02T09:00:00.000Z", NEW_YORK, "2030-01-02T09:00Z"],
    ["2030-01-02T09:00[Asia/Tokyo]", NEW_YORK, "2030-01-02T00:00Z"],
    ["2030-01-02", NEW_YORK, "2030-01-02T05:00Z"],
    ["2030-03-10T02:30", NEW_YORK, "2030-03-10T07:30Z"],
  ])("reads %s in %s", (iso, zone, utc) => {
    expect(parseMoment(iso, zone)).toBe(Date.parse(utc));
  });

  it.each(["2030-02-30T09:00", "2030-13-01", "2030-01-01T25:00", "tomorrow", ""])("refuses %j", (iso) => {
    expect(() => parseMoment(iso, "UTC")).toThrow(ToolError);
  });
});

describe("repeatSchema", () => {
  it("tidies what it accepts", () => {
    expect(repeatSchema.parse(" Every  5 Minutes")).toBe("every 5 minutes");
  });

  it.each([
    ["every 4 minutes", "more often"],
    ["every 0 days", "more often"],
    ["* 9 * * *", "more often"],
    ["0,58 * * * *", "more often"],
    ["0 0 30 2 *", "No date"],
    ["0 25 * * *", "not a valid cron"],
    ["0 0 9 * * *", "five-field"],
    ["sometimes", "weekdays"],
  ])("refuses %s", (repeat, reason) => {
    expect(repeatSchema.safeParse(repeat).error?.message).toContain(reason);
  });
});

describe("occurrences", () => {
  it.each([
    ["2030-01-31T09:00", "monthly", "01-31T09:00 02-28T09:00 03-31T09:00"],
    ["2032-02-29T09:00", "every 2 years", "02-29T09:00 02-28T09:00 02-29T09:00"],
    ["2030-03-09T02:30", "daily", "03-09T02:30 03-10T03:30 03-11T02:30"],
    ["2030-03-09T02:30", "30 2 * * *", "03-09T02:30 03-10T03:30 03-11T02:30"],
    ["2030-11-02T01:30", "daily", "11-02T01:30 11-03T01:30 11-04T01:30"],
    ["2030-11-02T01:30", "30 1 * * *", "11-02T01:30 11-03T01:30 11-04T01:30"],
    ["2030-11-03T00:30", "hourly", "11-03T00:30 11-03T01:30 11-03T01:30"],
    ["2030-03-09T09:00", "weekdays", "03-11T09:00 03-12T09:00 03-13T09:00"],
    ["2030-03-08T09:00", "weekends", "03-09T09:00 03-10T09:00 03-16T09:00"],
    ["2030-03-08T10:00", "0 9 * * mon,fri", "03-11T09:00 03-15T09:00 03-18T09:00"],
  ])("from %s, %s", (start, repeat, expected) => {
    expect(occurrences(start, repeat, 3)).toBe(expected);
  });

  it("has none after a one-off", () => {
    expect(nextOccurrence({ startMs: 5, timeZone: "UTC" }, 4, holidays)).toBe(5);
    expect(nextOccurrence({ startMs: 5, timeZone: "UTC" }, 5, holidays)).toBeUndefined();
  });

  it("gives the same next time from any moment before it, after any downtime", () => {
    const startMs = Date.parse("2030-01-31T07:30Z");
    const repeats = fc.constantFrom(
      "every 5 minutes",
      "daily",
      "weekdays",
      "monthly",
      "30 2 * * *",
      "lunar monthly",
      "lunar yearly",
      "china workdays",
    );
    fc.assert(
      fc.property(repeats, fc.integer({ min: 0, max: 20_000 * DAY }), (repeat, downtime) => {
        const schedule = { startMs, repeat, timeZone: NEW_YORK };
        const next = nextOccurrence(schedule, startMs + downtime, holidays) ?? Number.NaN;
        expect(next).toBeGreaterThan(startMs + downtime);
        expect(nextOccurrence(schedule, next - 1, holidays)).toBe(next);
      }),
    );
  });
});

it.each([
  ["daily", ["every day", "每天", "每天"]],
  ["every 2 weeks", ["every 2 weeks", "每 2 周", "每 2 週"]],
  ["0 9 * * 1,3", ["every Monday and Wednesday at 09:00", "每周一、三 09:00", "每週一、三 09:00"]],
  ["5 8 1,15 * *", ["on day 1 and 15 of every month at 08:05", "每月 1、15 日 08:05", "每月 1、15 日 08:05"]],
  ["0 9 1 6 *", Array(3).fill(expect.stringContaining("`0 9 1 6 *`"))],
])("describes %s", (repeat, texts) => {
  expect(LOCALES.map((locale) => describeRepeat(repeat, locale, { startMs: 0, timeZone: "UTC" }))).toEqual(
    texts,
  );
});
