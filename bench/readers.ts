// Usage: npm run build && npx tsx bench/readers.ts FOLDER [OUTPUT_FOLDER]
// Sets the text of each document beside a second reader's: Poppler's `pdftotext` for PDF, and LibreOffice's
// `soffice` for Office files and HTML. Both texts are kept in OUTPUT_FOLDER, if one is given. The second reader
// is no oracle, so a difference is a place to look. Memory is measured on Linux only.
import { type ChildProcess, execFileSync } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { extname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { extractText } from "../src/files/extract.js";

const LIMITS = { characters: 50_000_000, timeoutMs: 120_000 };
const SHOWN_WORDS = 12;
/** What LibreOffice converts each kind to. It has no text export for slides. */
const EXPORTS: [RegExp, string][] = [
  [/^\.(doc[xm]|x?html?)$/, "txt:Text (encoded):UTF8"],
  [/^\.xls[xmb]?$/, "csv:Text - txt - csv (StarCalc):9,,76,1,,0,false,true,false,false,false,-1"],
  [/^\.ppt[xm]$/, "pdf"],
];

const scratch = mkdtempSync(join(tmpdir(), "liaobot-readers-"));
const segmenter = new Intl.Segmenter("zh", { granularity: "word" });
let parser: ChildProcess | undefined;
subscribe("child_process", (message) => {
  parser = (message as { process: ChildProcess }).process;
});

function run(command: string, ...args: string[]): string {
  return execFileSync(command, args, { encoding: "utf8", maxBuffer: 2 ** 30, stdio: "pipe" });
}

/** Undefined for a kind of file that neither program reads. */
function readSecond(path: string): string | undefined {
  const extension = extname(path).toLowerCase();
  if (extension === ".pdf") return run("pdftotext", path, "-");
  const filter = EXPORTS.find(([pattern]) => pattern.test(extension))?.[1];
  if (filter === undefined) return undefined;
  const folder = mkdtempSync(join(scratch, "export-"));
  const profile = `-env:UserInstallation=${pathToFileURL(join(scratch, "profile"))}`;
  run("soffice", profile, "--headless", "--convert-to", filter, "--outdir", folder, path);
  const exported = readdirSync(folder).map((name) => join(folder, name));
  return exported.map((file) => readSecond(file) ?? readFileSync(file, "utf8")).join("\n");
}

/** Each file gets a new parser process, whose start is part of the time. */
async function readOurs(path: string) {
  let peakKb = 0;
  const sample = () => {
    try {
      const status = readFileSync(`/proc/${parser?.pid}/status`, "utf8");
      peakKb = Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? peakKb);
    } catch {
      // There is no parser, or no /proc.
    }
  };
  const timer = setInterval(sample, 10);
  const startedAt = performance.now();
  const found = await extractText(
    readFileSync(path),
    LIMITS,
    /\.x?html?$/i.test(path) ? { format: "html" } : {},
  );
  const ms = performance.now() - startedAt;
  sample();
  if (parser?.kill()) await once(parser, "exit");
  clearInterval(timer);
  return { found, ms, peakKb };
}

function wordsOf(text: string): string[] {
  // The segmenter is slow on long strings.
  const runs = text.normalize("NFKC").match(/\p{sc=Han}{1,200}|[^\P{L}\p{sc=Han}]+|\p{N}+/gu) ?? [];
  return runs.flatMap((run) =>
    /\p{sc=Han}/u.test(run) ? Array.from(segmenter.segment(run), ({ segment }) => segment) : run,
  );
}

/**
 * A word is missing if we have it less often, and out of order if we never have it after the word before it.
 * Chinese is cut into other words where a line breaks elsewhere, so both are looked for without the spaces.
 */
function compare(ours: string[], theirs: string[]) {
  const joined = ours.join("");
  const pairs = new Set(ours.map((word, at) => ours[at - 1] + word));
  const [ourCounts, theirCounts] = [ours, theirs].map((words) => {
    const counts = new Map<string, number>();
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    return counts;
  });
  const missing = [...(theirCounts ?? [])].flatMap(([word, count]): string[] => {
    if (count <= (ourCounts?.get(word) ?? 0)) return [];
    return Array(Math.max(0, count - (joined.split(word).length - 1))).fill(word);
  });
  const lost = new Set(missing);
  const outOfOrder = theirs.flatMap((word, at) => {
    const before = theirs[at - 1];
    if (before === undefined || lost.has(word) || lost.has(before)) return [];
    return pairs.has(before + word) || joined.includes(before + word) ? [] : `${before}→${word}`;
  });
  return { missing, outOfOrder };
}

function list(label: string, words: string[]): void {
  const distinct = [...new Set(words)];
  const more = distinct.length > SHOWN_WORDS ? " …" : "";
  if (words.length > 0) console.log(`  ${label}: ${distinct.slice(0, SHOWN_WORDS).join(" ")}${more}`);
}

async function measure(folder: string, name: string, output: string | undefined): Promise<void> {
  const path = resolve(folder, name);
  const second = readSecond(path);
  if (second === undefined) return;
  const { found, ms, peakKb } = await readOurs(path);
  const text = found.kind === "text" ? found.text : "";
  const theirs = wordsOf(second);
  const { missing, outOfOrder } = compare(wordsOf(text), theirs);
  console.log(
    `${name}: ${theirs.length} words, ${missing.length} missing, ${outOfOrder.length} out of order, ` +
      `${ms.toFixed(0)} ms, ${(peakKb / 1024).toFixed(0)} MiB`,
  );
  if (found.kind === "refused") console.log(`  refused: ${found.problem}`);
  else list("unread pages", found.unreadPages?.map(String) ?? []);
  list("missing", missing);
  list("out of order", outOfOrder);
  if (output === undefined) return;
  mkdirSync(output, { recursive: true });
  writeFileSync(join(output, `${name}.ours.txt`), text);
  writeFileSync(join(output, `${name}.second.txt`), second);
}

const [folder, output] = process.argv.slice(2);
try {
  if (folder === undefined) throw new Error("Usage: npx tsx bench/readers.ts FOLDER [OUTPUT_FOLDER]");
  for (const name of readdirSync(folder).sort()) {
    await measure(folder, name, output).catch((error: Error) => {
      console.log(`${name}: ${error.message}`);
      process.exitCode = 1;
    });
  }
} finally {
  rmSync(scratch, { recursive: true });
}
