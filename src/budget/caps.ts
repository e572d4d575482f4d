// How the day's money is shared out.

import type { BudgetFault } from "../agent/outcome.js";
import { isListed } from "../base/id-list.js";
import type { Place } from "../base/place.js";
import type { Config } from "../config/schema.js";
import type { Amounts, Scope } from "../store/tables/ledger.js";
import type { AnyPayer, Payer } from "./payer.js";

export type CapSettings = Pick<Config, "USER_DAILY_USD" | "GUILD_DAILY_USD" | "TOTAL_DAILY_USD"> &
  Partial<Pick<Config, "ROLE_DAILY_USD">> & {
    /** The cap that a server's managers have set for its members. */
    memberCapIn?(place: Place): number | undefined;
  };

/** For each budget, its cap and the ending of a turn that would pass it. */
export type Limits = Record<Scope, { cap: number; fault: BudgetFault }>;

/** The part of a member's budget that mirroring may use. The rest is kept for their questions. */
const RELAY_SHARE = 0.5;
/** The part of the total that one server may use while others are active. Jobs and mirrors stop there too. */
const LARGEST_SHARE = 0.75;

/**
 * The caps that the operator has set. The highest of a member's own or of their roles replaces the usual one,
 * and their server may lower either.
 */
export function capsOf(settings: CapSettings, payer: Pick<Payer, "place" | "member"> | "operator"): Amounts {
  const { USER_DAILY_USD, GUILD_DAILY_USD: server, TOTAL_DAILY_USD: total, ROLE_DAILY_USD = [] } = settings;
  const own = ROLE_DAILY_USD.filter(
    ({ id }) =>
      payer !== "operator" && isListed([id], payer.place.platform, [payer.member.id, ...payer.member.roles]),
  );
  const granted = own.length > 0 ? Math.max(...own.map(({ dollars }) => dollars)) : USER_DAILY_USD;
  const lowered = payer === "operator" ? undefined : settings.memberCapIn?.(payer.place);
  return { member: Math.min(granted, lowered ?? Infinity), server, total };
}

/** @param hasRivals whether other servers are active, all direct chats together counting as one */
export function limitsOf(settings: CapSettings, payer: AnyPayer, hasRivals: boolean): Limits {
  const { member, server, total } = capsOf(settings, payer);
  const share = { cap: hasRivals ? total * LARGEST_SHARE : Infinity, fault: "share_budget" } as const;
  const isUnasked = payer !== "operator" && payer.purpose !== undefined;
  return {
    member: { cap: member, fault: "member_budget" },
    relay: { cap: member * RELAY_SHARE, fault: "member_budget" },
    server: share.cap < server ? share : { cap: server, fault: "server_budget" },
    direct: share,
    total: isUnasked
      ? { cap: total * LARGEST_SHARE, fault: "background_budget" }
      : { cap: total, fault: "total_budget" },
  };
}
