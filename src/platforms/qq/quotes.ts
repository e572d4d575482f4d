// The message that another replies to. QQ often leaves out who wrote it, and sends other things in the same form.

import { type Quote, UNREAD_TEXT } from "../message.js";
import { wordsIn } from "./content.js";
import type { Directory } from "./directory.js";
import { type Content, type Message, TYPE } from "./events.js";
import { placeOf } from "./places.js";

export const UNKNOWN_AUTHOR = "unknown";

const isTemporary = (index: string | undefined): boolean => index?.startsWith("TMP_") === true;

/** QQ writes several messages as one text, each under a numbered heading. */
const isSeveral = ({ content }: Content): boolean => /^=== 消息 2 ===$/m.test(content);
/** So it writes a quoted reply too, and then what that quoted. The same form holds a quoted forward's messages. */
const REPLY_AND_ITS_QUOTE =
  /^=== 消息 1 ===\n\[消息内容\](?! *\[.*聊天记录\])([\s\S]*?)\n\[消息类型\] 引用消息\n\[关联消息\][\s\S]*/;

/** Whether its elements are other messages, and not parts of this one. */
export function hasQuote({ message_type, message_scene }: Message): boolean {
  return message_type === TYPE.quote || message_scene.quotedIndex !== undefined;
}

/**
 * Under 获取@机器人的最近10条消息, a mention comes as a quote of the group's last messages, with a temporary
 * index and no author. The access lists could not be applied to those. A true quote may have such an index too,
 * and counts only if it is plainly one message.
 */
function mayBeRecentMessages({ group_openid, message_scene, msg_elements }: Message): boolean {
  if (!group_openid || !isTemporary(message_scene.quotedIndex)) return false;
  const sourceOf = ({ author, msg_idx }: Content): string =>
    author?.id || (isTemporary(msg_idx) ? "" : msg_idx);
  if (msg_elements.some(isSeveral)) return true;
  const sources = new Set(msg_elements.map(sourceOf));
  return sources.size > 1 || sources.has("");
}

export function quoteOf(message: Message, directory: Directory): Quote | undefined {
  if (!hasQuote(message) || mayBeRecentMessages(message)) return undefined;
  const { message_scene, msg_elements: elements } = message;
  const [first] = elements;
  const indexes = [first?.msg_idx, message_scene.quotedIndex].flatMap((index) => index || []);
  const index = indexes.find((one) => directory.messageAt(placeOf(message), one)) ?? indexes[0];
  const known = index === undefined ? undefined : directory.messageAt(placeOf(message), index);
  const isOwn = known ? !known.authorId : first?.author !== undefined && directory.isBot(first.author);
  const authorId = known?.authorId ?? (first?.author?.id || undefined);
  const { text, files } = wordsIn(elements, directory);
  return {
    // The bot's own messages go by their index, so that a quote names them after a restart too.
    id: known?.authorId ? known.id : index,
    author: isOwn ? directory.botName : authorId ? directory.memberOf(authorId).name : UNKNOWN_AUTHOR,
    authorId,
    isOwn,
    isByBot: isOwn || first?.author?.isBot || undefined,
    text: elements.some(isSeveral) ? text : text.replace(REPLY_AND_ITS_QUOTE, "$1").trim(),
    files,
  };
}

/** What the model gets of a quote. It is told of one that it does not get, so as not to answer as if there were none. */
export function shownQuotes(message: Message, quote: Quote | undefined): Quote[] {
  if (quote?.text || quote?.files.length) return [quote];
  if (quote) return [{ ...quote, text: UNREAD_TEXT }];
  // Several messages are no quote, so nothing that the member meant is missing.
  if (!hasQuote(message) || message.msg_elements.some(isSeveral)) return [];
  const text = "[Left out, as QQ did not say who wrote it.]";
  return [{ id: message.message_scene.quotedIndex, author: UNKNOWN_AUTHOR, text, files: [] }];
}
