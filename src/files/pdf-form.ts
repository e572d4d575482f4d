import { tick } from "./notation.js";
import type { Piece } from "./pdf-text.js";

/** The part of PDF.js's untyped annotations that is read here. */
interface Annotation {
  subtype: string;
  rect: number[];
  hidden?: boolean;
  password?: boolean;
  fieldName?: string;
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  checkBox?: boolean;
  radioButton?: boolean;
  exportValue?: string;
  buttonValue?: string;
  options?: { exportValue: string; displayValue: string }[];
  contentsObj?: { str: string };
}

/** Puts what was filled in beside the label on its line or, where there is none, at the end under its name. */
export function addFormValues(pieces: readonly Piece[], annotations: readonly Annotation[]): Piece[] {
  const filled = pieces.map((piece) => ({ ...piece }));
  const labels = filled.filter(({ str }) => str.trim() !== "");
  for (const field of annotations) {
    const value = shownValue(field);
    if (value === "") continue;
    const nearest = labelOf(field, labels);
    if (nearest === undefined) {
      const name = field.alternativeText || field.fieldName;
      const str = `\n${name ? `${name}: ` : ""}${value}`;
      filled.push({ str, fontName: "", transform: [], width: 0, hasEOL: false });
    } else {
      const { label, isBefore } = nearest;
      label.str = isBefore ? `${label.str} ${value} ` : `${value} ${label.str}`;
    }
  }
  return filled;
}

function shownValue(field: Annotation): string {
  if (field.subtype === "FreeText") return field.contentsObj?.str ?? "";
  if (field.subtype !== "Widget" || field.hidden || field.password) return "";
  if (field.checkBox || field.radioButton) {
    const on = field.checkBox ? field.exportValue : field.buttonValue;
    return tick(Boolean(on) && on !== "Off" && field.fieldValue === on);
  }
  const display = (value: string): string =>
    field.options?.find(({ exportValue }) => exportValue === value)?.displayValue ?? value;
  return [field.fieldValue ?? []].flat().map(display).join(", ").replace(/\r\n?/g, "\n").trim();
}

/** A value follows its label. A tick may stand on either side, and belongs to the nearer one. */
function labelOf(
  field: Annotation,
  labels: readonly Piece[],
): { label: Piece; isBefore: boolean } | undefined {
  const [left = 0, bottom = 0, right = 0, top = 0] = field.rect;
  const onLine = labels.flatMap((label) => {
    const [, , , size = 0, x = 0, y = 0] = label.transform;
    const isBefore = x < left;
    const middle = y + size / 3;
    if (middle < bottom || middle > top || !(isBefore || field.checkBox || field.radioButton)) return [];
    // A box inside a longer piece could belong to any of its words.
    if (isBefore && x + label.width > right) return [];
    return { label, isBefore, distance: isBefore ? left - x - label.width : x - right };
  });
  return onLine.sort((one, other) => one.distance - other.distance)[0];
}
