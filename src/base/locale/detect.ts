import traditionalToSimplified from "opencc-js/dict/TSCharacters";
import type { Locale } from "./catalogue.js";
import { CHINESE, ENGLISH } from "./cues.js";
import { hasNonEnglishLetters, ownWords, withoutLiterals } from "./own-words.js";

type Script = "zh-CN" | "zh-TW";

/** These have a counterpart in the other script, yet both use them: 皇后, 公里, 台北, 乾隆. */
const IN_BOTH =
  "丑云仆伙余佛佣俊修僵克冢冬准凌凶出划刮制千升卜占即卷只台吁吃合吊同后向呆周咨咸咽哄唇喂噪回困奸姜娘家尸局岩岳峰巨布帘席干并" +
  "幸床庵弦彩征御志念恤愈戚扇才扎扑托扣折抬抵拐拼挨挽捆捍搜教斗旋旗既昆晒暗曲札朱朴杆杠杯杰松板查栗核梁棋欲污沈沾泄泛注涌" +
  "游溪溯漓灶狸玩症痴皂真矩私秋秘筑粽糊糖系累群肴胄胡腌致舍芸苔苧范蒙蓑蔑虱表谷辟逾郁酸采里雇雕霉面飧乾吒夥徵捱摺";

const scripts = new Map<string, Script>([["妳", "zh-TW"]]);
for (const pair of traditionalToSimplified.split("|")) {
  const [traditional = "", simplified = ""] = pair.split(" ");
  if (traditional !== simplified) scripts.set(traditional, "zh-TW").set(simplified, "zh-CN");
}
for (const character of IN_BOTH) scripts.delete(character);

/** Undefined where the characters do not show it, as in 你好. */
function scriptOf(text: string): Script | undefined {
  let lean = 0;
  for (const character of text) {
    const script = scripts.get(character);
    if (script) lean += script === "zh-TW" ? 1 : -1;
  }
  if (lean === 0) return undefined;
  return lean > 0 ? "zh-TW" : "zh-CN";
}

/** "zh" is Chinese in characters that both scripts share. "other" is a sentence in neither, as far as can be told. */
export type Language = "en" | "zh" | Script | "other";

const HAN = /\p{sc=Han}/u;
/** Single letters are variables, or the eyes of a face. */
const LATIN_WORD = /\p{sc=Latin}[\p{sc=Latin}'’]+|\bI\b/gu;
const OTHER_WORD = /[^\P{L}\p{sc=Latin}\p{sc=Han}\p{sc=Bopomofo}\p{sc=Common}]{2,}/gu;
const TITLE = /\b[A-Z][a-z]+(?: [A-Z][a-z]+)+/g;
const CHINESE_RUN = /(\p{sc=Han}(?:[^a-z]*\p{sc=Han})?)/iu;

/** The language of the writer's own words. Undefined if they show none, as with "666", "ok" or a pasted log. */
export function languageOf(text: string): Language | undefined {
  const own = ownWords(text);
  const words = own.match(LATIN_WORD) ?? [];
  const han = own.match(/\p{sc=Han}/gu)?.length ?? 0;
  const other = own.match(OTHER_WORD)?.join("").length ?? 0;
  if (other > 2 && other > han / 4 && !CHINESE.closesRequest.test(own.slice(-6)) && other > words.length)
    return "other";
  const isSmallTalk = words.every((word) => ENGLISH.borrowed.test(word));
  if (han === 0) return isSmallTalk ? undefined : languageOfLatin(words);
  // "thanks 老王" and "hello 大家" could be anyone's.
  if (words.length > 0 && isSmallTalk && han < 4 && !CHINESE.sentence.test(own)) return undefined;
  return words.length > 0 && isEnglishAroundChinese(own, words.length) ? "en" : (scriptOf(own) ?? "zh");
}

/** A word or two, or a row of names, may come from anyone. */
function languageOfLatin(words: readonly string[]): Language | undefined {
  if (words.length > 1 && ENGLISH.any.test(words.join(" "))) return "en";
  const common = words.filter((word) => word === word.toLowerCase());
  return words.length > 2 && common.length > 1 ? "other" : undefined;
}

/** In a text with both, one language makes the sentence and the other is what it speaks of. */
function isEnglishAroundChinese(own: string, wordCount: number): boolean {
  // English, or nothing, at every even place.
  const runs = own.split(CHINESE_RUN);
  const english = runs.filter((_, index) => index % 2 === 0).join(" ");
  const chinese = runs.filter((_, index) => index % 2 === 1).join(" ");
  const spoken = runs.filter(
    (run) => /\p{L}/u.test(run) && !ENGLISH.borrowed.test(run.replace(/\P{L}/gu, "")),
  );
  const [first = "", last = ""] = [spoken[0], spoken.at(-1)];
  const [opensInChinese, closesInChinese] = [HAN.test(first), HAN.test(last)];

  if (opensInChinese ? CHINESE.opensRequest.test(first) : ENGLISH.opensRequest.test(first))
    return !opensInChinese;
  if (closesInChinese && CHINESE.closesRequest.test(last.slice(-20))) return false;
  const isQuestionAfter = !closesInChinese && ENGLISH.closesRequest.test(last) && last.length < 80;
  if (isQuestionAfter) return true;

  // Chinese is full of English nouns, so English needs more than nouns to count.
  if (wordCount < 2) return false;
  if (!CHINESE.sentence.test(chinese))
    return (
      ENGLISH.sentence.test(english.replace(TITLE, " ")) || (!closesInChinese && ENGLISH.any.test(english))
    );
  if (opensInChinese) return !closesInChinese && !CHINESE.person.test(chinese) && ENGLISH.person.test(last);
  if (ENGLISH.dangles.test(first)) return true;
  return closesInChinese
    ? ENGLISH.person.test(first) && !CHINESE.person.test(last)
    : ENGLISH.sentence.test(first) && ENGLISH.any.test(last);
}

/** The locale for a language. `script` is the one to take where the characters do not show it. */
export function localeFor(language: Language, script: Locale | undefined): Locale {
  if (language === "zh") return script === "zh-TW" ? script : "zh-CN";
  return language === "other" ? "en" : language;
}

/** Whether there is nothing to translate: only code, links, mentions, emoji, numbers and signs. */
export function hasNoWords(text: string): boolean {
  return !/\p{sc=Han}|\p{L}{2}/u.test(withoutLiterals(text));
}

/** Whether all of the text, quotations too, is clearly in this language and script. In doubt, it is not. */
export function isWrittenIn(text: string, locale: Locale): boolean {
  const prose = withoutLiterals(text);
  const language = languageOf(text);
  if (locale === "en") {
    if (hasNonEnglishLetters(text)) return false;
    return language === "en" || (prose.match(LATIN_WORD) ?? []).every((word) => ENGLISH.borrowed.test(word));
  }
  const phrases = prose.match(/[a-z']+(?:[ ,]+[a-z']+){3,}/gi) ?? [];
  if (phrases.some((phrase) => ENGLISH.any.test(phrase))) return false;
  return (language === "zh" || language === locale) && (scriptOf(prose) ?? locale) === locale;
}
