// Ten times the size costs at most about ten times the work, and never blocks the event loop for long.
import { randomBytes } from "node:crypto";
import sharp from "sharp";
import type { Channel } from "../../test/support/discord/server.js";
import type { Row } from "../report.js";
import { INSTANT, type Rig, type RigOptions, seatsFor } from "../rig.js";
import { isIdle, storeTurns, times, turnsStored, until, withDefaults } from "./stage.js";

/** "About ten times". */
const LIMIT = 12;

/** Makes what one run needs, and returns the work that is to be measured. */
type Prepare = (rig: Rig, scale: number, round: number) => Promise<() => Promise<unknown>>;

/** The first round is not counted: cold code would make the small size look dear, and the ratio good. */
const SCALES = [1, 1, 10];

function tenfold(name: string, prepare: Prepare, options: RigOptions = {}): Promise<Row[]> {
  return withDefaults({ rateLimits: false, record: false, ...options }, async (rig) => {
    const runs = [];
    for (const [round, scale] of SCALES.entries()) {
      rig.claude.respondWith(() => INSTANT);
      const work = await prepare(rig, scale, round);
      const before = await rig.sample();
      await work();
      await until("the last turn to end", () => isIdle(rig));
      const { cpuMs, block } = await rig.sample();
      runs.push({ cpuMs: cpuMs - before.cpuMs, block });
    }
    const [reference = Number.NaN, measured = Number.NaN] = runs.slice(1).map(({ cpuMs }) => cpuMs);
    return [{ name, unit: "ms", reference, measured, limit: LIMIT, block: runs.at(-1)?.block }];
  });
}

const waiters = () =>
  tenfold("CPU for 1,000 members who wait for the model, against 100", async (rig, scale) => {
    const seats = await seatsFor(rig, 100 * scale);
    const all = turnsStored(rig) + seats.length;
    return () => {
      const hold = until("all to wait", () => turnsStored(rig) === all);
      rig.claude.respondWith(() => ({ ...INSTANT, hold, holdAfter: 0 }));
      return Promise.all(seats.map(([channel, user]) => rig.turn(channel, user)));
    };
  });

function turns() {
  const channels: Channel[] = [];
  const seed: RigOptions["seed"] = async (dataDir, discord) => {
    for (const scale of SCALES) {
      const channel = discord.addChannel();
      channels.push(channel);
      await storeTurns(dataDir, discord, { channel: channel.id, count: 1000 * scale, answerLength: 300 });
    }
  };
  const prepare: Prepare = async ({ discord, claude, turn, query }, _scale, round) => {
    const channel = channels[round] as Channel;
    return async () => {
      claude.script({ calls: [{ name: "search_history", input: { query: "预算表" } }] }, ({ toolResults }) =>
        toolResults[0]?.content.includes("预算表") ? INSTANT : "⚠️ The search found nothing.",
      );
      await turn(channel);
      await discord.command("history", { export: "markdown" }, { channel });
      await discord.command("reset", {}, { channel });
      const kept = `select 1 from turns where conversation = 'discord:${channel.id}' and request like '%会议%' limit 1`;
      if (query(kept).length > 0) throw new Error("/reset left a turn.");
    };
  };
  return tenfold("CPU to search, export and reset 10,000 turns, against 1,000", prepare, { seed });
}

async function photos() {
  const raw = { width: 2400, height: 1800, channels: 3 } as const;
  const noise = sharp(randomBytes(raw.width * raw.height * 3), { raw });
  const content = await noise.jpeg({ quality: 85 }).toBuffer();
  const name = "CPU for 10 photos, five turns and five `/history` after them, against 1";
  return tenfold(name, async ({ discord, claude, turn }, scale) => async () => {
    const [channel, user] = [discord.addChannel(), discord.addUser("Photographer")];
    // Nine fit into one request.
    claude.respondWith(({ images }) => (images >= 0.9 * scale ? INSTANT : `⚠️ ${images} images were sent.`));
    await turn(channel, user, { files: times(scale, (n) => ({ name: `${n}.jpg`, content })) });
    for (let n = 0; n < 5; n++) await turn(channel, user);
    await Promise.all(times(5, () => discord.command("history", {}, { channel, user })));
  });
}

const text = () =>
  tenfold("CPU for a 10 MB text and a table of 32,000 characters, against a tenth", async (rig, scale) => {
    const { discord, claude } = rig;
    const content = "".padEnd(500_000 * scale, "第一行是中文，the second is English.\n很长的一段文字。");
    const table = `| ${"heading ".repeat(200 * scale)} | b |\n|---|---|\n${"|1|2|\n".repeat(260 * scale)}`;
    claude.respondWith(() => ({ text: table, chunkSize: 100 }));
    const from = { channel: discord.addChannel(), user: discord.addUser("Writer") };
    return () =>
      discord.answerTo(discord.ask("Tabulate this.", { ...from, files: [{ name: "a.txt", content }] }));
  });

export const TENFOLD = { waiters, turns, photos, text };
