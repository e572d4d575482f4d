import type { Locale } from "../base/locale/catalogue.js";
import { isSpoilerFile, withoutSpoilers } from "../base/text/marks.js";
import type { Outgoing } from "../platforms/message.js";
import type { PlatformLimits } from "../platforms/platform.js";
import { DELIVERY } from "./texts.js";

/** Where a platform cannot hide a spoiler, a mark takes its place. */
export function withSpoilersHandled(
  message: Outgoing,
  limits: PlatformLimits,
  locale: Locale = "en",
): Outgoing {
  if (limits.spoilers) return message;
  const { text, attachment } = message;
  const mark = DELIVERY[locale].spoilerLeftOut;
  if (attachment && isSpoilerFile(attachment))
    return { ...message, text: `${text} ${mark}`, attachment: undefined };
  const named = withoutSpoilers(text, mark);
  if (named === text) return message;
  return { ...message, text: named.length <= limits.messageLength ? named : withoutSpoilers(text) };
}
