import { asKept, type Step } from "../agent/step.js";
import { Serial } from "../base/flow/async.js";
import { conversationKey } from "../base/place.js";
import type { Clock } from "../base/time/clock.js";
import { Interruption } from "../turn/interruption.js";
import { sourcesOfQuotes, withoutTranscriptsOf } from "../turn/quotes.js";
import type { Ending, KindRules, Reply, Turn } from "../turn/turn.js";
import type { Scope } from "./database.js";
import type { Store, Tables } from "./store.js";
import type { TurnChanges } from "./tables/turns.js";

interface Writer {
  store: Store;
  /** Marks the turns that this writer may write to. */
  owner: string;
  now: Clock;
  stopping: AbortSignal;
}

/** A turn under way, and the one place that writes to its row. */
export class Journal {
  readonly #keepsText: boolean;
  readonly #writes = new Serial();
  #turn: Turn;
  #staged: TurnChanges = {};

  constructor(
    private readonly writer: Writer,
    turn: Turn,
    { keeps }: KindRules,
  ) {
    this.#keepsText = keeps !== "nothing";
    this.#turn = turn;
  }

  /** As last saved or staged, with every message that is known to be sent. */
  get turn(): Turn {
    return this.#turn;
  }

  /** Rejects with an Interruption if the turn has been erased, or another process has taken it over. */
  save(changes: TurnChanges): Promise<void> {
    const { store } = this.writer;
    return this.#write(changes, (update) =>
      this.#mayHoldQuotes(changes) ? store.transaction(update, this.#scope) : update(store),
    );
  }

  /** For steps that another write follows at once, which then takes them along. */
  stage(steps: readonly Step[]): void {
    this.#staged = { steps };
    this.#turn = { ...this.#turn, steps };
  }

  saveReply(reply: Reply, ending: Ending, remember: boolean): Promise<void> {
    const { id } = this.#turn;
    // In a transaction, so that a task and a chat turn that end together get different places in memory.
    return this.#write({ status: "answered", ending, reply, remember }, (update) =>
      this.writer.store.transaction(async (tables) => {
        const isOurs = await update(tables);
        if (isOurs && !remember)
          await Promise.all([tables.attachments.delete(id), tables.recentContexts.deleteShown(id)]);
        return isOurs;
      }, this.#scope),
    );
  }

  markSent(part: string, messageId: string): Promise<void> {
    // The message exists whether or not this write succeeds.
    this.#turn = { ...this.#turn, sent: { ...this.#turn.sent, [part]: messageId } };
    return this.#saveAfterSending({ sent: this.#turn.sent });
  }

  /** The turn's last write. */
  close(changes: TurnChanges & { status: "delivered" | "dropped" }): Promise<void> {
    const steps = asKept(this.#turn.steps);
    return this.#saveAfterSending(steps ? { ...changes, steps } : changes);
  }

  /** Only the write is repeated while the database is down, as not every platform can absorb a repeated send. */
  #saveAfterSending(changes: TurnChanges): Promise<void> {
    const { store, stopping } = this.writer;
    return this.#write(changes, (update) =>
      store.untilStored(() => store.transaction(update, "statement"), stopping),
    );
  }

  get #scope(): Scope {
    return { conversation: conversationKey(this.#turn.request.place) };
  }

  #mayHoldQuotes({ request, reply }: TurnChanges): boolean {
    return (request ?? reply) !== undefined && sourcesOfQuotes(this.#turn).length > 0;
  }

  /** An erasure reaches the row but not this copy of it, which must not write the words back. */
  async #withoutErased(changes: TurnChanges, { recentContexts }: Tables): Promise<TurnChanges> {
    const before = changes.request ?? this.#turn.request;
    const request = await recentContexts.requestOf({ ...this.#turn, request: before });
    const { reply } = changes;
    return { ...changes, request, ...(reply && { reply: withoutTranscriptsOf(reply, before, request) }) };
  }

  #write(
    own: TurnChanges,
    run: (update: (tables: Tables) => Promise<boolean>) => Promise<boolean>,
  ): Promise<void> {
    const { store, owner, now } = this.writer;
    const { id } = this.#turn;
    let changes = { ...this.#staged, ...own };
    this.#staged = {};
    const update = async (tables: Tables): Promise<boolean> => {
      if (this.#mayHoldQuotes(changes)) changes = await this.#withoutErased(changes, tables);
      return tables.turns.update(id, owner, changes, now());
    };
    return this.#writes.run("", async () => {
      if (!this.#keepsText) {
        if (changes.ending) await store.turns.conclude({ ...this.#turn, ...changes }, now());
      } else if (!(await run(update))) {
        throw new Interruption((await store.turns.endingOf(id)) === "erased" ? "erased" : "lost");
      }
      const { remember: _remember, ...saved } = changes;
      this.#turn = { ...this.#turn, ...saved, sent: { ...saved.sent, ...this.#turn.sent } };
    });
  }
}
