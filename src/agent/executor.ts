import {
  BrokenCircuitError,
  type CircuitBreakerPolicy,
  ConsecutiveBreaker,
  circuitBreaker,
  handleWhen,
} from "cockatiel";
import { messageOf, ToolError } from "../base/errors.js";
import { abortable, withDeadline } from "../base/flow/async.js";
import type { Limiter } from "../base/flow/limiter.js";
import type { Logger } from "../base/log.js";
import { type Member, memberKey, serverKey } from "../base/place.js";
import { clip, wellFormed } from "../base/text/clip.js";
import { type Clock, SECOND } from "../base/time/clock.js";
import { headTokens } from "../models/tokens.js";
import type { ToolTurn } from "./loop.js";
import type { ToolResult } from "./step.js";
import type { Tool, ToolContext, ToolOutput } from "./tool.js";

export interface Execution extends ToolTurn {
  /** The tools that this member is offered. No other can run. */
  tools: readonly Tool[];
  context: Omit<ToolContext, "signal">;
  /** Of the result. A longer one is cut as it enters, so that it never fills the context window. */
  maxTokens: number;
  approve(tool: Tool): Promise<"approved" | "denied" | "unanswered">;
}

/** A member who is on no allow list. */
const ANYONE: Member = { id: "", name: "", roles: [] };
const MAX_CALLS_PER_STEP = 32;
const MAX_DISPLAY_LENGTH = 1500;
const FAILURES_TO_OPEN = 5;
const BREAKER_PAUSE_SECONDS = 30;

/** Runs tool calls under the rate limit, a timeout and a breaker. Every failure becomes a result. */
export class ToolExecutor {
  readonly #breakers = new Map<string, CircuitBreakerPolicy>();

  constructor(
    private readonly limiter: Limiter,
    private readonly log: Logger,
    private readonly now: Clock,
  ) {}

  /** Rejects only when the turn is aborted, which leaves the call unfinished. */
  async execute(execution: Execution): Promise<ToolResult> {
    let startedAt = this.now();
    let isRestricted: true | undefined;
    const result = (output: ToolOutput, isError: boolean): ToolResult => ({
      content: capped(wellFormed(output.content), execution.maxTokens),
      display: output.display && clip(wellFormed(output.display), MAX_DISPLAY_LENGTH),
      isCredit: output.isCredit,
      borrowed: output.borrowed,
      sources: output.sources,
      passages: output.passages,
      confidential: output.confidential,
      pages: output.pages,
      cost: output.cost,
      isRestricted,
      isError,
      startedAt,
      ms: this.now() - startedAt,
    });

    try {
      const { tool, input } = await admit(execution);
      const { place, member } = execution.context;
      if (place.server !== undefined && tool.isOpenTo?.(ANYONE, place) === false) isRestricted = true;
      const party = { server: serverKey(place) ?? "direct", member: memberKey(place, member) };
      const output = await this.limiter.run(party, execution.signal, async () => {
        if (tool.recovery === "never") await execution.markStarted();
        startedAt = this.now();
        return this.#breakerOf(tool).execute(() => this.#run(tool, input, execution));
      });
      return result(output, false);
    } catch (error) {
      execution.signal.throwIfAborted();
      return result({ content: explain(error) }, true);
    }
  }

  #run(tool: Tool, input: unknown, execution: Execution): Promise<ToolOutput> {
    return withDeadline(tool.timeoutMs, execution.signal, async (signal) => {
      try {
        signal.throwIfAborted();
        return await abortable(
          tool.run(input, { ...execution.context, signal, maxTokens: execution.maxTokens }),
          signal,
        );
      } catch (error) {
        // Neither a bad call nor a stopped turn says anything about the service.
        if (error instanceof ToolError) throw error;
        if (execution.signal.aborted) throw new ToolError("The turn was stopped.");
        this.log.warn({ tool: tool.name, timedOut: signal.aborted, err: error }, "tool failed");
        throw signal.aborted ? new Error(`It timed out after ${tool.timeoutMs / SECOND} seconds.`) : error;
      }
    });
  }

  #breakerOf({ service }: Tool): CircuitBreakerPolicy {
    const breaker =
      this.#breakers.get(service) ??
      circuitBreaker(
        handleWhen((error) => !(error instanceof ToolError)),
        { halfOpenAfter: BREAKER_PAUSE_SECONDS * SECOND, breaker: new ConsecutiveBreaker(FAILURES_TO_OPEN) },
      );
    this.#breakers.set(service, breaker);
    return breaker;
  }
}

/** Throws a ToolError for a call that must not run. */
async function admit(execution: Execution): Promise<{ tool: Tool; input: unknown }> {
  const { call, tools } = execution;
  if (execution.wasStarted) {
    throw new ToolError(
      "The bot restarted during this call, so its outcome is unknown. Do not repeat it: tell the member.",
    );
  }
  if (execution.position >= MAX_CALLS_PER_STEP) {
    throw new ToolError(`Not run: at most ${MAX_CALLS_PER_STEP} calls are allowed in one step.`);
  }
  const tool = tools.find(({ name }) => name === call.name);
  if (!tool)
    throw new ToolError(
      `Unknown tool "${call.name}". The tools are: ${tools.map(({ name }) => name).join(", ")}.`,
    );

  let input: unknown;
  try {
    input = JSON.parse(call.arguments.trim() || "{}");
  } catch (error) {
    throw new ToolError(`The arguments are not valid JSON: ${messageOf(error)}`);
  }

  const approval = tool.mayApprove ? await execution.approve(tool) : "approved";
  if (approval === "denied") throw new ToolError("Not run: approval was denied. Do not ask again.");
  if (approval === "unanswered") throw new ToolError("Not run: nobody approved the call in time.");
  return { tool, input };
}

function explain(error: unknown): string {
  if (error instanceof ToolError) return error.message;
  if (error instanceof BrokenCircuitError) {
    return (
      `This tool is temporarily unavailable: its service failed ${FAILURES_TO_OPEN} times in a row. ` +
      `It will be tried again within ${BREAKER_PAUSE_SECONDS} seconds. Answer without it.`
    );
  }
  return `The tool failed. ${messageOf(error)}`;
}

function capped(content: string, maxTokens: number): string {
  const kept = headTokens(content, maxTokens);
  if (kept.length < content.length) return `${kept}\n[Cut: ${content.length - kept.length} more characters.]`;
  return content.trim() ? content : "(no output)";
}
