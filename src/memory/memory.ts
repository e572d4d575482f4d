import { element } from "../agent/framing.js";
import type { Step } from "../agent/step.js";
import { messagesOfSteps, userText } from "../agent/step-messages.js";
import type { Logger } from "../base/log.js";
import type { Attachment } from "../files/attachment.js";
import { type Message, promptTokens, textOf } from "../models/messages.js";
import { sizeOfMessages } from "../models/tokens.js";
import type { Store } from "../store/store.js";
import type { Range, RememberedTurn } from "../store/tables/history.js";
import type { MemoryRecord } from "../store/tables/records.js";
import { hasPicture, type RecentContext } from "../turn/recent-context.js";
import type { KindRules, Turn } from "../turn/turn.js";
import { renderRequest } from "./request-message.js";
import { turnsToDrop } from "./window.js";
import { deleteFilesOf, loadImages } from "./window-files.js";

export interface WindowTurn {
  turn: RememberedTurn;
  recentContext: RecentContext;
  messages: Message[];
  /** Estimated, before correction. */
  tokens: number;
}

/** What the model is shown of a conversation. */
export interface Window {
  conversation: string;
  record: MemoryRecord;
  /** Empty, or the one message that carries the summary. */
  summary: Message[];
  turns: WindowTurn[];
  /** Reported tokens for each estimated one, as last measured in this conversation. */
  correction: number;
}

const MAX_WINDOW_TURNS = 5000;
const MAX_CORRECTION = 2.5;

/** A sliding window over each conversation's turns. */
export class Memory {
  /** The most of `capacity` that one request may take, with its files. */
  readonly requestTokens: number;
  readonly #onDamaged = (turn: string, err: unknown): void =>
    this.log.error({ turn, err }, "skipped a damaged turn");

  constructor(
    private readonly store: Store,
    /** CONTEXT_TOKENS: the most that a prompt holds when a turn begins. */
    readonly capacity: number,
    private readonly kindOf: (turn: Turn) => KindRules,
    private readonly log: Logger,
  ) {
    this.requestTokens = capacity / 2;
  }

  /** The window as it is sent. */
  async load(conversation: string, sendsImages = true): Promise<Window> {
    const window = await this.outline(conversation);
    if (sendsImages) await loadImages(this.store.attachments, window.turns);
    return window;
  }

  /** The window with its images left empty, which is enough to size it or to show it. */
  async outline(conversation: string): Promise<Window> {
    const record = await this.store.memories.get(conversation);
    const range = { start: record.windowStart, end: Infinity, limit: MAX_WINDOW_TURNS };
    const remembered: RememberedTurn[] = [];
    const turns: WindowTurn[] = [];
    for await (const page of this.pages(conversation, range)) {
      const inGroups = page.filter(({ request }) => request.place.server !== undefined);
      const recentContexts = await this.store.recentContexts.of(inGroups.map(({ id }) => id));
      const withFiles = page.filter(
        ({ id, request }) => request.files.length > 0 || hasPicture(recentContexts.get(id) ?? []),
      );
      const files = await this.store.attachments.outlines(withFiles.map(({ id }) => id));
      remembered.push(...page);
      turns.push(
        ...page.map((turn) =>
          this.#render(turn, files.get(turn.id) ?? [], recentContexts.get(turn.id) ?? []),
        ),
      );
    }
    const summary = record.summary ? [userText(element("summary", {}, record.summary.text))] : [];
    const correction = correctionOf(remembered.reverse());
    return { conversation, record, summary, turns: turns.reverse(), correction };
  }

  /** Newest first. A damaged turn is logged, and blocks nothing. */
  pages(conversation: string, range: Range): AsyncGenerator<RememberedTurn[]> {
    return this.store.history.pages(conversation, range, this.#onDamaged);
  }

  /** The newest `limit` turns in a range of positions, oldest first. */
  turns(conversation: string, start: number, end: number, limit: number): Promise<RememberedTurn[]> {
    return this.store.history.between(conversation, { start, end, limit }, this.#onDamaged);
  }

  /** Trims the window, if need be, to leave room for the preamble and for what is about to be asked. */
  async makeRoom(window: Window, preambleTokens: number, incomingTokens: number): Promise<Window> {
    const capacity = this.capacity / window.correction;
    // Very many tools must not leave the bot with no memory at all.
    const room = Math.max(capacity - preambleTokens - sizeOfMessages(window.summary), capacity / 4);
    const sizes = window.turns.map(({ tokens }) => tokens);
    const trimmed = withoutOldest(window, turnsToDrop(sizes, room, incomingTokens));
    if (trimmed !== window) await this.save(trimmed);
    return trimmed;
  }

  /** Stores where the window starts, which only ever moves forward. Files leave with their turn. */
  async save({ conversation, record }: Window): Promise<void> {
    const withFiles = await this.store.transaction(
      async ({ memories, attachments }) => {
        const { windowStart } = await memories.get(conversation);
        if (record.windowStart <= windowStart) return [];
        await memories.update(conversation, { windowStart: record.windowStart });
        return attachments.turnsBetween(conversation, windowStart, record.windowStart);
      },
      { conversation },
    );
    await deleteFilesOf(this.store, withFiles);
  }

  /** Empties the window and the summary for good. The turns stay, and can be searched. */
  async startAnew(conversation: string): Promise<void> {
    const withFiles = await this.store.transaction(async ({ history, memories, attachments }) => {
      const { windowStart } = await memories.get(conversation);
      const next = await history.nextPosition(conversation);
      const empty = { windowStart: next, unsummarizedStart: next, freshStart: next, summary: undefined };
      await memories.update(conversation, empty);
      return attachments.turnsBetween(conversation, windowStart, next);
    });
    await deleteFilesOf(this.store, withFiles);
  }

  async dropSummary(conversation: string): Promise<void> {
    await this.store.transaction(({ memories }) => memories.update(conversation, { summary: undefined }));
  }

  #render(stored: RememberedTurn, files: readonly Attachment[], recentContext: RecentContext): WindowTurn {
    const turn = this.kindOf(stored).keeps === "steps" ? stored : { ...stored, steps: [] };
    const { message } = renderRequest(turn.request, files, this.requestTokens, recentContext);
    const messages = [message, ...messagesOfAnswer(turn)];
    return { turn, recentContext, messages, tokens: sizeOfMessages(messages) };
  }
}

export function withoutOldest(window: Window, count: number): Window {
  const lastToGo = window.turns[count - 1];
  if (!lastToGo) return window;
  const record = { ...window.record, windowStart: lastToGo.turn.position + 1 };
  return { ...window, record, turns: window.turns.slice(count) };
}

/** The turn with its request and the answer that was posted, and nothing of how that came about. */
export function withoutSteps(entry: WindowTurn): WindowTurn {
  return withSteps(entry, []);
}

export function withoutReasoning(entry: WindowTurn): WindowTurn {
  const plain = (step: Step): Step => ({
    ...step,
    content: step.content.filter(({ type }) => type !== "opaque"),
  });
  return withSteps(entry, entry.turn.steps.map(plain));
}

function withSteps(
  { turn: whole, recentContext, messages: shown }: WindowTurn,
  steps: readonly Step[],
): WindowTurn {
  const turn = { ...whole, steps };
  const messages = [...shown.slice(0, 1), ...messagesOfAnswer(turn)];
  return { turn, recentContext, messages, tokens: sizeOfMessages(messages) };
}

export function emptied(window: Window): Window {
  return { ...withoutOldest(window, window.turns.length), summary: [] };
}

export function sizeOfTurns(turns: readonly WindowTurn[]): number {
  return turns.reduce((sum, { tokens }) => sum + tokens, 0);
}

export function sizeOfWindow({ summary, turns }: Window): number {
  return sizeOfMessages(summary) + sizeOfTurns(turns);
}

/** Estimates are only corrected upward: too small a window is harmless, too large a one is not. */
function correctionOf(turns: readonly RememberedTurn[]): number {
  const step = turns.findLast(({ steps }) => steps[0]?.usage.searches === 0)?.steps[0];
  if (!step) return 1;
  return Math.min(MAX_CORRECTION, Math.max(1, promptTokens(step.usage) / step.estimatedTokens));
}

/** What follows the request in a finished turn. It always ends with text from the assistant. */
function messagesOfAnswer(turn: Turn): Message[] {
  const messages = messagesOfSteps(turn.steps);
  const last = messages.at(-1);
  if (last?.role === "assistant" && textOf(last.content).trim()) return messages;
  if (last?.role === "assistant") messages.pop();
  const text = turn.reply?.text || "(No answer was given.)";
  return [...messages, { role: "assistant", content: [{ type: "text", text }] }];
}
