// A fraction is drawn as two lines of text and a rule. Read line by line, its halves would end up far apart.
import { grouped } from "../notation.js";
import { type Box, boundsOf, height, isNear, middle, type Span, width } from "./geometry.js";
import { linesOf, textOf } from "./lines.js";

/** In ems. */
const MAX_WIDTH = 25;

export function withFractions(spans: readonly Span[], rules: readonly Box[]): Span[] {
  let rest = [...spans];
  // The innermost go first.
  for (const bar of rules.toSorted((one, other) => width(one) - width(other))) {
    const y = middle(bar);
    // Only a formula has text beside a rule, at its height.
    const beside = rest.find(
      (span) =>
        isNear(span, bar, 0.6 * span.size) &&
        Math.abs(middle(span) - y) < 0.25 * span.size &&
        (span.right < bar.left + 1 || span.left > bar.right - 1),
    );
    if (!beside || width(bar) > MAX_WIDTH * beside.size) continue;
    const parts = rest.filter(
      (span) =>
        span.left > bar.left - 1 &&
        span.right < bar.right + 1 &&
        Math.abs(middle(span) - y) < 1.25 * beside.size,
    );
    const halves = [parts.filter((span) => middle(span) < y), parts.filter((span) => middle(span) >= y)];
    const isCentred = (half: Span[]): boolean =>
      Math.abs(boundsOf(half).left + boundsOf(half).right - bar.left - bar.right) < 0.5 * beside.size;
    if (!halves.every(isCentred) || width(boundsOf(parts)) < width(bar) - 0.5 * beside.size) continue;
    const text = halves.map((half) => grouped(linesOf(half).map(textOf).join(" "))).join("/");
    const top = y - height(beside) / 2;
    // The space keeps 1½ from reading as 11/2.
    const fraction = {
      ...beside,
      ...bar,
      top,
      bottom: top + height(beside),
      order: parts[0]?.order ?? 0,
      text: ` ${text} `,
    };
    rest = [...rest.filter((span) => !parts.includes(span)), fraction];
  }
  return rest;
}
