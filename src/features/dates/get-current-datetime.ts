import { z } from "zod";
import { defineTool, type Tool } from "../../agent/tool.js";
import { ToolError } from "../../base/errors.js";
import { requireTimeZone } from "../../base/time/require-zone.js";

/** The library prints any other code as a bare letter, which would pass for an answer. */
const UNKNOWN_CODE = /%(?![-_0:]?[AaBbCcDdeFHhIjkLlMmnoPpRrSsTtUuvWwXxYyZz]).?/u;

export const getCurrentDatetime: Tool = defineTool({
  name: "get_current_datetime",
  description: "Gives the current date, time and weekday, in the member's time zone or in another.",
  input: z.object({
    date_format: z
      .string()
      .max(200)
      .optional()
      .describe("strftime, such as %Y-%m-%d %H:%M. ISO 8601 by default."),
    timezone: z.string().optional().describe("An IANA id such as America/New_York. The member's by default."),
  }),
  recovery: "safe",
  async run({ date_format: format, timezone }, context): Promise<string> {
    const { describeMoment, zoned } = await import("../../base/time/moment.js");
    const now = zoned(context.now(), timezone ? requireTimeZone(timezone) : context.timeZone);
    if (!format) return describeMoment(now);

    const unknown = UNKNOWN_CODE.exec(format.replaceAll("%%", ""));
    if (unknown) throw new ToolError(`The format code "${unknown[0]}" is not supported.`);
    const { default: strftime } = await import("strftime");
    // Given a bare offset, the library has no name for the zone.
    const named = format.replace(/%[%Z]/g, (code) => (code === "%Z" ? now.timeZoneId : code));
    return strftime.timezone(now.offsetNanoseconds / 60e9)(named, new Date(now.epochMilliseconds));
  },
});
