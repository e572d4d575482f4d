import { repeat } from "../base/flow/async.js";
import { DAY, HOUR } from "../base/time/clock.js";
import { erase } from "../memory/erase.js";
import { deleteStrayFiles } from "../memory/old-files.js";
import type { Services } from "./bot.js";
import type { Feature } from "./feature.js";

/** No call lasts this long, so an older reservation belongs to a process that is not coming back. */
const ABANDONED_AFTER_MS = 2 * HOUR;

/** Enforces retention and clears out what has expired, at the start and then every hour. */
export function keepTidyUntil(
  services: Services,
  features: readonly Feature[],
  signal: AbortSignal,
): Promise<void> {
  return repeat(
    HOUR,
    signal,
    () => tidy(services, features),
    (err) => services.log.error({ err }, "upkeep failed"),
  );
}

export async function tidy(services: Services, features: readonly Feature[]): Promise<void> {
  const { store, config, log, now } = services;
  if (Number.isFinite(config.RETENTION_DAYS)) {
    const { length } = await erase(store, { before: now() - config.RETENTION_DAYS * DAY }, now());
    await store.acts.deleteBefore(now() - config.RETENTION_DAYS * DAY);
    if (length > 0) {
      await store.database.scrub();
      log.info({ turns: length }, "erased turns past RETENTION_DAYS");
    }
  }
  await deleteStrayFiles(store);
  await store.deleteExpiredCache();
  for (const feature of features) await feature.tidy?.(services);
  await store.transaction(({ ledger }) => ledger.chargeAbandoned({ before: now() - ABANDONED_AFTER_MS }));
}
