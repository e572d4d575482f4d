// The changes that span a digest's tables. Call each that takes `tables` in a transaction.
import { randomUUID } from "node:crypto";
import type { Place } from "../../base/place.js";
import { SECOND } from "../../base/time/clock.js";
import { CHINA_WORKDAYS } from "../../base/time/repeat/rule.js";
import type { Bot } from "../../conversation/bot.js";
import type { Tables } from "../../store/store.js";
import type { Digest, Running } from "./digest.js";
import { Drafts } from "./drafts-table.js";
import { KeptMessages } from "./messages-table.js";
import { Digests } from "./table.js";

/** The platform tells its time in whole seconds, and late. */
const CLOCK_MARGIN_MS = 2 * SECOND;
/** After so many in a row, the server would only pay for what nobody sees. */
const MOST_REFUSALS = 3;

/** Takes the place of any run that is under way. */
export async function beginRun(
  { now, platform }: Bot,
  tables: Tables,
  digest: Digest,
  isAsked: boolean,
): Promise<void> {
  // A period that ended in the platform's future would lose what is written until then.
  const present = Math.min(now(), (platform.serviceTime?.() ?? Infinity) + CLOCK_MARGIN_MS);
  const until = Math.floor(Math.max(present, digest.since));
  await tables.of(Drafts).deleteAll(digest.place);
  await tables.of(KeptMessages).markDue(digest.place);
  await tables
    .of(Digests)
    .put({ ...digest, run: { id: randomUUID(), until, isAsked, calls: 0, failures: 0, retryAt: 0 } });
}

/** @param ending "covered" alone moves the period on. Otherwise the messages are left for the next run. */
export async function endRun(
  tables: Tables,
  running: Running,
  ending: "covered" | "skipped" | "refused",
): Promise<void> {
  const stored = await tables.of(Digests).stillRunning(running);
  if (!stored) return;
  const { run, ...digest } = stored;
  const refusals = ending === "refused" ? digest.refusals + 1 : 0;
  if (refusals >= MOST_REFUSALS) return endDigest(tables, digest.place);
  await tables.of(Drafts).deleteAll(digest.place);
  if (ending === "covered") await tables.of(KeptMessages).delete(digest.place, "due");
  await tables
    .of(Digests)
    .put({ ...digest, refusals, since: ending === "covered" ? run.until : digest.since });
}

export async function endDigest(tables: Tables, place: Place): Promise<void> {
  await tables.of(Digests).delete(place);
  await tables.of(Drafts).deleteAll(place);
  await tables.of(KeptMessages).delete(place, "all");
}

export async function correctDueDates(
  { store, holidays, now }: Bot,
  digests: readonly Digest[],
): Promise<void> {
  for (const { place } of digests.filter(({ schedule }) => schedule.repeat === CHINA_WORKDAYS)) {
    const { correctedDueAt } = await import("../../base/time/repeat/occurrences.js");
    await store.transaction(async (tables) => {
      const digest = await tables.of(Digests).at(place);
      if (!digest) return;
      const nextAt = correctedDueAt(digest.schedule, digest.nextAt, now(), holidays);
      if (nextAt !== digest.nextAt) await tables.of(Digests).put({ ...digest, nextAt });
    });
  }
}
