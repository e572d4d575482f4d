// Takes the marks of files/landmarks.ts out of a text, and says what they stood for.
import { clip, head, oneLine } from "../../base/text/clip.js";
import { LANDMARK, WARNING_END, WARNING_START } from "../../files/landmarks.js";
import { withoutMarks } from "../../files/notation.js";
import { findHeadings } from "./headings.js";

const MAX_WARNING_CHARACTERS = 300;
/** A warning that follows more text than this is about that text, and not about the page. */
const MAX_LEAD_BYTES = 400;

interface Span {
  start: number;
  end?: number;
}

export interface Outline {
  text: string;
  /** The notice that the page opens with, which holds for all of it. */
  warning?: string;
  /** The ids of its sections, by the offset of their heading in `text`. */
  anchors?: Record<number, string>;
}

/** @param hasTitle whether the document has a title apart from its headings */
export function outlineOf(marked: string, hasTitle: boolean): Outline {
  const ids: { offset: number; id: string }[] = [];
  const warnings: Span[] = [];
  let removed = 0;
  const text = marked.replace(LANDMARK, (mark: string, id: string | undefined, index: number) => {
    const offset = index - removed;
    removed += mark.length;
    const open = warnings.at(-1)?.end === undefined ? warnings.at(-1) : undefined;
    if (id) ids.push({ offset, id });
    else if (mark === WARNING_START && !open) warnings.push({ start: offset });
    else if (mark === WARNING_END && open) open.end = offset;
    return "";
  });

  const anchors: Record<number, string> = {};
  let next = 0;
  for (const { start, end } of findHeadings(text)) {
    while ((ids[next]?.offset ?? Infinity) < start) next++;
    const { offset = Infinity, id = "" } = ids[next] ?? {};
    if (offset <= end) anchors[start] = id;
  }
  return { text, anchors, warning: openingWarning(text, warnings, hasTitle) };
}

function openingWarning(text: string, warnings: readonly Span[], hasTitle: boolean): string | undefined {
  if (warnings.length === 0) return undefined;
  const [first, ...others] = findHeadings(text);
  // The first of several equal headings opens a section, and not the page.
  const isTitle =
    first && (first.level === 1 || (!hasTitle && others.every(({ level }) => level > first.level)));
  const firstSection = (isTitle ? others[0] : first)?.end ?? Infinity;
  const found: string[] = [];
  let lead = "";
  let from = isTitle && first.end <= (warnings[0]?.start ?? 0) ? first.end : 0;
  for (const { start, end } of warnings) {
    lead += withoutMarks(text.slice(from, start));
    if (start >= firstSection || Buffer.byteLength(lead) > MAX_LEAD_BYTES || /```|~~~/.test(lead)) break;
    // One that is never closed ends with its first paragraph of some length.
    const words = head(text.slice(start, end), 4 * MAX_WARNING_CHARACTERS);
    const own = end === undefined ? words.replace(/(?<=[\s\S]{20})\n\n[\s\S]*/, "") : words;
    found.push(own.replace(/^[ >]*(?:#+ |```.*|~~~.*)?/gm, ""));
    from = end ?? text.length;
  }
  return clip(oneLine(found.join(" ")), MAX_WARNING_CHARACTERS) || undefined;
}
