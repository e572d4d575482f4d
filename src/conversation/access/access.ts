import { abortable, backoffMs, retrying } from "../../base/flow/async.js";
import { EVERY_ID, idsOn, isListed, passes } from "../../base/id-list.js";
import type { Logger } from "../../base/log.js";
import { type Member, type Place, serverKey } from "../../base/place.js";
import { type Clock, SECOND } from "../../base/time/clock.js";
import type { Config } from "../../config/schema.js";
import type { Platform } from "../../platforms/platform.js";
import type { Store } from "../../store/store.js";
import { PoliciesTable } from "../../store/tables/policies.js";
import type { Standing } from "../../store/tables/standings.js";
import { Blocklist } from "./blocklist.js";
import { Memberships, type Register } from "./memberships.js";
import { Operators } from "./operators.js";
import { Policies } from "./policies.js";
import { type ServerDirectory, Standings } from "./standings.js";
import { maySee, type Sights } from "./visibility.js";

/** A denied member gets silence, and any other refusal is explained. The last three are for direct chats. */
export type Verdict = "allowed" | "denied" | "waiting" | "no_dms" | "members_only" | "membership_unknown";

interface Asker {
  place: Place;
  member: Member;
}

type Directory = Pick<Platform, "parentsOf" | "rolesOf" | "isMember">;

const LONGEST_BACKOFF_MS = 30 * SECOND;

/** Who may use the bot where. Whatever speaks, listens or spends for a member asks here first. */
export class Access {
  readonly blocklist: Blocklist;
  readonly operators: Operators;
  readonly policies: Policies;
  readonly standings: Standings;
  readonly #memberships = new Map<string, Memberships>();

  constructor(
    private readonly config: Config,
    private readonly store: Store,
    private readonly log: Logger,
    private readonly now: Clock,
  ) {
    this.blocklist = new Blocklist(store.blocks, log, now);
    this.operators = new Operators(config.OPERATOR_IDS, store.claims, log, now);
    this.policies = new Policies(config.DISABLED_TOOLS, store.of(PoliciesTable), log);
    this.standings = new Standings(config, store, this.operators, log, now);
  }

  /** Called as this process begins to serve a platform. It reloads all, as another may just have blocked someone. */
  async attend(platform: Register & ServerDirectory & Pick<Platform, "servers">): Promise<void> {
    const { name } = platform;
    this.standings.attend(platform);
    const { ALLOWED_GUILDS, ALLOWED_CHANNELS } = this.config;
    const listed = idsOn(ALLOWED_GUILDS, name).filter((id) => id !== EVERY_ID);
    // Anyone may add the bot to a server. Under a list of channels, that does not make it one that is served.
    const servesAnyChannel = ALLOWED_CHANNELS.length === 0 || isListed(ALLOWED_CHANNELS, name, []);
    const others = async (): Promise<string[]> => {
      if (this.standings.hasAllowList) return (servesAnyChannel && platform.servers?.()) || [];
      await this.standings.firstStartOf(platform);
      const served = [...(await this.standings.all()).values()].filter(
        ({ standing }) => standing === "served",
      );
      return idsOn(
        served.map(({ server }) => server),
        name,
      );
    };
    this.#memberships.set(name, new Memberships(platform, { listed, others }, this.store, this.now));
    await Promise.all([
      this.blocklist.reload(),
      this.standings.reload(),
      this.policies.reload(),
      this.operators.refreshClaims(),
    ]);
    await this.operators.dropReplacedClaim(name);
  }

  isOperator({ platform }: Place, { id }: Pick<Member, "id">): boolean {
    return this.operators.includes(platform, id);
  }

  /** Operators pass every list, but are not served in a server that is not. There it is answered from memory. */
  async of(place: Place, member: Member): Promise<Verdict> {
    const standing = await this.#standingOf(place);
    if (standing === "denied") return standing;
    if (this.isOperator(place, member)) return standing === "waiting" ? standing : "allowed";
    const config = this.config;
    // Being listed as a user or holding a listed role is enough.
    const allowedPeople = [...config.ALLOWED_USERS, ...config.ALLOWED_ROLES];
    const blockedPeople = [...config.BLOCKED_USERS, ...config.BLOCKED_ROLES];
    if (!passes(allowedPeople, blockedPeople, place.platform, [member.id, ...member.roles])) return "denied";
    if (place.server === undefined) return this.#ofDirectChat({ place, member });
    if (!this.#isListed(place) || (await this.blocklist.endOf(place, member.id)) !== undefined)
      return "denied";
    if (standing === "waiting") return standing;
    this.#memberships.get(place.platform)?.reconsider(member.id);
    return "allowed";
  }

  /** Lets a request in a server open the direct chat, on a platform that cannot say who its members are. */
  async noteUse({ place, member }: Asker): Promise<void> {
    if (this.config.ALLOW_DMS !== "members" || place.server === undefined) return;
    if ((await this.of(place, member)) !== "allowed") return;
    await this.#memberships
      .get(place.platform)
      ?.noteUse(member.id, place.server)
      .catch((err: unknown) => this.log.warn({ err }, "could not note that someone is a member"));
  }

  /** Whether the bot may post there, whoever it is for. */
  async isOpen(place: Place): Promise<boolean> {
    return this.#isListed(place) && (await this.#standingOf(place)) === "served";
  }

  /** Like `isOpen`, for the place's server as a whole. */
  async isServed(place: Place): Promise<boolean> {
    return this.#isServerListed(place) && (await this.#standingOf(place)) === "served";
  }

  /**
   * Whether a message that comes late was written under a block, or before an operator let its server in.
   * Such a message stays out, although its member would now be allowed.
   */
  async wasRefused(place: Place, memberId: string, writtenAt: number): Promise<boolean> {
    const server = serverKey(place);
    if (server === undefined) return false;
    const { reason, changedAt = 0 } = (await this.standings.all()).get(server) ?? {};
    if (reason === "allowed" && writtenAt < changedAt) return true;
    return (await this.blocklist.historyOf(place, [memberId]))(memberId, writtenAt);
  }

  /** For someone of whom only the id is known: whether a list or a moderator names them. */
  async isBlockedByName(place: Place, id: string): Promise<boolean> {
    if (this.isOperator(place, { id })) return false;
    return (
      isListed(this.config.BLOCKED_USERS, place.platform, [id]) ||
      (await this.blocklist.endOf(place, id)) !== undefined
    );
  }

  /** When a moderator's block ends, which may be Infinity. Undefined if there is none. */
  async blockedUntil({ place, member }: Asker): Promise<number | undefined> {
    return this.isOperator(place, member) ? undefined : this.blocklist.endOf(place, member.id);
  }

  /** Whether they are known to be banned from the server or gone. Ask before acting for them unprompted. */
  async hasLeft(directory: Directory, { place, member }: Asker, signal: AbortSignal): Promise<boolean> {
    const { server } = place;
    if (server === undefined) return false;
    return (await this.#insist(async () => directory.isMember?.(server, member.id), place, signal)) === false;
  }

  /** Whether they can still see the channel of something that they have scheduled. */
  stillSees(platform: Sights, { place, member }: Asker, signal: AbortSignal): Promise<boolean> {
    return this.#insist(() => maySee(platform, { reader: member }, place, "live"), place, signal);
  }

  /** Stored roles and parents as they are now, for `of`. Only what a setting depends on is looked up. */
  refresh(directory: Directory, stored: Asker, signal: AbortSignal): Promise<Asker> {
    return this.#insist(() => this.#lookUp(directory, stored), stored.place, signal);
  }

  /** Retries a look-up until the signal aborts, since a guess would either let someone in or lose their words. */
  #insist<T>(lookUp: () => Promise<T>, { channel }: Place, signal: AbortSignal): Promise<T> {
    const waitMs = (err: unknown, failures: number): number => {
      if (!signal.aborted)
        this.log.warn({ err, channel, failures }, "could not look up what the access lists need");
      return backoffMs(failures, LONGEST_BACKOFF_MS);
    };
    return retrying(() => abortable(lookUp(), signal), waitMs, signal);
  }

  async #lookUp(directory: Directory, { place, member }: Asker): Promise<Asker> {
    const { ALLOWED_ROLES, BLOCKED_ROLES, ALLOWED_CHANNELS, BLOCKED_CHANNELS, BLOCKED_USERS } = this.config;
    if (this.isOperator(place, member) || isListed(BLOCKED_USERS, place.platform, [member.id]))
      return { place, member };
    if (place.server === undefined) {
      // `of` then finds the answer remembered.
      if (this.config.ALLOW_DMS === "members") await this.#sharesServer({ place, member });
      return { place, member };
    }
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

  async #ofDirectChat(asker: Asker): Promise<Verdict> {
    const { ALLOW_DMS } = this.config;
    if (ALLOW_DMS !== "members") return ALLOW_DMS ? "allowed" : "no_dms";
    try {
      return (await this.#sharesServer(asker)) ? "allowed" : "members_only";
    } catch (err) {
      this.log.warn({ err, channel: asker.place.channel }, "could not find out whether someone is a member");
      return "membership_unknown";
    }
  }

  async #sharesServer({ place, member }: Asker): Promise<boolean> {
    // The operator has vouched for them.
    if (idsOn(this.config.ALLOWED_USERS, place.platform).includes(member.id)) return true;
    const memberships = this.#memberships.get(place.platform);
    const counts = async (server: string): Promise<boolean> =>
      (await this.isServed({ ...place, server })) &&
      (await this.blocklist.endOf({ ...place, server }, member.id)) === undefined;
    return (await memberships?.includes(member.id, counts)) ?? false;
  }

  #standingOf({ platform, server }: Place): Promise<Standing> | "served" {
    return server === undefined ? "served" : this.standings.of(platform, server);
  }

  /** Whether the lists of servers and channels let it in. */
  #isListed(place: Place): boolean {
    const { ALLOWED_CHANNELS, BLOCKED_CHANNELS } = this.config;
    const ids = [place.channel, ...place.parents];
    return passes(ALLOWED_CHANNELS, BLOCKED_CHANNELS, place.platform, ids) && this.#isServerListed(place);
  }

  #isServerListed({ platform, server }: Place): boolean {
    const { ALLOWED_GUILDS, BLOCKED_GUILDS } = this.config;
    return server === undefined || passes(ALLOWED_GUILDS, BLOCKED_GUILDS, platform, [server]);
  }
}
