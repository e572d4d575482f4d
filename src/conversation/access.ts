import type { Member, Place } from "../base/place.js";
import type { Config } from "../config/schema.js";

export function isOperator(config: Config, member: Member): boolean {
  return config.OPERATOR_IDS.includes(member.id);
}

/** A block beats an allowance, and an empty allow list allows all. Operators pass everywhere. */
export function accessOf(config: Config, place: Place, member: Member): "allowed" | "denied" | "no_dms" {
  if (isOperator(config, member)) return "allowed";
  const names = (list: readonly string[], ids: readonly string[]): boolean =>
    ids.some((id) => list.includes(id));
  const passes = (allowed: readonly string[], blocked: readonly string[], ids: readonly string[]): boolean =>
    !names(blocked, ids) && (allowed.length === 0 || names(allowed, ids));

  // Being listed as a user or holding a listed role is enough.
  const allowedPeople = [...config.ALLOWED_USERS, ...config.ALLOWED_ROLES];
  const blockedPeople = [...config.BLOCKED_USERS, ...config.BLOCKED_ROLES];
  if (!passes(allowedPeople, blockedPeople, [member.id, ...member.roles])) return "denied";
  if (place.server === undefined) return config.ALLOW_DMS ? "allowed" : "no_dms";
  const inServer = passes(config.ALLOWED_GUILDS, config.BLOCKED_GUILDS, [place.server]);
  const inChannel = passes(config.ALLOWED_CHANNELS, config.BLOCKED_CHANNELS, [
    place.channel,
    ...place.parents,
  ]);
  return inServer && inChannel ? "allowed" : "denied";
}
