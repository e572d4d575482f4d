import { formatDollars } from "../../base/text/figures.js";
import type { Usage } from "../messages.js";
import type { Model, ModelRequest, ModelResponse } from "../model.js";
import { costOf, type Price, worstCaseCost } from "../prices.js";
import { CEILING, sizeOfMessages, sizeOfPreamble } from "../tokens.js";
import { liveTexts } from "./live-texts.js";

export interface TrialLimits {
  dollars: number;
  outputTokens: number;
  signal: AbortSignal;
}

/** The next call could cost more than is left, and was not made. */
export class OverAllowance extends Error {}

/** A few paid calls to one model. It needs no store, so it can run beside the bot. */
export class Trial {
  readonly responses: ModelResponse[] = [];
  dollars = 0;
  /** A call broke off before it was counted, so `dollars` holds its worst case. */
  isUpperBound = false;

  constructor(
    readonly model: Model,
    readonly price: Price,
    readonly limits: TrialLimits,
  ) {}

  async call(prompt: Omit<ModelRequest, "maxOutputTokens" | "maxSearches">): Promise<ModelResponse> {
    const { dollars: allowance, outputTokens, signal } = this.limits;
    signal.throwIfAborted();
    const messages = [...prompt.history.flat(), ...prompt.current];
    const inputTokens =
      sizeOfPreamble(prompt.system, prompt.tools, CEILING) + sizeOfMessages(messages, CEILING);
    const worstCase = worstCaseCost({ inputTokens, outputTokens, searches: 0 }, this.price);
    if (this.dollars + worstCase > allowance) {
      throw new OverAllowance(liveTexts().overAllowance(formatDollars(worstCase), formatDollars(allowance)));
    }

    let isAccepted = false;
    let billed: Usage | undefined;
    try {
      const response = await this.model.generate(
        { ...prompt, maxOutputTokens: outputTokens, maxSearches: 0 },
        {
          signal,
          onAccepted(): void {
            isAccepted = true;
          },
          onBilled(usage: Usage): void {
            billed = usage;
          },
          onText(): void {},
        },
      );
      billed = response.usage;
      this.responses.push(response);
      return response;
    } finally {
      if (billed) this.dollars += billed.dollars ?? costOf(billed, this.price);
      else if (isAccepted || signal.aborted) {
        this.dollars += worstCase;
        this.isUpperBound = true;
      }
    }
  }
}
