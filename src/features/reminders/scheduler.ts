import { backoffMs, repeat, retrying, sleep } from "../../base/flow/async.js";
import { memberKey, type Place } from "../../base/place.js";
import { withoutMaskedLinks } from "../../base/text/markdown.js";
import { DAY, HOUR, MINUTE, SECOND } from "../../base/time/clock.js";
import { accessOf } from "../../conversation/access.js";
import type { Bot } from "../../conversation/bot.js";
import { faultOf } from "../../delivery/outbox.js";
import type { Outgoing } from "../../platforms/platform.js";
import type { Reminder } from "../../store/tables/reminder.js";
import { scheduleLine } from "./describe.js";
import { REMINDERS } from "./texts.js";

/** One indexed query a tick. Unlike a timer each, it is blind to how many are pending and to clock jumps. */
const TICK_MS = 500;
const MAX_IN_FLIGHT = 200;
const LATE_AFTER_MS = MINUTE;
const PAUSE_AFTER_FAILURE_MS = 5 * SECOND;
const UNREACHABLE = { retryAfterMs: HOUR, giveUpAfterMs: 7 * DAY };

/** Delivers this share's reminders as they fall due, with no model call. */
export async function sendRemindersUntil(bot: Bot, signal: AbortSignal): Promise<void> {
  const startedAt = bot.now();
  const inFlight = new Map<string, Promise<void>>();
  const onError = async (err: unknown): Promise<void> => {
    if (signal.aborted) return;
    bot.log.error({ err }, "reminders are held up");
    await sleep(PAUSE_AFTER_FAILURE_MS, signal).catch(() => undefined);
  };

  const onDamaged = (reminder: string): void => bot.log.error({ reminder }, "a reminder is damaged");

  const tick = async (): Promise<void> => {
    // One that finishes while the query runs is still in the result, and must not go out again.
    const busy = new Set(inFlight.keys());
    for (const reminder of await bot.store.reminders.due(bot.share, bot.now(), MAX_IN_FLIGHT, onDamaged)) {
      const key = `${memberKey(reminder.place, reminder.member)}:${reminder.id}`;
      if (busy.has(key) || inFlight.size >= MAX_IN_FLIGHT) continue;
      const late = reminder.dueAt < startedAt || bot.now() - reminder.dueAt > LATE_AFTER_MS;
      const sending = fire(bot, reminder, `${key}:${reminder.dueAt}`, late, signal).catch(onError);
      inFlight.set(
        key,
        sending.finally(() => inFlight.delete(key)),
      );
    }
  };
  await repeat(TICK_MS, signal, tick, onError);
  await Promise.all(inFlight.values());
}

/** Sends first and records after: a crash between the two repeats the send, which the key absorbs. */
async function fire(
  bot: Bot,
  reminder: Reminder,
  key: string,
  late: boolean,
  signal: AbortSignal,
): Promise<void> {
  const sent = await send(bot, reminder, key, late, signal);
  bot.log[sent ? "info" : "warn"]({ reminder: key, late, sent }, "reminder");
  // While storage fails, only the write is repeated: not every platform can absorb a repeated send.
  const waitMs = (err: unknown, failures: number): number => {
    bot.log.error({ reminder: key, err }, "could not record a reminder as sent");
    return backoffMs(failures, MINUTE);
  };
  const recordIt = (): Promise<void> => record(bot, reminder, sent);
  await recordIt().catch(() => retrying(recordIt, waitMs, signal));
}

async function record(bot: Bot, reminder: Reminder, sent: boolean): Promise<void> {
  const { reminders } = bot.store;
  const now = bot.now();
  if (!sent && now - reminder.dueAt < UNREACHABLE.giveUpAfterMs) {
    return reminders.reschedule(reminder, reminder.dueAt, now + UNREACHABLE.retryAfterMs);
  }
  // Counting from now folds all the repeats that were missed into the one just sent.
  const next =
    sent && reminder.repeat ? (await import("./schedule.js")).nextOccurrence(reminder, now) : undefined;
  return next === undefined ? reminders.end(reminder, now) : reminders.reschedule(reminder, next, next);
}

/** False if neither the channel nor a direct message will take it. */
async function send(
  bot: Bot,
  reminder: Reminder,
  key: string,
  late: boolean,
  signal: AbortSignal,
): Promise<boolean> {
  const { platform, outbox } = bot;
  const { place, member, locale, dueAt } = reminder;
  const texts = REMINDERS[locale];
  // The late mark comes last, so that an earlier copy without it can be recognised.
  const textWith = (note?: string): string =>
    [
      texts.due(withoutMaskedLinks(reminder.text)),
      scheduleLine(reminder, platform, locale),
      note,
      late && texts.late,
    ]
      .filter(Boolean)
      .join("\n");
  const tryAt = async (where: Place, sendKey: string, message: Outgoing): Promise<boolean> => {
    // The access lists may have changed since it was set, and are how an operator silences a nuisance.
    if (accessOf(bot.config, where, member) === "denied") return false;
    await outbox.putReliably({ place: where, key: sendKey, maybeSentSince: dueAt, message }, signal);
    return true;
  };

  if (await tryAt(place, key, { text: textWith(), ping: member }).catch(falseIfRefused)) return true;
  return platform
    .directPlace(member.id)
    .then((direct) => tryAt(direct, `${key}:direct`, { text: textWith(texts.moved) }))
    .catch(falseIfRefused);
}

function falseIfRefused(error: unknown): false {
  if (faultOf(error) === "unreachable" || faultOf(error) === "blocked") return false;
  throw error;
}
