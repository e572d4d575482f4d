import { memberKey, serverKey } from "../../base/place.js";
import { code } from "../../base/text/markdown.js";
import type { Call } from "./command.js";
import { COMMANDS } from "./texts.js";

/** The ids that the operator's lists take, where the platform shows them nowhere else. */
export function idsOf({ place, member, locale, repliesInChat }: Call): string | undefined {
  if (!repliesInChat) return undefined;
  const group = serverKey(place);
  return COMMANDS[locale].ids(code(memberKey(place, member), 160), group && code(group, 160));
}
