import { oneLine, wellFormed } from "../../base/text/clip.js";
import type { Bot } from "../../conversation/bot.js";
import type { Call } from "../../conversation/commands/command.js";
import { COMMANDS } from "../../conversation/commands/texts.js";
import type { ServerSettings } from "../../store/tables/records.js";
import { SETTINGS } from "./texts.js";

/** A single character would be heard in too many words. */
const LIMITS = { names: 10, shortest: 2, longest: 32 };
const NONE = /^(default|off|none|默认|預設|无|無)$/i;

/** The names that the bot answers to in a server. A string says why the change is refused. */
export function nameChanges(
  { options: { names }, place, may, locale }: Call,
  { platform, now }: Pick<Bot, "platform" | "now">,
): ServerSettings | string | undefined {
  if (names === undefined) return undefined;
  if (!may.manageServer || place.server === undefined) return COMMANDS[locale].managersOnly;
  if (NONE.test(names.trim())) return { names: undefined };
  if (!platform.hearsEverything(place)) return SETTINGS[locale].cannotHear;

  // Chinese names are also set apart by spaces, while a Latin one may hold a space.
  const typed = wellFormed(names).split(/[,，、;；\n]|(?<=\p{sc=Han})\s+(?=\p{sc=Han})/u);
  const list = [
    ...new Set(typed.map((name) => oneLine(name).replace(/^[\s@＠"“「]+|[\s"”」]+$/g, ""))),
  ].filter(Boolean);
  const fits = (name: string): boolean =>
    [...name].length >= LIMITS.shortest && [...name].length <= LIMITS.longest;
  if (list.length === 0 || list.length > LIMITS.names || !list.every(fits))
    return SETTINGS[locale].badNames(LIMITS.names, LIMITS.shortest, LIMITS.longest);
  return { names: { list, since: now() } };
}
