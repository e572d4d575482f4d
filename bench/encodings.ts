// Usage: npx tsx bench/encodings.ts CHINESE.json ENGLISH.json
// Each file holds {"passages": [{"text"}]}. Puts a few words in GBK, Big5 or Windows-1252 into settings, logs,
// tables and English prose of 3 to 1000 lines, and counts how often they are read, refused and misread.
import { readFileSync } from "node:fs";
import iconv from "iconv-lite";
import { Converter } from "opencc-js";
import { decodeText } from "../src/base/text/decode.js";

const [chinese = [], english = []] = process.argv
  .slice(2)
  .map((path): string[] =>
    JSON.parse(readFileSync(path, "utf8")).passages.map(({ text }: { text: string }) => text),
  );
const phrases = chinese.join().match(/[\p{sc=Han}，。]{24,}/gu) ?? [];
const prose = english.join(" ").replace(/[^ -~]/g, "");
const WESTERN =
  "café José Müller Zürich São £25 €30 25°C it’s “so” naïve résumé François Peña © – Größe 5µm élève don’t".split(
    " ",
  );
const toTraditional = Converter({ from: "cn", to: "tw" });

let seed = 1;
function random(below: number): number {
  seed = (seed * 48271) % 2147483647;
  return seed % below;
}
const pick = (all: string[]) => all[random(all.length)] ?? "";
const LINES = [
  () => `${pick(["MAX", "MODEL", "LOG"])}_${pick(["TOKENS", "NAME", "URL"])}=${random(9999).toString(36)}`,
  () =>
    `2026-10-${10 + random(20)} 12:${10 + random(50)}:07 INFO request ${random(99999)} took ${random(900)}ms`,
  () => `${random(9999)},${random(100)}.${random(99)},SKU-${random(999)}`,
  () => prose.slice(random(prose.length - 80)).slice(0, 80),
];

function* amidAscii(word: () => string, count: number): Generator<string> {
  for (const line of LINES) {
    for (const length of [3, 40, 1000].flatMap((each) => Array(10).fill(each))) {
      const lines = Array.from({ length }, line);
      for (let added = 0; added < count; added++) lines[random(length)] += ` ${word()}`;
      yield lines.join("\n");
    }
  }
}

function report(encoding: string, label: string, texts: Iterable<string>): void {
  const counts = { right: 0, refused: 0, misread: 0 };
  for (const text of texts) {
    const bytes = iconv.encode(encoding === "big5" ? toTraditional(text) : text, encoding);
    const found = decodeText(bytes);
    counts[
      typeof found === "object" ? "refused" : found === iconv.decode(bytes, encoding) ? "right" : "misread"
    ]++;
  }
  console.log(encoding, label, counts);
}

for (const encoding of ["gbk", "big5"]) {
  const phrase = (length: number) => () => pick(phrases).slice(random(15)).slice(0, length);
  report(encoding, "2 characters", amidAscii(phrase(2), 1));
  report(encoding, "4 characters", amidAscii(phrase(4), 1));
  report(encoding, "5 phrases", amidAscii(phrase(6), 5));
  report(encoding, "all Chinese", chinese);
}
for (const count of [1, 3, 20])
  report(
    "cp1252",
    `${count} words`,
    amidAscii(() => pick(WESTERN), count),
  );
