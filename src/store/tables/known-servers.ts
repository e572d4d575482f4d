import { parseJson } from "../../base/json.js";
import { serverKey } from "../../base/place.js";
import type { Db } from "../schema.js";

/** The keys of a server's settings, and of a channel's where the channel's id begins with its group's. */
const SETTINGS_KEY = /^(?:server|glossary):(.+)|^channel:(telegram:-\d+|feishu:oc_\w+|qq:[\w-]+)/;

/** Every server that anything is stored for, by key, with its name if that is known. */
export async function serversWithData(db: Db): Promise<Map<string, string | undefined>> {
  // A reminder, a job or a fact begins with a turn, whose row outlives its text.
  const rows = await db
    .selectFrom("turns")
    .select("server")
    .union(db.selectFrom("blocks").select("server"))
    .union(db.selectFrom("acts").select("server"))
    .union(db.selectFrom("spending").select("subject as server").where("scope", "=", "server"))
    .execute();
  const settings = await db
    .selectFrom("keyv")
    .select("key")
    .where((eb) => eb.or(["server:%", "glossary:%", "channel:%"].map((kind) => eb("key", "like", kind))))
    .execute();
  // A mirror outlives the acts that made it, and needs no turn. This is for an upgrade, and so names its table.
  const mirrored = await db
    .withTables<{ mirrors: { group_id: string | null; details: string } }>()
    .selectFrom("mirrors")
    .select("details")
    .where("group_id", "is not", null)
    .execute();
  const directChats = await db
    .selectFrom("turns")
    .select("conversation")
    .distinct()
    .where("platform", "=", "qq")
    .where("server", "is", null)
    .execute();
  const isDirect = new Set(directChats.map(({ conversation }) => conversation));
  const servers = [
    ...rows.map(({ server }) => server),
    ...settings.map(({ key }) => SETTINGS_KEY.exec(key)?.slice(1).join("")),
    ...mirrored.map(({ details }) => serverKey(JSON.parse(details).place)),
  ].flatMap((server) => (server && !isDirect.has(server) ? server : []));

  const named = await db.selectFrom("place_names").selectAll().where("scope", "=", "server").execute();
  const names = new Map(named.map(({ subject, name }) => [subject, String(parseJson(name) ?? "")]));
  return new Map(servers.map((server) => [server, names.get(server)]));
}
