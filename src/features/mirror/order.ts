import { type Party, Rotation } from "../../base/flow/rotation.js";
import { MINUTE } from "../../base/time/clock.js";
import type { InLine } from "./messages-table.js";

/** More than this is a flood, and less is below the slowest rate at which copies are posted. */
const FLOOD = { messages: 5, ms: MINUTE };

/**
 * The order in which a channel's waiting messages cross. A conversation keeps its order, so those who talk
 * are one party together. Whoever floods is a party of their own, and so are the deletions. The parties take turns.
 */
export class Order {
  readonly #flooders = new Set<string>();
  /** The party that has waited longest since its turn comes first. */
  readonly #served = new Set<string>();

  /** @param line oldest first */
  of(line: readonly InLine[]): InLine[] {
    this.#findFlooders(line);
    const rotation = new Rotation<InLine>();
    for (const message of line) rotation.add(this.#partyOf(message), message);
    for (const member of this.#served) rotation.sendBack({ server: "", member });
    return rotation.inOrder();
  }

  /**
   * The next to post, which takes its party's turn. A message that is not translated yet holds up only its
   * party in its own channel, whose platform or process may be down.
   */
  next(line: readonly InLine[]): InLine | undefined {
    const urgent = line.find(({ isUrgent }) => isUrgent);
    if (urgent) return urgent.state === "waiting" ? undefined : urgent;
    const waiting = new Set<string>();
    for (const message of this.of(line)) {
      const { member } = this.#partyOf(message);
      const speakers = `${message.source} ${member}`;
      if (message.state === "waiting") waiting.add(speakers);
      if (waiting.has(speakers)) continue;
      this.#served.delete(member);
      this.#served.add(member);
      return message;
    }
    return undefined;
  }

  #partyOf({ member, state }: InLine): Party {
    if (state === "deleted") return { server: "", member: state };
    return { server: "", member: this.#flooders.has(member) ? member : "" };
  }

  /** A flooder stays one until all their messages have crossed. */
  #findFlooders(line: readonly InLine[]): void {
    const times = new Map<string, number[]>();
    for (const { member, sentAt } of line.filter(({ state }) => state !== "deleted")) {
      const own = [...(times.get(member) ?? []), sentAt];
      times.set(member, own);
      if (sentAt - (own.at(-1 - FLOOD.messages) ?? -Infinity) < FLOOD.ms) this.#flooders.add(member);
    }
    for (const member of this.#flooders) {
      if (times.has(member)) continue;
      this.#flooders.delete(member);
      this.#served.delete(member);
    }
  }
}
