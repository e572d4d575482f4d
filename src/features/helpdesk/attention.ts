// When a help desk speaks without being addressed, and when it keeps out of the way.
import { memberKey } from "../../base/place.js";
import { DAY } from "../../base/time/clock.js";
import { isToAnotherMember, saysNothing } from "../../conversation/arrival/attention.js";
import { turnContinuedBy } from "../../conversation/arrival/joining.js";
import type { Attention, Bot } from "../../conversation/bot.js";
import type { Incoming } from "../../platforms/message.js";
import type { AskerRow } from "./desks-table.js";
import type { Sender } from "./sender.js";

/** In a channel, a member's next question may be about something else. A post stays the staff's. */
const QUIET_IN_CHANNEL_MS = DAY;

/** Whether staff have been called or have joined in, and the bot has not been addressed since. */
export function isQuiet(asker: AskerRow | undefined, at: number): boolean {
  if (!asker || asker.quiet_at <= asker.addressed_at) return false;
  return asker.owns_post === 1 || at < asker.quiet_at + QUIET_IN_CHANNEL_MS;
}

type Verdict = Omit<Attention, "kind">;

const ASKED: Verdict = { isForBot: true };
const IGNORED: Verdict = { isForBot: false };
/** Only `answer_all` makes it the bot's. */
const OVERHEARD: Verdict = { isOverheard: true };

export async function attentionIn(bot: Bot, sender: Sender, message: Incoming): Promise<Verdict> {
  const { place, member, sentAt, backlog, opensPost } = message;
  if (await sender.addressesBot()) return ASKED;
  // Staff have replied to the bot's answer, and mean the asker.
  if (message.addressed) return IGNORED;
  // It may only seem older than the desk, if the host's clock was fast when that was opened.
  if (backlog && sentAt < sender.desk.since)
    return isQuiet(await sender.asker(), sentAt) ? IGNORED : OVERHEARD;
  if (opensPost) return ASKED;
  const open = isToAnotherMember(message) ? undefined : turnContinuedBy(bot, message);

  const key = memberKey(place, member);
  const asker = await sender.asker();
  // Staff may have joined in while the turn waited, as after an outage.
  if (open && !(asker?.member === key && isQuiet(asker, sentAt)))
    return { isForBot: true, isOverheard: open.turn.request.isOverheard };
  // A missed message from before the last address was passed over at the time.
  if (isQuiet(asker, sentAt) || (asker?.quiet_at && sentAt < asker.addressed_at)) return IGNORED;
  if (asker?.owns_post && asker.member === key)
    return isToAnotherMember(message) || saysNothing(message) ? IGNORED : ASKED;
  return (await sender.isStaff()) ? IGNORED : OVERHEARD;
}
