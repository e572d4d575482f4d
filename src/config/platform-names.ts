import { operatorLocale } from "../base/locale/operator.js";

/** What the operator calls a platform. */
export function platformTitle(name: string): string {
  if (name !== "Feishu") return name;
  return { en: "Feishu", "zh-CN": "飞书", "zh-TW": "飛書" }[operatorLocale()];
}

/** For a title within a Chinese sentence, where only a Latin word takes spaces. */
export function spaced(title: string): string {
  return /^\w/.test(title) ? ` ${title} ` : title;
}
