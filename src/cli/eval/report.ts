import { clip, oneLine } from "../../base/text/clip.js";
import { formatDollars, formatDuration } from "../../base/text/figures.js";
import { lines, paragraphs } from "../../base/text/markdown.js";
import { VERDICTS } from "./judge.js";
import type { Judged, Result, Unasked } from "./run.js";
import { evalTexts } from "./texts.js";

export interface Totals extends Record<Result["verdict"], number> {
  questions: number;
  /** All that the run spent, also on questions that it did not finish. */
  dollars: number;
  /** Of the judged questions. Null if there are none. */
  medianFirstWordMs: number | null;
  medianMs: number | null;
}

export function totalsOf(results: readonly Result[], dollars: number): Totals {
  const judged = results.filter((result) => result.verdict !== "unasked");
  const count = (wanted: Result["verdict"]): number =>
    results.filter(({ verdict }) => verdict === wanted).length;
  const median = (values: number[]): number | null =>
    values.sort((a, b) => a - b)[values.length >> 1] ?? null;
  return {
    questions: results.length,
    right: count("right"),
    wrong: count("wrong"),
    wrongly_silent: count("wrongly_silent"),
    wrongly_answered: count("wrongly_answered"),
    unasked: count("unasked"),
    dollars,
    medianFirstWordMs: median(judged.map(({ firstWordMs }) => firstWordMs)),
    medianMs: median(judged.map(({ ms }) => ms)),
  };
}

export function describeJudged(result: Judged): string {
  const texts = evalTexts();
  const { verdict, line, question, answer, cited, missing, outcome, firstWordMs, ms, dollars } = result;
  const sources = cited.map(({ title, link, file, taught }) =>
    taught ? texts.taught(taught, title) : (link ?? file ?? title),
  );
  const details = lines([
    answer.replace(/^/gm, "> "),
    sources.length > 0 && texts.cited([...new Set(sources)].join(" · ")),
    outcome !== "answered" && texts.outcomes[outcome],
    missing?.sources[0] && texts.lacksSource(missing.sources.join("|")),
    missing?.words[0] && texts.lacksWords(missing.words.join("; ")),
    texts.figures(formatDuration(firstWordMs), formatDuration(ms), formatDollars(dollars)),
  ]);
  return lines([
    texts.heading(texts.verdicts[verdict], line, clip(oneLine(question), 200)),
    details.replace(/^/gm, "  "),
  ]);
}

export function describeTotals(results: readonly Result[], totals: Totals, cap: number): string {
  const texts = evalTexts();
  const linesByCause = new Map<string, number[]>();
  for (const result of results) {
    if (result.verdict !== "unasked") continue;
    const cause = describeCause(result);
    linesByCause.set(cause, [...(linesByCause.get(cause) ?? []), result.line]);
  }
  const { medianFirstWordMs: first, medianMs: all } = totals;
  return paragraphs(
    lines([...linesByCause].map(([cause, numbers]) => texts.unasked(clip(numbers.join(", "), 200), cause))),
    lines([
      [...VERDICTS, "unasked" as const]
        .map((verdict) => `${texts.verdicts[verdict]} ${totals[verdict]}`)
        .join(" · "),
      first !== null && all !== null && texts.medians(formatDuration(first), formatDuration(all)),
      texts.spent(formatDollars(totals.dollars), formatDollars(cap)),
    ]),
  );
}

function describeCause({ cause, detail }: Unasked): string {
  const texts = evalTexts();
  const known: Partial<Record<Unasked["cause"], string>> = texts.causes;
  return known[cause] ?? texts.failed(detail ? `${cause}: ${detail}` : cause);
}
