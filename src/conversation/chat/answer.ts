import type { Outcome } from "../../agent/outcome.js";
import { exchangesOf } from "../../agent/step.js";
import type { Tool } from "../../agent/tool.js";
import { abortable, withDeadline } from "../../base/flow/async.js";
import { code } from "../../base/text/markdown.js";
import { SECOND } from "../../base/time/clock.js";
import { payerOf } from "../../budget/payer.js";
import { composeDraft } from "../../delivery/compose.js";
import { keepTyping } from "../../delivery/typing.js";
import { type Attachment, isPage, withoutPages } from "../../files/attachment.js";
import type { ContextBlock } from "../../memory/context.js";
import { type Window, withoutOldest } from "../../memory/memory.js";
import { type Preamble, Prompt } from "../../memory/prompt.js";
import { type Omission, renderRequest } from "../../memory/request-message.js";
import { summarize } from "../../memory/summarize.js";
import { sizeOfMessages, sizeOfPreamble } from "../../models/tokens.js";
import type { RecentContext } from "../../turn/recent-context.js";
import { endingOf, type Result, type Turn } from "../../turn/turn.js";
import { loadVisibleWindow } from "../access/visible-window.js";
import type { Kind, Work } from "../run/kind.js";
import { explainOmission } from "../run/reply.js";
import { contextOf, preambleOf, type Round, runRound } from "../run/turn-agent.js";
import { CHAT } from "../texts.js";
import { quoteNotices, vetQuotes } from "./quotes.js";
import { recentContextOf } from "./recent-context.js";
import type { Shown } from "./shown.js";
import { heedingSilence, mayBecomeSilence, noticeOnSilence } from "./silence.js";
import { listen, transcriptNotices } from "./speech.js";

/** Kept free after a turn, so that the next one seldom has to trim before it can start. */
const HEADROOM = 0.1;
const MAX_FINDINGS = 8;

/** What sets one way of answering a message apart from another. */
export interface Manner {
  preamble: Omit<Preamble, "tools"> & { tools: readonly Tool[] };
  /** Follows the request, for this turn only. Called once the request's recordings are transcribed. */
  prefetch?(): Promise<ContextBlock[]>;
  /** What a draft shows of the text so far. Undefined for none. */
  draftOf?(text: string): string | undefined;
}

/** The ordinary kind of turn: a message and its answer. */
export const chat: Kind = {
  name: "chat",
  keeps: "steps",
  run: (work) => converse(work, { preamble: preambleOf(work) }),
};

/** Answers the turn's message, with its files and the conversation's window. */
export function converse(work: Work, manner: Manner): Promise<Result> {
  const { place, mayBeSilent = false } = work.journal.turn.request;
  // Typing would promise an answer.
  const stopTyping = keepTyping(work.bot.outbox, place, () => !work.draft.attempted && !mayBeSilent);
  return answer(work, manner)
    .then((result) => heedingSilence(result, mayBeSilent))
    .finally(stopTyping);
}

/** A prompt, and what it began with: it may give up some of that on the way. */
interface Prepared {
  prompt: Prompt;
  tools: readonly Tool[];
  preambleTokens: number;
  window: Window;
  files: readonly Attachment[];
  hasAllContext: boolean;
  shown: Shown;
  beforeSend: Work["beforeSend"];
}

/** One round of the loop over the conversation's window. */
async function answer(work: Work, manner: Manner): Promise<Result> {
  const { bot, journal } = work;
  const startedAt = performance.now();
  const ownFiles = await readFiles(work);
  if ("ending" in ownFiles) return ownFiles;

  const prepared = await prepare(work, manner, await forModel(work, ownFiles));
  const spentMs = Math.min(performance.now() - startedAt, bot.attachmentReader.limitMs);
  const outcome = await runRound(
    { ...work, beforeSend: prepared.beforeSend },
    roundOf(work, manner, prepared, spentMs),
  );

  const { request } = journal.turn;
  const omissions = omissionsOf(work, prepared.prompt);
  const notices = [
    ...transcriptNotices(request),
    ...quoteNotices(request),
    ...omissions.map((omission) => explainOmission(omission, request.locale)),
    ...(await keepWhatHelped(work, prepared, outcome)),
  ];
  const ending = endingOf(outcome);
  const text = outcome.kind === "failed" ? "" : outcome.text;
  return {
    ending,
    text: text || (outcome.kind === "aborted" ? "" : findings(journal.turn)),
    notices: [...new Set(notices)],
    audience: await bot.hooks.audience(journal.turn, prepared.shown, text),
    ...((ending === "context_full" || needsUpkeep(work, prepared)) && { afterwards: upkeep(work, prepared) }),
  };
}

/** The turn's files with their recordings transcribed, or its result if there is no point in asking the model. */
function readFiles(work: Work): Promise<Attachment[] | Result> {
  const { bot, journal, signal } = work;
  if (journal.turn.request.files.length === 0) return vetQuotes(work, []);
  return withDeadline(bot.attachmentReader.limitMs, signal, async (deadline, offTheClock) => {
    const taken = await vetQuotes(
      work,
      await abortable(bot.attachmentReader.filesOf(journal.turn, deadline), signal),
    );
    const heard = await listen(work, taken, { deadline, offTheClock });
    // Listening takes a while, and stores the request anew.
    return "ending" in heard || heard === taken ? heard : vetQuotes(work, heard);
  });
}

/** The pictures of scanned pages would only take up the window of a model that does not see. */
async function forModel({ bot, journal, channel }: Work, files: Attachment[]): Promise<Attachment[]> {
  if (!files.some(isPage) || bot.models.maySendImages(channel.model)) return files;
  const kept = withoutPages(files);
  await bot.store.transaction(({ attachments }) => attachments.replace(journal.turn.id, kept));
  return kept;
}

/** Loads the window, makes room in it for the request, and builds the prompt. */
async function prepare(
  work: Work,
  { preamble: whole, prefetch }: Manner,
  ownFiles: Attachment[],
): Promise<Prepared> {
  const { bot, journal, channel } = work;
  const { memory } = bot;
  const { request } = journal.turn;
  // A feature that answers in its own way brings tools of its own.
  const preamble = {
    ...whole,
    tools: whole.tools.filter(({ name }) => !bot.access.policies.isOff(name, request.place)),
  };
  const {
    messages: context,
    blocks,
    isWhole: hasAllContext,
    beforeSend,
  } = await contextOf(work, await prefetch?.());
  const preambleTokens = sizeOfPreamble(preamble.system, preamble.tools);
  const { requestTokens } = memory;
  const sizeWith = (files: readonly Attachment[], recentContext?: RecentContext): number =>
    sizeOfMessages([renderRequest(request, files, requestTokens, recentContext).message, ...context]);
  const loaded = await loadVisibleWindow(work, bot.models.maySendImages(channel.model));
  // The recent context leaves out what the window shows, so the window is trimmed before it, and seldom again after.
  const trimmed = await memory.makeRoom(
    withoutTurn(loaded, request.replaces),
    preambleTokens,
    sizeWith(ownFiles),
  );
  const { recentContext, files } = await recentContextOf(work, trimmed, ownFiles);
  const window =
    recentContext.length > 0
      ? await memory.makeRoom(trimmed, preambleTokens, sizeWith(files, recentContext))
      : trimmed;
  const passing = [...context, ...noticeOnSilence(request, work.kind, window)];
  const prompt = new Prompt({
    preamble,
    window,
    request,
    files,
    recentContext,
    context: passing,
    requestTokens,
  });
  const shown = { window, recentContext, blocks };
  return { prompt, tools: preamble.tools, preambleTokens, window, files, hasAllContext, shown, beforeSend };
}

function roundOf(
  { bot: { config, platform }, kind, journal, draft }: Work,
  { draftOf = (text): string => text }: Manner,
  { prompt, tools, window }: Prepared,
  spentMs: number,
): Round {
  const earlierSteps = window.turns.flatMap(({ turn }) => turn.steps);
  return {
    prompt,
    tools,
    limits: {
      steps: config.MAX_STEPS,
      tokens: config.TURN_TOKENS,
      dollars: Infinity,
      ms: config.TURN_TIMEOUT_SECONDS * SECOND - spentMs,
    },
    firstStep: 0,
    earlierCalls: earlierSteps.map(({ startedAt }) => startedAt),
    earlierSteps,
    onDraft(text): void {
      const { limits } = platform;
      // Nobody waits for a scheduled answer, and only a new message can ping its member.
      if (!limits.drafts || kind.isUnattended) return;
      draft.update(() => {
        const shown = mayBecomeSilence(text) ? undefined : draftOf(text);
        return shown === undefined ? undefined : composeDraft(journal.turn, shown, limits);
      });
    },
    // A draft that is still waiting would only cost a request.
    onAnswered: () => draft.update(() => undefined),
  };
}

/** Stores what the prompt left out after a refusal, if that led to an answer. Returns the notices about it. */
async function keepWhatHelped(
  { bot: { memory, store }, journal }: Work,
  { prompt, window, files, hasAllContext }: Prepared,
  outcome: Outcome,
): Promise<string[]> {
  const { id, request, steps } = journal.turn;
  if (outcome.kind === "failed") {
    // A history that has outgrown the model, as after a change to a smaller one, would fail every turn.
    if (outcome.reason === "too_long" && steps.length === 0 && prompt.isMostlyHistory)
      await memory.save(halved(prompt.window));
    return [];
  }
  const kept = endingOf(outcome) === "context_full" ? halved(prompt.window) : prompt.window;
  if (kept !== window) await memory.save(kept);
  if (prompt.isSummaryToBlame) await memory.dropSummary(window.conversation);
  if (prompt.hasLostContext) await store.recentContexts.deleteShown(id);
  if (prompt.files !== files)
    await store.transaction(({ attachments }) => attachments.replace(id, prompt.files));

  const { historySetAside, contextSetAside } = CHAT[request.locale];
  const hasLostHistory =
    prompt.hasSetMoreAside || (prompt.window.turns.length === 0 && window.turns.length > 0);
  return [
    ...(hasLostHistory ? [historySetAside] : []),
    ...(prompt.hasLostContext || !hasAllContext ? [contextSetAside] : []),
  ];
}

function needsUpkeep({ bot, journal }: Work, { prompt, window }: Prepared): boolean {
  const { unsummarizedStart, windowStart } = prompt.window.record;
  if (unsummarizedStart < windowStart) return true;
  const { estimatedTokens } = prompt.build(journal.turn.steps, undefined);
  return estimatedTokens * window.correction > bot.memory.capacity * (1 - HEADROOM);
}

/** Trims the window, and summarises what has left it. */
function upkeep(
  { bot, kind, journal, channel }: Work,
  { window, preambleTokens }: Prepared,
): Result["afterwards"] {
  const { memory, config } = bot;
  return async (signal, offTheClock) => {
    const beforeSend = bot.eraser.watch(window.conversation);
    const loaded = await memory.outline(window.conversation);
    const headroom = (memory.capacity * HEADROOM) / loaded.correction;
    const trimmed = await memory.makeRoom(loaded, preambleTokens, headroom);
    const call = {
      payer: payerOf(journal.turn, kind),
      modelId: channel.model,
      signal,
      offTheClock,
      beforeSend,
    };
    await summarize(bot, trimmed, call, config.MAX_OUTPUT_TOKENS);
  };
}

/** A second try must not see the first. */
function withoutTurn(window: Window, id: string | undefined): Window {
  return id === undefined ? window : { ...window, turns: window.turns.filter(({ turn }) => turn.id !== id) };
}

function halved(window: Window): Window {
  return withoutOldest(window, Math.ceil(window.turns.length / 2));
}

/** Only now is it known which model answered, and whether it sees. */
function omissionsOf({ bot, journal }: Work, prompt: Prompt): Omission[] {
  const model = journal.turn.steps.at(-1)?.model;
  return model === undefined || bot.models.seesImages(model) ? prompt.omissions : prompt.omissionsIfBlind;
}

/** When the model gives no answer, what the tools found is still worth having. */
function findings({ steps, request }: Turn): string {
  const lines = steps
    .flatMap(exchangesOf)
    .flatMap(({ call, result }) =>
      result && !result.isError && !result.isRestricted && !result.borrowed
        ? [`- ${code(call.name, 64)}: ${code(result.content, 200)}`]
        : [],
    );
  return lines.length > 0
    ? [CHAT[request.locale].findings, ...[...new Set(lines)].slice(-MAX_FINDINGS)].join("\n")
    : "";
}
