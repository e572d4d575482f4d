import type { Locale } from "../../base/locale/catalogue.js";
import type { SourceState } from "../../store/tables/sources.js";
import { REASON_TEXTS, REASONS } from "../documents/reason-texts.js";
import { PROBLEMS, type Problem } from "./problem-texts.js";

/** Why the last sync failed. A later version may have stored a problem that this one does not know. */
export function describeFault(
  { problem, detail }: NonNullable<SourceState["fault"]>,
  locale: Locale,
): string {
  const texts: Partial<Record<Problem, (detail: string) => string>> = PROBLEMS[locale];
  return texts[problem as Problem]?.(detail) ?? problem;
}

/** Keeps a status or code that follows the reason. Any other reason, such as the operating system's, stays in English. */
export function describeReason(reason: string, locale: Locale): string {
  const keys = Object.keys(REASONS) as (keyof typeof REASONS)[];
  const key = keys.find((name) => reason === REASONS[name] || reason.startsWith(`${REASONS[name]} (`));
  return key ? reason.replace(REASONS[key], REASON_TEXTS[locale][key]) : reason;
}
