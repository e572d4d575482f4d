import { addDays, type Day, dayFrom, dayOfWeek, partsOf } from "../../base/time/days.js";
import { fileTexts } from "./texts.js";

/** What is wrong with a line, in the operator's words. */
export class LineFault extends Error {}

export interface Line {
  days: [day: Day, isWorked: boolean][];
  /** Set by a heading, for the dates below it. */
  year?: number | undefined;
}

const MAX_RANGE_DAYS = 31;
const WEEKDAYS = ["日天sun", "一mon", "二tue", "三wed", "四thu", "五fri", "六sat"];

/** Says nothing about which days are off: comments, numbering, lunar dates, a spreadsheet's midnight. */
const NOISE =
  /#.*|^\s*\d{1,2}[.、)](?=\D)|[农農][历曆][^、,)\s]*|不?[调調]休|[连連]休|[ t]0?0:00(?::00)?(?: am)?/g;
const TOKEN = new RegExp(
  [
    /(?<year>\d{4}) ?[-/.年] ?(?<month>\d\d?) ?[-/.月] ?(?<day>\d\d?)(?!\d) ?[日号號]?/,
    /(?<compact>20\d{6})(?!\d)/,
    /(?<monthOnly>\d\d?) ?月 ?(?<dayOfMonth>\d\d?)(?!\d) ?[日号號]?/,
    /(?<dayOnly>\d\d?) ?[日号號]/,
    /共? ?(?<count>\d+) ?天/,
    /(?<heading>20\d\d)(?![\d/.-])/,
    /(?:[周週]|星期)(?<weekday>[一二三四五六日天])|\b(?<english>sun|mon|tue|wed|thu|fri|sat)(?:[a-z]*day)?\b/,
    /(?<unclear>\d+|[一二三四五六七八九十]月[一二三四五六七八九十]+[日号號]|[不非]用?[上放休工补補]|\bno[nt]?\b)/,
    /(?<work>班|工作日|\bmake[ -]?up\b|\bwork(?:ing|ed|days?)?\b)/,
    /(?<off>[放补補]假|(?<![一-龥])假(?!期)|休|\boff\b|\bholidays?\b)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
const RANGE_SIGN = /^(?:[至到~〜–—−-]+|\.{2,3}|to)$/;
const LIST_SIGN = /^(?:[、和及]|and)$/;

type Token = Record<string, string | undefined>;

/** Reads dates and ranges, each run of them followed by "off" or "work", as the State Council writes them. */
export function readLine(typed: string, headingYear: number | undefined): Line {
  const text = typed.normalize("NFKC").toLowerCase().replace(NOISE, " ").replace(/\s+/g, " ");
  const matches = [...text.matchAll(TOKEN)];
  const tokens = matches.map((match): Token => match.groups ?? {});
  if (!tokens.some(isDate)) return readHeading(tokens);

  const days: Line["days"] = [];
  let run: Day[] = [];
  let last: { day: Day; end: number } | undefined;
  let kind: boolean | undefined;
  let isLoose = false;
  let runLength = 0;
  const closeRun = (): void => {
    if (kind === undefined) throw new LineFault(fileTexts().offOrWork);
    // Two columns may be a holiday's first and last day, or two days.
    if (isLoose && !kind) throw new LineFault(fileTexts().rangeOrList);
    for (const day of run) days.push([day, kind]);
    [runLength, run, isLoose] = [run.length, [], false];
  };
  // In "上班：1月4日" the word comes first.
  const wordsLead = !isDate(tokens.find((token) => isDate(token) || token.work || token.off) ?? {});

  for (const match of matches) {
    const token: Token = match.groups ?? {};
    const weekday = token.weekday ?? token.english;
    if (token.unclear) throw new LineFault(fileTexts().unclear(token.unclear));
    if (token.heading) headingYear = Number(token.heading);
    if (isDate(token)) {
      const day = dayOf(token, match[0].trim(), last?.day, headingYear);
      const sign = text.slice(last?.end, match.index).replace(/\([^)]*\)|[\s"]/g, "");
      if (last && run.length > 0 && RANGE_SIGN.test(sign)) run.push(...daysAfter(last.day, day));
      else {
        isLoose ||= run.length > 0 && !LIST_SIGN.test(sign);
        run.push(day);
      }
      last = { day, end: match.index + match[0].length };
    } else if (weekday && last && !WEEKDAYS[dayOfWeek(last.day)]?.includes(weekday)) {
      throw new LineFault(fileTexts().wrongWeekday(last.day, match[0]));
    } else if (token.count && Number(token.count) !== (run.length || runLength)) {
      throw new LineFault(fileTexts().wrongCount(run.length || runLength, Number(token.count)));
    } else if (token.work || token.off) {
      const isWorked = token.work !== undefined;
      if (run.length === 0 && kind === !isWorked) throw new LineFault(fileTexts().offOrWork);
      if (wordsLead && run.length > 0) closeRun();
      kind = isWorked;
      if (run.length > 0) closeRun();
    }
  }
  if (run.length > 0 && !wordsLead) throw new LineFault(fileTexts().offOrWork);
  if (run.length > 0) closeRun();
  else if (wordsLead && days.at(-1)?.[1] !== kind) throw new LineFault(fileTexts().offOrWork);
  return { days };
}

function isDate({ year, compact, monthOnly, dayOnly }: Token): boolean {
  return (year ?? compact ?? monthOnly ?? dayOnly) !== undefined;
}

/** A title may name the year. Any other figure in it could be a date that would be lost. */
function readHeading(tokens: Token[]): Line {
  const figure = tokens.find(({ unclear = "" }) => /[\d月]/.test(unclear))?.unclear;
  if (figure) throw new LineFault(fileTexts().unclear(figure));
  const years = new Set(tokens.flatMap(({ heading }) => heading ?? []));
  if (years.size > 1) throw new LineFault(fileTexts().unclear([...years].join(", ")));
  return { days: [], year: [...years].map(Number)[0] };
}

function dayOf(token: Token, typed: string, before: Day | undefined, headingYear: number | undefined): Day {
  const [yearBefore, monthBefore] = before ? partsOf(before) : [];
  const { compact, dayOnly, monthOnly } = token;
  const month = compact?.slice(4, 6) ?? token.month ?? monthOnly ?? monthBefore;
  let year = compact?.slice(0, 4) ?? token.year ?? yearBefore ?? headingYear;
  // A notice's December belongs to the year before its title's.
  if (monthOnly && (Number(month) === 12) !== (monthBefore === 12))
    year = monthBefore === 12 ? headingYear : undefined;
  if (year === undefined || month === undefined) throw new LineFault(fileTexts().noYear(typed));
  const dayOfMonth = compact?.slice(6) ?? token.day ?? token.dayOfMonth ?? dayOnly;
  const day = dayFrom(Number(year), Number(month), Number(dayOfMonth));
  if (!day?.startsWith("20")) throw new LineFault(fileTexts().noSuchDay(typed));
  return day;
}

function daysAfter(first: Day, last: Day): Day[] {
  if (last < first || last >= addDays(first, MAX_RANGE_DAYS))
    throw new LineFault(fileTexts().badRange(first, last, MAX_RANGE_DAYS));
  const days: Day[] = [];
  for (let day = addDays(first, 1); day <= last; day = addDays(day, 1)) days.push(day);
  return days;
}
