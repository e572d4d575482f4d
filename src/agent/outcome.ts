import { textOf } from "../models/messages.js";
import type { ModelFault } from "../models/model.js";
import { isRemark } from "./remark.js";
import { BUDGET_FAULTS, type Guard, type Step } from "./step.js";

/** Why an answer was cut short. */
export type Shortfall = Guard | "max_tokens" | "context_full" | "empty";
export type BudgetFault = (typeof BUDGET_FAULTS)[number];
export type Failure = ModelFault | BudgetFault | "malformed" | "overloaded";

/** How a run of the loop ended. `text` is the best answer there is, and may be empty. */
export type Outcome =
  | { kind: "answered"; text: string }
  | { kind: "cut_short"; reason: Shortfall; text: string }
  | { kind: "failed"; reason: Failure }
  | { kind: "aborted"; text: string };

export function isBudgetFault(reason: string | undefined): reason is BudgetFault {
  return BUDGET_FAULTS.some((fault) => fault === reason);
}

/** The outcome that the last step settles, or undefined if the model is to be called again. */
export function outcomeOf(steps: readonly Step[]): Outcome | undefined {
  const last = steps.at(-1);
  if (!last) return undefined;
  const text = (textSoFar(steps.slice(0, -1)) + textOf(last.content)).trim();
  if (last.stop === "refusal") return { kind: "failed", reason: "refusal" };
  if (last.guard) return { kind: "cut_short", reason: last.guard, text };
  if (last.results.length > 0) return undefined;
  switch (last.stop) {
    case "paused":
      return undefined;
    case "malformed":
      return steps.at(-2)?.stop === "malformed" ? { kind: "failed", reason: "malformed" } : undefined;
    case "max_tokens":
    case "context_full":
      return { kind: "cut_short", reason: last.stop, text };
    case "end":
    case "tool_calls":
      return text ? { kind: "answered", text } : { kind: "cut_short", reason: "empty", text };
  }
}

/** What earlier steps have written of the answer. A paused response is the first half of the next one. */
export function textSoFar(steps: readonly Step[]): string {
  const texts = steps.map(({ content, stop }) => {
    const text = textOf(content);
    if (stop === "paused") return text;
    return isRemark(text) ? "" : `${text.trim()}\n\n`;
  });
  return texts.join("");
}
