import type { Member, Place } from "../base/place.js";
import type { Config } from "../config/schema.js";

export type Verdict = "allowed" | "denied" | "no_dms";

/** Who may use the bot where. Whatever speaks or spends for a member asks here first. */
export class Access {
  constructor(private readonly config: Config) {}

  isOperator(member: Member): boolean {
    return this.config.OPERATOR_IDS.includes(member.id);
  }

  /** Operators pass everywhere. */
  async of(place: Place, member: Member): Promise<Verdict> {
    if (this.isOperator(member)) return "allowed";
    const config = this.config;
    // Being listed as a user or holding a listed role is enough.
    const allowedPeople = [...config.ALLOWED_USERS, ...config.ALLOWED_ROLES];
    const blockedPeople = [...config.BLOCKED_USERS, ...config.BLOCKED_ROLES];
    if (!passes(allowedPeople, blockedPeople, [member.id, ...member.roles])) return "denied";
    if (place.server === undefined) return config.ALLOW_DMS ? "allowed" : "no_dms";
    const inServer = passes(config.ALLOWED_GUILDS, config.BLOCKED_GUILDS, [place.server]);
    const channels = [place.channel, ...place.parents];
    return inServer && passes(config.ALLOWED_CHANNELS, config.BLOCKED_CHANNELS, channels)
      ? "allowed"
      : "denied";
  }
}

/** A block beats an allowance, and an empty allow list allows all. */
function passes(allowed: readonly string[], blocked: readonly string[], ids: readonly string[]): boolean {
  const isIn = (list: readonly string[]): boolean => ids.some((id) => list.includes(id));
  return !isIn(blocked) && (allowed.length === 0 || isIn(allowed));
}
