/** A fenced code block, as offsets into its text. One that is never closed runs to the end. */
export interface Fence {
  start: number;
  bodyStart: number;
  bodyEnd: number;
  end: number;
  /** The backticks or tildes that open it. */
  marker: string;
  language: string;
}

/** The marks that open or close a code block at the start of a line. A backtick later on the line makes them inline code. */
export const FENCE: RegExp = /(?<fence>`{3,}(?![^`\n]*`)|~{3,})/;
/** Chat apps also take three backticks in the middle of a line for a code block. */
export const CHAT_CODE_BLOCK: RegExp = /```[\s\S]*?(?:```|$)/g;

const FENCE_LINE = new RegExp(String.raw`^([ \t]*(?:[-*+] +|\d{1,9}[.)] +)?)${FENCE.source}(.*)`, "gm");

export function findFences(text: string): Fence[] {
  const fences: Fence[] = [];
  let open: Fence | undefined;
  for (const match of text.matchAll(FENCE_LINE)) {
    const [line, lead = "", marker = "", rest = ""] = match;
    if (open) {
      if (!marker.startsWith(open.marker) || `${lead}${rest}`.trim() !== "") continue;
      open.bodyEnd = match.index;
      open.end = match.index + lead.length + marker.length;
      open = undefined;
    } else {
      const [language = ""] = rest.trim().split(/\s/, 1);
      const bodyStart = match.index + line.length + 1;
      open = { start: match.index, bodyStart, bodyEnd: text.length, end: text.length, marker, language };
      fences.push(open);
    }
  }
  return fences;
}

/** As a code block, whose fence is longer than any in the code. */
export function fenced(code: string, language = ""): string {
  const longest = (code.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}
