import { ToolError } from "../../base/errors.js";
import type { Member, Place } from "../../base/place.js";
import { isModerator } from "../../conversation/access/rights.js";
import type { Bot } from "../../conversation/bot.js";

/** In a shared channel, a job or a frequent reminder takes a moderator. Rejects if their rights are not known. */
export async function maySchedule(
  parts: Pick<Bot, "access" | "platform">,
  place: Place,
  member: Member,
): Promise<boolean> {
  return place.server === undefined || ((await isModerator(parts, place, member)) ?? false);
}

/** Like `maySchedule`, for a tool. Throws a ToolError with the refusal. */
export async function requireRight(
  parts: Pick<Bot, "access" | "platform" | "log">,
  place: Place,
  member: Member,
  refusal: string,
): Promise<void> {
  const isAllowed = await maySchedule(parts, place, member).catch((err: unknown) => {
    parts.log.warn({ err, server: place.server }, "could not look up a member's rights");
    throw new ToolError(
      "Not scheduled: the member's rights could not be looked up. They may ask again later.",
    );
  });
  if (!isAllowed) throw new ToolError(refusal);
}
