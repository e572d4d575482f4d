// Plain-text notation for formatting such as struck, raised and lowered text, shared by all readers.

export function tick(isOn: boolean): string {
  return isOn ? "[x]" : "[ ]";
}

/** Line by line, after any mark of a heading or a list. */
export function struck(text: string): string {
  return text.replaceAll("~~", "").replace(/^(#+ |- )?(.*\S)/gm, "$1~~$2~~");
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

/** Stands where a document has a picture. */
export const PICTURE_MARK = "[picture not read]";
