import type { ToolContext } from "../agent/tool.js";
import type { Party } from "../base/flow/rotation.js";
import { conversationKey, type Member, memberKey, type Place, serverKey } from "../base/place.js";
import { NOBODY, type Reservation } from "../store/tables/ledger.js";
import type { KindRules, Turn } from "../turn/turn.js";

/** Whom work is charged to: the member who caused it, their server, and the total. */
export interface Payer {
  turnId: string;
  place: Place;
  member: Member;
  /** Set for background work, which stops early to leave budget for questions. */
  purpose?: NonNullable<Reservation["purpose"]> | undefined;
  /** Where several members caused it: each one, `member` included, with their fraction of the cost. */
  split?: readonly { member: Member; fraction: number }[] | undefined;
}

/** Work that belongs to no turn is the operator's, and counts towards the total alone. */
export type AnyPayer = Payer | "operator";

/** Stands for the member in work that belongs to a server, and so draws on no member's budget. */
export const NO_MEMBER: Member = { id: NOBODY, name: "📰", roles: [] };

type Accounts = Omit<Reservation, "id" | "day" | "amount" | "created_at">;

export function payerOf({ id: turnId, request: { place, member, relays } }: Turn, kind: KindRules): Payer {
  if (relays?.[0]) return { turnId, place, member: relays[0].member, purpose: "relay", split: relays };
  return { turnId, place, member, purpose: kind.isUnattended ? "scheduled" : undefined };
}

export function payerOfCall({ turnId = NOBODY, place, member, isScheduled }: ToolContext): Payer {
  return { turnId, place, member, purpose: isScheduled ? "scheduled" : undefined };
}

/** One payer for each member who pays, with their fraction of the cost. */
export function partsOf(payer: AnyPayer): { payer: AnyPayer; fraction: number }[] {
  if (payer === "operator" || !payer.split) return [{ payer, fraction: 1 }];
  return payer.split.map(({ member, fraction }) => ({ payer: { ...payer, member }, fraction }));
}

export function accountsOf(payer: AnyPayer): Accounts {
  if (payer === "operator") {
    const nobody = { platform: NOBODY, turn: NOBODY, conversation: NOBODY, member: NOBODY };
    return { ...nobody, route: 0, server: null, purpose: null };
  }
  const { turnId, place, member, purpose = null } = payer;
  return {
    platform: place.platform,
    route: place.route,
    turn: turnId,
    conversation: conversationKey(place),
    server: serverKey(place) ?? null,
    member: member.id === NO_MEMBER.id ? NOBODY : memberKey(place, member),
    purpose,
  };
}

/** The server and member under which the work queues. All direct chats count as one server. */
export function askerOf(payer: AnyPayer): Party {
  if (payer === "operator") return { server: payer, member: payer };
  return { server: serverKey(payer.place) ?? "direct", member: memberKey(payer.place, payer.member) };
}
