// Plain-text notation for formatting such as struck, raised and lowered text, shared by all readers.

export function tick(isOn: boolean): string {
  return isOn ? "[x]" : "[ ]";
}

/** Line by line, after any mark of a heading or a list. */
export function struck(text: string): string {
  return text.replaceAll("~~", "").replace(/^(#+ | *- | *)(.*\S)/gm, "$1~~$2~~");
}

export function superscript(text: string): string {
  if (text === "∘") return "°";
  // Ordinals, references and signs need no mark to show that they are raised.
  return /^(?:st|nd|rd|th|\[.*\]|[®™©°′″*†‡]*)$/.test(text) ? text : `^${grouped(text)}`;
}

/** Search folds ₂ into 2, so H₂O is still found as H2O. */
export function subscript(text: string): string {
  if (!/^\d*$/.test(text)) return `_${grouped(text)}`;
  return text.replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉".charAt(Number(digit)));
}

/** In brackets, unless it is one number or one letter. */
export function grouped(text: string): string {
  return /^(?:\d+(?:\.\d+)?|.|\([^()]*\))$/u.test(text) ? text : `(${text})`;
}

/** What stands before the text of a list's item. Full-width punctuation, as in 一、, brings its own space. */
export function itemMarker(label: string, level: number): string {
  return "  ".repeat(level) + label + (/[、，．）】：]$/.test(label) ? "" : " ");
}

/** Follows the little that a web page says without its scripts. */
export const SCRIPTS_MARK =
  "[This page has next to no text, and probably needs scripts, which were not run.]";

/** The document's own words, without what a reader says of the parts that it left out. */
export function withoutMarks(text: string): string {
  return text.replaceAll(PICTURE_MARK, "").replaceAll(SCRIPTS_MARK, "");
}

/** Stands where a document has a picture. */
export const PICTURE_MARK = "[picture not read]";
