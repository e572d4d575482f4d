import { LRUCache } from "lru-cache";
import { Throttle } from "../../base/flow/throttle.js";
import { type Clock, DAY, MINUTE } from "../../base/time/clock.js";
import type { Platform } from "../../platforms/platform.js";
import type { Tables } from "../../store/store.js";

export type Register = Pick<Platform, "name" | "isMember">;

const LIMITS = { serversPerMember: 25, guessesPerMinute: 300, remembered: 10_000 };
const KEEP_MS = { member: 5 * MINUTE, stranger: MINUTE };
const ACTIVE_WITHIN_MS = 30 * DAY;

/** Where `noteUse` stores a member's server. */
export function lastUseKey(member: string): string {
  return `last-server:${member}`;
}

interface Finding {
  /** Undefined for a stranger. */
  server: Promise<string | undefined>;
  expiresAt: number;
}

/** Finds a server that the bot shares with someone. No platform tells, so likely ones are asked in turn. */
export class Memberships {
  readonly #findings = new LRUCache<string, Finding>({ max: LIMITS.remembered });
  readonly #guesses: Throttle;
  #active: { servers: Promise<string[]>; expiresAt: number } | undefined;

  /** @param servers those that the operator has named, and any others that may be served */
  constructor(
    private readonly platform: Register,
    private readonly servers: { listed: readonly string[]; others(): Promise<string[]> },
    private readonly store: Pick<Tables, "turns" | "cache">,
    private readonly now: Clock,
  ) {
    this.#guesses = new Throttle(LIMITS.guessesPerMinute, MINUTE, now);
  }

  /** Whether they are in a server that `counts`. Rejects if that is not known. */
  async includes(id: string, counts: (server: string) => Promise<boolean>): Promise<boolean> {
    const earlier = this.#findings.get(id);
    if (earlier && earlier.expiresAt > this.now()) {
      const server = await earlier.server;
      if (server === undefined || (await counts(server))) return server !== undefined;
    }
    const finding = { server: this.#search(id, counts), expiresAt: this.now() + KEEP_MS.stranger };
    this.#findings.set(id, finding);
    try {
      const isFound = (await finding.server) !== undefined;
      if (isFound) finding.expiresAt = this.now() + KEEP_MS.member;
      return isFound;
    } catch (error) {
      this.#findings.delete(id);
      throw error;
    }
  }

  /** Someone who was taken for a stranger has turned up in a server. */
  reconsider(id: string): void {
    void this.#findings.get(id)?.server.then(
      (server) => server ?? this.#findings.delete(id),
      () => undefined,
    );
  }

  /** Where the platform cannot be asked, using the bot shows membership. A command leaves no turn to show it. */
  async noteUse(id: string, server: string): Promise<void> {
    await this.store.cache.set(lastUseKey(`${this.platform.name}:${id}`), server, ACTIVE_WITHIN_MS);
  }

  async #search(id: string, counts: (server: string) => Promise<boolean>): Promise<string | undefined> {
    const { platform, store } = this;
    const own = await store.turns.serversOf(platform.name, id, LIMITS.serversPerMember);
    const lastUsed = platform.isMember
      ? undefined
      : await store.cache.get(lastUseKey(`${this.platform.name}:${id}`));
    if (typeof lastUsed === "string") own.push(lastUsed);
    const likely = new Set([
      ...own,
      ...this.servers.listed,
      ...(await this.#activeServers()),
      ...(await this.servers.others()),
    ]);
    let asked = 0;
    let failure: unknown;
    for (const server of likely) {
      if (!(await counts(server))) continue;
      // Where the platform cannot be asked, having talked to the bot there has to do.
      if (!platform.isMember) return own.includes(server) ? server : undefined;
      if (++asked > LIMITS.serversPerMember) break;
      // A crowd of strangers must not use up the platform's rate, nor keep out those who are known.
      if (!own.includes(server) && !this.#guesses.allows("")) throw new Error("Too many members to look up.");
      try {
        if (await platform.isMember(server, id)) return server;
      } catch (error) {
        failure = error;
      }
    }
    if (failure) throw failure;
    return undefined;
  }

  #activeServers(): Promise<string[]> {
    const now = this.now();
    if (!this.#active || this.#active.expiresAt <= now) {
      const servers = this.store.turns.activeServers(
        this.platform.name,
        now - ACTIVE_WITHIN_MS,
        LIMITS.serversPerMember,
      );
      servers.catch(() => (this.#active = undefined));
      this.#active = { servers, expiresAt: now + KEEP_MS.stranger };
    }
    return this.#active.servers;
  }
}
