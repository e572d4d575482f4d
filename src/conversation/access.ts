import { abortable, backoffMs, retrying } from "../base/flow/async.js";
import { type IdList, idsOn, isListed } from "../base/id-list.js";
import type { Logger } from "../base/log.js";
import type { Member, Place } from "../base/place.js";
import { SECOND } from "../base/time/clock.js";
import type { Config } from "../config/schema.js";
import type { Platform } from "../platforms/platform.js";

export type Verdict = "allowed" | "denied" | "no_dms";

interface Asker {
  place: Place;
  member: Member;
}

type Directory = Pick<Platform, "parentsOf" | "rolesOf">;

const LONGEST_BACKOFF_MS = 30 * SECOND;

/** Who may use the bot where. Whatever speaks or spends for a member asks here first. */
export class Access {
  constructor(
    private readonly config: Config,
    private readonly log: Logger,
  ) {}

  isOperator({ platform }: Place, { id }: Pick<Member, "id">): boolean {
    return isListed(this.config.OPERATOR_IDS, platform, [id]);
  }

  /** Their ids there. A bare number counts on every platform, so it may be nobody's on this one. */
  operatorsOn(platform: string): string[] {
    return [...new Set(idsOn(this.config.OPERATOR_IDS, platform))];
  }

  /** Operators pass everywhere. */
  async of(place: Place, member: Member): Promise<Verdict> {
    if (this.isOperator(place, member)) return "allowed";
    const config = this.config;
    // Being listed as a user or holding a listed role is enough.
    const allowedPeople = [...config.ALLOWED_USERS, ...config.ALLOWED_ROLES];
    const blockedPeople = [...config.BLOCKED_USERS, ...config.BLOCKED_ROLES];
    if (!passes(place, allowedPeople, blockedPeople, [member.id, ...member.roles])) return "denied";
    if (place.server === undefined) return config.ALLOW_DMS ? "allowed" : "no_dms";
    const inServer = passes(place, config.ALLOWED_GUILDS, config.BLOCKED_GUILDS, [place.server]);
    const channels = [place.channel, ...place.parents];
    return inServer && passes(place, config.ALLOWED_CHANNELS, config.BLOCKED_CHANNELS, channels)
      ? "allowed"
      : "denied";
  }

  /**
   * Stored roles and parents as they are now, for `of`. Only what a list depends on is looked up. A look-up
   * that fails is tried until the signal aborts, since a guess would either let someone in or lose their words.
   */
  refresh(directory: Directory, stored: Asker, signal: AbortSignal): Promise<Asker> {
    const waitMs = (err: unknown, failures: number): number => {
      if (!signal.aborted)
        this.log.warn(
          { err, channel: stored.place.channel, failures },
          "could not look up what the access lists need",
        );
      return backoffMs(failures, LONGEST_BACKOFF_MS);
    };
    return retrying(() => abortable(this.#lookUp(directory, stored), signal), waitMs, signal);
  }

  async #lookUp(directory: Directory, { place, member }: Asker): Promise<Asker> {
    const { ALLOWED_ROLES, BLOCKED_ROLES, ALLOWED_CHANNELS, BLOCKED_CHANNELS, BLOCKED_USERS } = this.config;
    if (
      place.server === undefined ||
      this.isOperator(place, member) ||
      isListed(BLOCKED_USERS, place.platform, [member.id])
    )
      return { place, member };
    let { roles } = member;
    let { parents } = place;
    if (directory.rolesOf && ALLOWED_ROLES.length + BLOCKED_ROLES.length > 0) {
      // Leaving the server ends an allowance, but not a block.
      roles =
        (await directory.rolesOf(place, member)) ??
        roles.filter((id) => isListed(BLOCKED_ROLES, place.platform, [id]));
    }
    if (ALLOWED_CHANNELS.length + BLOCKED_CHANNELS.length > 0) {
      parents = (await directory.parentsOf?.(place)) ?? parents;
    }
    return { place: { ...place, parents }, member: { ...member, roles } };
  }
}

/** A block beats an allowance, and an empty allow list allows all. */
function passes({ platform }: Place, allowed: IdList, blocked: IdList, ids: readonly string[]): boolean {
  const isIn = (list: IdList): boolean => isListed(list, platform, ids);
  return !isIn(blocked) && (allowed.length === 0 || isIn(allowed));
}
