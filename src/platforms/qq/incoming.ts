// QQ's messages, as the bot takes them.

import { type Incoming, type Quote, unsupported } from "../message.js";
import { ownWordsIn, untaggedMentions, type Words, wordsIn } from "./content.js";
import type { Directory } from "./directory.js";
import { type Message, TYPE } from "./events.js";
import { placeOf } from "./places.js";
import { hasQuote, quoteOf, shownQuotes, UNKNOWN_AUTHOR } from "./quotes.js";

/** A forwarded chat holds other people's words. */
export function isForward({ message_type }: Message): boolean {
  return message_type === TYPE.forward;
}

function forwardOf({ text, files }: Words): Quote {
  return {
    author: UNKNOWN_AUTHOR,
    text: text || files.length > 0 ? text : unsupported("forwarded chat"),
    files,
  };
}

export function toIncoming(message: Message, isMentioned: boolean, directory: Directory): Incoming {
  const place = placeOf(message);
  const quote = quoteOf(message, directory);
  const words = hasQuote(message) ? ownWordsIn(message, directory) : wordsIn([message], directory);
  const missingNames = untaggedMentions(message, directory, quote?.authorId)
    .map(({ id }) => `@${directory.memberOf(id).name}`)
    .filter((name) => !words.text.includes(name));
  const isOutright = isMentioned || place.server === undefined;
  return {
    id: message.id,
    place,
    member: directory.memberOf(message.author.id),
    text: isForward(message) ? "" : [words.text, ...missingNames].join(" ").trim(),
    files: isForward(message) ? [] : words.files,
    quotes: [...shownQuotes(message, quote), ...(isForward(message) ? [forwardOf(words)] : [])],
    repliesTo: quote?.id === undefined ? undefined : { id: quote.id, authorId: quote.authorId },
    sentAt: Date.parse(message.timestamp) || Date.now(),
    addressed: isOutright || quote?.isOwn === true,
    isAddressedByReply: (quote?.isOwn && !isOutright) || undefined,
    // QQ gives no locale, and nearly all its clients are in Chinese. The language of the text overrides this.
    locale: "zh-CN",
  };
}
