import type { Insertable, Updateable } from "kysely";
import { exchangesOf, type Step, withoutBorrowed } from "../../agent/step.js";
import { parseJson } from "../../base/json.js";
import { conversationKey, idIn, memberKey, type Place, type Share, serverKey } from "../../base/place.js";
import { type Handover, requestSchema, type Turn } from "../../turn/turn.js";
import { writeText } from "../escape.js";
import { type Placeholders, prepared } from "../prepared.js";
import type { Db, TurnRow } from "../schema.js";
import { inShare } from "./share.js";
import { begunFirst, readTurn, TURN_COLUMNS } from "./turn-row.js";

export interface TurnChanges
  extends Partial<Pick<Turn, "status" | "ending" | "request" | "steps" | "state" | "reply" | "sent">> {
  /** Give the turn the next position in its conversation's memory. */
  remember?: boolean;
}

const TURNS_SEARCHED_FOR_SERVERS = 5000;

const insertTurn = prepared((db, row: Placeholders<Insertable<TurnRow>>) =>
  db
    .insertInto("turns")
    .values(row)
    .onConflict((conflict) => conflict.column("id").doNothing()),
);

interface Update {
  id: string;
  owner: string;
  columns: Updateable<TurnRow>;
  remember: boolean | undefined;
}

const updateTurn = prepared((db, { id, owner, columns, remember }: Placeholders<Update>) =>
  db
    .updateTable("turns")
    .set((eb) => ({
      ...columns,
      position: remember
        ? eb
            .selectFrom("turns as earlier")
            .select((earlier) =>
              eb(eb.fn.coalesce(earlier.fn.max("earlier.position"), eb.lit(0)), "+", 1).as("next"),
            )
            .whereRef("earlier.conversation", "=", "turns.conversation")
        : undefined,
    }))
    .where("id", "=", id)
    .where("owner", "=", owner)
    .where("finished_at", "is", null),
);

/** The turns table as a queue and a crash journal. `History` reads the same rows as memory. */
export class Turns {
  constructor(private readonly db: Db) {}

  /**
   * False if the message is already known. Without an owner only the fact is stored, with no text:
   * enough to count the message, to say whose it was and to recognise it again.
   */
  async insert(turn: Turn, owner: string | undefined): Promise<boolean> {
    const { place, member } = turn.request;
    const row = {
      id: turn.id,
      platform: place.platform,
      route: place.route,
      conversation: conversationKey(place),
      server: serverKey(place) ?? null,
      member: memberKey(place, member),
      kind: turn.kind,
      status: turn.status,
      ending: turn.ending ?? null,
      created_at: turn.createdAt,
      scheduled_for: turn.request.schedule?.dueAt ?? null,
      owner: owner ?? null,
      request: owner ? JSON.stringify(turn.request) : null,
      member_name: owner ? null : JSON.stringify(member.name),
      finished_at: owner ? null : turn.createdAt,
    };
    return Boolean((await insertTurn(this.db, row)).numAffectedRows);
  }

  /** False if the turn has been erased, or taken over by another bot: a late write changes nothing. */
  async update(id: string, owner: string, changes: TurnChanges, now: number): Promise<boolean> {
    const { status, ending, request, steps, state, reply, sent, remember } = changes;
    const columns = {
      status,
      ending,
      request: request && JSON.stringify(request),
      steps: steps && JSON.stringify(steps.map(withoutBorrowed)),
      step_count: steps?.length,
      tool_calls: steps && toolFigures(steps),
      task: state === undefined ? undefined : JSON.stringify(state),
      reply: reply && JSON.stringify(reply),
      sent: sent && JSON.stringify(sent),
      recoveries: steps || reply || sent ? 0 : undefined,
      finished_at: status === "delivered" || status === "dropped" ? now : undefined,
    };
    return Boolean((await updateTurn(this.db, { id, owner, columns, remember })).numAffectedRows);
  }

  /** The given ids that are stored as turns. */
  async takenUp(ids: readonly string[]): Promise<Set<string>> {
    if (ids.length === 0) return new Set();
    const rows = await this.db.selectFrom("turns").select("id").where("id", "in", ids).execute();
    return new Set(rows.map(({ id }) => id));
  }

  async has(id: string): Promise<boolean> {
    return (await this.db.selectFrom("turns").select("id").where("id", "=", id).execute()).length > 0;
  }

  /** Undefined once it is erased. */
  async get(id: string): Promise<Turn | undefined> {
    const turn = this.db.selectFrom("turns").select(TURN_COLUMNS).where("id", "=", id);
    const row = await turn.where("request", "is not", null).executeTakeFirst();
    return row && readTurn(row);
  }

  async endingOf(id: string): Promise<Turn["ending"]> {
    return (await this.statusOf(id))?.ending;
  }

  /** Undefined if there is no such turn. Until it is finished, its ending may change. */
  async statusOf(id: string): Promise<{ isFinished: boolean; ending: Turn["ending"] } | undefined> {
    const turn = this.db.selectFrom("turns").select(["finished_at", "ending"]).where("id", "=", id);
    const row = await turn.executeTakeFirst();
    return row && { isFinished: row.finished_at !== null, ending: row.ending ?? undefined };
  }

  /** Closes a turn whose request goes on in another. False if it has got anywhere, or been stopped or erased. */
  async handOver(
    id: string,
    successor: string,
    ending: Handover,
    owner: string,
    now: number,
  ): Promise<boolean> {
    const { numUpdatedRows } = await this.db
      .updateTable("turns")
      .set({ successor, ending, status: "dropped", request: null, finished_at: now })
      .where("id", "=", id)
      .where("owner", "=", owner)
      .where((eb) => eb.and({ finished_at: null, ending: null, steps: null, sent: null }))
      .executeTakeFirst();
    return numUpdatedRows > 0;
  }

  /** Notes that another turn asks this one's request again. False if that has been erased. */
  async link(id: string, successor: string): Promise<boolean> {
    const { numUpdatedRows } = await this.db
      .updateTable("turns")
      .set({ successor })
      .where("id", "=", id)
      .where("request", "is not", null)
      .executeTakeFirst();
    return numUpdatedRows > 0;
  }

  /** Records how a turn that was stored without text ended. */
  async conclude({ id, ending, steps, reply }: Turn, now: number): Promise<void> {
    const reason = writeText(reply?.reason);
    await this.db
      .updateTable("turns")
      .set((eb) => ({
        ending,
        finished_at: now,
        step_count: steps.length,
        // Without a name it has been erased meanwhile, and no later erasure would find it.
        reason: eb.case().when("member_name", "is not", null).then(eb.val(reason)).end(),
      }))
      .where("id", "=", id)
      .execute();
  }

  /** The ids of a share's unfinished turns: those that had begun, then the queued, oldest first. */
  async unfinished(share: Share): Promise<string[]> {
    const rows = await this.db
      .selectFrom("turns")
      .select(["id", "status", "created_at"])
      .where("finished_at", "is", null)
      .where(inShare(share))
      .execute();
    return rows.sort(begunFirst).map((row) => row.id);
  }

  /** Takes a turn over. Only one that was cut off at work counts as recovered. */
  async adopt(id: string, owner: string): Promise<Turn | undefined> {
    const row = await this.db
      .updateTable("turns")
      .set((eb) => {
        const wasCutOff = eb("owner", "is not", null).and("status", "<>", "queued");
        return { owner, recoveries: eb("recoveries", "+", eb.case().when(wasCutOff).then(1).else(0).end()) };
      })
      .where("id", "=", id)
      .where("finished_at", "is", null)
      .returning(TURN_COLUMNS)
      .executeTakeFirst();
    return row && readTurn(row);
  }

  /** For all of them, call it in a transaction: changing many rows beside a settlement, which does too, could deadlock. */
  async release(owner: string, onlyId?: string): Promise<void> {
    await this.db
      .updateTable("turns")
      .set({ owner: null })
      .where("finished_at", "is", null)
      .where("owner", "=", owner)
      .$if(onlyId !== undefined, (query) => query.where("id", "=", onlyId ?? ""))
      .execute();
  }

  /** Marks a conversation's unanswered turns as stopped, all or one member's. In a transaction, like `release`. */
  async requestStop(place: Place, member: string | undefined): Promise<string[]> {
    const rows = await this.db
      .updateTable("turns")
      .set({ ending: "stopped" })
      .where("finished_at", "is", null)
      .where("conversation", "=", conversationKey(place))
      .where("status", "in", ["queued", "running"])
      .$if(member !== undefined, (query) => query.where("member", "=", member ?? ""))
      .returning("id")
      .execute();
    return rows.map((row) => row.id);
  }

  /** Turns after `until` do not count: they were stored before the clock was set back. */
  async countAccepted(
    member: string,
    since: number,
    until: number,
    exceptKinds: readonly string[] = [],
  ): Promise<number> {
    const { count } = await this.db
      .selectFrom("turns")
      .select((eb) => eb.fn.countAll<number>().as("count"))
      .where("member", "=", member)
      .where("created_at", ">", since)
      .where("created_at", "<=", until)
      .where("scheduled_for", "is", null)
      .where((eb) => eb.and(exceptKinds.map((kind) => eb("kind", "<>", kind))))
      .where((eb) =>
        eb("ending", "is", null).or("ending", "not in", ["rate_limited", "queue_full", "joined"]),
      )
      .executeTakeFirstOrThrow();
    return count;
  }

  /** The ids of the servers of a member's latest turns, the most recent first. */
  async serversOf(platform: string, memberId: string, limit: number): Promise<string[]> {
    const rows = await this.db
      .selectFrom("turns")
      .select("server")
      .where("member", "=", `${platform}:${memberId}`)
      .where("server", "is not", null)
      .groupBy("server")
      .orderBy((eb) => eb.fn.max("created_at"), "desc")
      .limit(limit)
      .execute();
    return rows.map(({ server }) => idIn(String(server)));
  }

  /** The ids of the servers in a platform's latest turns, the busiest first. */
  async activeServers(platform: string, since: number, limit: number): Promise<string[]> {
    const latest = this.db
      .selectFrom("turns")
      .select(["platform", "server"])
      .where("created_at", ">", since)
      .orderBy("created_at", "desc")
      .limit(TURNS_SEARCHED_FOR_SERVERS);
    const rows = await this.db
      .selectFrom(latest.as("latest"))
      .select("server")
      .where("platform", "=", platform)
      .where("server", "is not", null)
      .groupBy("server")
      .orderBy((eb) => eb.fn.countAll(), "desc")
      .limit(limit)
      .execute();
    return rows.map(({ server }) => idIn(String(server)));
  }

  /** Where a share's turns since a time took place, the most recently active first. */
  async activePlaces(share: Share, since: number, limit: number): Promise<Place[]> {
    const rows = await this.db
      .selectFrom("turns")
      .select(({ fn }) => [
        "conversation",
        fn.max("server").as("server"),
        fn.max("route").as("route"),
        fn.max("request").as("request"),
      ])
      .where("created_at", ">", since)
      .where(inShare(share))
      .groupBy("conversation")
      .orderBy((eb) => eb.fn.max("created_at"), "desc")
      .limit(limit)
      .execute();
    return rows.map((row) => ({
      platform: share.platform,
      channel: idIn(row.conversation),
      parents: parentsIn(row.request),
      server: row.server === null ? undefined : idIn(row.server),
      route: row.route,
    }));
  }
}

/** An erased or damaged turn no longer says what its channel lies in. */
function parentsIn(request: string | null): Place["parents"] {
  return requestSchema.safeParse(parseJson(request ?? "")).data?.place.parents ?? [];
}

function toolFigures(steps: readonly Step[]): string | null {
  const figures = steps
    .flatMap(exchangesOf)
    .flatMap(({ call, result }) => (result ? [[call.name.slice(0, 64), !result.isError, result.ms]] : []));
  return figures.length > 0 ? JSON.stringify(figures) : null;
}
