import { findMarked } from "../base/text/find-marks.js";
import { escaped } from "../base/text/marks.js";
import { SECOND } from "../base/time/clock.js";

/** A member's text, for another platform than its own, where Discord's emoji and times would mean nothing. */
export function withoutNotation(text: string, formatTime: (epochMs: number) => string): string {
  return withoutLooseMarks(text)
    .replace(/<a?(:\w+:)\d+>/g, "$1")
    .replace(/<t:(\d{1,11})(?::\w)?>/g, (_, seconds: string) => formatTime(Number(seconds) * SECOND));
}

/** Discord would take `a || b || c` for a spoiler. */
function withoutLooseMarks(text: string): string {
  const marks = new Set(findMarked(text).flatMap(({ start, end }) => [start, end - 2]));
  const signs = /\\.|```[\s\S]+?```|`[^`\n]+`|(\|\||~~)/g;
  return text.replace(signs, (found, sign: string | undefined, at: number) =>
    sign && !marks.has(at) ? escaped(sign) : found,
  );
}
