import { SetupError } from "../base/errors.js";
import { abortable, backoffMs, pause, withDeadline } from "../base/flow/async.js";
import { Limiter, OverloadedError } from "../base/flow/limiter.js";
import type { Logger } from "../base/log.js";
import type { Network } from "../base/net/network.js";
import { head, wellFormed } from "../base/text/clip.js";
import { type Clock, MINUTE, SECOND } from "../base/time/clock.js";
import { modelPrice, modelSettings } from "../config/models.js";
import type { Config } from "../config/schema.js";
import {
  BadEmbeddingsError,
  connectEmbeddings,
  type EmbeddingModel,
  type Embeddings,
  MAX_INPUTS,
} from "../models/embeddings.js";
import { NO_USAGE } from "../models/messages.js";
import { ModelError } from "../models/model.js";
import { costOf, type Price } from "../models/prices.js";
import { modelTexts } from "../models/texts.js";
import { CEILING, estimateTokens } from "../models/tokens.js";
import { loadVectorLibrary, quantize, type Vector } from "../search/vectors.js";
import { type Bill, type Budget, OverBudgetError, type PaidWork } from "./budget.js";
import type { AnyPayer } from "./payer.js";

interface Dependencies {
  budget: Budget;
  log: Logger;
  now: Clock;
}

/** For the wait in our queue, and once more for the request. */
const QUERY_TIMEOUT_MS = 3 * SECOND;
/** After the server has failed, searches use keywords only for this long, so that they do not all wait for it. */
const OUTAGE_MS = 30 * SECOND;
const BATCH_TIMEOUT_MS = 2 * MINUTE;
const LOOK_EVERY_MS = SECOND;
const LONGEST_BACKOFF_MS = 5 * MINUTE;
/** Indexing leaves the rest of TOTAL_DAILY_USD to the members. */
const INDEXING_SHARE = 0.5;
/** A text that is too long for the model is halved, down to this many characters. */
const SHORTEST_CUT = 100;
/** Tokenizers add a few special tokens to each text. */
const TOKENS_PER_TEXT = 4;

export function connectEmbedder(
  id: string,
  parts: Dependencies & { config: Config },
  network: Network,
): Embedder {
  loadVectorLibrary();
  const model = connectEmbeddings(modelSettings(parts.config, id, network.fetch));
  const price = modelPrice(parts.config, id);
  if (!price) throw new SetupError(modelTexts().noPrice(id));
  return new Embedder(model, price, parts);
}

/** The only way to the embedding model: each request is reserved and paid for. */
export class Embedder {
  readonly id: string;
  readonly batchSize: number = MAX_INPUTS;
  readonly #queries = new Limiter({ concurrency: 8, perMinute: Infinity, shareFactor: 1 });
  readonly #indexing = new Limiter({ concurrency: 1, perMinute: Infinity });
  #dimensions: number | undefined;
  #downUntil = 0;
  #answers = 0;

  constructor(
    private readonly model: EmbeddingModel,
    private readonly price: Price,
    private readonly dependencies: Dependencies,
  ) {
    this.id = model.id;
  }

  /** As last seen. It changes if a server is given another model under the same name. */
  get dimensions(): number | undefined {
    return this.#dimensions;
  }

  /** Empty if the model is down or slow, or the payer's budget is spent: the search goes on without it. */
  async embedQueries(texts: readonly string[], payer: AnyPayer, signal: AbortSignal): Promise<Vector[]> {
    const { log, now } = this.dependencies;
    if (now() < this.#downUntil) return [];
    const answersBefore = this.#answers;
    const queueing = { payer, limiter: this.#queries, patienceMs: QUERY_TIMEOUT_MS };
    try {
      return await withDeadline(QUERY_TIMEOUT_MS, signal, (inTime, offTheClock) =>
        abortable(this.#embed(texts, { ...queueing, signal: inTime, offTheClock }), inTime),
      );
    } catch (error) {
      signal.throwIfAborted();
      // One member's budget, queue or text must not cost the others their search.
      const isOwn =
        error instanceof OverBudgetError || error instanceof OverloadedError || isAboutTheText(error);
      // A server that has answered another request meanwhile is busy, not down.
      if (!isOwn && this.#answers === answersBefore) this.#downUntil = now() + OUTAGE_MS;
      log.warn(
        { model: this.id, ...describe(error) },
        "a query was not embedded, so it is searched by words alone",
      );
      return [];
    }
  }

  /** Up to `batchSize` texts, at the operator's cost. One that the model refuses has no vector. */
  async embedDocuments(texts: readonly string[], signal: AbortSignal): Promise<(Vector | undefined)[]> {
    const vectors = await this.#indexUnlessRefused(texts, signal);
    if (vectors) return vectors;
    // This throws if the server refuses everything, and then no text is to blame.
    await this.#index(["test"], signal);
    const singly: (Vector | undefined)[] = [];
    for (const text of texts) singly.push(await this.#indexCutToFit(text, signal));
    return singly;
  }

  /** Runs `catchUp` every second until the signal aborts, and backs off while it fails. */
  async keepIndexing(what: string, signal: AbortSignal, catchUp: () => Promise<void>): Promise<void> {
    for (let failures = 0; !signal.aborted; ) {
      try {
        await catchUp();
        failures = 0;
        await pause(LOOK_EVERY_MS, signal);
      } catch (error) {
        if (signal.aborted) return;
        const why =
          error instanceof OverBudgetError ? "waits for tomorrow's budget" : "failed and will be tried again";
        if (failures++ === 0)
          this.dependencies.log.warn({ model: this.id, ...describe(error) }, `embedding ${what} ${why}`);
        const asked = Math.min((error as ModelError).retryAfterMs ?? 0, LONGEST_BACKOFF_MS);
        await pause(Math.max(asked, backoffMs(failures, LONGEST_BACKOFF_MS)), signal);
      }
    }
  }

  /** Models take from 512 tokens to 32,000, and do not say how many. */
  async #indexCutToFit(text: string, signal: AbortSignal): Promise<Vector | undefined> {
    for (let cut = text; ; cut = head(cut, Math.ceil(cut.length / 2))) {
      const vectors = await this.#indexUnlessRefused([cut], signal);
      if (vectors) return vectors[0];
      if (cut.length <= SHORTEST_CUT) break;
    }
    this.dependencies.log.warn(
      { model: this.id },
      "the model refuses a text, which is searched by words alone",
    );
    return undefined;
  }

  #indexUnlessRefused(texts: readonly string[], signal: AbortSignal): Promise<Vector[] | undefined> {
    return this.#index(texts, signal).catch((error: unknown) => {
      if (!isAboutTheText(error)) throw error;
      return undefined;
    });
  }

  async #index(texts: readonly string[], signal: AbortSignal): Promise<Vector[]> {
    const { budget } = this.dependencies;
    const worstCase = this.#costOf(texts, CEILING.text);
    if (
      worstCase > 0 &&
      (await budget.spentInAll()) + worstCase > budget.capsOf("operator").total * INDEXING_SHARE
    )
      throw new OverBudgetError("total_budget");
    return withDeadline(BATCH_TIMEOUT_MS, signal, (inTime) =>
      this.#embed(texts, { payer: "operator", limiter: this.#indexing, signal: inTime }),
    );
  }

  async #embed(
    given: readonly string[],
    work: Omit<PaidWork<Embeddings>, "worstCase" | "run" | "bill">,
  ): Promise<Vector[]> {
    // No server takes an empty text.
    const texts = given.map((text) => wellFormed(text).trim() || "-");
    let wasRefused = false;
    const run = (): Promise<Embeddings> =>
      this.model.embed(texts, work.signal).catch((error: unknown) => {
        wasRefused = error instanceof ModelError && !(error instanceof BadEmbeddingsError);
        throw error;
      });
    // A refused request is free. One that we aborted may still have been billed.
    const bill = (result: Embeddings | undefined): Bill => {
      const model = this.model.id;
      if (result?.tokens)
        return { model, dollars: costOf({ ...NO_USAGE, input: result.tokens }, this.price) };
      return { model, dollars: wasRefused ? 0 : this.#costOf(texts, estimateTokens) };
    };
    const worstCase = this.#costOf(texts, CEILING.text);
    const { budget } = this.dependencies;
    const { vectors } = await budget.spend({ ...work, worstCase, run, bill });
    this.#answers++;
    this.#dimensions = vectors[0]?.length;
    return vectors.map(quantize);
  }

  #costOf(texts: readonly string[], tokensOf: (text: string) => number): number {
    const input = texts.reduce((sum, text) => sum + tokensOf(text) + TOKENS_PER_TEXT, 0);
    return costOf({ ...NO_USAGE, input }, this.price);
  }
}

function isAboutTheText(error: unknown): boolean {
  return error instanceof ModelError && ["too_long", "filtered", "rejected"].includes(error.kind);
}

/** A server's reason may quote the text, so only `doctor` shows it. */
function describe(error: unknown): object {
  if (error instanceof OverBudgetError || error instanceof OverloadedError) return { kind: error.kind };
  return error instanceof ModelError ? { kind: error.kind, status: error.status } : { err: error };
}
