// A feature's own calls to the model. Each is a turn that keeps no text, for its budget and figures.
import { randomUUID } from "node:crypto";
import { waitAtMost } from "../../base/flow/async.js";
import type { Member, Place } from "../../base/place.js";
import { Interruption } from "../../turn/interruption.js";
import { type Result, unanswered } from "../../turn/turn.js";
import { admit, newTurn } from "../arrival/admission.js";
import type { Bot } from "../bot.js";
import { defaultPreferences } from "../preferences.js";
import type { Kind, Work } from "./kind.js";

export interface SideTurn<Name> {
  kind: Name;
  place: Place;
  /** Who pays. */
  member: Member;
  text: string;
  patienceMs: number;
  run(work: Work): Promise<Result>;
  /** Asked before each request, as no erasure reaches a turn that is not stored. */
  isWanted(): Promise<boolean>;
}

export class SideTurnRunner<Name extends string> {
  readonly #running = new Map<string, SideTurn<Name>>();
  readonly kinds: Kind[];

  constructor(names: readonly Name[], rules: Pick<Kind, "isUnattended"> = {}) {
    this.kinds = names.map((name) => ({
      ...rules,
      name,
      keeps: "nothing",
      isUnrated: true,
      ownLane: { perMember: Infinity, inAll: Infinity },
      run: (work) => this.#run(work),
    }));
  }

  /** The model's text. Undefined if it gave none in time, for whatever reason. */
  async ask(bot: Bot, side: SideTurn<Name>): Promise<string | undefined> {
    const kind = this.kinds.find(({ name }) => name === side.kind) as Kind;
    const turn = newTurn(
      kind,
      { ...side, id: `${side.kind}:${randomUUID()}` },
      defaultPreferences(bot, undefined),
      bot.now(),
    );
    this.#running.set(turn.id, side);
    try {
      await admit(bot, turn, { isFree: true });
      const done = await waitAtMost(
        side.patienceMs,
        Promise.resolve(bot.queue.whenDone(turn.id)),
        bot.stopping,
      );
      return (done?.ending === "answered" && done.reply?.text.trim()) || undefined;
    } finally {
      bot.queue.interrupt([turn.id], "stopped");
      this.#running.delete(turn.id);
    }
  }

  async #run(work: Work): Promise<Result> {
    const side = this.#running.get(work.journal.turn.id);
    const beforeSend = async (): Promise<void> => {
      if (!(await side?.isWanted())) throw new Interruption("erased");
    };
    return side ? side.run({ ...work, beforeSend }) : unanswered("stopped");
  }
}
