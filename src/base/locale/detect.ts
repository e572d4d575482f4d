import type { Locale } from "./catalogue.js";

// Frequent characters that exist in one script only, pair by pair.
const SIMPLIFIED =
  /[这们个么为说时会来对吗没请问还过帮气样现点开关见话让给应该发经长东车书买学习国电网间题谢谁边儿从与号钟视记录换设务体湾汉语译结总绍写读听爱欢]/g;
const TRADITIONAL =
  /[這們個麼為說時會來對嗎沒請問還過幫氣樣現點開關見話讓給應該發經長東車書買學習國電網間題謝誰邊兒從與號鐘視記錄換設務體灣漢語譯結總紹寫讀聽愛歡]/g;
const NOT_PROSE = /```[\s\S]*?(```|$)|`[^`]*`|https?:\/\/\S+|<[^>\s]{1,80}>/g;

/** The language that a message is written in. `hint` decides where the text does not. */
export function detectLocale(text: string, hint: Locale | undefined): Locale {
  const prose = text.slice(0, 2000).replace(NOT_PROSE, " ");
  const count = (pattern: RegExp): number => prose.match(pattern)?.length ?? 0;
  const han = count(/\p{Script=Han}/gu);
  const words = count(/[a-z]{2,}/gi);
  if (han === 0 && words === 0) return hint ?? "en";
  if (han < words || count(/[\u3040-\u30ff]/g) > han / 4) return "en";
  const lean = count(TRADITIONAL) - count(SIMPLIFIED);
  return lean > 0 || (lean === 0 && hint === "zh-TW") ? "zh-TW" : "zh-CN";
}
