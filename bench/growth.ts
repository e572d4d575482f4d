// The built bot against itself, as calls, stored data and time add up.
import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { DAY } from "../src/base/time/clock.js";
import { openStore } from "../src/store/open.js";
import type { Row } from "./report.js";
import { beside, INSTANT, median, type Rig, withRig } from "./rig.js";

const ROUNDS = 3;
const TURNS = 200;

export async function tools(): Promise<Row[]> {
  return withRig(
    "liaobot",
    { settings: { TOOL_MODULES: beside("wait-tool.mjs") } },
    async ({ discord, claude, turn }) => {
      const timeOf = async (count: number) => {
        claude.script(
          { calls: Array.from({ length: count }, (_, n) => ({ name: "wait", input: { n } })) },
          INSTANT,
        );
        await turn(discord.addChannel());
        const [asking, answering] = claude.requests.slice(-2);
        return (answering?.arrivedAt ?? Number.NaN) - (asking?.lastTokenAt ?? Number.NaN);
      };
      const [one, eight] = [[], []] as [number[], number[]];
      for (let round = 0; round < 7; round++) {
        one.push(await timeOf(1));
        eight.push(await timeOf(8));
      }
      return [
        {
          name: "eight 500 ms tools, against one",
          unit: "ms",
          reference: median(one),
          measured: median(eight),
          limit: 1.1,
        },
      ];
    },
  );
}

/** Fills a database with finished turns and pending reminders of realistic size, over the last 80 days. */
function seed(turns: number, reminders: number) {
  return async (dataDir: string) => {
    const { database } = await openStore({ DATA_DIR: dataDir });
    const place = { platform: "discord", channel: "1", parents: [], server: "1", route: 0 };
    const asker = { place, member: { id: "1", name: "Mei", roles: [] }, timeZone: "UTC", locale: "en" };
    const request = JSON.stringify({
      ...asker,
      text: "问".repeat(60),
      quotes: [],
      files: [],
      localTime: "2030-01-01T00:00:00+00:00 Tuesday",
    });
    const reply = JSON.stringify({ text: "答".repeat(400), notices: [], trace: "off" });
    const details = JSON.stringify({ ...asker, text: "Stand-up", startMs: 0 });
    const upTo = (count: number) =>
      sql`with recursive n(i) as (select 1 union all select i + 1 from n where i < ${count})`;
    const now = Date.now();
    const time = sql`cast(${now - DAY} - i * ${Math.floor((79 * DAY) / turns)} as integer)`;
    await sql`${upTo(turns)} insert into turns
      (id, platform, route, conversation, server, member, kind, status, ending, position, created_at, finished_at, request, steps, reply, sent)
      select 'discord:' || i, 'discord', 0, 'discord:' || (i % 500), 'discord:1', 'discord:' || (i % 2000), 'chat', 'delivered', 'answered',
        i, ${time}, ${time}, ${request}, '[]', ${reply}, '{}' from n`.execute(database.db);
    await sql`${upTo(reminders)} insert into reminders (member, id, platform, route, due_at, attempt_at, details)
      select 'discord:' || (i % 5000), i, 'discord', 0, ${now + DAY} + i * 1000, ${now + DAY} + i * 1000, ${details} from n`.execute(
      database.db,
    );
    await database.close();
  };
}

async function turnCost({ discord, claude, turn, sample, loginMs }: Rig) {
  claude.respondWith(() => INSTANT);
  const channels = Array.from({ length: 50 }, () => discord.addChannel());
  const times = [];
  let before = await sample();
  for (let index = -TURNS / 2; index < TURNS; index++) {
    if (index === 0) before = await sample();
    const { askedAt, finalTextAt } = await turn(channels.at(index % channels.length) ?? discord.channel);
    if (index >= 0) times.push(finalTextAt - askedAt);
    await sleep(5);
  }
  return { loginMs, turnMs: median(times), cpuMs: ((await sample()).cpuMs - before.cpuMs) / TURNS };
}

export async function storage(): Promise<Row[]> {
  const seeds = { small: seed(1000, 1), turns: seed(100_000, 1), reminders: seed(1000, 100_000) };
  const runs = { small: [], turns: [], reminders: [] } as Record<
    keyof typeof seeds,
    Awaited<ReturnType<typeof turnCost>>[]
  >;
  for (let round = 0; round < ROUNDS; round++) {
    for (const name of ["small", "turns", "reminders"] as const) {
      // A member rate that is never reached keeps its query in the measurement.
      const options = {
        seed: seeds[name],
        rateLimits: false,
        settings: { USER_MESSAGES_PER_MINUTE: "100000" },
      };
      runs[name].push(await withRig("liaobot", options, turnCost));
    }
  }
  const row = (name: string, which: keyof typeof seeds, key: "loginMs" | "turnMs" | "cpuMs"): Row => {
    const of = (set: keyof typeof seeds) => median(runs[set].map((run) => run[key]));
    return { name, unit: "ms", reference: of("small"), measured: of(which), limit: 1.2 };
  };
  return [
    row("a turn with 100,000 stored, against 1,000", "turns", "turnMs"),
    row("its CPU", "turns", "cpuMs"),
    row("a turn with 100,000 pending reminders, against one", "reminders", "turnMs"),
    row("start with 100,000 pending reminders, against one", "reminders", "loginMs"),
  ];
}

/** Takes over seven minutes, as Discord allows 50 sends a second. */
export async function soak(): Promise<Row[]> {
  return withRig("liaobot", { record: false, nodeArguments: ["--expose-gc"] }, async (rig) => {
    rig.claude.respondWith(() => INSTANT);
    const channels = Array.from({ length: 5000 }, () => rig.discord.addChannel());
    const samples = [];
    for (let pass = 0; pass < 4; pass++) {
      for (let index = 0; index < channels.length; index += 20)
        await Promise.all(channels.slice(index, index + 20).map((channel) => rig.turn(channel)));
      rig.program.output.stdout = "";
      await sleep(1000);
      samples.push(await rig.sample());
    }
    const [first, last] = [samples[0], samples[3]];
    const row = (name: string, key: "heapMb" | "rssMb"): Row => ({
      name,
      unit: "MB",
      reference: first?.[key] ?? Number.NaN,
      measured: last?.[key] ?? Number.NaN,
      limit: 1.1,
    });
    return [
      row("live heap after 20,000 turns in 5,000 channels, against after 5,000", "heapMb"),
      row("resident memory, likewise", "rssMb"),
    ];
  });
}
