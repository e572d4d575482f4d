// Statistical detectors need a few hundred bytes. Here each encoding is tried and its reading judged by
// how ordinary the characters are and whether they form words, which works from two characters up.

const SAMPLE_BYTES = 2048;
const WORD_SAMPLE_CHARACTERS = 200;
/** Random bytes stay under this in every encoding. */
const LEAST_PLAUSIBLE = 0.6;

/** The likeliest encoding of bytes that have no byte-order mark and are not clean UTF-8. */
export function guessEncoding(bytes: Uint8Array): string | undefined {
  const start = bytes.subarray(0, SAMPLE_BYTES);
  const firstHigh = Math.max(
    0,
    bytes.findIndex((byte) => byte > 0x7f),
  );
  const telling = bytes.subarray(Math.max(0, firstHigh - 16), firstHigh + SAMPLE_BYTES);
  // A tie goes to the earlier one.
  const scores: [string, number][] = [
    ["utf-8", judgeDamagedUtf8(read("utf-8", telling))],
    ["gb18030", judgeChinese(read("gb18030", telling))],
    ["big5", judgeChinese(read("big5", telling))],
    ["windows-1252", judgeWestern(read("windows-1252", telling))],
    ["utf-16le", judgeUtf16(read("utf-16le", start))],
    ["utf-16be", judgeUtf16(read("utf-16be", start))],
  ];
  const [encoding, score] = scores.reduce((best, next) => (next[1] > best[1] ? next : best));
  if (score >= LEAST_PLAUSIBLE) return encoding;
  // A log with a few bytes of rubbish is still worth reading.
  const unprintable = start.filter((byte) => byte > 0x7e || byte < 0x09).length;
  return unprintable < start.length / 10 ? "utf-8" : undefined;
}

/** A few GBK words are valid UTF-8 by chance: 学习 reads as "ѧϰ". */
export function isMisreadGbk(asUtf8: string, bytes: Uint8Array): boolean {
  if (bytes.length > SAMPLE_BYTES || /[\u0800-\uFFFF]/.test(asUtf8)) return false;
  const hasRareLetter = /[\u0180-\u0385\u03CF-\u03FF\u0460-\u052F\u0700-\u07FF]/.test(asUtf8);
  return hasRareLetter && judgeChinese(read("gb18030", bytes)) > 1.25;
}

/** Text has a stray control character at most now and then. Tabs, line ends and colour codes are not stray. */
export function isMostlyPrintable(text: string): boolean {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being counted
  const stray = /[\0-\x06\x0E-\x19\x1C-\x1F]/g;
  let allowed = Math.floor(text.length / 200);
  while (stray.test(text)) if (allowed-- === 0) return false;
  return true;
}

function read(encoding: string, sample: Uint8Array): string {
  // Streaming holds back a character that the end of the sample cuts in two.
  const stream = sample.length >= SAMPLE_BYTES || encoding === "windows-1252";
  return new TextDecoder(encoding).decode(sample, { stream });
}

function beyondAscii(text: string): string[] {
  return isMostlyPrintable(text) ? [...text].filter((character) => character > "\x7F") : [];
}

function mean(characters: readonly string[], rate: (character: string) => number): number {
  return characters.reduce((sum, character) => sum + rate(character), 0) / Math.max(1, characters.length);
}

/** Other encodings seldom form valid three-byte sequences, so a reading that is nearly whole wins. */
function judgeDamagedUtf8(text: string): number {
  const whole = mean(beyondAscii(text), (character) => Number(character !== "\uFFFD"));
  return whole >= 0.75 ? whole + 0.5 : 0;
}

function judgeChinese(text: string): number {
  return mean(beyondAscii(text), ordinariness) + wordShare(text) / 2;
}

function judgeUtf16(text: string): number {
  if (!isMostlyPrintable(text)) return 0;
  // Any two letters of ASCII read as some Han character, so Han counts for less until it forms words.
  const rate = (character: string): number => ordinariness(character) * (character > "\x7F" ? 0.85 : 1);
  return mean([...text], rate) + wordShare(text) / 2;
}

/** Western text has accents and curly quotes one or two at a time, among ASCII. */
function judgeWestern(text: string): number {
  const characters = beyondAscii(text);
  if (characters.length > text.length / 3 || /\P{ASCII}{4}/u.test(text)) return 0;
  const ordinary = mean(characters, (character) =>
    Number(/[À-ÿŒœ‘’“”–—…•€£§©®™°«»¡¿·±½²\xA0]/.test(character)),
  );
  // "Größe" and "réunion" are also a Han character inside a Latin word, which Chinese seldom has.
  return ordinary * (/[a-z]\P{ASCII}{1,2}[a-z]/iu.test(text) ? 1.1 : 0.9);
}

function ordinariness(character: string): number {
  if (/[\t\n\r -~\u2010-\u2027\u3000-\u3011\uFF01-\uFF5E]/.test(character)) return 1;
  if (commonHan().has(character)) return 1;
  if (/[\uFFFD\p{Private_Use}\p{Unassigned}]/u.test(character)) return -2;
  return /[\xA0-\u06FF\u3040-\u30FF\u{1F300}-\u{1FAFF}]/u.test(character) ? 0.75 : 0.1;
}

/** The share of the Han characters that stand in dictionary words of two or more. */
function wordShare(text: string): number {
  const runs = (text.match(/\p{Script=Han}+/gu) ?? []).join(" ").slice(0, WORD_SAMPLE_CHARACTERS);
  if (runs === "") return 0;
  const words = Array.from(new Intl.Segmenter("zh", { granularity: "word" }).segment(runs), (s) => s.segment);
  return words.filter((word) => [...word].length > 1).join("").length / runs.replaceAll(" ", "").length;
}

let common: Set<string> | undefined;

/** GB 2312 and Big5 each keep their everyday characters in one range of codes. */
function commonHan(): Set<string> {
  common ??= new Set(charactersIn("gb18030", 0xb0, 0xd7) + charactersIn("big5", 0xa4, 0xc5));
  return common;
}

function charactersIn(encoding: string, firstLead: number, lastLead: number): string {
  const codes: number[] = [];
  for (let lead = firstLead; lead <= lastLead; lead++) {
    for (let trail = 0x40; trail <= 0xfe; trail++) {
      if (trail >= 0xa1 || (encoding === "big5" && trail <= 0x7e)) codes.push(lead, trail);
    }
  }
  return new TextDecoder(encoding).decode(Uint8Array.from(codes)).replace(/\P{Script=Han}/gu, "");
}
