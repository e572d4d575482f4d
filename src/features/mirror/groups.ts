import { EventEmitter } from "node:events";
import { Serial } from "../../base/flow/async.js";
import type { Share } from "../../base/place.js";
import { conversationKey, type Place } from "../../base/place.js";
import type { Store } from "../../store/store.js";
import type { Mirror, Side } from "./table.js";
import { Mirrors } from "./table.js";

/** All mirrors, held in memory because every message is checked against them. */
export class Groups {
  /** Tells this process's platforms at once that there is work. Other processes find it on their next look. */
  readonly events: EventEmitter<{ work: [] }> = new EventEmitter();
  readonly #readings = new Serial();
  #mirrors = new Map<string, Mirror>();
  #version: string | undefined;

  constructor(private readonly store: Store) {}

  async of(place: Place): Promise<Mirror | undefined> {
    if (place.server === undefined) return undefined;
    if (this.#version === undefined) await this.refresh();
    return this.#mirrors.get(conversationKey(place));
  }

  /** Those whose channel a share serves, by conversation. */
  in({ platform, shardIds, shardCount }: Share): Map<string, Mirror> {
    const isOurs = ({ place }: Side): boolean =>
      place.platform === platform && shardIds.includes(place.route % shardCount);
    return new Map([...this.#mirrors].filter(([, { here }]) => isOurs(here)));
  }

  /** In line, so that an older reading never replaces a newer one. */
  refresh(): Promise<void> {
    const mirrors = this.store.of(Mirrors);
    return this.#readings.run("", async () => {
      const version = await mirrors.version();
      if (version === this.#version) return;
      this.#mirrors = new Map(
        (await mirrors.list()).map((mirror) => [conversationKey(mirror.here.place), mirror]),
      );
      this.#version = version;
    });
  }

  wake(): void {
    this.events.emit("work");
  }
}
