import type { Logger } from "../../base/log.js";
import { type Place, serverKey } from "../../base/place.js";
import type { PoliciesTable, Policy } from "../../store/tables/policies.js";
import { Snapshot } from "./snapshot.js";

/** Claude's own search is switched off by the same name as the tool that asks a search service. */
export const WEB_SEARCH_TOOL = "search_web";

/** What each server's managers have set with `/server`. A direct chat has an empty policy. */
export class Policies {
  readonly #byServer: Snapshot<Map<string, Policy>>;

  constructor(
    private readonly disabledTools: readonly string[],
    stored: Pick<PoliciesTable, "all" | "version">,
    log: Logger,
  ) {
    this.#byServer = new Snapshot("servers' settings", stored, () => stored.all(), log);
  }

  async of(place: Place): Promise<Policy> {
    if (place.server !== undefined) await this.#byServer.current();
    return this.known(place);
  }

  /** For code that cannot wait. Every turn and every command begins with `of`, so within one this is current. */
  known(place: Place): Policy {
    return this.#byServer.known?.get(serverKey(place) ?? "") ?? {};
  }

  /** Whether the operator or the server has switched a tool off. */
  isOff(tool: string, place: Place): boolean {
    return this.disabledTools.includes(tool) || (this.known(place).toolsOff?.includes(tool) ?? false);
  }

  async reload(): Promise<void> {
    await this.#byServer.reload();
  }
}
