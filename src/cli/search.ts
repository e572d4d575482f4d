import { createInterface } from "node:readline";
import { messageOf, SetupError } from "../base/errors.js";
import { createLogger } from "../base/log.js";
import { printable } from "../base/text/clip.js";
import { SECOND } from "../base/time/clock.js";
import type { Config } from "../config/schema.js";
import { translateReason } from "../knowledge/documents/reason-texts.js";
import type { KnowledgePlace, LiveIndex } from "../knowledge/indexing/live-index.js";
import type { SearchResult } from "../knowledge/indexing/searcher.js";
import { openKnowledge } from "../knowledge/knowledge.js";
import type { OpenMeaning } from "./search-meaning.js";
import { cliTexts } from "./texts.js";

const NEVER = new AbortController().signal;
const RESULTS = 5;
const PROGRESS_EVERY_MS = 5 * SECOND;

export interface SearchOptions extends KnowledgePlace {
  /** Undefined reads one query a line from standard input. */
  query: string | undefined;
  json: boolean;
  /** With its EMBEDDING_MODEL, the search goes by meaning too. */
  config?: Config;
}

/** Returns the exit code. Only results go to standard output. */
export async function runSearch({ folder, dataDir, query, json, config }: SearchOptions): Promise<number> {
  let knowledge: LiveIndex | undefined;
  let vectors: OpenMeaning | undefined;
  // A failed write reports to its callback; without a listener it would also crash the process.
  process.stdout.once("error", () => undefined);
  try {
    knowledge = await openKnowledge({ folder, dataDir, log: createLogger("silent") });
    if (knowledge === undefined) {
      throw new SetupError(cliTexts().noKnowledge(folder));
    }
    await waitForIndex(knowledge);
    if (config?.EMBEDDING_MODEL) {
      const { openMeaning } = await import("./search-meaning.js");
      const log = createLogger("warn", process.stderr);
      vectors = await openMeaning(knowledge, config.EMBEDDING_MODEL, config, log);
      await waitForVectors(vectors);
    }
    const queries =
      query === undefined ? createInterface({ input: process.stdin, crlfDelay: Infinity }) : [query];
    for await (const line of queries) {
      const byMeaning = line.trim() ? await vectors?.meaning.rank([line], "operator", NEVER) : undefined;
      const results = await knowledge.search(line, RESULTS, byMeaning);
      if (results.length === 0 && !json) warn(cliTexts().noMatch);
      await print(json ? asJson(results) : asText(results));
    }
    return 0;
  } catch (error) {
    // The reader has all it wants, as in `liaobot search | head`.
    if ((error as NodeJS.ErrnoException).code === "EPIPE") return 0;
    warn(error instanceof SetupError ? error.message : cliTexts().searchFailed(messageOf(error)));
    return error instanceof SetupError ? 2 : 1;
  } finally {
    await vectors?.close();
    await knowledge?.close();
  }
}

async function waitForIndex(knowledge: LiveIndex): Promise<void> {
  const progress = setInterval(() => warn(cliTexts().indexing(knowledge.status().files)), PROGRESS_EVERY_MS);
  try {
    const { skipped } = await knowledge.whenCurrent();
    for (const { file, reason } of skipped) warn(cliTexts().skipped(file, translateReason(reason)));
  } finally {
    clearInterval(progress);
  }
}

async function waitForVectors({ meaning }: OpenMeaning): Promise<void> {
  const progress = setInterval(() => warn(cliTexts().embedding(meaning.size)), PROGRESS_EVERY_MS);
  try {
    await meaning.catchUp(NEVER);
  } catch (error) {
    warn(cliTexts().byWordsAlone(messageOf(error)));
  } finally {
    clearInterval(progress);
  }
}

function asJson(results: readonly SearchResult[]): string {
  const line = JSON.stringify(
    results.map(({ file, score, text }) => ({ file, score: +score.toPrecision(6), text })),
  );
  // JSON allows these raw, but some readers end a line at them.
  const escaped = (separator: string): string =>
    `\\u${separator.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${line.replace(/[\u0085\u2028\u2029]/g, escaped)}\n`;
}

function asText(results: readonly SearchResult[]): string {
  return printable(
    results.map(({ file, score, text }) => `${file} (${score.toFixed(1)})\n${text}\n\n`).join(""),
  );
}

function print(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(text, (error) => (error ? reject(error) : resolve()));
  });
}

function warn(message: string): void {
  process.stderr.write(`${printable(message)}\n`);
}
