import { isObject } from "../base/json.js";
import { promptTokens, type ToolCall } from "../models/messages.js";
import { costOfSteps, exchangesOf, type Guard, NOT_KEPT, type Step } from "./step.js";

/** Infinity switches a limit off. */
export interface Limits {
  steps: number;
  tokens: number;
  dollars: number;
  ms: number;
}

/** The reason, if there is one, why the next model call must be the last. */
export function trippedGuard(steps: readonly Step[], limits: Limits): Guard | undefined {
  const tokens = steps.reduce((sum, step) => sum + promptTokens(step.usage) + step.usage.output, 0);
  if (isRepeating(steps)) return "repetition";
  if (steps.length >= limits.steps) return "steps";
  if (tokens >= limits.tokens) return "tokens";
  if (costOfSteps(steps) >= limits.dollars) return "cost";
  return undefined;
}

/**
 * Two steps running that ask for nothing new catch a repeated call, a repeated batch and a cycle of any
 * length. A third identical call and result catches a repeat that hides among fresh calls. A single
 * repeat is allowed: it may be a retry, or a look at something that has changed.
 */
function isRepeating(steps: readonly Step[]): boolean {
  const seenCalls = new Set<string>();
  const timesAnswered = new Map<string, number>();
  let staleSteps = 0;
  // After a crash the model is told to ask again for what was not kept.
  const kept = steps.map((step) => exchangesOf(step).filter(({ result }) => result?.content !== NOT_KEPT));
  for (const exchanges of kept.filter((list) => list.length > 0)) {
    const calls = exchanges.map(({ call }) => signatureOf(call));
    staleSteps = calls.every((call) => seenCalls.has(call)) ? staleSteps + 1 : 0;
    for (const call of calls) seenCalls.add(call);
    for (const answered of new Set(exchanges.map(({ result }, at) => `${calls[at]}${result?.content}`))) {
      timesAnswered.set(answered, (timesAnswered.get(answered) ?? 0) + 1);
    }
  }
  return staleSteps >= 2 || [...timesAnswered.values()].some((times) => times >= 3);
}

/** The same for calls that differ only in spacing or in the order of keys. */
function signatureOf(call: ToolCall): string {
  try {
    return call.name + JSON.stringify(JSON.parse(call.arguments), sortKeys);
  } catch {
    return call.name + call.arguments;
  }
}

function sortKeys(_key: string, value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
