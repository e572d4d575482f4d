import { setImmediate as nextTick } from "node:timers/promises";
import { conversationKey, type Place, serverKey } from "../../base/place.js";
import { head } from "../../base/text/clip.js";
import { type Placeholders, prepared } from "../prepared.js";
import type { Db, PlaceNameRow } from "../schema.js";

/** Above what any platform allows. */
const MAX_NAME_LENGTH = 256;

type Given = { [Scope in "server" | "channel" | "thread"]?: string | undefined };

const selectNames = prepared((db, subjects: Placeholders<string[]>) =>
  db.selectFrom("place_names").selectAll().where("subject", "in", subjects),
);

/** What servers, channels and threads were last called, and where each thread lies, for the operator. */
export class PlaceNames {
  readonly #unwritten = new Map<string, PlaceNameRow>();
  #writing: Promise<void> | undefined;

  constructor(private readonly db: Db) {}

  /** Writes only what has changed. A name that is not given stays as it was. */
  async keep(place: Place, names: Given): Promise<void> {
    const rows = rowsOf(place, names);
    if (rows.length === 0) return;
    const { rows: known } = await selectNames(this.db, [...new Set(rows.map(({ subject }) => subject))]);
    const changed = rows.filter(
      (row) => !known.some((one) => keyOf(one) === keyOf(row) && one.name === row.name),
    );
    if (changed.length === 0) return;
    for (const row of changed) this.#unwritten.set(keyOf(row), row);
    // Many channels that speak up at once share one commit.
    this.#writing ??= nextTick().then(() => this.#write());
    await this.#writing;
  }

  /** A thread's parent stays, like other ids, so that what was spent there still counts for its channel. */
  async delete(conversation: string): Promise<void> {
    await this.db
      .deleteFrom("place_names")
      .where("subject", "=", conversation)
      .where("scope", "<>", "parent")
      .execute();
  }

  async #write(): Promise<void> {
    // In one order, so that two processes cannot deadlock.
    const rows = [...this.#unwritten].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row);
    this.#unwritten.clear();
    this.#writing = undefined;
    await this.db
      .insertInto("place_names")
      .values(rows)
      .onConflict((conflict) =>
        conflict.columns(["subject", "scope"]).doUpdateSet({ name: (row) => row.ref("excluded.name") }),
      )
      .execute();
  }
}

function keyOf({ scope, subject }: PlaceNameRow): string {
  return `${scope} ${subject}`;
}

function rowsOf(place: Place, names: Given): PlaceNameRow[] {
  const [conversation, server] = [conversationKey(place), serverKey(place)];
  if (server === undefined) return [];
  const named = (subject: string, scope: keyof Given): PlaceNameRow[] => {
    const name = names[scope];
    return name ? [{ subject, scope, name: JSON.stringify(head(name, MAX_NAME_LENGTH)) }] : [];
  };
  const rows = [
    ...named(server, "server"),
    ...named(conversation, "channel"),
    ...named(conversation, "thread"),
  ];
  // What a channel lies in is a category. A group chat's threads may have no name.
  const [channel] = place.parents;
  if (channel === undefined || (!names.thread && channel !== place.server)) return rows;
  const parent = conversationKey({ ...place, channel });
  return [...rows, { subject: conversation, scope: "parent", name: parent }, ...named(parent, "channel")];
}
