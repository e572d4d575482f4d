import type { Logger } from "../../base/log.js";
import { type Place, serverKey } from "../../base/place.js";
import type { PoliciesTable, Policy } from "../../store/tables/policies.js";
import { Snapshot } from "./snapshot.js";

/** What each server's managers have set with `/server`. A direct chat has an empty policy. */
export class Policies {
  readonly #snapshot: Snapshot<unknown>;
  #byServer = new Map<string, Policy>();

  constructor(stored: Pick<PoliciesTable, "all" | "version">, log: Logger) {
    const read = async (): Promise<void> => {
      this.#byServer = await stored.all();
    };
    this.#snapshot = new Snapshot(
      { name: "servers' settings", version: (): Promise<string> => stored.version(), read },
      log,
    );
  }

  async of(place: Place): Promise<Policy> {
    if (place.server !== undefined) await this.#snapshot.current();
    return this.known(place);
  }

  /** For code that cannot wait. Every turn and every command begins with `of`, so within one this is current. */
  known(place: Place): Policy {
    return this.#byServer.get(serverKey(place) ?? "") ?? {};
  }

  async reload(): Promise<void> {
    await this.#snapshot.reload();
  }
}
