import { tick } from "../notation.js";
import { type Box, DEFAULT_SIZE, type Matrix, middle, type Span, transformed } from "./geometry.js";
import type { Rules } from "./paths.js";

/** The part of PDF.js's untyped annotations that is read here. */
export interface Annotation {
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

/** Puts what was filled in beside the label on its line or, where there is none, in its place with its name. */
export function withFormValues(
  spans: readonly Span[],
  annotations: readonly Annotation[],
  matrix: Matrix,
  rules: Rules,
): Span[] {
  const labels = spans.map((span) => ({ ...span }));
  const fields = annotations
    .filter(({ subtype }) => subtype === "Widget" || subtype === "FreeText")
    .map((field) => {
      const [left = 0, top = 0, right = 0, bottom = 0] = field.rect;
      return { ...field, ...transformed({ left, top, right, bottom }, matrix) };
    });
  const values: Span[] = [];
  for (const field of fields) {
    const value = shownValue(field);
    if (value === "") continue;
    const nearest = labelOf(field, labels);
    // In a table, the value must keep its column.
    const isApart =
      nearest && [...rules.vertical, ...fields].some((other) => isBetween(other, nearest.label, field));
    if (nearest && !isApart) {
      const { label, isBefore } = nearest;
      label.text = isBefore ? `${label.text} ${value} ` : `${value} ${label.text}`;
      continue;
    }
    const name = !nearest && (field.alternativeText || field.fieldName);
    const { top = middle(field) - DEFAULT_SIZE / 2, size = DEFAULT_SIZE, order = 0 } = nearest?.label ?? {};
    values.push({
      left: field.left,
      right: field.right,
      top,
      bottom: top + size,
      size,
      order,
      text: ` ${name ? `${name}: ` : ""}${value} `,
    });
  }
  return [...labels, ...values];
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
  field: Annotation & Box,
  labels: readonly Span[],
): { label: Span; isBefore: boolean } | undefined {
  const onLine = labels.flatMap((label) => {
    const isBefore = label.left < field.left;
    if (!isLevel(label, field) || !(isBefore || field.checkBox || field.radioButton)) return [];
    // A box inside a longer span could belong to any of its words.
    if (isBefore && label.right > field.right && !/_ *$/.test(label.text)) return [];
    return { label, isBefore, distance: isBefore ? field.left - label.right : label.left - field.right };
  });
  return onLine.sort((one, other) => one.distance - other.distance)[0];
}

function isLevel(label: Box, box: Box): boolean {
  return middle(label) >= box.top && middle(label) <= box.bottom;
}

function isBetween(box: Box, label: Box, field: Box): boolean {
  return (
    isLevel(label, box) &&
    box.left >= label.right &&
    box.right <= field.left + 1 &&
    box.left < field.left - 0.1
  );
}
