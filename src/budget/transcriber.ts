import { backoffMs, retrying, withDeadline } from "../base/flow/async.js";
import { Limiter } from "../base/flow/limiter.js";
import type { Logger } from "../base/log.js";
import type { Network } from "../base/net/network.js";
import { MINUTE, SECOND } from "../base/time/clock.js";
import { modelPrice, modelSettings } from "../config/models.js";
import type { Config } from "../config/schema.js";
import { NO_USAGE } from "../models/messages.js";
import { ModelError } from "../models/model.js";
import { costOf, type Price } from "../models/prices.js";
import {
  type Audio,
  connectSpeechModel,
  type SpeechModel,
  type Transcript,
} from "../models/transcription.js";
import type { Bill, Budget } from "./budget.js";
import type { Payer } from "./payer.js";
import { isUnbilled } from "./unbilled.js";

const CONCURRENCY = 8;
const TIMEOUT_MS = 2 * MINUTE;
const ATTEMPTS = 3;
const LONGEST_WAIT_MS = 10 * SECOND;

/** Some providers bill a shorter recording as this long. */
const SHORTEST_BILLED_SECONDS = 10;
/** Allowances for a call whose tokens are not known: above the densest encoding, and the fastest speech. */
const TOKENS_PER_SECOND = { input: 35, output: 20 };
/** A model that gets stuck in a loop writes up to this many tokens, however short the recording. */
const RUNAWAY_TOKENS = 2000;

export function connectTranscriber(
  id: string,
  { config, budget, log }: { config: Config; budget: Budget; log: Logger },
  network: Network,
): Transcriber {
  const model = connectSpeechModel(modelSettings(config, id, network.fetch));
  // Loading the settings has made sure that every model has a price.
  return new Transcriber(model, modelPrice(config, id) as Price, budget, log);
}

/** The only way to the speech model: each attempt is reserved and paid for. */
export class Transcriber {
  readonly #limiter = new Limiter({ concurrency: CONCURRENCY, perMinute: Infinity });

  constructor(
    private readonly model: SpeechModel,
    private readonly price: Price,
    private readonly budget: Budget,
    private readonly log: Logger,
  ) {}

  /** Undefined if the provider fails. Rejects as `Budget.spend` does. */
  async transcribe(audio: Audio, payer: Payer, signal: AbortSignal): Promise<string | undefined> {
    const waitMs = (err: unknown, failures: number): number | undefined => {
      if (!(err instanceof ModelError)) return undefined;
      this.log.warn({ turn: payer.turnId, model: this.model.id, failures, err }, "transcription failed");
      // An attempt that may have been billed is not repeated.
      if (err.kind !== "unavailable" || !isFree(err) || failures >= ATTEMPTS) return undefined;
      const wait = err.retryAfterMs ?? backoffMs(failures, LONGEST_WAIT_MS);
      return wait <= LONGEST_WAIT_MS ? wait : undefined;
    };
    try {
      return (await retrying(() => this.#attempt(audio, payer, signal), waitMs, signal)).text;
    } catch (error) {
      if (error instanceof ModelError) return undefined;
      throw error;
    }
  }

  #attempt(audio: Audio, payer: Payer, signal: AbortSignal): Promise<Transcript> {
    let failure: unknown;
    const run = (): Promise<Transcript> =>
      withDeadline(TIMEOUT_MS, signal, (inTime) =>
        this.model.transcribe(audio, inTime).catch((error: unknown) => {
          failure = inTime.aborted ? new ModelError("unavailable", { reason: "No answer in time." }) : error;
          throw failure;
        }),
      );
    const bill = (transcript: Transcript | undefined): Bill => ({
      model: this.model.id,
      dollars: isFree(failure) ? 0 : this.#costOf(audio, transcript?.usage),
    });
    const worstCase = Math.max(this.#costOf(audio), this.#costOf(audio, { output_tokens: RUNAWAY_TOKENS }));
    return this.budget.spend({ payer, worstCase, limiter: this.#limiter, signal, run, bill });
  }

  #costOf(audio: Audio, reported: Transcript["usage"] = {}): number {
    // OpenRouter says what it has charged.
    if (reported.cost) return reported.cost;
    const seconds = Math.ceil(Math.max(audio.seconds, reported.seconds ?? 0, SHORTEST_BILLED_SECONDS));
    if (this.price.minute !== undefined) return (seconds / 60) * this.price.minute;
    const input = reported.input_tokens || seconds * TOKENS_PER_SECOND.input;
    const output = reported.output_tokens || seconds * TOKENS_PER_SECOND.output;
    return costOf({ ...NO_USAGE, input, output }, this.price);
  }
}

function isFree(failure: unknown): boolean {
  return failure instanceof ModelError && isUnbilled(failure.status, failure.reason);
}
