import type { Limiter } from "../base/flow/limiter.js";
import { type Clock, SECOND } from "../base/time/clock.js";
import { NO_USAGE, type Usage } from "../models/messages.js";
import type { Model, ModelRequest, ModelResponse } from "../models/model.js";
import { costOf, type Price, worstCaseCost } from "../models/prices.js";
import { estimateTokens } from "../models/tokens.js";
import type { Bill, Budget, Queueing } from "./budget.js";
import type { Payer } from "./payer.js";

export interface PricedModel {
  model: Model;
  price: Price;
}

export interface SizedRequest {
  request: ModelRequest;
  estimatedTokens: number;
  /** What the prompt cannot exceed. The reservation is made for this. */
  ceilingTokens: number;
  /** A lower ceiling, from what one model has counted. Another may count more, or see images that it did not. */
  counted?: { model: string; ceilingTokens: number } | undefined;
  /** The part of the estimate that is earlier turns. */
  historyTokens?: number;
}

export interface Attempt extends SizedRequest, Queueing {
  payer: Payer;
  signal: AbortSignal;
  onDraft?(text: string): void;
  /** The answer is complete, though not yet paid for. */
  onAnswered?: (() => void) | undefined;
  /** Runs after all waiting, and calls the request off, at no cost, by throwing. */
  beforeSend?: (() => Promise<void> | void) | undefined;
  onCost(dollars: number): void;
}

/** An interrupted call reports no usage, so its output is estimated from its time. Few models are faster. */
const TOKENS_PER_SECOND = 200;

export function searchesOf(model: Model, request: ModelRequest): number {
  return model.can.searchWeb ? request.maxSearches : 0;
}

export function worstCaseOf({ model, price }: PricedModel, sized: SizedRequest): number {
  const { request, counted } = sized;
  const { ceilingTokens } = counted?.model === model.id ? counted : sized;
  const searches = searchesOf(model, request);
  const cachesForAnHour = model.can.cacheForAnHour && Boolean(request.calledAt?.length);
  return worstCaseCost(
    { inputTokens: ceilingTokens, outputTokens: request.maxOutputTokens, searches, cachesForAnHour },
    price,
  );
}

/** The only way to a model: every attempt is reserved, rate-limited and paid for, however it ends. */
export class Meter {
  constructor(
    private readonly budget: Budget,
    private readonly limiter: Limiter,
    private readonly now: Clock,
  ) {}

  generate({ model, price }: PricedModel, attempt: Attempt): Promise<ModelResponse> {
    const { payer, request, signal, patienceMs, offTheClock } = attempt;
    const assumedInput = { ...NO_USAGE, input: attempt.estimatedTokens };
    let accepted: Usage | undefined;
    let writingSince: number | undefined;
    let billed: Usage | undefined;
    let draft = "";

    const onOutput = (): void => {
      writingSince ??= this.now();
    };
    const run = async (): Promise<ModelResponse> => {
      await attempt.beforeSend?.();
      const response = await model.generate(request, {
        signal,
        onAccepted: (usage) => {
          accepted = usage ?? assumedInput;
        },
        onOutput,
        onText: (delta) => {
          onOutput();
          draft += delta;
          attempt.onDraft?.(draft);
        },
        onRetract: () => {
          draft = "";
          attempt.onDraft?.(draft);
        },
        onBilled: (usage) => {
          billed = usage;
        },
      });
      if (response.stop === "end") attempt.onAnswered?.();
      return response;
    };

    const usageOfBrokenCall = (): Usage => {
      // A refused request is free. One that we aborted may still have been billed.
      if (!accepted && !signal.aborted) return NO_USAGE;
      const seconds = writingSince === undefined ? 0 : (this.now() - writingSince) / SECOND;
      const written = Math.max(estimateTokens(draft), seconds * TOKENS_PER_SECOND);
      const limit = request.maxOutputTokens * (searchesOf(model, request) + 1);
      return { ...(accepted ?? assumedInput), output: Math.min(Math.ceil(written), limit) };
    };
    const bill = (response: ModelResponse | undefined): Bill => {
      const usage = response?.usage ?? billed ?? usageOfBrokenCall();
      const dollars = usage.dollars ?? costOf(usage, price);
      attempt.onCost(dollars);
      return { dollars, usage, model: model.id };
    };

    const worstCase = worstCaseOf({ model, price }, attempt);
    const limiter = this.limiter;
    return this.budget.spend({ payer, worstCase, limiter, signal, patienceMs, offTheClock, run, bill });
  }
}
