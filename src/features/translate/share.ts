import { conversationKey, memberKey } from "../../base/place.js";
import { plain, withoutMaskedLinks } from "../../base/text/markdown.js";
import type { Bot } from "../../conversation/bot.js";
import type { Answer, Call } from "../../conversation/commands/command.js";
import { faultOf } from "../../delivery/outbox.js";
import { splitMarkdown } from "../../delivery/split.js";
import type { Outgoing } from "../../platforms/message.js";
import { HELD_MINUTES, type Offer, type Offers } from "./offers.js";
import { TRANSLATE } from "./texts.js";

/** Answers a press of the button under a translation. */
export async function share(offers: Offers, id: string, call: Call, bot: Bot): Promise<Answer> {
  const { place, member, locale } = call;
  const texts = TRANSLATE[locale].share;
  const offer = offers.get(id, bot.owner, bot.now());
  if (!offer || conversationKey(offer.place) !== conversationKey(place))
    return { text: texts.expired(HELD_MINUTES) };
  if (offer.member !== memberKey(place, member)) return { text: texts.notYours };
  const { authorId } = offer.source;
  if (call.isMuted || (authorId && (await bot.access.isBlockedByName(place, authorId))))
    return { text: texts.notAllowed };
  if (offer.isTaken) return { text: texts.already };

  offer.isTaken = true;
  const maybeSentSince = offer.triedAt;
  offer.triedAt ??= bot.now();
  try {
    const message = messageOf(offer, call, bot.platform.limits.messageLength);
    await bot.outbox.put({ place, message, key: `share:${id}`, maybeSentSince });
  } catch (err) {
    offer.isTaken = false;
    const fault = faultOf(err);
    if (!fault) throw err;
    bot.log.warn({ err, channel: place.channel }, "a translation was not shared");
    return { text: fault === "unavailable" ? texts.tryAgain : texts.refused };
  }
  offer.text = "";
  return { text: texts.done, replaces: true };
}

/** Always one message, so that sharing cannot fill a channel, and no part of it lacks the member's name. */
function messageOf({ text, source }: Offer, { member, locale }: Call, limit: number): Outgoing {
  const whole = `${TRANSLATE[locale].share.by(plain(member.name, 80))}\n${withoutMaskedLinks(text)}`;
  const [start = "", rest] = splitMarkdown(whole, limit, 2);
  const file = rest === undefined ? undefined : { name: "translation.md", content: text };
  return { text: start, replyTo: source.id, file };
}
