import { SetupError } from "../base/errors.js";
import type { Database } from "./database.js";
import { sql } from "./library.js";
import type { Db } from "./schema.js";
import { storeTexts } from "./texts.js";

/** Migration n is entry n - 1, in SQL that both databases take. A released entry never changes. */
export const MIGRATIONS: readonly (readonly string[])[] = [
  [
    `create table turns (
      id text primary key, platform text not null, route bigint not null,
      conversation text not null, server text, member text not null,
      kind text not null, status text not null, ending text,
      owner text, recoveries integer not null default 0, position integer,
      created_at bigint not null, finished_at bigint,
      step_count integer not null default 0, cost double precision not null default 0,
      input_tokens bigint not null default 0, cache_read_tokens bigint not null default 0,
      cache_write_tokens bigint not null default 0, output_tokens bigint not null default 0,
      tool_calls text, request text, steps text, task text, reply text, sent text)`,
    "create index turns_in_memory on turns (conversation, position)",
    "create index turns_by_member on turns (member, created_at)",
    "create index turns_by_time on turns (created_at)",
    "create index turns_with_text on turns (created_at) where request is not null",
    "create index turns_open on turns (platform) where finished_at is null",
    "create table attachments (turn text primary key, files text not null)",
    `create table reminders (
      member text not null, id text not null, platform text not null, route bigint not null,
      due_at bigint not null, attempt_at bigint, details text not null, primary key (member, id))`,
    "create index reminders_due on reminders (attempt_at)",
    `create table reservations (
      id text primary key, day text not null, platform text not null, route bigint not null,
      turn text not null, conversation text not null, server text, member text not null,
      amount double precision not null, created_at bigint not null)`,
    `create table spending (
      day text not null, scope text not null, subject text not null,
      amount double precision not null, primary key (day, scope, subject))`,
    "create table keyv (key text primary key, value text not null, expires_at bigint)",
    "create index keyv_expiring on keyv (expires_at) where expires_at is not null",
  ],
  [
    `create table blocks (
      server text not null, member text not null, act text not null,
      created_at bigint not null, ends_at bigint, primary key (server, member))`,
    `create table acts (
      id text primary key, kind text not null, created_at bigint not null, server text,
      conversation text not null, actor text not null, member text, ends_at bigint, reason text)`,
    "create index acts_by_time on acts (created_at)",
    // Erased turns drop out of these, so erasing and reading never pass over them again.
    "create index turns_with_text_by_conversation on turns (conversation, position) where request is not null",
    "create index turns_with_text_by_member on turns (member, created_at) where request is not null",
    "alter table turns add column member_name text",
    "create index turns_with_name on turns (created_at) where member_name is not null",
    "create index turns_with_name_by_conversation on turns (conversation, position) where member_name is not null",
    "create index turns_with_name_by_member on turns (member, created_at) where member_name is not null",
    `create table place_names (
      subject text not null, scope text not null, name text not null, primary key (subject, scope))`,
    `create table images (
      turn text not null, ordinal integer not null, base64 text not null, primary key (turn, ordinal))`,
    `create table scenes (
      turn text not null, ordinal integer not null, message text, member text, sent_at bigint,
      details text not null, primary key (turn, ordinal))`,
    "create index scenes_by_message on scenes (message)",
    "create index scenes_by_member on scenes (member)",
    "create index scenes_by_time on scenes (sent_at)",
    "create table erasures (subject text primary key, erased_at bigint not null)",
    `create table facts (
      member text not null, server text not null, id text not null, text text not null, turn text,
      created_at bigint not null, primary key (member, server, id))`,
    "alter table turns add column successor text",
    "alter table turns add column scheduled_for bigint",
    "alter table reminders add column sent_at bigint",
    // Holds all that is needed to tell whether a deleted message was an answer.
    "create index turns_by_answer on turns (conversation, sent, id) where sent is not null",
    "create table unsplit_attachments (turn text primary key)",
    "insert into unsplit_attachments select turn from attachments",
    `create table mirrors (
      conversation text primary key, partner text, code text, changed_at bigint not null, details text not null)`,
    `create table crossings (
      id text primary key, source text not null, target text not null, platform text not null,
      route bigint not null, destination text not null, member text, state text not null,
      revision integer not null, sent_at bigint not null, due_at bigint not null, arrival bigint not null,
      tried_at bigint, content text, copies text)`,
    "create index crossings_open on crossings (target) where state <> 'done'",
    // Being partial, it cannot be taken for the queries that the one above is for.
    "create index crossings_by_target on crossings (target, sent_at) where source <> ''",
    "create index crossings_by_member on crossings (member)",
    "create index crossings_by_time on crossings (sent_at)",
    "create index crossings_with_text on crossings (sent_at) where content is not null",
    `create table crossing_files (
      crossing text not null, ordinal integer not null, base64 text not null, primary key (crossing, ordinal))`,
    "create table turn_vectors (turn text primary key, model text not null, vector text not null)",
    "create table passage_vectors (digest bigint primary key, model text not null, vector text not null)",
  ],
  [
    `create table standings (
      server text primary key, standing text not null, reason text, name text,
      changed_at bigint not null, reported_at bigint, told_at bigint)`,
    "create table first_starts (platform text primary key, started_at bigint not null)",
    "create table claims (platform text primary key, member text not null, created_at bigint not null)",
    `create table past_blocks (
      server text not null, member text not null, created_at bigint not null, ends_at bigint not null,
      primary key (server, member, created_at))`,
    "alter table reservations add column purpose text",
    "alter table facts add column channel text",
    "create table unfinished_erasures (id text primary key, details text not null)",
    "alter table scenes add column origin text",
    "create index scenes_by_origin on scenes (origin) where origin is not null",
    "create table read_positions (conversation text primary key, message text not null, sent_at bigint not null)",
    `insert into read_positions
      select source, '', max(sent_at) from crossings where source <> '' group by source`,
    "create table last_seen (id integer primary key, seen_at bigint not null)",
  ],
  [
    `create table knowledge_sources (
      id text primary key, server text, revision bigint not null, settings text not null, state text not null,
      lease text, leased_until bigint)`,
    `create table knowledge_documents (
      source text not null, path text not null, version text not null, digest text not null,
      bytes integer not null, document text not null, primary key (source, path))`,
    "create table help_desks (conversation text primary key, server text not null, details text not null)",
    `create table help_askers (
      conversation text not null, member text not null, owns_post integer not null,
      addressed_at bigint not null, quiet_at bigint not null, primary key (conversation, member))`,
    "create index help_askers_by_member on help_askers (member)",
    `create table help_questions (
      id text primary key, turn text not null, topic text not null, server text not null, desk text not null,
      conversation text not null, channel text, member text not null, created_at bigint not null,
      outcome text, status text, called_at bigint, pinged integer not null, details text)`,
    "create index help_questions_by_server on help_questions (server, created_at)",
    "create index help_questions_by_conversation on help_questions (conversation, created_at)",
    "create index help_questions_by_member on help_questions (member, created_at)",
    `create table help_votes (
      question text not null, member text not null, vote integer not null, primary key (question, member))`,
    "create index help_votes_by_member on help_votes (member)",
    `create table help_posts (
      message text not null, kind text not null, question text not null, platform text not null,
      route bigint not null, server text not null, conversation text not null, member text not null,
      created_at bigint not null, state text not null, tried_at bigint, place text not null, content text,
      copies text not null, primary key (message, kind))`,
    "create index help_posts_open on help_posts (platform) where state <> 'done'",
    "create index help_posts_by_conversation on help_posts (conversation)",
    "create index help_posts_by_member on help_posts (member)",
    `create table taught_answers (
      server text not null, id text not null, channel text, updated_at bigint not null, details text not null,
      platform text not null, route bigint not null, teacher text, retry text, primary key (server, id))`,
    "create index taught_answers_to_reword on taught_answers (platform) where teacher is not null",
  ],
  [
    // A pair becomes a group of two, named after one of them.
    "alter table mirrors rename column partner to group_id",
    "update mirrors set group_id = conversation where conversation < group_id",
    "alter table mirrors add column offered_at bigint",
    "update mirrors set offered_at = changed_at where code is not null",
    // A message now has a row for each place that it goes to.
    "alter table crossings add column message text not null default ''",
    "update crossings set message = id",
    "create index crossings_by_message on crossings (message)",
    "alter table crossings add column turn text",
    "create index crossings_answers on crossings (turn) where turn is not null and content is not null",
    `create table digests (
      conversation text primary key, platform text not null, route bigint not null, server text not null,
      details text not null)`,
    `create table digest_messages (
      digest text not null, message text not null, member text not null, conversation text not null,
      parent text not null, sent_at bigint not null, is_due integer not null, content text not null,
      primary key (digest, message))`,
    "create index digest_messages_by_message on digest_messages (message)",
    "create index digest_messages_by_member on digest_messages (member)",
    `create table digest_drafts (
      digest text not null, name text not null, is_piece integer not null, content text, primary key (digest, name))`,
    `create table digest_sources (
      digest text not null, piece text not null, message text not null, member text not null,
      conversation text not null, parent text not null, sent_at bigint not null, primary key (digest, piece, message))`,
    "create index digest_sources_by_message on digest_sources (message)",
    "create table server_policies (server text primary key, policy text not null, revision bigint not null)",
    "create table outside_erasures (position bigint primary key, details text not null)",
    "alter table acts add column actor_name text",
    "alter table acts add column member_name text",
    "alter table turns add column reason text",
    "create index place_names_by_parent on place_names (name) where scope = 'parent'",
  ],
];

/** Follows the name of a database or a backup that a later version has written. */
export function tooNew(format: number, known: typeof MIGRATIONS = MIGRATIONS): string {
  return storeTexts().tooNew(format, known.length);
}

/** 0 for an empty database. */
export async function schemaVersion(db: Db, database: Pick<Database, "hasTable">): Promise<number> {
  if (!(await database.hasTable(db, "schema_version"))) return 0;
  return (await db.selectFrom("schema_version").select("version").executeTakeFirstOrThrow()).version;
}

/** Brings the schema up to date, wholly or not at all. `backUp` runs first if there is data to lose. */
export async function migrate(
  database: Database,
  backUp: (version: number) => Promise<void>,
  migrations: typeof MIGRATIONS = MIGRATIONS,
): Promise<void> {
  const found = await schemaVersion(database.db, database);
  if (found === migrations.length) return;
  if (found > migrations.length)
    throw new SetupError(storeTexts().leftUntouched(tooNew(found, migrations), storeTexts().upgrade), 1);
  if (found > 0) await backUp(found);

  await database.transaction(async (db) => {
    // Another process may have migrated while this one waited for the lock.
    const version = await schemaVersion(db, database);
    if (version >= migrations.length) return;
    if (version === 0) await sql`create table schema_version (version integer not null)`.execute(db);
    for (const statement of migrations.slice(version).flat()) await sql.raw(statement).execute(db);
    await db.deleteFrom("schema_version").execute();
    await db.insertInto("schema_version").values({ version: migrations.length }).execute();
  });
}
