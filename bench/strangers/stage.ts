// What the parts of `strangers` share.
import { sql } from "kysely";
import { openStore } from "../../src/store/open.js";
import type { DiscordServer } from "../../test/support/discord/server.js";
import { BLOCK_PROBE, type Rig, type RigOptions, withRig } from "../rig.js";

/** The built bot with its default limits, and a watch on its event loop. */
export function withDefaults<T>(options: RigOptions, measure: (rig: Rig) => Promise<T>) {
  return withRig("liaobot", { defaults: true, nodeArguments: BLOCK_PROBE, ...options }, measure);
}

export const times = <T>(count: number, make: (n: number) => T) =>
  Array.from({ length: count }, (_, n) => make(n));

export async function countAnswered(turns: Promise<unknown>[]) {
  return (await Promise.allSettled(turns)).filter(({ status }) => status === "fulfilled").length;
}

/** Looks ten times a second, as some conditions cost a query. */
export async function until(what: string, holds: () => boolean) {
  for (let tries = 0; !holds(); tries++) {
    if (tries > 3000) throw new Error(`Timed out waiting for ${what}`);
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

export const turnsStored = ({ query }: Rig) => Number(query("select count(*) from turns")[0]);
export const isIdle = ({ query }: Rig) => query("select 1 from turns where finished_at is null").length === 0;

/** Stores Chinese turns of the default member's, all of which have left the channel's window. */
export async function storeTurns(
  dataDir: string,
  { guild, user }: DiscordServer,
  { channel, count, answerLength }: { channel: string; count: number; answerLength: number },
) {
  const store = await openStore({ DATA_DIR: dataDir });
  const conversation = `discord:${channel}`;
  const request = JSON.stringify({
    place: { platform: "discord", channel, parents: [], server: guild.id, route: 0 },
    member: { id: user.id, name: user.name, roles: [] },
    timeZone: "UTC",
    locale: "zh-CN",
    text: "下周的会议安排在哪一天，需要准备什么材料？",
    quotes: [],
    files: [],
    localTime: "2030-01-01T00:00:00+00:00 Tuesday",
  });
  const text = "".padEnd(answerLength, "会议定在周三下午，请带上预算表和去年的总结。");
  const reply = JSON.stringify({ text, notices: [], trace: "off" });
  const time = sql`cast(${Date.now() - 2 * 86_400_000} + i as integer)`;
  await sql`with recursive n(i) as (select 1 union all select i + 1 from n where i < ${count}) insert into turns
    (id, platform, route, conversation, server, member, kind, status, ending, position, created_at, finished_at, request, steps, reply, sent)
    select ${conversation} || ':' || i, 'discord', 0, ${conversation}, ${`discord:${guild.id}`}, ${`discord:${user.id}`},
      'chat', 'delivered', 'answered', i, ${time}, ${time}, ${request}, '[]', ${reply}, '{}' from n`.execute(
    store.database.db,
  );
  await store.memories.update(conversation, { windowStart: count + 1, unsummarizedStart: count + 1 });
  await store.database.close();
}
