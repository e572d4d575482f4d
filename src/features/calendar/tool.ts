import { z } from "zod";
import { defineTool, type Tool } from "../../agent/tool.js";
import type { Holidays } from "../../base/time/holidays.js";
import { localDay } from "../../base/time/wall-clock.js";

export function chineseCalendarTool(holidays: Holidays): Tool {
  return defineTool({
    name: "chinese_calendar",
    description:
      "Converts between Western and Chinese lunar dates, with festivals, solar terms, and whether the day is " +
      "worked in mainland China (调休). Never work these out yourself. Give a date, a festival or a lunar date.",
    input: z.object({
      date: z.string().trim().max(80).nullish().describe("Western, ISO. Today by default."),
      festival: z.string().trim().max(80).nullish().describe("Or a solar term: 中秋, 除夕, 冬至."),
      lunar_month: z.number().int().min(1).max(12).nullish(),
      lunar_day: z.number().int().min(1).max(30).nullish(),
      leap_month: z.boolean().nullish(),
      year: z.number().int().nullish().describe("Of the festival or lunar date. The next one by default."),
    }),
    recovery: "safe",
    run: async (question, { now, timeZone }) =>
      (await import("./almanac.js")).answer(question, localDay(now(), timeZone), holidays),
  });
}
