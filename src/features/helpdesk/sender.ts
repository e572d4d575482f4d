// What a help desk needs to know of a message's sender. Each fact is looked up once, when it is first needed.

import { conversationKey, memberKey } from "../../base/place.js";
import { isCalledByName } from "../../conversation/arrival/attention.js";
import type { Bot } from "../../conversation/bot.js";
import { repliedTo } from "../../conversation/chat/copies.js";
import type { Incoming } from "../../platforms/message.js";
import { type AskerRow, type Desk, DesksTable } from "./desks-table.js";
import { questionAnsweredBy, questionAround, questionOfThread } from "./question.js";
import type { Question } from "./questions-table.js";
import { isStaff } from "./staff.js";

export class Sender {
  #asker: Promise<AskerRow | undefined> | undefined;
  #isStaff: Promise<boolean> | undefined;
  #addressesBot: Promise<boolean> | undefined;

  constructor(
    private readonly bot: Bot,
    readonly desk: Desk,
    private readonly message: Incoming,
  ) {}

  /** The row of the post's owner, or else the sender's own. */
  asker(): Promise<AskerRow | undefined> {
    const { place, member } = this.message;
    this.#asker ??= this.bot.store.of(DesksTable).askerIn(conversationKey(place), memberKey(place, member));
    return this.#asker;
  }

  isStaff(): Promise<boolean> {
    this.#isStaff ??= isStaff(this.bot, [this.desk], this.message.place, this.message.member);
    return this.#isStaff;
  }

  /** Staff who reply to the answer to someone else's question are speaking to that member. */
  addressesBot(): Promise<boolean> {
    this.#addressesBot ??= this.#findOutIfAddressed();
    return this.#addressesBot;
  }

  async #findOutIfAddressed(): Promise<boolean> {
    const { bot, message } = this;
    const { place, member, addressed, isAddressedByReply, repliesTo } = message;
    if (!addressed) return isCalledByName(bot, message);
    const question =
      isAddressedByReply && repliesTo
        ? await questionAnsweredBy(bot, place, repliesTo.id)
        : await questionBehindMention(bot, message);
    return !question || question.asker.id === member.id || !(await this.isStaff());
  }
}

/**
 * The question, already with the staff, that a message replies to, if its mention of the bot means nothing:
 * the client put it there, or the bot hears no reply without one.
 */
async function questionBehindMention(bot: Bot, message: Incoming): Promise<Question | undefined> {
  const [{ place }, repliesTo] = [message, repliedTo(message)];
  const isNeeded = !bot.platform.hearsEverything(place);
  if (!isNeeded && !(repliesTo && bot.platform.limits.repliesMention)) return undefined;
  const question = await (repliesTo ? questionAround(bot, place, repliesTo) : questionOfThread(bot, place));
  // All its messages but the asker's are the bot's. After a restart, QQ may not say whose one is.
  const isMeant = !isNeeded && repliesTo?.id === question?.messageId;
  return question?.status && !isMeant ? question : undefined;
}
