import type { Place } from "../../base/place.js";
import { memberKey } from "../../base/place.js";
import { lines, withoutMaskedLinks } from "../../base/text/markdown.js";
import { DAY, HOUR, MINUTE } from "../../base/time/clock.js";
import type { Bot } from "../../conversation/bot.js";
import type { Occurrence } from "../../conversation/scheduler.js";
import { faultOf } from "../../delivery/outbox.js";
import type { Outgoing } from "../../platforms/message.js";
import { scheduleLine } from "./describe.js";
import type { Reminder } from "./reminder.js";
import { snoozeButton } from "./snooze.js";
import { Reminders } from "./table.js";
import { REMINDERS } from "./texts.js";

const UNREACHABLE = { retryAfterMs: HOUR, giveUpAfterMs: 7 * DAY };
/** How soon a reminder that was held back goes out after `/unblock`. */
const BLOCK_RECHECK_MS = MINUTE;

/** The write that moves an entry on. */
export type MoveOn = () => Promise<void>;

export const STAY: MoveOn = async () => undefined;

/** The reminder was cancelled or erased, or its member blocked, while it waited to go out. */
class Withdrawn extends Error {}

/** Posts a reminder's text, with no model call. */
export async function sendReminder(bot: Bot, reminder: Reminder, occurrence: Occurrence): Promise<MoveOn> {
  const blockedUntil = await bot.access.blockedUntil(reminder);
  if (blockedUntil !== undefined) return () => holdBack(bot, reminder, blockedUntil);
  if (!(await bot.quota.take(reminder, occurrence.key))) return awaitQuota(bot, reminder, occurrence);
  const { locale } = reminder;
  const texts = REMINDERS[locale];
  const sent = await tellOwner(bot, reminder, occurrence, (isMoved, wasHeld) => ({
    // The late mark comes last, so that an earlier copy without it can be recognised.
    text: lines([
      texts.due(withoutMaskedLinks(reminder.text)),
      scheduleLine(reminder, bot.platform, locale),
      isMoved && texts.moved,
      (occurrence.isLate || wasHeld) && texts.late,
    ]),
    buttons: [snoozeButton(reminder)],
  }));
  if (sent === undefined) return STAY;
  bot.log[sent ? "info" : "warn"]({ reminder: occurrence.key, late: occurrence.isLate, sent }, "reminder");
  if (!sent) return () => tryLater(bot, reminder);
  return async () => {
    const now = bot.now();
    // Counting from now folds all the repeats that were missed into the one just sent.
    await bot.store.of(Reminders).markSent(reminder, now, await nextRepeat(bot, reminder, now));
  };
}

/** Never the present occurrence again, even if the clock has been set back since it came. */
export async function nextRepeat(
  { holidays }: Pick<Bot, "holidays">,
  reminder: Reminder,
  afterMs: number,
): Promise<number | undefined> {
  if (!reminder.repeat) return undefined;
  const { nextOccurrence } = await import("../../base/time/repeat/occurrences.js");
  return nextOccurrence(reminder, Math.max(afterMs, reminder.dueAt), holidays);
}

/** A repeat skips its occurrences during a block. A single reminder waits for the block's end, if it has one. */
export async function holdBack(bot: Bot, reminder: Reminder, blockedUntil: number): Promise<void> {
  const reminders = bot.store.of(Reminders);
  const now = bot.now();
  const next = await nextRepeat(bot, reminder, now);
  if (next) return reminders.reschedule(reminder, next, next);
  if (blockedUntil === Infinity && now - reminder.dueAt >= UNREACHABLE.giveUpAfterMs)
    return reminders.end(reminder, now);
  return reminders.reschedule(reminder, reminder.dueAt, Math.min(blockedUntil, now + BLOCK_RECHECK_MS));
}

/** An entry whose member has used the day's quota comes once that is renewed, and they are told so once a day. */
export async function awaitQuota(bot: Bot, reminder: Reminder, occurrence: Occurrence): Promise<MoveOn> {
  const { store, platform, budget, quota } = bot;
  const { place, member, locale, timeZone, dueAt } = reminder;
  const renewedAt = budget.resetsAt();
  const key = `reminders held:${renewedAt}:${memberKey(place, member)}`;
  if (!(await store.cache.get(key))) {
    await store.cache.set(key, true, 2 * DAY);
    const text = REMINDERS[locale].overQuota(quota.limit, platform.formatTime(renewedAt, timeZone, locale));
    await tellOwner(bot, reminder, { ...occurrence, key: `${occurrence.key}:quota` }, () => ({ text }));
  }
  return () => store.of(Reminders).reschedule(reminder, dueAt, renewedAt);
}

/** For an entry whose member is gone, denied or out of reach. */
export function tryLater({ store, now }: Bot, reminder: Reminder): Promise<void> {
  const reminders = store.of(Reminders);
  return now() - reminder.dueAt < UNREACHABLE.giveUpAfterMs
    ? reminders.reschedule(reminder, reminder.dueAt, now() + UNREACHABLE.retryAfterMs)
    : reminders.end(reminder, now());
}

/**
 * Posts where the entry was set or, if the bot or the member is shut out there, directly. False if the member
 * has left the server or neither place will take it, and undefined if it was withdrawn meanwhile. A chat that
 * takes nothing unprompted is waited for, with the entry still due, so a restart takes the wait up again.
 */
export async function tellOwner(
  bot: Bot,
  reminder: Reminder,
  occurrence: Occurrence,
  messageOf: (isMoved: boolean, wasHeld: boolean) => Outgoing,
): Promise<boolean | undefined> {
  for (let wasHeld = false; ; wasHeld = true) {
    try {
      return await tellOnce(bot, reminder, occurrence, (isMoved) => messageOf(isMoved, wasHeld));
    } catch (error) {
      if (faultOf(error) !== "needs_trigger") throw error;
      bot.log.info({ reminder: occurrence.key }, "a reminder waits for its chat's next message");
      await bot.outbox.awaitMessage(reminder.place, occurrence.signal);
    }
  }
}

async function tellOnce(
  bot: Bot,
  reminder: Reminder,
  { key, signal }: Occurrence,
  messageOf: (isMoved: boolean) => Outgoing,
): Promise<boolean | undefined> {
  const { platform, outbox, access, store } = bot;
  const seesChannel = await access.stillSees(platform, reminder, signal);
  if (!seesChannel && (await access.hasLeft(platform, reminder, signal))) return false;
  // Direct chats have nothing to look up that a reminder depends on.
  const { place, member } =
    reminder.place.server === undefined ? reminder : await access.refresh(platform, reminder, signal);
  const tryAt = async (where: Place, sendKey: string, message: Outgoing): Promise<boolean> => {
    // The access lists may have changed since it was set, and are how an operator silences a nuisance.
    if (["denied", "waiting"].includes(await access.of(where, member))) return false;
    await outbox.putReliably(
      { place: where, key: sendKey, maybeSentSince: reminder.dueAt, message, locale: reminder.locale },
      signal,
      async () => {
        await outbox.pace.awaitAside(where, signal);
        const isBlocked = (await access.blockedUntil(reminder)) !== undefined;
        if (isBlocked || !(await store.of(Reminders).isPending(reminder))) throw new Withdrawn();
      },
    );
    return true;
  };

  const sent =
    seesChannel && (await tryAt(place, key, { ...messageOf(false), ping: member }).catch(whyNotSent));
  if (sent !== false) return sent;
  return outbox
    .directPlace(member.id)
    .then((direct) => tryAt(direct, `${key}:direct`, messageOf(true)))
    .catch((error: unknown) => (faultOf(error) === "needs_trigger" ? false : whyNotSent(error)));
}

function whyNotSent(error: unknown): false | undefined {
  if (error instanceof Withdrawn) return undefined;
  if (faultOf(error) === "unreachable" || faultOf(error) === "blocked") return false;
  throw error;
}
