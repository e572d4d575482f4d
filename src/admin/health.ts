import { waitAtMost } from "../base/flow/async.js";
import { SECOND } from "../base/time/clock.js";
import type { Services } from "../conversation/bot.js";
import type { Status } from "../conversation/supervisor.js";
import { schemaVersion } from "../store/migrations.js";
import type { Store } from "../store/store.js";

export interface Health {
  ok: boolean;
  store: boolean;
  platforms: Omit<Status, "turns">[];
}

const PROBE_MS = 2 * SECOND;

/** Checks made at the same time share one query, so that a flood of them cannot crowd out chat. */
export function healthCheck(store: Store, statuses: () => Status[]): () => Promise<Health> {
  const { database } = store;
  let probe: Promise<boolean> | undefined;
  const storeAnswers = async (): Promise<boolean> => {
    probe ??= schemaVersion(database.db, database)
      .then((version) => version > 0)
      .finally(() => {
        probe = undefined;
      });
    return (await waitAtMost(PROBE_MS, probe)) ?? false;
  };

  return async () => {
    const isUp = (await storeAnswers()) && !store.refusesWrites();
    const platforms = statuses().map(({ platform, role, connected }) => ({ platform, role, connected }));
    return { ok: isUp && platforms.every(isHealthy), store: isUp, platforms };
  };
}

/** A standby is doing its job by not being connected. */
export function isHealthy({ role, connected }: Omit<Status, "turns">): boolean {
  return role === "standby" || (role === "serving" && connected);
}

/** What the dashboard and the metrics look at. */
export type Observed = Pick<
  Services,
  "config" | "store" | "access" | "knowledge" | "activity" | "models" | "log" | "now"
>;
