import { idIn } from "../base/place.js";
import type { Outgoing } from "../platforms/message.js";
import type { Turn } from "../turn/turn.js";
import type { Envelope } from "./outbox.js";

/** One message of a turn. `turn.sent` has its id under `live` while it changes, and under `final` after. */
export interface Slot {
  live: string;
  final: string;
}

export function slot(name: string | number): Slot {
  return { live: `${name}:live`, final: String(name) };
}

/** The draft of an answer becomes its first part. */
export const FIRST_PART: Slot = slot(0);

/** What shows how far a long turn has got. */
export const PROGRESS: Slot = slot("checklist");

/** A turn is named after the message or command that asked for it. Nobody asked for a job's run. */
export function triggerOf({ id, request }: Pick<Turn, "id" | "request">): string | undefined {
  return request.schedule ? undefined : idIn(id);
}

/** The id of a draft or checklist that has not been given its final text. */
export function unfinishedMessageOf({ sent }: Turn): string | undefined {
  const finished = Object.keys(sent).map((name) => slot(name).live);
  return Object.entries(sent).find(([name]) => name.endsWith(":live") && !finished.includes(name))?.[1];
}

/** @param maybeSent an earlier attempt may have got through without its id being saved */
export function envelopeOf(
  turn: Turn,
  { live, final }: Slot,
  message: Outgoing,
  maybeSent: boolean,
): Envelope {
  return {
    place: turn.request.place,
    message,
    locale: turn.request.locale,
    key: `${turn.id}:${final}`,
    trigger: triggerOf(turn),
    replacing: turn.sent[final] ?? turn.sent[live],
    maybeSentSince: maybeSent ? turn.createdAt : undefined,
    otherIds: Object.values(turn.sent),
  };
}
