import type { Limits } from "../../agent/guards.js";
import { type Agent, type ModelTurn, runAgent, type ToolTurn } from "../../agent/loop.js";
import { type Failure, isBudgetFault, type Outcome, outcomeOf } from "../../agent/outcome.js";
import { exchangesOf, type ModelCall, type Step, type ToolResult } from "../../agent/step.js";
import type { Tool } from "../../agent/tool.js";
import { abortable, type OffTheClock } from "../../base/flow/async.js";
import type { Member, Origin, Place } from "../../base/place.js";
import { MINUTE, SECOND } from "../../base/time/clock.js";
import { payerOf } from "../../budget/payer.js";
import { withoutGonePassages } from "../../knowledge/quoting.js";
import { type ContextBlock, renderContext } from "../../memory/context.js";
import { type Preamble, type Prompt, singleRequest } from "../../memory/prompt.js";
import { ON_TOOLS, onStorage, systemPrompt } from "../../memory/system-prompt.js";
import type { Message } from "../../models/messages.js";
import type { ToolSpec } from "../../models/model.js";
import { Interruption } from "../../turn/interruption.js";
import { endingOf, type Result, type Turn } from "../../turn/turn.js";
import { WEB_SEARCH_TOOL } from "../access/policies.js";
import type { Bot } from "../bot.js";
import { preferencesOf } from "../preferences.js";
import type { Work } from "./kind.js";

/** One run of the loop. A turn may have many, in the same journal. */
export interface Round {
  prompt: Pick<Prompt, "build" | "retreat" | "economize" | "shorten"> & Partial<Pick<Prompt, "setAside">>;
  tools: readonly Tool[];
  limits: Limits;
  /** Where in the turn's steps this round begins. */
  firstStep: number;
  /** When the earlier turns called the model, if this round shares the start of its prompt with them. */
  earlierCalls?: readonly number[];
  /** The steps of the earlier turns that the prompt shows. */
  earlierSteps?: readonly Step[];
  onDraft?(text: string): void;
  onAnswered?(): void;
  /** Told how long each call has queued for the model, which the round's own time leaves out. */
  onQueued?(ms: number): void;
}

const MAX_SEARCHES_PER_CALL = 3;
const MAX_RESULT_TOKENS = 25_000;
const CONTEXT_SHARE = 0.25;
const SINGLE_CALL_LIMITS = { steps: 2, tokens: Infinity, dollars: Infinity, ms: 2 * MINUTE };

/** The start of an ordinary chat turn's prompt: the system prompt and the tools. */
export function preambleOf({ bot, kind, channel, journal }: Work): Preamble & { tools: Tool[] } {
  const { place, member } = journal.turn.request;
  const { config } = bot;
  return {
    system: chatSystemPrompt(bot, channel.persona),
    tools: bot.hooks.toolsFor(place, member, kind.isUnattended),
    toolChoice: "auto",
    maxOutputTokens: config.MAX_OUTPUT_TOKENS,
    maxSearches: searchesItself(bot, place) ? MAX_SEARCHES_PER_CALL : 0,
  };
}

export function chatSystemPrompt({ config, hooks }: Bot, persona: string | undefined): string {
  return systemPrompt(
    config.SYSTEM_PROMPT,
    persona,
    ON_TOOLS,
    onStorage(config.RETENTION_DAYS),
    hooks.manual,
  );
}

/** The names of the tools that a member is offered in a place, the provider's own search among them. */
export function offeredToolNames(bot: Bot, place: Place, member: Member): string[] {
  const names = bot.hooks.toolsFor(place, member).map(({ name }) => name);
  return searchesItself(bot, place) ? [...names, WEB_SEARCH_TOOL] : names;
}

/** Whether the model may use its provider's own web search, which is no tool of ours. */
export function searchesItself({ config, access }: Bot, place: Place): boolean {
  return config.WEB_SEARCH === "on" && !access.policies.isOff(WEB_SEARCH_TOOL, place);
}

/** What features tell the model. Gathered once, as a change between steps would void the cache and the reasoning. */
export async function contextOf(
  { bot, journal, signal, beforeSend }: Work,
  own: readonly ContextBlock[] = [],
): Promise<{
  blocks: ContextBlock[];
  messages: Message[];
  isWhole: boolean;
  beforeSend: Work["beforeSend"];
}> {
  const { blocks, isWhole } = await abortable(bot.hooks.context(journal.turn), signal);
  const all = [...blocks, ...own];
  return {
    blocks: all,
    messages: renderContext(all, bot.memory.capacity * CONTEXT_SHARE),
    isWhole,
    async beforeSend(): Promise<void> {
      for (const block of all) if (await block.isOutdated?.()) throw new Interruption("outdated");
      await beforeSend();
    },
  };
}

/** Connects the loop to the model, the tools and the journal, and runs it. */
export function runRound(work: Work, round: Round): Promise<Outcome> {
  const { bot, journal, signal } = work;
  const earlier = journal.turn.steps.slice(0, round.firstStep);
  const agent: Agent = {
    limits: round.limits,
    signal,
    callModel: (turn) => callModel(work, round, turn),
    callTool: (turn) => callTool(work, round, turn),
    async checkpoint(steps): Promise<void> {
      // The step that settles the outcome is written with the reply, or with the state between rounds.
      if (outcomeOf(steps)) journal.stage([...earlier, ...steps]);
      else await journal.save({ steps: [...earlier, ...steps] });
    },
    emit(event): void {
      if (event.type === "draft") round.onDraft?.(event.text);
      else bot.activity.emit("step", journal.turn, round.firstStep + event.index, event.step);
    },
  };
  return runAgent(agent, journal.turn.steps.slice(round.firstStep));
}

async function callModel(
  work: Work,
  { prompt, earlierCalls = [], earlierSteps = [], onAnswered, onQueued }: Round,
  turn: ModelTurn,
): Promise<ModelCall | Failure> {
  const { bot, kind, journal, channel, beforeSend } = work;
  const { steps, guard, signal, onDraft } = turn;
  const offTheClock: OffTheClock = (wait) => {
    const since = bot.now();
    return turn.offTheClock(wait).finally(() => onQueued?.(bot.now() - since));
  };
  const payer = payerOf(journal.turn, kind);
  // A turn that has been paid for in part is not turned away.
  const patienceMs = journal.turn.steps.length === 0 ? bot.config.TURN_TIMEOUT_SECONDS * SECOND : undefined;
  for (;;) {
    const shown = withoutGonePassages(bot.knowledge, journal.turn.request.place, steps);
    const sized = prompt.build(shown, guard);
    // Forbidding tools voids the cached messages, so no later call can read what a closing call writes.
    const calledAt = guard
      ? []
      : [...earlierCalls, ...journal.turn.steps.map(({ startedAt }) => startedAt), bot.now()];
    const request = { ...sized, request: { calledAt, ...sized.request }, modelId: channel.model };
    const call = await bot.models.call({
      ...request,
      payer,
      signal,
      patienceMs,
      offTheClock,
      onDraft,
      onAnswered,
      async beforeSend(): Promise<void> {
        await throwIfErased(bot, journal.turn, steps);
        throwIfDocumentsGone(work, [...earlierSteps, ...shown], sized.request.tools);
        await beforeSend();
      },
    });
    if (typeof call !== "string") return { ...call, setAside: prompt.setAside };
    const giveSomethingUp = (): boolean => {
      if (!isBudgetFault(call)) return prompt.retreat(call);
      if (steps.length > 0) return guard !== undefined && prompt.shorten(sized.estimatedTokens);
      // Waiting for tomorrow would not help a prompt that is too dear for any day's budget.
      return bot.budget.isOutOfReach(call, bot.models.worstCase(request), payer) && prompt.economize();
    };
    if (!giveSomethingUp()) return call;
  }
}

/** Checks the messages that tools have read, of which no table holds a copy for an erasure to find. */
async function throwIfErased({ store }: Bot, { request }: Turn, steps: readonly Step[]): Promise<void> {
  for (const { result } of steps.flatMap(exchangesOf)) {
    if (!result?.sources?.length) continue;
    const marks = await store.erasures.marksOn(request.place, result.sources);
    const isErased = (source: Origin): boolean =>
      marks.isDeleted(source) ||
      Math.max(marks.forgottenUntil(source), marks.resetUntil(source)) >= result.startedAt;
    if (result.sources.some(isErased)) throw new Interruption("outdated");
  }
}

/** A prompt outlives its documents while the turn runs, queues or retries. The tool's description has their titles. */
function throwIfDocumentsGone(
  { bot, journal }: Work,
  steps: readonly Step[],
  tools: readonly (ToolSpec & Pick<Tool, "isOutdated">)[],
): void {
  const isStale = tools.some((tool) => tool.isOutdated?.());
  if (isStale || withoutGonePassages(bot.knowledge, journal.turn.request.place, steps) !== steps)
    throw new Interruption("outdated");
}

async function callTool({ bot, kind, journal }: Work, round: Round, turn: ToolTurn): Promise<ToolResult> {
  const { id, request } = journal.turn;
  const { place, member, locale } = request;
  // Read anew, as an earlier step may have set the zone.
  const { timeZone } = await preferencesOf(bot, place, member, locale);
  const effectId = `${id}:${round.firstStep + turn.step}:${turn.position}`;
  // One result takes at most a quarter of the window, and a step's results together a half.
  const maxTokens = Math.min(MAX_RESULT_TOKENS, bot.memory.capacity / Math.max(4, 2 * turn.callsInStep));
  return bot.executor.execute({
    ...turn,
    // A manager may have switched a tool off since the turn began.
    tools: round.tools.filter(({ name }) => !bot.access.policies.isOff(name, place)),
    context: {
      member,
      place,
      locale,
      timeZone,
      effectId,
      turnId: id,
      isScheduled: kind.isUnattended === true,
      now: bot.now,
    },
    maxTokens,
    approve: (tool) =>
      bot.approvals.request({ tool, call: turn.call, request, turnId: id, effectId }, turn.signal),
  });
}

/** The work of a turn that asks the model one thing, with no tools and no memory. */
export async function askOnce(work: Work, system: string, text: string, maxTokens: number): Promise<Result> {
  const only = singleRequest(system, text, maxTokens);
  const no = (): boolean => false;
  const prompt: Round["prompt"] = { build: () => only, retreat: no, economize: no, shorten: no };
  const outcome = await runRound(work, { prompt, tools: [], limits: SINGLE_CALL_LIMITS, firstStep: 0 });
  return { ending: endingOf(outcome), text: outcome.kind === "failed" ? "" : outcome.text, notices: [] };
}
