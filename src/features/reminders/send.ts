import { memberKey, type Place } from "../../base/place.js";
import { withoutMaskedLinks } from "../../base/text/markdown.js";
import { DAY, HOUR, MINUTE } from "../../base/time/clock.js";
import type { Bot } from "../../conversation/bot.js";
import type { Occurrence, Schedule } from "../../conversation/scheduler.js";
import { faultOf } from "../../delivery/outbox.js";
import type { Outgoing } from "../../platforms/platform.js";
import type { Reminder } from "../../store/tables/reminder.js";
import { scheduleLine } from "./describe.js";
import { REMINDERS } from "./texts.js";

const UNREACHABLE = { retryAfterMs: HOUR, giveUpAfterMs: 7 * DAY };
/** How soon a reminder that was held back goes out after `/unblock`. */
const BLOCK_RECHECK_MS = MINUTE;

/** The reminder was cancelled or erased, or its member blocked, while it waited to go out. */
class Withdrawn extends Error {}

/** This share's reminders, which are sent with no model call. */
export function reminderSchedule(bot: Bot): Schedule<Reminder> {
  const onDamaged = (reminder: string): void => bot.log.error({ reminder }, "a reminder is damaged");
  return {
    name: "reminder",
    due: (now, known) => bot.store.reminders.due(bot.share, now, known, onDamaged),
    idOf: ({ place, member, id }) => `${memberKey(place, member)}:${id}`,
    async act(reminder, occurrence): Promise<() => Promise<void>> {
      const blockedUntil = await bot.access.blockedUntil(reminder);
      if (blockedUntil !== undefined) return () => holdBack(bot, reminder, blockedUntil);
      const sent = await send(bot, reminder, occurrence).catch((error: unknown) => {
        if (!(error instanceof Withdrawn)) throw error;
      });
      if (sent === undefined) return async () => undefined;
      bot.log[sent ? "info" : "warn"](
        { reminder: occurrence.key, late: occurrence.isLate, sent },
        "reminder",
      );
      return () => record(bot, reminder, sent);
    },
  };
}

/** A repeat skips its occurrences during a block. A single reminder waits for the block's end, if it has one. */
async function holdBack(bot: Bot, reminder: Reminder, blockedUntil: number): Promise<void> {
  const { reminders } = bot.store;
  const now = bot.now();
  const next = reminder.repeat && (await import("./schedule.js")).nextOccurrence(reminder, now);
  if (next) return reminders.reschedule(reminder, next, next);
  if (blockedUntil === Infinity && now - reminder.dueAt >= UNREACHABLE.giveUpAfterMs)
    return reminders.end(reminder, now);
  return reminders.reschedule(reminder, reminder.dueAt, Math.min(blockedUntil, now + BLOCK_RECHECK_MS));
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

/** False if its member has left the server, or neither the channel nor a direct message will take it. */
async function send(bot: Bot, reminder: Reminder, { key, isLate, signal }: Occurrence): Promise<boolean> {
  const { platform, outbox, access, store } = bot;
  const { locale, dueAt } = reminder;
  if (await access.hasLeft(platform, reminder, signal)) return false;
  // Direct chats have nothing to look up that a reminder depends on.
  const { place, member } =
    reminder.place.server === undefined ? reminder : await access.refresh(platform, reminder, signal);
  const texts = REMINDERS[locale];
  // The late mark comes last, so that an earlier copy without it can be recognised.
  const textWith = (note?: string): string =>
    [
      texts.due(withoutMaskedLinks(reminder.text)),
      scheduleLine(reminder, platform, locale),
      note,
      isLate && texts.late,
    ]
      .filter(Boolean)
      .join("\n");
  const tryAt = async (where: Place, sendKey: string, message: Outgoing): Promise<boolean> => {
    // The access lists may have changed since it was set, and are how an operator silences a nuisance.
    if ((await access.of(where, member)) === "denied") return false;
    await outbox.putReliably(
      { place: where, key: sendKey, maybeSentSince: dueAt, message },
      signal,
      async () => {
        await outbox.pace.awaitAside(where, signal);
        const isBlocked = (await access.blockedUntil(reminder)) !== undefined;
        if (isBlocked || !(await store.reminders.isPending(reminder))) throw new Withdrawn();
      },
    );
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
