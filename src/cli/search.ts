import { createInterface } from "node:readline";
import { messageOf, SetupError } from "../base/errors.js";
import { NEVER } from "../base/flow/async.js";
import { createLogger, type Logger } from "../base/log.js";
import { networkOf } from "../base/net/network.js";
import { printable } from "../base/text/clip.js";
import { lines } from "../base/text/markdown.js";
import type { Embedder } from "../budget/embedder.js";
import type { Config } from "../config/schema.js";
import type { SearchResult } from "../knowledge/indexing/searcher.js";
import { Knowledge } from "../knowledge/knowledge.js";
import { hasStore, openStore } from "../store/open.js";
import type { Store } from "../store/store.js";
import { waitForIndex } from "./knowledge/wait.js";
import { printableJson, warn } from "./output.js";
import { cliTexts } from "./texts.js";

/**
 * Returns the exit code. Only results go to standard output.
 * @param query undefined reads one query a line from standard input
 */
export async function runSearch(config: Config, query: string | undefined, json: boolean): Promise<number> {
  const store = config.EMBEDDING_MODEL || hasStore(config) ? await openStore(config) : undefined;
  const knowledge = new Knowledge({ config, store, log: createLogger("silent") });
  try {
    await knowledge.open(store && (await embedderOf(config, store, createLogger("warn", process.stderr))));
    const sources = new Map(knowledge.sourcesIn("everywhere").map(({ id, name }) => [id, name]));
    if (sources.size === 0) throw new SetupError(cliTexts().noKnowledge(config.KNOWLEDGE_DIR));
    await waitForIndex(knowledge);
    const queries =
      query === undefined ? createInterface({ input: process.stdin, crlfDelay: Infinity }) : [query];
    for await (const line of queries) {
      const found = line.trim()
        ? (await knowledge.search("everywhere", [line], "operator", NEVER)).results
        : [];
      const results = found.map((result) => ({ ...result, source: sources.get(result.source) ?? "" }));
      if (results.length === 0 && !json) warn(cliTexts().noMatch);
      await write(json ? asJson(results) : asText(results, sources.size > 1));
    }
    return 0;
  } catch (error) {
    // The reader has all it wants, as in `liaobot search | head`.
    if ((error as NodeJS.ErrnoException).code === "EPIPE") return 0;
    warn(error instanceof SetupError ? error.message : cliTexts().searchFailed(messageOf(error)));
    return error instanceof SetupError ? 2 : 1;
  } finally {
    await knowledge.close();
    await store?.database.close();
  }
}

/** On the bot's vectors and budget. */
export async function embedderOf(config: Config, store: Store, log: Logger): Promise<Embedder | undefined> {
  if (!config.EMBEDDING_MODEL) return undefined;
  const [{ Budget }, { connectEmbedder }] = await Promise.all([
    import("../budget/budget.js"),
    import("../budget/embedder.js"),
  ]);
  const budget = new Budget(store, config, log, Date.now);
  return connectEmbedder(
    config.EMBEDDING_MODEL,
    { config, budget, log, now: Date.now },
    await networkOf(config),
  );
}

function asJson(results: readonly SearchResult[]): string {
  const line = printableJson(
    results.map(({ file, score, text, source, title, link }) => ({
      file,
      score: +score.toPrecision(6),
      text,
      source,
      title,
      link,
    })),
  );
  return `${line}\n`;
}

function asText(results: readonly SearchResult[], namesSource: boolean): string {
  const describe = ({ source, file, score, link, text }: SearchResult): string =>
    `${lines([`${namesSource ? `${source}: ` : ""}${file} (${score.toFixed(1)})`, link, text])}\n\n`;
  return printable(results.map(describe).join(""));
}

function write(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(text, (error) => (error ? reject(error) : resolve()));
  });
}
