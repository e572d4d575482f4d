import type { Logger } from "../../base/log.js";
import { type Place, serverKey } from "../../base/place.js";
import type { PoliciesTable, Policy } from "../../store/tables/policies.js";
import { Snapshot } from "./snapshot.js";

/** Claude's own search is switched off by the same name as the tool that asks a search service. */
export const WEB_SEARCH_TOOL = "search_web";

/** What each server's managers have set with `/server`. A direct chat has an empty policy. */
export class Policies {
  readonly #snapshot: Snapshot<unknown>;
  #byServer = new Map<string, Policy>();

  constructor(
    private readonly disabledTools: readonly string[],
    stored: Pick<PoliciesTable, "all" | "version">,
    log: Logger,
  ) {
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

  /** Whether the operator or the server has switched a tool off. */
  isOff(tool: string, place: Place): boolean {
    return this.disabledTools.includes(tool) || (this.known(place).toolsOff?.includes(tool) ?? false);
  }

  async reload(): Promise<void> {
    await this.#snapshot.reload();
  }
}
