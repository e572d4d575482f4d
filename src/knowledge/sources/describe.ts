import type { Locale } from "../../base/locale/catalogue.js";
import type { SourceState } from "../../store/tables/sources.js";
import { translateReason } from "../documents/reason-texts.js";
import { PROBLEMS, type Problem } from "./problem-texts.js";
import { translateFetchReason } from "./reason-texts.js";

/** Why the last sync failed. A later version may have stored a problem that this one does not know. */
export function describeFault(
  { problem, detail }: NonNullable<SourceState["fault"]>,
  locale: Locale,
): string {
  const texts: Partial<Record<Problem, (detail: string) => string>> = PROBLEMS[locale];
  return texts[problem as Problem]?.(detail) ?? problem;
}

/** Why a file was skipped, which is stored in English. */
export function describeReason(reason: string, locale: Locale): string {
  return translateFetchReason(translateReason(reason, locale), locale);
}
