import { setImmediate as nextTick } from "node:timers/promises";
import { conversationKey, type Place, serverKey } from "../../base/place.js";
import { head } from "../../base/text/clip.js";
import { type Placeholders, prepared } from "../prepared.js";
import type { Db, PlaceNameRow } from "../schema.js";

const SCOPES = ["server", "channel", "thread"] as const;
/** Above what any platform allows. */
const MAX_NAME_LENGTH = 256;

const selectNames = prepared(
  (db, { server, conversation }: Placeholders<{ server: string; conversation: string }>) =>
    db
      .selectFrom("place_names")
      .select(["scope", "name"])
      .where((eb) =>
        eb.or([
          eb("subject", "=", server).and("scope", "=", "server"),
          eb("subject", "=", conversation).and("scope", "<>", "server"),
        ]),
      ),
);

/** What servers, channels and threads were last called, for the operator to know them by. */
export class PlaceNames {
  readonly #unwritten = new Map<string, PlaceNameRow>();
  #writing: Promise<void> | undefined;

  constructor(private readonly db: Db) {}

  /** Writes only what has changed. A name that is not given stays as it was. */
  async keep(
    place: Place,
    names: { [Scope in (typeof SCOPES)[number]]?: string | undefined },
  ): Promise<void> {
    const [conversation, server] = [conversationKey(place), serverKey(place)];
    if (server === undefined) return;
    const { rows: known } = await selectNames(this.db, { server, conversation });
    const changed = SCOPES.flatMap((scope) => {
      const given = names[scope];
      const name = given && JSON.stringify(head(given, MAX_NAME_LENGTH));
      if (!name || known.some((row) => row.scope === scope && row.name === name)) return [];
      return { subject: scope === "server" ? server : conversation, scope, name };
    });
    if (changed.length === 0) return;
    for (const row of changed) this.#unwritten.set(`${row.scope} ${row.subject}`, row);
    // Many channels that speak up at once share one commit.
    this.#writing ??= nextTick().then(() => this.#write());
    await this.#writing;
  }

  async delete(conversation: string): Promise<void> {
    await this.db.deleteFrom("place_names").where("subject", "=", conversation).execute();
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
