import { DAY, HOUR, MINUTE, SECOND } from "../../base/time/clock.js";

const LONGEST_MS = 3650 * DAY;

/** Of two names that start alike, the longer comes first. */
const UNITS: readonly (readonly [names: string, ms: number])[] = [
  ["months?|mo|(?<=[个個半])月", 30 * DAY],
  ["seconds?|secs?|s|秒[钟鐘]?", SECOND],
  ["minutes?|mins?|m|分[钟鐘]?", MINUTE],
  ["刻[钟鐘]", 15 * MINUTE],
  ["hours?|hrs?|h|小[时時]|[钟鐘][头頭]", HOUR],
  ["days?|d|天|日", DAY],
  ["weeks?|w|[周週]|星期|[礼禮]拜", 7 * DAY],
  ["years?|y|年", 365 * DAY],
];

const COUNT = "\\d+(?:\\.\\d+)?|[零一二两兩三四五六七八九十百]+|半|half an? |an? ";
const UNIT = UNITS.map(([names]) => `(${names})`).join("|");
/** 一个半小时 has its half before the unit, and 一天半 after it. */
const PART = new RegExp(`^\\s*(${COUNT})\\s*(?:[个個](半)?)?(?:${UNIT})(?![a-z])(半(?![个個小天分]))?`, "i");
const FOR_GOOD = /^(forever|permanent(ly)?|永久|永[远遠])/i;
const DIGITS = "零一二三四五六七八九";

/**
 * Reads the duration that a text starts with, such as 30m, 1h 30m, 3天 or 半小时, and gives what follows it.
 * "forever" is Infinity. Undefined if there is none, or it is not between a second and ten years.
 */
export function readDuration(typed: string): { ms: number; rest: string } | undefined {
  // Only letters and digits are narrowed, as what follows is the moderator's own text.
  let rest = typed.trim().replace(/[０-９Ａ-Ｚａ-ｚ．]/g, (wide) => wide.normalize("NFKC"));
  let ms = 0;
  if (FOR_GOOD.test(rest)) [ms, rest] = [Infinity, rest.replace(FOR_GOOD, "")];
  for (let part = PART.exec(rest); part && ms < Infinity; part = PART.exec(rest)) {
    const [whole, count = "", halfBefore, ...groups] = part;
    const unit = UNITS.find((_, index) => groups[index])?.[1] ?? Number.NaN;
    ms += (readCount(count) + (halfBefore || groups.at(-1) ? 0.5 : 0)) * unit;
    rest = rest.slice(whole.length);
  }
  const isInRange = FOR_GOOD.test(typed.trim()) || (ms >= SECOND && ms <= LONGEST_MS);
  // A number that is left over, as in "1h 30", was meant as part of it.
  const endsCleanly = /^($|[\s,，、]+(?![\s\d]))/.test(rest);
  return isInRange && endsCleanly ? { ms: Math.round(ms), rest: rest.replace(/^[\s,，、]+/, "") } : undefined;
}

function readCount(text: string): number {
  if (/^\d/.test(text)) return Number(text);
  if (/^(半|half)/i.test(text)) return 0.5;
  if (/^a/i.test(text)) return 1;
  // 两三天 is no number, and 一百二 may be 102 or 120.
  const found = /^(?:(.)百(?:零|(?=.?十)|$))?(?:(.?)十)?([^十百]?)$/.exec(text.replace(/[两兩]/g, "二"));
  if (!found) return Number.NaN;
  const [, hundreds, tens, ones] = found;
  const digit = (char: string | undefined): number => (char ? DIGITS.indexOf(char) : 0);
  return 100 * digit(hundreds) + 10 * (tens === "" ? 1 : digit(tens)) + digit(ones);
}
