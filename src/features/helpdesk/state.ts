import { LRUCache } from "lru-cache";
import { cached } from "../../base/flow/async.js";
import { conversationKey, type Place } from "../../base/place.js";
import type { SideTurnRunner } from "../../conversation/run/side-turns.js";
import type { Store } from "../../store/store.js";
import { type Desk, DesksTable } from "./desks-table.js";
import { type Taught, TaughtTable } from "./taught-table.js";

/** The help desk's calls to the model beside its answers. */
export type SideTurns = SideTurnRunner<"help_translation" | "teaching">;

const SERVERS_CACHED = 2000;

/**
 * What every message is checked against, held in memory. One process serves a server and runs its commands, so
 * it sees each change. Call `changed` after one, and when the process begins to serve a platform.
 */
export class HelpDesks {
  readonly #desks = new Map<string, Promise<Map<string, Desk>>>();
  readonly #taught = new LRUCache<string, Promise<Taught[]>>({ max: SERVERS_CACHED });
  /** By platform: when something stored next falls due. Absent if the tables must be asked. */
  readonly nextDueAt = new Map<string, number>();

  constructor(private readonly store: Store) {}

  /** The desk that a place is, or lies in. */
  async at(place: Place): Promise<Desk | undefined> {
    if (place.server === undefined) return undefined;
    const desks = await this.#desksOn(place.platform);
    const [parent = place.channel] = place.parents;
    return desks.get(conversationKey(place)) ?? desks.get(conversationKey({ ...place, channel: parent }));
  }

  async inServerOf({ platform, server }: Place): Promise<Desk[]> {
    return [...(await this.#desksOn(platform)).values()].filter(({ place }) => place.server === server);
  }

  taughtIn(server: string): Promise<Taught[]> {
    return cached(this.#taught, server, () => this.store.of(TaughtTable).of(server));
  }

  changed(): void {
    this.#desks.clear();
    this.#taught.clear();
    this.wake();
  }

  taughtChanged(server: string): void {
    this.#taught.delete(server);
    this.wake();
  }

  /** Something to send or to reword has been stored. */
  wake(): void {
    this.nextDueAt.clear();
  }

  #desksOn(platform: string): Promise<Map<string, Desk>> {
    return cached(this.#desks, platform, async () => {
      const desks = await this.store.of(DesksTable).onPlatform(platform);
      return new Map(desks.map((desk) => [conversationKey(desk.place), desk]));
    });
  }
}
