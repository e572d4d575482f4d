// The help desk's calls to the model beside its answers. Each is a turn that keeps no text, for its budget and figures.
import { randomUUID } from "node:crypto";
import { waitAtMost } from "../../base/flow/async.js";
import type { Member, Place } from "../../base/place.js";
import { admit, newTurn } from "../../conversation/arrival/admission.js";
import type { Bot } from "../../conversation/bot.js";
import { defaultPreferences } from "../../conversation/preferences.js";
import type { Kind, Work } from "../../conversation/run/kind.js";
import { Interruption } from "../../turn/interruption.js";
import { type Result, unanswered } from "../../turn/turn.js";

const NAMES = ["help_translation", "teaching"] as const;

export interface SideTurn {
  kind: (typeof NAMES)[number];
  place: Place;
  /** Who pays. */
  member: Member;
  text: string;
  patienceMs: number;
  run(work: Work): Promise<Result>;
  /** Asked before each request, as no erasure reaches a turn that is not stored. */
  isWanted(): Promise<boolean>;
}

export class SideTurns {
  readonly #running = new Map<string, SideTurn>();
  readonly kinds: Kind[] = NAMES.map((name) => ({
    name,
    keeps: "nothing",
    isUnrated: true,
    ownLane: { perMember: Infinity, inAll: Infinity },
    run: (work) => this.#run(work),
  }));

  /** The model's text. Undefined if it gave none in time, for whatever reason. */
  async ask(bot: Bot, side: SideTurn): Promise<string | undefined> {
    const kind = this.kinds[NAMES.indexOf(side.kind)] as Kind;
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
