import { type OffTheClock, withDeadline } from "../base/flow/async.js";
import { callsOf, type ToolCall } from "../models/messages.js";
import { type Limits, trippedGuard } from "./guards.js";
import { type Failure, isBudgetFault, type Outcome, outcomeOf, textSoFar } from "./outcome.js";
import { type Guard, type ModelCall, newStep, type Step, type ToolResult } from "./step.js";

/** For display and metrics only: nothing that must survive a crash depends on an event. */
export type AgentEvent = { type: "draft"; text: string } | { type: "step"; index: number; step: Step };

export interface ModelTurn {
  steps: readonly Step[];
  /** Set when the model must answer now, without tools. */
  guard: Guard | undefined;
  signal: AbortSignal;
  /** Queueing for the model takes none of the turn's time, or a call would be paid for and then cut off. */
  offTheClock: OffTheClock;
  /** All the text of the current attempt so far. A retry starts again from nothing. */
  onDraft(text: string): void;
}

export interface ToolTurn {
  call: ToolCall;
  step: number;
  position: number;
  callsInStep: number;
  /** An earlier process called `markStarted` for this call and saved no result. */
  wasStarted: boolean;
  markStarted(): Promise<void>;
  signal: AbortSignal;
}

/** Everything outside the loop, which does no I/O of its own. */
export interface Agent {
  limits: Limits;
  signal: AbortSignal;
  callModel(turn: ModelTurn): Promise<ModelCall | Failure>;
  /** A tool's failure is a result like any other. */
  callTool(turn: ToolTurn): Promise<ToolResult>;
  checkpoint(steps: readonly Step[]): Promise<void>;
  emit(event: AgentEvent): void;
}

const CLOSING_CALL_MS = 20_000;

/**
 * Model, tools, model, until the answer. Every decision follows from the steps so far, so resuming after
 * a crash is only a matter of passing the steps that were saved.
 */
export async function runAgent(agent: Agent, saved: readonly Step[]): Promise<Outcome> {
  const steps = structuredClone([...saved]);
  const advanceFor = (ms: number, forced?: Guard): Promise<Outcome> =>
    withDeadline(ms, agent.signal, (signal, offTheClock) =>
      advance(agent, steps, { signal, offTheClock }, forced),
    );
  const outcome = await advanceFor(agent.limits.ms);
  if (outcome.kind !== "aborted" || agent.signal.aborted) return outcome;

  // Out of time. Tool results are worth one more short call; a half-written answer is used as it is.
  if (outcome.text || steps.length === 0)
    return { kind: "cut_short", reason: "deadline", text: outcome.text };
  const closing = await advanceFor(Math.min(CLOSING_CALL_MS, agent.limits.ms), "deadline");
  if (closing.kind !== "aborted" || agent.signal.aborted) return closing;
  return { kind: "cut_short", reason: "deadline", text: closing.text };
}

async function advance(
  agent: Agent,
  steps: Step[],
  { signal, offTheClock }: Pick<ModelTurn, "signal" | "offTheClock">,
  forced?: Guard,
): Promise<Outcome> {
  let draft = "";
  const onDraft = (text: string): void => {
    draft = textSoFar(steps) + text;
    agent.emit({ type: "draft", text: draft });
  };

  try {
    if (!forced) await runTools(agent, steps, signal);
    for (;;) {
      const outcome = outcomeOf(steps);
      if (outcome) return outcome;
      signal.throwIfAborted();

      const guard = forced ?? trippedGuard(steps, agent.limits);
      const call = await agent.callModel({ steps, guard, signal, offTheClock, onDraft });
      if (typeof call === "string") {
        if (guard) return { kind: "cut_short", reason: guard, text: textSoFar(steps).trim() };
        if (!isBudgetFault(call) || steps.length === 0) return { kind: "failed", reason: call };
        // A budget with no room for another step may have room for a closing call, which can be shortened.
        return await advance(agent, steps, { signal, offTheClock }, call);
      }
      const step = newStep(call, guard);
      steps.push(step);
      draft = "";
      await agent.checkpoint(steps);
      try {
        await runTools(agent, steps, signal);
      } finally {
        agent.emit({ type: "step", index: steps.length - 1, step });
      }
    }
  } catch (error) {
    if (signal.aborted) return { kind: "aborted", text: draft.trim() };
    throw error;
  }
}

/** Runs the last step's unfinished calls at once, and saves each result as it comes. */
async function runTools(agent: Agent, steps: Step[], signal: AbortSignal): Promise<void> {
  const step = steps.at(-1);
  if (!step) return;
  const calls = callsOf(step.content);
  const running = calls.map(async (call, position) => {
    if (typeof step.results[position] === "object") return;
    const record = (result: ToolResult | "started"): Promise<void> => {
      step.results[position] = result;
      return agent.checkpoint(steps);
    };
    const result = await agent.callTool({
      call,
      step: steps.length - 1,
      position,
      callsInStep: calls.length,
      wasStarted: step.results[position] === "started",
      markStarted: () => record("started"),
      signal,
    });
    await record(result);
  });
  // Waiting for all of them first means that no call outlives the loop.
  await Promise.allSettled(running);
  await Promise.all(running);
}
