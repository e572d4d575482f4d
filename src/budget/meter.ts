import type { Limiter } from "../base/flow/limiter.js";
import { memberKey } from "../base/place.js";
import { type Clock, SECOND } from "../base/time/clock.js";
import { NO_USAGE, type Usage } from "../models/messages.js";
import type { Model, ModelRequest, ModelResponse } from "../models/model.js";
import { costOf, type Price, worstCaseCost } from "../models/prices.js";
import { estimateTokens } from "../models/tokens.js";
import type { Budget, Payer } from "./budget.js";

export interface PricedModel {
  model: Model;
  price: Price;
}

export interface SizedRequest {
  request: ModelRequest;
  estimatedTokens: number;
  /** What the prompt cannot exceed. The reservation is made for this. */
  ceilingTokens: number;
}

export interface Attempt extends SizedRequest {
  payer: Payer;
  signal: AbortSignal;
  onDraft(text: string): void;
  onCost(dollars: number): void;
}

/** A broken call reports no output, and its reasoning is hidden. Few models write faster than this. */
const TOKENS_PER_SECOND = 200;

export function worstCaseOf({ model, price }: PricedModel, { request, ceilingTokens }: SizedRequest): number {
  const searches = model.can.searchWeb ? request.maxSearches : 0;
  const cachesForAnHour = model.can.cacheForAnHour && Boolean(request.calledAt?.length);
  return worstCaseCost(
    { inputTokens: ceilingTokens, outputTokens: request.maxOutputTokens, searches, cachesForAnHour },
    price,
  );
}

/** The only way to a model: every attempt is reserved, rate-limited and paid for, however it ends. */
export class Meter {
  readonly #budget: Budget;
  readonly #limiter: Limiter;
  readonly #now: Clock;

  constructor(budget: Budget, limiter: Limiter, now: Clock) {
    this.#budget = budget;
    this.#limiter = limiter;
    this.#now = now;
  }

  async generate({ model, price }: PricedModel, attempt: Attempt): Promise<ModelResponse> {
    const { payer, request, signal } = attempt;
    const reservation = await this.#budget.reserve(payer, worstCaseOf({ model, price }, attempt), signal);

    let sentAt: number | undefined;
    let accepted: Usage | undefined;
    let billed: Usage | undefined;
    let draft = "";
    let response: ModelResponse | undefined;
    const assumedInput = { ...NO_USAGE, input: attempt.estimatedTokens };
    const usageOfBrokenCall = (): Usage => {
      // A refused request is free. One that we cut off may have been taken without our hearing of it.
      if (sentAt === undefined || (!accepted && !signal.aborted)) return NO_USAGE;
      const written = Math.max(estimateTokens(draft), ((this.#now() - sentAt) / SECOND) * TOKENS_PER_SECOND);
      return { ...(accepted ?? assumedInput), output: Math.min(Math.ceil(written), request.maxOutputTokens) };
    };

    try {
      response = await this.#limiter.run(memberKey(payer.place, payer.member), signal, () => {
        sentAt = this.#now();
        return model.generate(request, {
          signal,
          onAccepted: (usage) => {
            accepted = usage ?? assumedInput;
          },
          onText: (delta) => {
            draft += delta;
            attempt.onDraft(draft);
          },
          onRetract: () => {
            draft = "";
            attempt.onDraft(draft);
          },
          onBilled: (usage) => {
            billed = usage;
          },
        });
      });
      return response;
    } finally {
      const usage = response?.usage ?? billed ?? usageOfBrokenCall();
      const cost = usage.dollars ?? costOf(usage, price);
      attempt.onCost(cost);
      await this.#budget.settle(reservation, cost, usage);
    }
  }
}
