import { cached } from "../../base/flow/async.js";
import { Throttle } from "../../base/flow/throttle.js";
import { isListed, partsOf, passes } from "../../base/id-list.js";
import type { Logger } from "../../base/log.js";
import { type Clock, MINUTE } from "../../base/time/clock.js";
import type { Config } from "../../config/schema.js";
import type { Platform, Server } from "../../platforms/platform.js";
import type { Store, Tables } from "../../store/store.js";
import type { NewStanding, ServerStanding, Standing } from "../../store/tables/standings.js";
import type { Operators } from "./operators.js";
import { Snapshot } from "./snapshot.js";

export type ServerDirectory = Pick<Platform, "name" | "listServers" | "isManager">;

/** How the bot came across a server. */
export interface Encounter extends Server {
  /** Nobody addressed the bot, so no request is spent on looking for an operator there. */
  isOverheard?: boolean | undefined;
  /** When it happened, if the platform kept it for the bot while that was away. */
  backlogAt?: number | undefined;
}

type Lists = Pick<Config, "ALLOWED_GUILDS" | "BLOCKED_GUILDS" | "ALLOWED_CHANNELS">;

/** On each platform. Past it the oldest is forgotten, and counts as new when it next speaks. */
const MAX_WAITING = 1000;
/** Searches for an operator among a server's managers, each of which costs requests. */
const SEARCHES = { perServer: 5, inAll: 100, ms: 10 * MINUTE };

/**
 * Which servers are the operator's communities. Without an allow list, those are the servers that the bot is
 * in at its first start, or else the first that it joins, and any that an operator manages or allows.
 */
export class Standings {
  readonly #rows: Snapshot<ReadonlyMap<string, ServerStanding>>;
  readonly #platforms = new Map<string, ServerDirectory>();
  readonly #firstStarts = new Map<string, Promise<number>>();
  /** What a first start found and could not store. A server that adds the bot meanwhile was not there. */
  readonly #unstored = new Map<string, { at: number; present: readonly Server[] }>();
  readonly #searches: Record<"perServer" | "inAll", Throttle>;

  constructor(
    private readonly lists: Lists,
    private readonly store: Store,
    private readonly operators: Operators,
    private readonly log: Logger,
    private readonly now: Clock,
  ) {
    const read = async (): Promise<Map<string, ServerStanding>> =>
      new Map((await store.standings.all()).map((row) => [row.server, row]));
    this.#rows = new Snapshot("standings", store.standings, read, log);
    this.#searches = {
      perServer: new Throttle(SEARCHES.perServer, SEARCHES.ms, now),
      inAll: new Throttle(SEARCHES.inAll, SEARCHES.ms, now),
    };
  }

  /** With an allow list, no server waits: the list decides, and only a denial counts here. */
  get hasAllowList(): boolean {
    return this.lists.ALLOWED_GUILDS.length + this.lists.ALLOWED_CHANNELS.length > 0;
  }

  attend(platform: ServerDirectory): void {
    this.#platforms.set(platform.name, platform);
  }

  /** By key. It is the same map for as long as nothing changes. */
  all(): Promise<ReadonlyMap<string, ServerStanding>> {
    return this.#rows.current();
  }

  async reload(): Promise<void> {
    await this.#rows.reload();
  }

  /** "served" for a server that the lists decide on, which may still keep it out. Rejects if it is not known. */
  async of(platform: string, id: string): Promise<Standing> {
    const stored = async (): Promise<Standing> =>
      (await this.all()).get(`${platform}:${id}`)?.standing ?? "waiting";
    const standing = await stored();
    if (standing !== "waiting") return standing;
    if (this.#isLeftToLists(platform, id)) return "served";
    // The first start may still be about to serve it.
    const attended = this.#platforms.get(platform);
    if (attended) await this.firstStartOf(attended);
    return stored();
  }

  /** When the bot first started there. That start serves the servers that it finds. Call it once connected. */
  firstStartOf(platform: ServerDirectory): Promise<number> {
    return cached(this.#firstStarts, platform.name, () => this.#start(platform));
  }

  /** Gives a new server its standing, and lets a waiting one in if an operator manages it. */
  async meet(platform: ServerDirectory, encounter: Encounter): Promise<void> {
    if (this.#isLeftToLists(platform.name, encounter.id)) return;
    const firstStart = await this.firstStartOf(platform);
    const server = `${platform.name}:${encounter.id}`;
    const known = (await this.all()).get(server);
    if (known && known.standing !== "waiting") return;

    const wasPresent = (encounter.backlogAt ?? Infinity) <= firstStart;
    const row =
      known ?? (await this.#write((tables) => this.#add(tables, platform.name, encounter, wasPresent)));
    if (
      row?.reason === "present" ||
      (known && encounter.isOverheard && !this.#isOperator(platform, encounter))
    )
      return;
    const isManaged = await this.#hasOperatorAsManager(platform, encounter);
    const isFirst = row?.reason === "first" && this.operators.on(platform.name).length > 0;
    if (!isManaged && !isFirst) return;
    await this.#write(async ({ standings }) => {
      if ((await standings.get(server))?.standing === "denied") return;
      if (isManaged) await standings.change({ server, standing: "served", reason: "managed" }, this.now());
      // A stranger can be quicker than the operator, or make them a manager without asking.
      await standings.setReported(server, this.#isOperator(platform, encounter) ? null : this.now());
    });
    if (isManaged) this.log.info({ server }, "serving a server that an operator manages");
  }

  /** An operator's decision. Call `reload` once its transaction is committed. */
  async decide({ standings }: Tables, server: string, standing: "served" | "denied"): Promise<void> {
    const decision: NewStanding = { server, standing, reason: standing === "served" ? "allowed" : null };
    const earlier = await standings.get(server);
    if (!earlier) await standings.add([decision], this.now());
    else if (earlier.standing !== standing) await standings.change(decision, this.now());
  }

  #isLeftToLists(platform: string, id: string): boolean {
    return this.hasAllowList || isListed(this.lists.BLOCKED_GUILDS, platform, [id]);
  }

  #isOperator({ name }: ServerDirectory, { memberId }: Encounter): boolean {
    return memberId !== undefined && this.operators.includes(name, memberId);
  }

  async #start(platform: ServerDirectory): Promise<number> {
    const { name } = platform;
    const earlier = (await this.store.standings.firstStarts()).get(name);
    if (earlier !== undefined) return earlier;
    // A server that the lists keep out must not come in by their being emptied later.
    const { ALLOWED_GUILDS, BLOCKED_GUILDS } = this.lists;
    const isLetIn = (server: string): boolean => passes(ALLOWED_GUILDS, BLOCKED_GUILDS, ...partsOf(server));
    // A list of channels does not say which servers they are in.
    const isByChannels = this.hasAllowList && ALLOWED_GUILDS.length === 0;
    const { at, present } = this.#unstored.get(name) ?? {
      at: this.now(),
      present: isByChannels ? [] : ((await platform.listServers?.()) ?? []),
    };
    this.#unstored.set(name, { at, present });
    return this.#write(async (tables) => {
      const starts = await tables.standings.firstStarts();
      const known = starts.get(name);
      if (known !== undefined) return known;
      // Those of every platform at once, as a mirror may lead to one that is not connected yet.
      const servers =
        starts.size === 0 ? await tables.serversWithData() : new Map<string, string | undefined>();
      for (const server of present) servers.set(`${name}:${server.id}`, server.name);
      await tables.standings.add(
        [...servers]
          .filter(([server]) => isLetIn(server))
          .map(([server, name]) => ({ server, name, standing: "served", reason: "present" })),
        at,
      );
      await tables.standings.markFirstStart(name, at);
      return at;
    });
  }

  /** Undefined if it got a standing in the meantime. */
  async #add(
    tables: Tables,
    platform: string,
    { id, name }: Encounter,
    wasPresent: boolean,
  ): Promise<NewStanding | undefined> {
    const { standings } = tables;
    const server = `${platform}:${id}`;
    if (await standings.get(server)) return undefined;
    // Servers that were served under an allow list have data and no standing, and came first all the same.
    const isFirst = async (): Promise<boolean> =>
      !(await standings.anyOn(platform)) &&
      ![...(await tables.serversWithData()).keys()].some((other) => other.startsWith(`${platform}:`));
    const reason = wasPresent ? "present" : (await isFirst()) ? "first" : null;
    const now = this.now();
    const row: NewStanding = reason
      ? { server, name, standing: "served", reason }
      : { server, name, standing: "waiting", reason, reportedAt: now };
    await standings.add([row], now);
    if (!reason) await standings.trimWaiting(platform, MAX_WAITING);
    this.log.info({ server, standing: row.standing }, "met a new server");
    return row;
  }

  /** A look-up that fails or is one too many counts as no. The server's next request asks again. */
  async #hasOperatorAsManager(platform: ServerDirectory, encounter: Encounter): Promise<boolean> {
    const { id, memberId } = encounter;
    const { perServer, inAll } = this.#searches;
    const operators = this.operators.on(platform.name);
    const maySearch = operators.length > 0 && perServer.allows(`${platform.name}:${id}`) && inAll.allows("");
    // Strangers can use up the searches, but cannot keep out an operator who speaks.
    const speaker = memberId !== undefined && this.#isOperator(platform, encounter) ? [memberId] : [];
    for (const operator of maySearch ? operators : speaker) {
      const isManager = await platform
        .isManager?.(id, operator)
        .catch((err: unknown) => this.log.warn({ err, server: id }, "could not look up a server's managers"));
      if (isManager) return true;
    }
    return false;
  }

  async #write<T>(work: (tables: Tables) => Promise<T>): Promise<T> {
    const result = await this.store.transaction(work);
    await this.reload();
    return result;
  }
}
