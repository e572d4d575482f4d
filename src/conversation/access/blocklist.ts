import type { Logger } from "../../base/log.js";
import { memberKey, type Place, serverKey } from "../../base/place.js";
import type { Clock } from "../../base/time/clock.js";
import type { Blocks } from "../../store/tables/blocks.js";
import { Snapshot } from "./snapshot.js";

/** The blocks that moderators have set. */
export class Blocklist {
  /** When each ends, by server and member. */
  readonly #ends: Snapshot<Map<string, number>>;

  constructor(
    private readonly stored: Pick<Blocks, "all" | "version" | "historyOf">,
    log: Logger,
    private readonly now: Clock,
  ) {
    const read = async (): Promise<Map<string, number>> =>
      new Map((await stored.all()).map((row) => [`${row.server} ${row.member}`, row.ends_at ?? Infinity]));
    this.#ends = new Snapshot("blocks", stored, read, log);
  }

  /** When a member's block there ends, which may be Infinity. Undefined if there is none. */
  async endOf(place: Place, memberId: string): Promise<number | undefined> {
    if (place.server === undefined) return undefined;
    const end = (await this.#ends.current()).get(`${serverKey(place)} ${memberKey(place, { id: memberId })}`);
    return end !== undefined && end > this.now() ? end : undefined;
  }

  /** Gives, for these members, whether one was blocked there at some time. It reads the store. */
  async historyOf(place: Place, memberIds: readonly string[]): Promise<(id: string, at: number) => boolean> {
    const server = serverKey(place);
    if (server === undefined || memberIds.length === 0) return (): boolean => false;
    const keyOf = (id: string): string => memberKey(place, { id });
    const wasBlocked = await this.stored.historyOf(server, [...new Set(memberIds)].map(keyOf));
    return (id, at): boolean => wasBlocked(keyOf(id), at);
  }

  async reload(): Promise<void> {
    await this.#ends.reload();
  }
}
