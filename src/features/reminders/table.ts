import { setImmediate as nextTick } from "node:timers/promises";
import type { SelectQueryBuilder } from "kysely";
import { memberKey, type Place, type Share } from "../../base/place.js";
import { DAY } from "../../base/time/clock.js";
import { escapeKey } from "../../store/escape.js";
import { expressionBuilder, sql } from "../../store/library.js";
import { type Placeholders, prepared } from "../../store/prepared.js";
import type { Db, Schema } from "../../store/schema.js";
import { withPlaceMoved } from "../../store/tables/moves.js";
import { inShare } from "../../store/tables/share.js";
import { type JobState, type Reminder, readDetails, writeDetails } from "./reminder.js";

interface ReminderRow {
  member: string;
  id: string;
  platform: string;
  route: number;
  due_at: number;
  /** When to try sending next. Null once the reminder is delivered or cancelled. */
  attempt_at: number | null;
  /** When it last went out. */
  sent_at: number | null;
  /** JSON. */
  details: string;
}

interface ReminderRows {
  reminders: ReminderRow;
}

type Selection = SelectQueryBuilder<Schema & ReminderRows, "reminders", ReminderRow>;

const PAGE = 200;
const REPEATS_PER_PAGE = 100;
const MOST_LISTED = 1000;
/** A paused job is pending, so that it is listed and can be cancelled, but never due. */
const NEVER = Number.MAX_SAFE_INTEGER;

/** Empty for a damaged row, which `due` reports. */
function readable(row: ReminderRow): Reminder[] {
  try {
    return [{ ...readDetails(row.details), id: row.id, dueAt: row.due_at, sentAt: row.sent_at ?? undefined }];
  } catch {
    return [];
  }
}

async function read(selection: Selection): Promise<Reminder[]> {
  return (await selection.execute()).flatMap(readable);
}

/** A pattern for `like`. Inside a JSON string every quotation mark is escaped, so nobody's text can match. */
function holding(field: "server" | "repeat", value: string | undefined): string {
  return `%"${field}":${JSON.stringify(value)}%`;
}

const selectDue = prepared((db: Db<ReminderRows>, [share, now]: Placeholders<[Share, number]>) =>
  db
    .selectFrom("reminders")
    .select(["member", "id"])
    .where("attempt_at", "<=", now)
    .where(inShare(share))
    .orderBy("attempt_at"),
);

const selectSent = prepared((db: Db<ReminderRows>, [member, since]: Placeholders<[string, number]>) =>
  db
    .selectFrom("reminders")
    .selectAll()
    .where("member", "=", member)
    .where("sent_at", ">", since)
    .orderBy("sent_at", "desc"),
);

export class Reminders {
  constructor(private readonly db: Db<ReminderRows>) {}

  async insert(reminder: Reminder): Promise<void> {
    const { id, dueAt, place, member } = reminder;
    await this.db
      .insertInto("reminders")
      .values({
        member: memberKey(place, member),
        id,
        platform: place.platform,
        route: place.route,
        due_at: dueAt,
        attempt_at: dueAt,
        details: writeDetails(reminder),
      })
      .execute();
  }

  /** Finds one that has just ended too, so that a recovered tool call does not set it again. */
  async find(member: string, id: string): Promise<Reminder | undefined> {
    return (await read(this.#all().where((row) => row.and({ member, id: escapeKey(id) }))))[0];
  }

  pending(member: string): Promise<Reminder[]> {
    return read(this.#pending().where("member", "=", member).orderBy("due_at"));
  }

  /** Those that have been sent or cancelled, and are not deleted yet. */
  ended(member: string): Promise<Reminder[]> {
    return read(this.#all().where("member", "=", member).where("attempt_at", "is", null).orderBy("due_at"));
  }

  /** The soonest of those that post in this place's server, or only those with an id. */
  async pendingInServer({ platform, route, server }: Place, id?: string): Promise<Reminder[]> {
    const soonest = this.#pending()
      .where((row) => row.and({ platform, route, ...(id !== undefined && { id: escapeKey(id) }) }))
      .where("details", "like", holding("server", server))
      .orderBy("due_at")
      .limit(MOST_LISTED);
    return (await read(soonest)).filter(({ place }) => place.server === server);
  }

  /** Paused ones too. */
  async countJobsInServer({ platform, route, server }: Place): Promise<number> {
    const jobs = this.#pending()
      .where((row) => row.and({ platform, route }))
      .where("details", "like", `{"job":${holding("server", server)}`);
    return (await jobs.execute()).length;
  }

  /** Those of a member that have gone out since a time, the latest first. */
  async sentSince(member: string, since: number): Promise<Reminder[]> {
    const { rows } = await selectSent(this.db, [member, since]);
    return rows.flatMap(readable);
  }

  /** False once it has been cancelled, erased or moved on. */
  async isPending({ place, member, id, dueAt }: Reminder): Promise<boolean> {
    const pending = this.#pending().where((row) => row.and({ member: memberKey(place, member), id }));
    return (await pending.executeTakeFirst())?.due_at === dueAt;
  }

  /**
   * All that are due, oldest first. One that cannot be read is reported and put off, so that it holds up no other.
   * @param known those that need not be read again, as `member:id`
   */
  async due(
    share: Share,
    now: number,
    known: ReadonlySet<string> = new Set(),
    onDamaged?: (id: string) => void,
  ): Promise<Reminder[]> {
    const { rows: keys } = await selectDue(this.db, [share, now]);
    const unread = keys.filter(({ member, id }) => !known.has(`${member}:${id}`));
    const reminders: Reminder[] = [];
    for (let start = 0; start < unread.length; start += PAGE) {
      if (start > 0) await nextTick();
      const page = unread.slice(start, start + PAGE).map(({ member, id }) => sql`(${member}, ${id})`);
      // SQLite uses the primary key only with `values`, which Kysely does not write.
      const rows = await this.#all()
        .where("attempt_at", "<=", now)
        .orderBy("attempt_at")
        .where(sql<boolean>`(member, id) in (values ${sql.join(page)})`)
        .execute();
      for (const row of rows) {
        const [reminder] = readable(row);
        if (reminder) reminders.push(reminder);
        else {
          onDamaged?.(`${row.member}:${row.id}`);
          await this.#update(row.member, row.id, { attempt_at: now + DAY });
        }
      }
    }
    return reminders;
  }

  async anyWithRepeat(repeat: string): Promise<boolean> {
    return (await this.#withRepeat(repeat).limit(1).executeTakeFirst()) !== undefined;
  }

  /** Leaves out damaged rows, which are reported when they fall due. */
  async *withRepeat(repeat: string, share: Share): AsyncGenerator<Reminder> {
    const ours = this.#withRepeat(repeat).where(inShare(share));
    for (let after = { member: "", id: "" }; ; await nextTick()) {
      const rows = await ours
        .where((eb) => eb(eb.refTuple("member", "id"), ">", eb.tuple(after.member, after.id)))
        .orderBy("member")
        .orderBy("id")
        .limit(REPEATS_PER_PAGE)
        .execute();
      yield* rows.flatMap(readable);
      after = rows.at(-1) ?? after;
      if (rows.length < REPEATS_PER_PAGE) return;
    }
  }

  /** False if it has been sent, cancelled or changed since it was read. */
  async changeTimes(
    { place, member, id, dueAt: was }: Reminder,
    {
      dueAt,
      ...details
    }: Pick<Reminder, "dueAt"> & Partial<Pick<Reminder, "startMs" | "timeZone" | "wallTime">>,
  ): Promise<boolean> {
    const eb = expressionBuilder<ReminderRows, "reminders">();
    const isUnchanged = eb
      .and({ member: memberKey(place, member), id, due_at: was })
      .and("attempt_at", "is not", null);
    const row = await this.#all().where(isUnchanged).executeTakeFirst();
    if (!row) return false;
    const stored = { ...readDetails(row.details), id, dueAt };
    const changed = await this.db
      .updateTable("reminders")
      .set({
        details: writeDetails({ ...stored, ...details }),
        due_at: dueAt,
        attempt_at: stored.job?.isPaused ? row.attempt_at : dueAt,
      })
      .where(isUnchanged)
      .where("details", "=", row.details)
      .returning("id")
      .execute();
    return changed.length > 0;
  }

  reschedule({ place, member, id }: Reminder, dueAt: number, attemptAt: number | null): Promise<void> {
    return this.#update(memberKey(place, member), id, { due_at: dueAt, attempt_at: attemptAt });
  }

  end(reminder: Reminder, now: number): Promise<void> {
    return this.reschedule(reminder, Math.min(reminder.dueAt, now), null);
  }

  /** Notes that it went out, and moves it on to `next` or ends it. */
  markSent({ place, member, id, dueAt }: Reminder, now: number, next: number | undefined): Promise<void> {
    const fields = { sent_at: now, due_at: next ?? dueAt, attempt_at: next ?? null };
    return this.#update(memberKey(place, member), id, fields);
  }

  /** Call it in a transaction: the rest is read anew, as the job's group may have moved. */
  async updateJob({ place, member, id }: Reminder, job: JobState, dueAt: number): Promise<void> {
    const owner = memberKey(place, member);
    const stored = await this.find(owner, id);
    if (!stored) return;
    const details = writeDetails({ ...stored, job });
    await this.#update(owner, id, { details, due_at: dueAt, attempt_at: job.isPaused ? NEVER : dueAt });
  }

  async delete(member: string, id: string): Promise<void> {
    await this.db.deleteFrom("reminders").where("member", "=", member).where("id", "=", id).execute();
  }

  async deleteEnded(before: number): Promise<void> {
    await this.db
      .deleteFrom("reminders")
      .where("attempt_at", "is", null)
      .where("due_at", "<", before)
      .where((eb) => eb("sent_at", "is", null).or("sent_at", "<", before))
      .execute();
  }

  /** For a group that has a new id. */
  async move(from: Place, to: Place): Promise<void> {
    await this.db
      .updateTable("reminders")
      .set({ details: withPlaceMoved("details", from, to) })
      .where("platform", "=", from.platform)
      .where("details", "like", holding("server", from.channel))
      .execute();
  }

  /** False if there was none. */
  async deleteAllOf(member: string): Promise<boolean> {
    const own = this.db.deleteFrom("reminders").where("member", "=", member);
    return (await own.executeTakeFirstOrThrow()).numDeletedRows > 0;
  }

  #all(): Selection {
    return this.db.selectFrom("reminders").selectAll();
  }

  #pending(): Selection {
    return this.#all().where("attempt_at", "is not", null);
  }

  #withRepeat(repeat: string): Selection {
    return this.#pending().where("details", "like", holding("repeat", repeat));
  }

  /** Does not revive a reminder that was cancelled meanwhile. */
  async #update(member: string, id: string, fields: Partial<ReminderRow>): Promise<void> {
    await this.db
      .updateTable("reminders")
      .set(fields)
      .where("member", "=", member)
      .where("id", "=", id)
      .where("attempt_at", "is not", null)
      .execute();
  }
}
