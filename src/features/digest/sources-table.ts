import type { Expression, SqlBool } from "kysely";
import { conversationKey, messageKey, type Origin, type Place } from "../../base/place.js";
import { expressionBuilder } from "../../store/library.js";
import type { Erasure } from "../../turn/erasure.js";

/** The columns by which an erasure finds a message, whether it is kept or has gone into a summary. All are keys. */
export interface SourceRow {
  digest: string;
  message: string;
  member: string;
  conversation: string;
  /** A thread's channel, or "". */
  parent: string;
  sent_at: number;
}

export function sourceRow(
  target: Place,
  place: Place,
  { message, member }: Origin,
  sentAt: number,
): SourceRow {
  const [channel] = place.parents;
  return {
    digest: conversationKey(target),
    message,
    member,
    conversation: conversationKey(place),
    parent: channel === undefined ? "" : conversationKey({ ...place, channel }),
    sent_at: Math.floor(sentAt),
  };
}

/** `/undo` takes back a turn and leaves its message in the chat, so it is nothing to a digest. */
export type MessageErasure = Exclude<Erasure, { kind: "turns" }>;

export function isErasedBy(erasure: MessageErasure): Expression<SqlBool> {
  const row = expressionBuilder<{ rows: SourceRow }, "rows">();
  switch (erasure.kind) {
    case "member":
      return row("member", "=", erasure.member);
    case "conversation": {
      const { conversation, speaker } = erasure;
      return row.and({ conversation, ...(speaker !== undefined && { member: speaker }) });
    }
    case "messages": {
      const keys = erasure.ids.map((id) => messageKey(erasure.place, id));
      return keys.length > 0 ? row("message", "in", keys) : row.lit(false);
    }
    case "place":
      return row.or({ conversation: conversationKey(erasure.place), parent: conversationKey(erasure.place) });
    case "expired":
      return row("sent_at", "<", erasure.before);
  }
}
