import type { Locale } from "../base/locale/catalogue.js";
import { operatorLocale } from "../base/locale/operator.js";

/** What a platform is called, by default in the operator's language. */
export function platformTitle(name: string, locale: Locale = operatorLocale()): string {
  if (name !== "Feishu") return name;
  return { en: "Feishu", "zh-CN": "飞书", "zh-TW": "飛書" }[locale];
}

/** For a title within a Chinese sentence, where only a Latin word takes spaces. */
export function spaced(title: string): string {
  return /^\w/.test(title) ? ` ${title} ` : title;
}
