// A process has many members but one operator. Their language is set once, not handed to every function
// that might fail.
import { catalogue, type Locale } from "./catalogue.js";

let current: Locale = "en";

export function operatorLocale(): Locale {
  return current;
}

export function setOperatorLocale(locale: Locale): void {
  current = locale;
}

/** A catalogue that gives the operator's language when called. Call it where the words are needed, not at import. */
export function operatorCatalogue<T>(texts: { en: T; "zh-CN": NoInfer<T>; "zh-TW": NoInfer<T> }): () => T {
  return () => catalogue(texts)[current];
}

/** For words that go to the log, which is always in English. `work` must not be asynchronous. */
export function inEnglish<T>(work: () => T): T {
  const before = current;
  current = "en";
  try {
    return work();
  } finally {
    current = before;
  }
}
