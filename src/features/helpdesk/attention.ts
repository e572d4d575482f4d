// When a help desk speaks without being addressed, and when it keeps out of the way.
import { conversationKey, memberKey } from "../../base/place.js";
import { DAY } from "../../base/time/clock.js";
import { isCalledByName, isToAnotherMember, saysNothing } from "../../conversation/arrival/attention.js";
import { turnContinuedBy } from "../../conversation/arrival/joining.js";
import type { Attention, Bot } from "../../conversation/bot.js";
import type { Incoming } from "../../platforms/message.js";
import { type AskerRow, type Desk, DesksTable } from "./desks-table.js";
import { questionAnsweredBy, questionAround, questionOfThread } from "./question.js";
import type { Question } from "./questions-table.js";
import { isStaff } from "./staff.js";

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

export async function attentionIn(bot: Bot, desk: Desk, message: Incoming): Promise<Verdict> {
  const { place, member, sentAt, backlog, opensPost } = message;
  if (await isAddressedToBot(bot, desk, message)) return ASKED;
  if (message.addressed) return IGNORED;
  if (backlog && sentAt < desk.since) return OVERHEARD;
  if (opensPost) return ASKED;
  const open = isToAnotherMember(message) ? undefined : turnContinuedBy(bot, message);

  const key = memberKey(place, member);
  const asker = await bot.store.of(DesksTable).askerIn(conversationKey(place), key);
  // Staff may have joined in while the turn waited, as after an outage.
  if (open && !(asker?.member === key && isQuiet(asker, sentAt)))
    return { isForBot: true, isOverheard: open.turn.request.isOverheard };
  // A missed message from before the last address was passed over at the time.
  if (isQuiet(asker, sentAt) || (asker?.quiet_at && sentAt < asker.addressed_at)) return IGNORED;
  if (asker?.owns_post && asker.member === key)
    return isToAnotherMember(message) || saysNothing(message) ? IGNORED : ASKED;
  return (await isStaff(bot, [desk], place, member)) ? IGNORED : OVERHEARD;
}

/** Staff who reply to the answer to someone else's question are speaking to that member. */
export async function isAddressedToBot(bot: Bot, desk: Desk, message: Incoming): Promise<boolean> {
  const { place, member, addressed, isAddressedByReply, repliesTo } = message;
  if (!addressed) return isCalledByName(bot, message);
  const question =
    isAddressedByReply && repliesTo
      ? await questionAnsweredBy(bot, place, repliesTo.id)
      : await questionBehindMention(bot, message);
  return !question || question.asker.id === member.id || !(await isStaff(bot, [desk], place, member));
}

/**
 * The question, already with the staff, that a message replies to, if its mention of the bot means nothing:
 * the client put it there, or the bot hears no reply without one.
 */
async function questionBehindMention(
  bot: Bot,
  { place, repliesTo }: Incoming,
): Promise<Question | undefined> {
  const isNeeded = !bot.platform.hearsEverything(place);
  if (!isNeeded && !(repliesTo && bot.platform.limits.repliesMention)) return undefined;
  const question = await (repliesTo
    ? questionAround(bot, place, repliesTo.id)
    : questionOfThread(bot, place));
  // All its messages but the asker's are the bot's. After a restart, QQ may not say whose one is.
  const isMeant = !isNeeded && repliesTo?.id === question?.messageId;
  return question?.status && !isMeant ? question : undefined;
}
