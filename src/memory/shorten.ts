// How a turn's closing call is made cheap enough for what is left of a budget.

import type { Step } from "../agent/step.js";
import { lastThatFit } from "../base/flow/batch.js";
import type { ModelRequest } from "../models/model.js";
import { headTokens } from "../models/tokens.js";
import type { Window } from "./memory.js";

interface Content<Preamble> {
  preamble: Preamble;
  window: Window;
  steps: readonly Step[];
}

const OUTPUT_TOKENS = { least: 1024, most: 4096 };
const CUT = "\n[Cut here, to save budget.]";

/** With no searches, a short answer, and about `tokens` each for the earlier turns and for the tools' results. */
export function shortened<Preamble extends Pick<ModelRequest, "maxOutputTokens" | "maxSearches">>(
  { preamble, window, steps }: Content<Preamble>,
  tokens: number,
): Content<Preamble> {
  const output = Math.min(OUTPUT_TOKENS.most, Math.max(OUTPUT_TOKENS.least, Math.floor(tokens)));
  const perResult = tokens / steps.flatMap(({ results }) => results).length;
  return {
    preamble: { ...preamble, maxSearches: 0, maxOutputTokens: Math.min(preamble.maxOutputTokens, output) },
    window: { ...window, turns: lastThatFit(window.turns, tokens, (turn) => turn.tokens) },
    steps: steps.map((step) => ({
      ...step,
      results: step.results.map((result) =>
        typeof result === "object" ? { ...result, content: cut(result.content, perResult) } : result,
      ),
    })),
  };
}

function cut(content: string, tokens: number): string {
  const kept = headTokens(content, tokens) + CUT;
  return kept.length < content.length ? kept : content;
}
