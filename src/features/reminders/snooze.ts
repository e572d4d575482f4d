// What a member can do with a reminder that has just come.

import { memberKey } from "../../base/place.js";
import { readShortId, shortId } from "../../base/text/short-id.js";
import { DAY, HOUR, MINUTE } from "../../base/time/clock.js";
import { localTime } from "../../base/time/wall-clock.js";
import type { Bot } from "../../conversation/bot.js";
import type { Call } from "../../conversation/commands/command.js";
import type { ContextBlock } from "../../memory/context.js";
import type { Button } from "../../platforms/message.js";
import type { Tables } from "../../store/store.js";
import type { Turn } from "../../turn/turn.js";
import { lineForMembers, mayShowText } from "./describe.js";
import type { Reminder } from "./reminder.js";
import { Reminders } from "./table.js";
import { REMINDERS } from "./texts.js";
import { MAX_REMINDERS } from "./tools.js";

const MINUTES = { usual: 10, most: 10_080 };
const SHOWN = { withinMs: 6 * HOUR, count: 3, tokens: 1500 };

export function snoozeButton({ id, locale }: Reminder): Button {
  return {
    label: REMINDERS[locale].snoozeButton(MINUTES.usual),
    command: "reminders",
    options: { snooze: id },
  };
}

/** Sets a one-off copy of a reminder of the caller's. Resolves to what they are told. */
export async function snooze(call: Call, { store, platform, now }: Bot): Promise<string> {
  const { options, locale } = call;
  const texts = REMINDERS[locale];
  const minutes = Number(options.minutes?.normalize("NFKC") ?? MINUTES.usual);
  if (!Number.isInteger(minutes) || minutes < 1 || minutes > MINUTES.most)
    return texts.badMinutes(MINUTES.most);
  const owner = memberKey(call.place, call.member);

  return store.transaction(async (tables) => {
    const reminders = tables.of(Reminders);
    const original = await delivered(tables, owner, options.snooze && readShortId(options.snooze), now());
    if (!original) return texts.cannotSnooze;
    // The id follows from the original's, so a second press finds the first one's copy.
    const id = shortId(`snooze:${original.id}`, 6);
    const pending = await reminders.pending(owner);
    const earlier = pending.find((other) => other.id === id);
    if (earlier && options.minutes === undefined)
      return texts.snoozed(lineForMembers(earlier, platform, locale));
    if (!earlier && pending.length >= MAX_REMINDERS) return texts.tooMany(MAX_REMINDERS);

    const { text, place, member, timeZone } = original;
    const dueAt = now() + minutes * MINUTE;
    const copy = { id, text, place, member, locale: original.locale, timeZone, startMs: dueAt, dueAt };
    await reminders.delete(owner, id);
    await reminders.insert(copy);
    return texts.snoozed(lineForMembers(copy, platform, locale));
  });
}

/** The reminder with this id, or without one the latest, if it went out in the last day. */
async function delivered(
  tables: Tables,
  owner: string,
  id: string | undefined,
  now: number,
): Promise<Reminder | undefined> {
  const reminders = tables.of(Reminders);
  const sent = await reminders.sentSince(owner, now - DAY);
  if (id === undefined) return sent[0];
  // A button can be pressed before its reminder is recorded as sent.
  const going = (await reminders.pending(owner)).filter(({ dueAt, job }) => dueAt <= now && !job);
  return [...sent, ...going].find((reminder) => reminder.id === id);
}

/** A reminder is no turn, so without this the model would not know what "remind me again" refers to. */
export async function justSent({ store, hooks, now }: Bot, turn: Turn): Promise<ContextBlock[]> {
  const { place, member, timeZone } = turn.request;
  if (hooks.kindOf(turn).isUnattended) return [];
  const sent = await store.of(Reminders).sentSince(memberKey(place, member), now() - SHOWN.withinMs);
  // One whose channel was closed came by direct message.
  const lines = sent
    .filter((reminder) => mayShowText(reminder, place))
    .slice(0, SHOWN.count)
    .map(({ id, text, repeat, sentAt = 0 }) =>
      JSON.stringify({ id, sent: localTime(sentAt, timeZone), repeat, text }),
    );
  const about = "reminders that were just sent to this speaker, latest first";
  return [{ about, text: lines.join("\n"), maxTokens: SHOWN.tokens, isPersonal: true }];
}
