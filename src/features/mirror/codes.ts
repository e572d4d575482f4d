// A pairing code lets whoever has it read a channel, so one that a group has seen is spent.

import { waitAtMost } from "../../base/flow/async.js";
import { inEveryLocale, type Localized } from "../../base/locale/catalogue.js";
import { codesIn, digestOf } from "../../base/text/one-time-code.js";
import { MINUTE, SECOND } from "../../base/time/clock.js";
import type { Bot } from "../../conversation/bot.js";
import { Mirrors } from "./table.js";
import { MIRROR } from "./texts.js";

export const CODE_LASTS_MS: number = 10 * MINUTE;
export const CODE_LENGTH = 10;
const MOST_CODES = 20;

/** Withdraws the offers whose codes a text holds. Undefined if there was none, or the store is slow. */
export async function spendCodes(
  { store, stopping, log }: Bot,
  text: string,
): Promise<Localized | undefined> {
  // What follows the option's name is a code also if it was typed with spaces.
  const named = /(?:code|配对码|配對碼)\s*[:：=](.{10,30})$/i.exec(text)?.slice(1) ?? [];
  const digests = [...named, ...codesIn(text, CODE_LENGTH)].slice(0, MOST_CODES).map(digestOf);
  if (digests.length === 0) return undefined;
  const spending = store
    .untilStored(() => store.of(Mirrors).withdrawCodes(digests), stopping)
    .catch((err: unknown) => log.warn({ err }, "a mirror's code was not withdrawn"));
  const isSpent = (await waitAtMost(SECOND, spending)) === true;
  return isSpent ? inEveryLocale(MIRROR, (texts) => texts.codeIsSpent) : undefined;
}
