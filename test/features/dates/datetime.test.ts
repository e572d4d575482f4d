import { expect, it } from "vitest";
import { ToolError } from "../../../src/base/errors.js";
import { addDurationToDatetime, getCurrentDatetime } from "../../../src/features/dates/feature.js";
import { toolContext } from "../../support/tool-context.js";

const context = toolContext({ timeZone: "America/New_York" });

it.each([
  [{}, "2030-03-15T08:00:00-04:00 (Friday, America/New_York)"],
  [{ timezone: "北京" }, "2030-03-15T20:00:00+08:00 (Friday, Asia/Shanghai)"],
  [
    { date_format: "%Y年%-m月%d日 %H:%M %A %z %Z %%Z" },
    "2030年3月15日 08:00 Friday -0400 America/New_York %Z",
  ],
  [{ date_format: "%H:%M", timezone: "UTC" }, "12:00"],
])("tells the time for %j", async (input, content) => {
  expect(await getCurrentDatetime.run(input, context)).toEqual({ content });
});

it.each([{ timezone: "Mars" }, { date_format: "%Q" }])("refuses %j", async (input) => {
  await expect(getCurrentDatetime.run(input, context)).rejects.toThrow(ToolError);
});

it.each([
  ["2050-01-01", 177, "days", "2050-06-27 (Monday)"],
  ["2030-01-31", 1, "months", "2030-02-28 (Thursday)"],
  ["2032-02-29", -1, "years", "2031-02-28 (Friday)"],
  ["2030-01-01", 3, "hours", "2030-01-01T03:00:00-05:00 (Tuesday, America/New_York)"],
  ["2030-03-09T09:00:00-05:00", 1, "days", "2030-03-10T09:00:00-04:00 (Sunday, America/New_York)"],
  ["2030-03-09T09:00", 24, "hours", "2030-03-10T10:00:00-04:00 (Sunday, America/New_York)"],
  ["2030-03-09T09:00+08:00", -6, "weeks", "2030-01-26T09:00:00+08:00 (Saturday, +08:00)"],
])("%s plus %i %s", async (datetime_str, duration, unit, content) => {
  expect(await addDurationToDatetime.run({ datetime_str, duration, unit }, context)).toEqual({ content });
});

it.each([
  ["2030-02-30", 1],
  ["2030-01-01", 9000],
  ["2030-01-01", 1e15],
  ["2030-01-01", 0.5],
])("refuses %s plus %d years", async (datetime_str, duration) => {
  await expect(addDurationToDatetime.run({ datetime_str, duration, unit: "years" }, context)).rejects.toThrow(
    ToolError,
  );
});
