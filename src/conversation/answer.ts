import { exchangesOf } from "../agent/step.js";
import { abortable } from "../base/flow/async.js";
import { conversationKey } from "../base/place.js";
import { code } from "../base/text/markdown.js";
import { SECOND } from "../base/time/clock.js";
import { composeDraft } from "../delivery/compose.js";
import { keepTyping } from "../delivery/typing.js";
import type { Attachment } from "../files/attachment.js";
import { type Window, withoutOldest } from "../memory/memory.js";
import { Prompt } from "../memory/prompt.js";
import { type Omission, renderRequest } from "../memory/request-message.js";
import { summarize } from "../memory/summarize.js";
import { sizeOfMessages, sizeOfPreamble } from "../models/tokens.js";
import type { Scene } from "../turn/scene.js";
import { endingOf, type Result, type Turn } from "../turn/turn.js";
import type { Kind, Work } from "./kind.js";
import { listen, transcriptNotices } from "./listening.js";
import { quoteNotices, vetQuotes } from "./quotes.js";
import { explainOmission } from "./reply.js";
import { heedingSilence, mayBecomeSilence, noticeOnSilence } from "./silence.js";
import { sceneOf } from "./staging.js";
import { CHAT } from "./texts.js";
import { contextOf, payerOf, preambleOf, runRound } from "./turn-agent.js";

/** Kept free after a turn, so that the next one seldom has to trim before it can start. */
const HEADROOM = 0.1;
const MAX_FINDINGS = 8;

/** The ordinary kind of turn: a message and its answer. */
export const chat: Kind = {
  name: "chat",
  keeps: "steps",
  run(work: Work): Promise<Result> {
    const { place, mayBeSilent = false } = work.journal.turn.request;
    // Typing would promise an answer.
    const stopTyping = keepTyping(work.bot.outbox, place, () => !work.draft.attempted && !mayBeSilent);
    return answer(work)
      .then((result) => heedingSilence(result, mayBeSilent))
      .finally(stopTyping);
  },
};

/** One round of the loop over the conversation's window. */
async function answer(work: Work): Promise<Result> {
  const { bot, journal, channel, draft, signal } = work;
  const { memory, config } = bot;

  const taken = await vetQuotes(work, await abortable(bot.intake.filesOf(journal.turn), signal));
  const heard = await listen(work, taken);
  if ("ending" in heard) return heard;
  // Listening takes a while, and stores the request anew.
  const ownFiles = heard === taken ? taken : await vetQuotes(work, heard);
  const { request } = journal.turn;
  const context = await contextOf(work);
  const preamble = preambleOf(work);
  const preambleTokens = sizeOfPreamble(preamble.system, preamble.tools);
  const { requestTokens } = memory;
  const sizeWith = (files: readonly Attachment[], scene?: Scene): number =>
    sizeOfMessages([renderRequest(request, files, requestTokens, scene).message, ...context]);
  const loaded = await memory.load(conversationKey(request.place), bot.models.maySendImages(channel.model));
  // The scene leaves out what the window shows, so the window is trimmed before it, and seldom again after.
  const trimmed = await memory.makeRoom(
    withoutTurn(loaded, request.replaces),
    preambleTokens,
    sizeWith(ownFiles),
  );
  const { scene, files } = await sceneOf(work, trimmed, ownFiles);
  const window =
    scene.length > 0 ? await memory.makeRoom(trimmed, preambleTokens, sizeWith(files, scene)) : trimmed;
  const passing = [...context, ...noticeOnSilence(request, window)];
  const prompt = new Prompt({ preamble, window, request, files, scene, context: passing, requestTokens });

  const limits = {
    steps: config.MAX_STEPS,
    tokens: config.TURN_TOKENS,
    dollars: Infinity,
    ms: config.TURN_TIMEOUT_SECONDS * SECOND,
  };
  const onDraft = (text: string): void => {
    const { limits } = bot.platform;
    // Nobody waits for a scheduled answer, and only a new message can ping its member.
    if (limits.drafts && !request.schedule)
      draft.update(() => (mayBecomeSilence(text) ? undefined : composeDraft(journal.turn, text, limits)));
  };
  // A draft that is still waiting would only cost a request.
  const onAnswered = (): void => draft.update(() => undefined);
  const earlierCalls = window.turns.flatMap(({ turn }) => turn.steps.map(({ startedAt }) => startedAt));
  const round = { prompt, tools: preamble.tools, limits, firstStep: 0, earlierCalls, onDraft, onAnswered };
  const outcome = await runRound(work, round);

  const texts = CHAT[request.locale];
  const notices = [...prompt.omissions, ...unseenImages(work, prompt)].map((omission) =>
    explainOmission(omission, request.locale),
  );
  // What the prompt gave up stays given up only if that helped.
  if (outcome.kind !== "failed") {
    const kept = endingOf(outcome) === "context_full" ? halved(prompt.window) : prompt.window;
    if (kept !== window) await memory.save(kept);
    if (prompt.isSummaryToBlame) await memory.dropSummary(window.conversation);
    if (prompt.hasSetMoreAside || (prompt.window.turns.length === 0 && window.turns.length > 0))
      notices.push(texts.historySetAside);
    if (prompt.hasLostContext) {
      notices.push(texts.contextSetAside);
      await bot.store.scenes.deleteShown(journal.turn.id);
    }
    if (prompt.files !== files)
      await bot.store.transaction(({ attachments }) => attachments.replace(journal.turn.id, prompt.files));
  } else if (outcome.reason === "too_long" && journal.turn.steps.length === 0 && prompt.isMostlyHistory) {
    // A history that has outgrown the model, as after a change to a smaller one, would fail every turn.
    await memory.save(halved(prompt.window));
  }

  const text = (outcome.kind !== "failed" && outcome.text) || findings(journal.turn);
  const mayBeFull = (): boolean => {
    const { estimatedTokens } = prompt.build(journal.turn.steps, undefined);
    return estimatedTokens * window.correction > memory.capacity * (1 - HEADROOM);
  };
  const { unsummarizedStart, windowStart } = prompt.window.record;
  const needsUpkeep = unsummarizedStart < windowStart || endingOf(outcome) === "context_full" || mayBeFull();
  const afterwards: Result["afterwards"] = async (tidying, offTheClock) => {
    const loaded = await memory.outline(window.conversation);
    const trimmed = await memory.makeRoom(
      loaded,
      preambleTokens,
      (memory.capacity * HEADROOM) / loaded.correction,
    );
    const call = { payer: payerOf(journal.turn), modelId: channel.model, signal: tidying, offTheClock };
    await summarize(bot, trimmed, call, config.MAX_OUTPUT_TOKENS);
  };
  return {
    ending: endingOf(outcome),
    text: outcome.kind === "aborted" ? outcome.text : text,
    notices: [...new Set([...transcriptNotices(request), ...quoteNotices(request), ...notices])],
    ...(needsUpkeep && { afterwards }),
  };
}

/** A second try must not see the first. */
function withoutTurn(window: Window, id: string | undefined): Window {
  return id === undefined ? window : { ...window, turns: window.turns.filter(({ turn }) => turn.id !== id) };
}

function halved(window: Window): Window {
  return withoutOldest(window, Math.ceil(window.turns.length / 2));
}

function unseenImages({ bot, journal }: Work, prompt: Prompt): Omission[] {
  const model = journal.turn.steps.at(-1)?.model;
  if (model === undefined || bot.models.seesImages(model)) return [];
  return prompt.files.flatMap(({ kind, name }): Omission[] =>
    kind === "image" ? [{ kind: "file", name, problem: "unseen" }] : [],
  );
}

/** When the model gives no answer, what the tools found is still worth having. */
function findings({ steps, request }: Turn): string {
  const lines = steps
    .flatMap(exchangesOf)
    .flatMap(({ call, result }) =>
      result && !result.isError ? [`- ${code(call.name, 64)}: ${code(result.content, 200)}`] : [],
    );
  return lines.length > 0
    ? [CHAT[request.locale].findings, ...[...new Set(lines)].slice(-MAX_FINDINGS)].join("\n")
    : "";
}
