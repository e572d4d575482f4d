import type { Place } from "../../base/place.js";
import { clip, oneLine, wellFormed } from "../../base/text/clip.js";
import { withoutEmbedded } from "../../base/text/embedded.js";
import { withoutSpoilers } from "../../base/text/marks.js";
import type { Words } from "../../conversation/chat/permitted.js";
import type { Quote } from "../../platforms/message.js";
import type { NamedPlace } from "../../platforms/platform.js";

/** A conversation that a digest reads. Its messages share this one object. */
export interface Conversation extends NamedPlace {
  /** The digested channel that it is or lies in, whose permissions it has. */
  channel: Place;
}

/** A message that a digest reads. */
export type DigestMessage = Words & {
  id: string;
  sentAt: number;
  where: Conversation;
  link?: string | undefined;
};

/** The most that Discord and Telegram let a member write. */
const MAX_TEXT_LENGTH = 4096;

/** On one line, so that it cannot pass for several. A summary would give a spoiler away, so the model sees none. */
export function wordsOf({ text, files }: Pick<Quote, "text" | "files">): string {
  const written = withoutSpoilers(withoutEmbedded(text), "[spoiler]");
  return wellFormed(clip(oneLine(`${written} ${files.length > 0 ? "[file]" : ""}`), MAX_TEXT_LENGTH));
}

/** By conversation, each in the order given. */
export function inGroups(messages: readonly DigestMessage[]): [DigestMessage, ...DigestMessage[]][] {
  const groups = new Map<Conversation, [DigestMessage, ...DigestMessage[]]>();
  for (const message of messages) {
    const group = groups.get(message.where);
    if (group) group.push(message);
    else groups.set(message.where, [message]);
  }
  return [...groups.values()];
}
