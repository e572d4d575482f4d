// What a message holds, as text and files. A part that cannot be read is named.

import { clip, oneLine } from "../../base/text/clip.js";
import { lines } from "../../base/text/markdown.js";
import { type Quote, unsupported } from "../message.js";
import { unformatted } from "../spans.js";
import type { Directory } from "./directory.js";
import { type Content, type Message, TYPE, type User } from "./events.js";
import { fileOf } from "./files.js";

export type Words = Pick<Quote, "text" | "files">;

const NAME_LENGTH = 40;
const MENTION = /<@!?([\w-]{1,128})>|<qqbot-at-user id="([\w-]{1,128})" ?\/>/g;
const FACE = /<faceType=\d+(?:,faceId="[^"<]*")?(?:,ext="([^"<]*)")?>|<emoji:\d+>/g;
const KNOWN_TYPES: readonly number[] = Object.values(TYPE);

/** A face's name comes as JSON in base64. */
function describeFace(encoded = ""): string {
  const name = /"text":\s*"([^"\\\]]+)"/.exec(Buffer.from(encoded, "base64").toString())?.[1];
  const bare = clip(oneLine(name ?? "").replace(/^[[/]/, ""), NAME_LENGTH);
  return bare ? `[sticker: ${bare}]` : "[sticker]";
}

/** A mention of the bot that opens the text is dropped. Further on, it is part of the sentence. */
function showMention(id: string, isOpening: boolean, directory: Directory): string {
  if (!directory.isBot({ id })) return `@${directory.memberOf(id).name}`;
  return isOpening ? "" : `@${directory.botName}`;
}

/** What was typed, with mentions and faces as words. */
export function textOf(
  content: string,
  directory: Directory,
  show: typeof showMention = showMention,
): string {
  const written = content.trim();
  const firstWord = written.replace(MENTION, (tag) => " ".repeat(tag.length)).search(/\S|$/);
  return written
    .replace(MENTION, (_, short: string | undefined, long: string, at: number) => {
      const id = short ?? long;
      return id === "all" || id === "everyone" ? "@everyone" : show(id, at < firstWord, directory);
    })
    .replace(FACE, (_, encoded: string | undefined) => describeFace(encoded))
    .trim();
}

/**
 * Where the bot gets only mentions, the text may have a mention of someone else as a bare name, or not at all.
 * @param quotedId QQ adds a mention of the quoted member to a reply
 */
export function untaggedMentions(
  { content, mentions }: Message,
  directory: Directory,
  quotedId: string | undefined,
): User[] {
  return mentions.filter(
    (user) => user.id && user.id !== quotedId && !directory.isBot(user) && !content.includes(user.id),
  );
}

/** A card's fields repeat each other, so each is given only if it says something new. */
function cardOf({ ark_data: card, message_type }: Content): string {
  if (!card && message_type !== TYPE.card) return "";
  const words = (card?.words ?? []).reduce((all, one) => (all.includes(one) ? all : lines([all, one])), "");
  return words || unsupported(card?.name || "card");
}

/** One part's own words, without those of its elements. */
export function ownWordsIn(part: Content, directory: Directory): Words {
  const { content, attachments, message_type: type, msg_elements: elements } = part;
  const files = attachments.flatMap(fileOf);
  const unfetchable = attachments.filter((attachment) => fileOf(attachment).length === 0);
  const text = lines([
    unformatted(textOf(content, directory)),
    cardOf(part),
    ...unfetchable.map(({ filename, content_type }) => unsupported(filename || content_type || "file")),
  ]);
  if (text || files.length > 0 || elements.length > 0 || KNOWN_TYPES.includes(type)) return { text, files };
  return { text: unsupported(Number.isNaN(type) ? "element" : `type ${type}`), files };
}

/** With the words of their elements, unless those are what a part quotes. */
export function wordsIn(parts: readonly Content[], directory: Directory): Words {
  const all = parts.flatMap((part) => {
    const own = ownWordsIn(part, directory);
    if (part.message_type === TYPE.quote) return [own];
    const inner = part.msg_elements.map((element) => wordsIn([element], directory));
    // A message of several parts may have them both in its own text and as elements.
    const isNew = ({ ref }: Words["files"][number]): boolean => !own.files.some((file) => file.ref === ref);
    const ownLines = `\n${own.text}\n`;
    return [
      own,
      ...inner.map(({ text, files }) => ({
        text: ownLines.includes(`\n${text}\n`) ? "" : text,
        files: files.filter(isNew),
      })),
    ];
  });
  return { text: lines(all.map(({ text }) => text)), files: all.flatMap(({ files }) => files) };
}
