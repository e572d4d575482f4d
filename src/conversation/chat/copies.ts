// A feature may post a member's words under the bot's name. Whoever reads such a copy must treat it as theirs.

import type { Origin, Place } from "../../base/place.js";
import type { Incoming, Quote } from "../../platforms/message.js";
import type { Access } from "../access/access.js";
import type { Bot, Referred } from "../bot.js";

export function repliedTo({ repliesTo, quotes }: Incoming): Referred | undefined {
  return repliesTo && { ...quotes.find(({ id }) => id === repliesTo.id), ...repliesTo };
}

export function possibleCopies(messages: readonly Quote[]): Referred[] {
  return messages.flatMap(({ id, ...rest }) =>
    id !== undefined && (rest.isOwn || rest.isByBot) ? { id, ...rest } : [],
  );
}

export function withOrigins<Some extends Quote>(
  messages: readonly Some[],
  origins: Map<string, Origin>,
): Some[] {
  return messages.map((message) => {
    const origin = origins.get(message.id ?? "");
    return origin ? { ...message, origin, isOwn: undefined } : message;
  });
}

export async function withCopiesMarked<Some extends Quote>(
  { hooks }: Bot,
  place: Place,
  messages: readonly Some[],
): Promise<Some[]> {
  return withOrigins(messages, await hooks.origins(place, possibleCopies(messages)));
}

/** Whether a message's author is blocked in a place. One from another platform never is. */
export async function isAuthorBlocked(access: Access, place: Place, { member }: Origin): Promise<boolean> {
  const prefix = `${place.platform}:`;
  return member.startsWith(prefix) && access.isBlockedByName(place, member.slice(prefix.length));
}
