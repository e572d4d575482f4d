import { conversationKey } from "../../base/place.js";
import { head } from "../../base/text/clip.js";
import type { Embedder } from "../../budget/embedder.js";
import type { Bot } from "../../conversation/bot.js";
import { giveWay } from "../../store/give-way.js";
import type { Turn } from "../../turn/turn.js";
import { oldTurns } from "./searched.js";

/** Of the message, and of the answer. */
const MAX_EMBEDDED_LENGTH = 1000;

/** Embeds turns once they have left the window. What is missing is read from the store, so it resumes anywhere. */
export class TurnEmbedder {
  /** Conversations whose window may have moved. */
  readonly #due = new Set<string>();
  /** The start of each window when its conversation was last caught up with. */
  readonly #doneUpTo = new Map<string, number>();
  #sweptAt: { dimensions: number | undefined } | undefined;

  constructor(
    private readonly bot: Pick<Bot, "store" | "memory" | "activity" | "share">,
    private readonly embedder: Embedder,
  ) {}

  async run(signal: AbortSignal): Promise<void> {
    const { activity, share } = this.bot;
    const note = ({ request: { place } }: Turn): void => {
      if (place.platform === share.platform) this.#due.add(conversationKey(place));
    };
    activity.on("turn", note);
    await this.embedder.keepIndexing("old turns", signal, () => this.#catchUp(signal));
    activity.off("turn", note);
  }

  async #catchUp(signal: AbortSignal): Promise<void> {
    const { dimensions } = this.embedder;
    if (!this.#sweptAt || this.#sweptAt.dimensions !== dimensions) {
      await this.#markAllDue(signal);
      this.#sweptAt = { dimensions };
    }
    for (const conversation of [...this.#due]) {
      this.#due.delete(conversation);
      await this.#embedOldTurns(conversation, signal).catch((error: unknown) => {
        this.#due.add(conversation);
        throw error;
      });
    }
  }

  async #markAllDue(signal: AbortSignal): Promise<void> {
    const { store, share } = this.bot;
    this.#doneUpTo.clear();
    for (let last: string | undefined = ""; last !== undefined; ) {
      await giveWay();
      signal.throwIfAborted();
      last = await store.turnVectors.conversationAfter(last, share);
      if (last !== undefined) this.#due.add(last);
    }
  }

  async #embedOldTurns(conversation: string, signal: AbortSignal): Promise<void> {
    const { store } = this.bot;
    const { id: model, dimensions, batchSize } = this.embedder;
    await giveWay();
    signal.throwIfAborted();
    const { windowStart } = await store.memories.get(conversation);
    const start = this.#doneUpTo.get(conversation) ?? 1;
    if (windowStart <= start) return;
    const range = { ...oldTurns(windowStart), start };
    const missing = await store.turnVectors.missing(conversation, range, { model, dimensions });
    while (missing.length > 0) await this.#embed(conversation, missing.splice(0, batchSize), signal);
    this.#doneUpTo.set(conversation, windowStart);
  }

  /** The turns are read only now, so that nothing erased meanwhile is sent. */
  async #embed(conversation: string, positions: readonly number[], signal: AbortSignal): Promise<void> {
    const { store, memory } = this.bot;
    await giveWay();
    const reads = positions.map((position) => memory.turns(conversation, position, position + 1, 1));
    const turns = (await Promise.all(reads)).flat();
    if (turns.length === 0) return;
    const vectors = await this.embedder.embedDocuments(turns.map(embeddedText), signal);
    await store.transaction(async ({ turnVectors }) => {
      for (const [at, { id }] of turns.entries()) {
        const vector = vectors[at];
        if (vector) await turnVectors.put(id, this.embedder.id, vector);
      }
    });
  }
}

function embeddedText({ request, reply }: Turn): string {
  return [request.text, reply?.text ?? ""].map((text) => head(text, MAX_EMBEDDED_LENGTH)).join("\n\n");
}
