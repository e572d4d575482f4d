// Usage: npm run build && npx tsx bench/search-scale.ts [PASSAGES] [PASSAGES_PER_FILE] [zh|en|both]
// Writes a folder of made-up text, then searches it during and after indexing, in a process of its own.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const passageCount = Number(process.argv[2] ?? 50_000);
const perFile = Number(process.argv[3] ?? 1);
const language = process.argv[4] ?? "both";
const VOCABULARY = 40_000;
const WORDS_PER_PASSAGE = 130;
const WORDS_PER_QUERY = 10;

let seed = 1;
function random(): number {
  seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0;
  return seed / 2 ** 32;
}

/** Zipf's law, as in real text: the item of rank n is picked in proportion to 1/n. */
function pick(items: readonly string[]): string {
  return items[Math.floor((items.length + 1) ** random()) - 1] ?? "";
}

function vocabulary(alphabet: readonly string[], shortest: number, longest: number): string[] {
  return Array.from({ length: VOCABULARY }, () => {
    const length = shortest + Math.floor(random() * (longest - shortest + 1));
    return Array.from({ length }, () => pick(alphabet)).join("");
  });
}

const han = Array.from({ length: 4000 }, (_, at) => String.fromCodePoint(0x4e00 + at * 5));
const chinese = vocabulary(han, 1, 3);
const english = vocabulary([..."etaoinshrdlcumwfgypbvkjxqz"], 2, 9);

function prose(number: number, wordCount: number): string {
  const isChinese = language === "both" ? number % 2 === 0 : language === "zh";
  const [words, space, stop] = isChinese ? [chinese, "", "。"] : [english, " ", ". "];
  return Array.from({ length: wordCount }, (_, at) => pick(words) + (at % 10 === 9 ? stop : space)).join("");
}

const root = mkdtempSync(join(tmpdir(), "liaobot-scale-"));
try {
  mkdirSync(join(root, "knowledge"));
  for (let first = 0; first < passageCount; first += perFile) {
    const sections = Array.from(
      { length: Math.min(perFile, passageCount - first) },
      (_, at) => `# ${first + at}\n${prose(first + at, WORDS_PER_PASSAGE)}\n`,
    );
    writeFileSync(join(root, "knowledge", `${first}.md`), sections.join("\n"));
  }
  const queries = Array.from({ length: 500 }, (_, number) => prose(number, WORDS_PER_QUERY));
  writeFileSync(join(root, "queries.json"), JSON.stringify(queries));
  const probe = fileURLToPath(new URL("search-scale-probe.mjs", import.meta.url));
  for (const start of ["First start", "Second start"]) {
    console.log(start);
    execFileSync(process.execPath, [probe, root], { stdio: "inherit" });
  }
} finally {
  rmSync(root, { recursive: true });
}
