// A run stays due until it has ended. After a crash or an erasure it starts again from what is stored.

import { conversationKey, type Place } from "../../base/place.js";
import { MINUTE, SECOND } from "../../base/time/clock.js";
import type { Bot } from "../../conversation/bot.js";
import type { Tables } from "../../store/store.js";
import { Interruption } from "../../turn/interruption.js";
import type { Running } from "./digest.js";
import { Drafts } from "./drafts-table.js";
import { beginRun, endRun } from "./lifecycle.js";
import { compose, send } from "./post.js";
import { read } from "./read.js";
import { summarize } from "./summarize.js";
import { Digests } from "./table.js";
import { type DigestTurns, Writer } from "./writer.js";

type Write = (tables: Tables) => Promise<void>;

const RETRY_MS = { first: 10 * SECOND, longest: 30 * MINUTE };

/** Begins or carries on the run of a digest that is due. Resolves to the write that moves it on. */
export async function advance(bot: Bot, turns: DigestTurns, place: Place): Promise<Write> {
  const digest = await bot.store.of(Digests).at(place);
  if (!digest?.run) return beginIfDue(bot, place);
  const running = { ...digest, run: digest.run };
  const putOff =
    (retryAt: number, failures: number): Write =>
    (tables): Promise<void> =>
      tables.of(Digests).changeRun(running, () => ({ retryAt, failures }));
  const { failures } = running.run;
  if (!(await takeQuota(bot, running))) return putOff(bot.budget.resetsAt(), failures);
  try {
    const ending = await make(new Writer(bot, turns, running));
    bot.log[ending === "refused" ? "warn" : "info"](
      { digest: conversationKey(place), ending, calls: running.run.calls },
      "digest",
    );
    return (tables) => endRun(tables, running, ending);
  } catch (err) {
    bot.stopping.throwIfAborted();
    if (err instanceof Interruption) return async () => undefined;
    bot.log.warn({ digest: conversationKey(place), failures, err }, "a digest is put off");
    return putOff(bot.now() + Math.min(RETRY_MS.first * 2 ** failures, RETRY_MS.longest), failures + 1);
  }
}

/** Where the platform's calls are limited, a server's digests count as one member, and each run counts once. */
export function takeQuota({ quota }: Bot, { place, run, languages }: Running): Promise<boolean> {
  return quota.take({ place, member: { id: place.server ?? "" } }, run.id, languages.length);
}

async function beginIfDue(bot: Bot, place: Place): Promise<Write> {
  const { nextOccurrence } = await import("../../base/time/repeat/occurrences.js");
  return async (tables) => {
    const digest = await tables.of(Digests).at(place);
    if (!digest || digest.run || digest.nextAt > bot.now()) return;
    // Counting from now folds the runs that were missed into this one.
    const nextAt = nextOccurrence(digest.schedule, bot.now(), bot.holidays) ?? Number.MAX_SAFE_INTEGER;
    await beginRun(bot, tables, { ...digest, nextAt }, false);
  };
}

async function make(writer: Writer): Promise<Parameters<typeof endRun>[2]> {
  const { bot, digest } = writer;
  if (!(await bot.access.isOpen(digest.place))) return "skipped";
  const reading = await read(bot, digest, bot.stopping);
  if (!reading) return "refused";
  await writer.resume(reading.messages);
  const earlier = await bot.store.of(Drafts).post(digest.place);
  const post = earlier ?? compose(bot, digest, reading, await summarize(writer, reading.messages));
  if (!earlier) await writer.store((drafts) => drafts.putPost(digest.place, post), writer.pieces);
  if (!(await send(writer, post, earlier !== undefined))) return "refused";
  return post.coversPeriod ? "covered" : "skipped";
}
