import { runsOf } from "../base/runs.js";
import {
  CODE,
  findMarked,
  isOperator,
  SPOILER,
  ADDRESS as STRICT_ADDRESS,
  STRUCK,
} from "../base/text/find-marks.js";
import { escaped, inlineCode, marked } from "../base/text/marks.js";

/** A run of a message that has one format throughout, on a platform whose text is not Markdown. */
export interface Span {
  text: string;
  isStruck?: boolean | undefined;
  isSpoiler?: boolean | undefined;
  isCode?: boolean | undefined;
  /** Set on a code block. Empty if it names no language. */
  language?: string | undefined;
}

/** As far as a chat app takes it to run. */
const ADDRESS = /https?:\/\/[!-~]*/;
const LONGEST_ADDRESS = 2000;
const DOUBLED = /\|{2,}|~{2,}/;
const SIGN = new RegExp(String.raw`${ADDRESS.source}|${DOUBLED.source}|[\`\\]`, "g");
const CODE_OR_DOUBLED = new RegExp(`${CODE.source}|${STRICT_ADDRESS.source}|\\\\.|(${DOUBLED.source})`, "gm");

/** A link's address follows its label in full, so that no reader is misled about where it leads. */
export function addressAfter(label: string, url: string): string {
  return label === url ? "" : label ? ` (${url})` : url;
}

/** Discord would take the bracket and the words that follow it for part of the address. */
export function withGapAfterLink(text: string, next = ""): string {
  return /^[^\s.,;:!?]/.test(next) && / \(https?:\/\/\S+\)$/.test(text.slice(-LONGEST_ADDRESS))
    ? `${text} `
    : text;
}

/** Text with no format. Markdown that was typed by hand stays, but 好的~~明天见~~ must not come out struck. */
export function unformatted(text: string): string {
  if (findMarked(text).length === 0) return text;
  return text.replace(CODE_OR_DOUBLED, (found, doubled?: string) => (doubled ? escaped(doubled) : found));
}

/** The spans as Markdown. */
export function fromSpans(given: readonly Span[]): string {
  const spans = given
    .filter(({ text }) => text !== "")
    .map((span, index, all) => ({ ...span, text: withGapAfterLink(span.text, all[index + 1]?.text) }));
  const isFormatted = (span: Span): boolean =>
    Boolean(span.isStruck || span.isSpoiler || span.isCode) || span.language !== undefined;
  if (!spans.some(isFormatted)) return unformatted(spans.map(({ text }) => text).join(""));
  return withMark(spans, "isSpoiler", (hidden) => withMark(hidden, "isStruck", withCode));
}

function withMark(
  spans: readonly Span[],
  format: "isSpoiler" | "isStruck",
  write: (run: Span[]) => string,
): string {
  const mark = format === "isSpoiler" ? SPOILER : STRUCK;
  let written = "";
  const pieces = runsOf(spans, (span, previous) => !span[format] === !previous[format]).map((run) =>
    run[0][format] ? marked(write(run), mark) : write(run),
  );
  for (const [index, text] of pieces.entries()) {
    // Bars on both sides of part of a word would read as operators.
    const isMidWord = isOperator(written.slice(-1) + text, 1) && /^\S/.test(pieces[index + 1] ?? "");
    written += `${isMidWord || needsGap(written, text) ? " " : ""}${text}`;
  }
  return written;
}

/** An address runs on to the next space, and would swallow a mark or a piece of code. */
function needsGap(before: string, after: string): boolean {
  const lastWord = before.slice(-LONGEST_ADDRESS).split(/\s/).at(-1) ?? "";
  return /^\S/.test(after) && ADDRESS.test(lastWord);
}

function withCode(spans: readonly Span[]): string {
  let written = "";
  const kindOf = ({ isCode, language }: Span): string | boolean => language ?? Boolean(isCode);
  for (const run of runsOf(spans, (span, previous) => kindOf(span) === kindOf(previous))) {
    const { isCode, language, isSpoiler } = run[0];
    const text = run.map((span) => span.text).join("");
    if (language !== undefined) {
      // No fence that every chat app reads can hold three backticks, so they are parted invisibly.
      const code = text.replace(/``(?=`)/g, "``\u200b").replace(/\n$/, "");
      written += `${/(^|\n)$/.test(written) ? "" : "\n"}\`\`\`${language.replace(/[^\w+#-]/g, "")}\n${code}\n\`\`\``;
      continue;
    }
    const piece = isCode ? text.replace(/\S(?:.*\S)?/g, inlineCode) : literal(text, isSpoiler);
    const gap = written.endsWith("\n```") && !piece.startsWith("\n") ? "\n" : needsGap(written, piece) && " ";
    written += (gap || "") + piece;
  }
  return written;
}

/** Beside real marks, no sign of the text may open or close one. */
function literal(text: string, isSpoiler: boolean | undefined): string {
  const safe = text.replace(SIGN, (found, at: number) => {
    if (found.startsWith("http"))
      return found.replace(/~~+|~$|[|`\\]/g, (signs) => encodeURIComponent(signs).replaceAll("~", "%7E"));
    return found === "\\" && /[^\s`\\|~*_]/.test(text.charAt(at + 1)) ? found : escaped(found);
  });
  // Emphasis that opened earlier and closed in a spoiler would break it on Discord.
  const emphasis = new RegExp(`${ADDRESS.source}|([*_])`, "g");
  const whole = isSpoiler
    ? safe.replace(emphasis, (found, sign?: string) => (sign ? `\\${sign}` : found))
    : safe;
  return whole.replace(/(?=[|~]$)(?<=(?:^|[^\\])(?:\\\\)*).|^[|~]/g, "\\$&");
}
