import { z } from "zod";
import { originSchema } from "../base/place.js";
import {
  addUsage,
  assistantBlockSchema,
  callsOf,
  NO_USAGE,
  sourceSchema,
  stopReasonSchema,
  type ToolCall,
  type Usage,
  usageSchema,
} from "../models/messages.js";

/** "share_budget" keeps a part of the total for other servers, and "background_budget" a part for questions. */
export const BUDGET_FAULTS = [
  "member_budget",
  "server_budget",
  "share_budget",
  "background_budget",
  "total_budget",
] as const;

const guardSchema = z.enum(["steps", "tokens", "cost", "deadline", "repetition", ...BUDGET_FAULTS]);

/** Enough to cite a passage, and to tell whether it is still there. */
const passageRefSchema = z.object({
  /** Absent for what is in no document. */
  digest: z.number().optional(),
  /** What the model cites it by. */
  number: z.number().optional(),
  title: z.string(),
  link: z.string().optional(),
});

const toolResultSchema = z.object({
  content: z.string(),
  display: z.string().optional(),
  isCredit: z.boolean().optional(),
  borrowed: z.boolean().optional(),
  sources: z.array(originSchema).optional(),
  passages: z.array(passageRefSchema).optional(),
  confidential: z.boolean().optional(),
  pages: z.array(sourceSchema).optional(),
  cost: z.number().optional(),
  /** It comes from a tool that not everyone in the chat may use, so the bot itself never posts it. */
  isRestricted: z.boolean().optional(),
  isError: z.boolean(),
  startedAt: z.number(),
  ms: z.number(),
});

const modelCallSchema = z.object({
  model: z.string(),
  /** The model that was asked first and was down. */
  insteadOf: z.string().optional(),
  content: z.array(assistantBlockSchema),
  stop: stopReasonSchema,
  sources: z.array(sourceSchema),
  usage: usageSchema,
  /** Our estimate of the prompt, against which `usage` corrects later estimates. */
  estimatedTokens: z.number(),
  /** The part of that estimate that was earlier turns, which tells how many of them `usage` has counted. */
  historyTokens: z.number().optional(),
  /** The positions of the earlier turns that the prompt left out after a rejection. */
  setAside: z.array(z.number()).optional(),
  /** In dollars, failed attempts included. */
  cost: z.number(),
  startedAt: z.number(),
  ms: z.number(),
});

/** One model call and the tool calls that it asked for. */
export const stepSchema = modelCallSchema.extend({
  /** Set on the closing call that a guard forces, in which the model may not use tools. */
  guard: guardSchema.optional(),
  /** One entry a call. "started" marks a call that must not run twice. */
  results: z.array(z.union([toolResultSchema, z.enum(["waiting", "started"])])),
});

export type PassageRef = z.infer<typeof passageRefSchema>;
export type Guard = z.infer<typeof guardSchema>;
export type ToolResult = z.infer<typeof toolResultSchema>;
export type ModelCall = z.infer<typeof modelCallSchema>;
export type Step = z.infer<typeof stepSchema>;

export interface Exchange {
  call: ToolCall;
  /** Undefined while the call is unfinished. */
  result: ToolResult | undefined;
}

export function exchangesOf(step: Step): Exchange[] {
  return callsOf(step.content).map((call, position) => {
    const result = step.results[position];
    return { call, result: typeof result === "object" ? result : undefined };
  });
}

/** Keeps only what is safe to act on: nothing of a refusal, and no call that may have been cut off. */
export function newStep(call: ModelCall, guard: Guard | undefined): Step {
  const discarded = call.stop === "refusal" || call.stop === "malformed";
  const mayCallTools = call.stop === "tool_calls" && guard === undefined;
  const content = discarded ? [] : call.content.filter((block) => mayCallTools || block.type !== "tool_call");
  return { ...call, content, guard, results: callsOf(content).map(() => "waiting") };
}

export const NOT_KEPT = "(Not kept. Call the tool again if you need it.)";

/** A step as it is stored. A turn that is recovered has to fetch other people's messages again. */
export function withoutBorrowed(step: Step): Step {
  const dropped = { content: NOT_KEPT, sources: undefined };
  const results = step.results.map((one) =>
    typeof one === "object" && one.borrowed ? { ...one, ...dropped } : one,
  );
  return { ...step, results };
}

/** The steps as they are kept once the turn is over, or undefined if that changes nothing. */
export function asKept(steps: readonly Step[]): Step[] | undefined {
  return steps.flatMap(exchangesOf).some(({ result }) => result?.confidential)
    ? steps.map(stepAsKept)
    : undefined;
}

function stepAsKept(step: Step): Step {
  const confidential = exchangesOf(step).flatMap(({ call, result }) => (result?.confidential ? call : []));
  return {
    ...step,
    content: step.content.map((block) =>
      block.type === "tool_call" && confidential.includes(block) ? withoutInput(block) : block,
    ),
    results: step.results.map((result) =>
      typeof result === "object" && result.confidential ? { ...result, display: undefined } : result,
    ),
  };
}

/** The names stay, so that the model does not learn from its own history to leave them out. */
export function withoutInput(call: ToolCall): ToolCall {
  const names = Object.keys(JSON.parse(call.arguments.trim() || "{}") ?? {});
  return {
    ...call,
    arguments: JSON.stringify(Object.fromEntries(names.map((name) => [name, "(not kept)"]))),
  };
}

/** Of the model calls and of the tools that say what they cost. */
export function costOfSteps(steps: readonly Step[]): number {
  const calls = steps.flatMap((step) => [step, ...step.results]);
  return calls.reduce((sum, call) => sum + (typeof call === "object" ? (call.cost ?? 0) : 0), 0);
}

export function usageOfSteps(steps: readonly Step[]): Usage {
  return steps.map(({ usage }) => usage).reduce(addUsage, NO_USAGE);
}
