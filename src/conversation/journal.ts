import { Serial } from "../async.js";
import type { Tables } from "../store/store.js";
import type { TurnChanges } from "../store/turns.js";
import type { Bot } from "./bot.js";
import { Interruption } from "./queue.js";
import type { Turn } from "./turn.js";

/** A turn under way, and the one place that writes to its row. */
export class Journal {
  /** The turn had begun before this run of it, so a message may have gone out unrecorded. */
  readonly resumed: boolean;
  readonly #bot: Bot;
  readonly #writes = new Serial();
  #turn: Turn;

  constructor(bot: Bot, turn: Turn) {
    this.resumed = turn.status !== "queued";
    this.#bot = bot;
    this.#turn = turn;
  }

  /** As last saved, with every message that is known to be sent. */
  get turn(): Turn {
    return this.#turn;
  }

  /** Rejects with an Interruption if the turn has been erased, or another process has taken it over. */
  save(changes: TurnChanges): Promise<void> {
    const { store, owner, now } = this.#bot;
    return this.#writes.run("", async () => {
      const { id } = this.#turn;
      const update = ({ turns }: Tables): Promise<boolean> => turns.update(id, owner, changes, now());
      // A task and a chat turn that end together must not be given the same place in memory.
      const isOurs = await (changes.remember ? store.transaction(update) : update(store));
      if (!isOurs) throw new Interruption((await store.turns.isErased(id)) ? "erased" : "lost");
      const { remember: _remember, ...saved } = changes;
      this.#turn = { ...this.#turn, ...saved, sent: { ...saved.sent, ...this.#turn.sent } };
    });
  }

  markSent(part: string, messageId: string): Promise<void> {
    // The message exists whether or not this write succeeds.
    this.#turn = { ...this.#turn, sent: { ...this.#turn.sent, [part]: messageId } };
    return this.save({ sent: this.#turn.sent });
  }
}
