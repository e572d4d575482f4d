import type { ToolContext } from "../agent/tool.js";
import { conversationKey, type Member, memberKey, type Place, serverKey } from "../base/place.js";
import { NOBODY, type Reservation } from "../store/tables/ledger.js";

/** Whom a turn's work is charged to: its member, its server, and the total. */
export interface Payer {
  turnId: string;
  place: Place;
  member: Member;
  /** The member did not ask for this, so it leaves their own budget alone. */
  serverPays?: boolean;
}

/** Work that belongs to no turn is the operator's, and counts towards the total alone. */
export type AnyPayer = Payer | "operator";

type Accounts = Omit<Reservation, "id" | "day" | "amount" | "created_at">;

export function payerOfCall({ turnId = NOBODY, place, member }: ToolContext): Payer {
  return { turnId, place, member };
}

export function accountsOf(payer: AnyPayer): Accounts {
  if (payer === "operator")
    return { platform: NOBODY, route: 0, turn: NOBODY, conversation: NOBODY, server: null, member: NOBODY };
  const { turnId, place, member, serverPays } = payer;
  return {
    platform: place.platform,
    route: place.route,
    turn: turnId,
    conversation: conversationKey(place),
    server: serverKey(place) ?? null,
    member: serverPays ? NOBODY : memberKey(place, member),
  };
}

/** Whose turn it takes in a queue, whoever pays. */
export function askerOf(payer: AnyPayer): string {
  return payer === "operator" ? payer : memberKey(payer.place, payer.member);
}
