// One bot process between the two stand-ins, which run here and so share one clock.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { startAnthropicServer } from "../test/support/anthropic-server.js";
import {
  type Channel,
  type DiscordServer,
  type Message,
  startDiscordServer,
} from "../test/support/discord/server.js";
import type { Reply } from "../test/support/model-server/types.js";
import { launch, READY } from "../test/support/program.js";
import { query } from "./accounts.js";
import type { Block } from "./report.js";

export type Subject = "baseline" | "liaobot";

export interface RigOptions {
  rateLimits?: boolean;
  /** Discord's Message Content intent. */
  messageContent?: boolean;
  record?: boolean;
  /** Leaves every limit at its default. */
  defaults?: boolean;
  settings?: Record<string, string>;
  nodeArguments?: string[];
  /** Fills the data folder before the start. */
  seed?: (dataDir: string, discord: DiscordServer) => Promise<void>;
}

export interface Question {
  text?: string;
  files?: { name: string; content: string | Uint8Array }[];
}

interface Sample {
  cpuMs: number;
  rssMb: number;
  peakMb: number;
  heapMb: number;
  /** Since the last sample, if block-probe.mjs is loaded. */
  block?: Block;
}

/** The member got a notice in place of an answer. */
export class Refused extends Error {
  constructor(
    notice: string,
    readonly afterMs: number,
  ) {
    super(notice);
  }
}

/** One member asks everything, so the member's limits are off. The total budget is still enforced. */
const UNLIMITED = {
  USER_MESSAGES_PER_MINUTE: "off",
  USER_DAILY_USD: "off",
  TOTAL_DAILY_USD: "100000",
  MODEL_CONCURRENCY: "256",
};
const QUESTION = "请简单介绍一下 rate limiting, briefly?";
const ANSWER = `${"这是一个普通长度的回答。This is an answer of ordinary length. ".repeat(6)}END`;
/** About 300 characters in 20 chunks, the first after 100 ms and the last 190 ms later. */
export const STREAMED: Reply = { text: ANSWER, firstTokenMs: 100, chunkMs: 10, chunkSize: 16 };
export const INSTANT: Reply = { text: ANSWER, chunkSize: 1000 };
const ANSWER_TIMEOUT_MS = 300_000;

export const beside = (name: string) => fileURLToPath(new URL(name, import.meta.url));
/** As `nodeArguments`, it makes each sample tell the longest stall of the event loop. */
export const BLOCK_PROBE = ["--import", beside("block-probe.mjs")];
export const now = () => performance.timeOrigin + performance.now();

export function median(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[sorted.length >> 1] ?? Number.NaN) + (sorted[(sorted.length - 1) >> 1] ?? Number.NaN)) / 2;
}

export type Rig = Awaited<ReturnType<typeof setUp>>;

export async function withRig<T>(subject: Subject, options: RigOptions, measure: (rig: Rig) => Promise<T>) {
  const rig = await setUp(subject, options);
  try {
    await rig.start();
    const result = await measure(rig);
    const violations = [...rig.discord.violations, ...rig.claude.violations];
    if (violations.length > 0) throw new Error(`${subject} broke the stand-ins' rules: ${violations[0]}`);
    return result;
  } finally {
    await rig.close();
  }
}

async function setUp(subject: Subject, options: RigOptions) {
  const { rateLimits = true, record, defaults, settings, nodeArguments = [], seed } = options;
  const cwd = mkdtempSync(join(tmpdir(), "liaobot-bench-"));
  const [discord, claude] = await Promise.all([
    startDiscordServer({ rateLimits, messageContent: options.messageContent ?? false }),
    startAnthropicServer({ record }),
  ]);
  claude.respondWith(() => STREAMED);
  await seed?.(join(cwd, "data"), discord);

  const waiting = new Map<Message | undefined, (message: Message) => void>();
  discord.onWrite((message) => waiting.get(message.replyTo)?.(message));

  const spawn = () =>
    launch(["start"], {
      cwd,
      main: subject === "baseline" ? beside("baseline.mjs") : undefined,
      nodeArguments: ["--import", beside("probe.mjs"), ...nodeArguments],
      env: {
        ...discord.env,
        ANTHROPIC_API_KEY: claude.apiKey,
        ANTHROPIC_BASE_URL: claude.url,
        HTTP_PORT: "0",
        ...(!defaults && UNLIMITED),
        ...settings,
      },
    });
  const spawnedAt = Date.now();
  let program = spawn();

  return {
    cwd,
    discord,
    claude,
    get program() {
      return program;
    },
    get loginMs() {
      return (discord.identifies[0]?.at ?? Number.NaN) - spawnedAt;
    },
    query: (text: string) => query(cwd, text),

    /** Resolves when the bot is ready, and starts it again if it was killed. */
    async start() {
      if (program.child.signalCode) program = spawn();
      await program.printed(READY);
    },

    /** Resolves when the whole answer stands on Discord. */
    turn(channel: Channel, user = discord.user, { text = QUESTION, files }: Question = {}) {
      const askedAt = now();
      const question = discord.ask(text, { channel, user, files });
      return new Promise<{ askedAt: number; firstTextAt: number; finalTextAt: number }>((resolve, reject) => {
        const timer = setTimeout(
          () => reject(new Error(`No answer.\n${program.output.stderr.slice(-2000)}`)),
          ANSWER_TIMEOUT_MS,
        ).unref();
        let firstTextAt: number | undefined;
        waiting.set(question, ({ content }) => {
          const at = now();
          firstTextAt ??= at;
          const isRefusal = /^(⚠️|💰|⏳)/u.test(content);
          if (!isRefusal && !/END$/m.test(content)) return;
          clearTimeout(timer);
          waiting.delete(question);
          if (isRefusal) reject(new Refused(content, at - askedAt));
          else resolve({ askedAt, firstTextAt, finalTextAt: at });
        });
      });
    },

    async sample(): Promise<Sample> {
      program.output.stderr = "";
      program.child.kill("SIGUSR2");
      const line = await discord.waitFor(() => /probe (.*)\n/.exec(program.output.stderr)?.[1], "the probe");
      return JSON.parse(line);
    },

    async close() {
      await program.kill();
      await Promise.all([discord.close(), claude.close()]);
      rmSync(cwd, { recursive: true, force: true });
    },
  };
}

/** A channel and a member for each. The gateway keeps its order, so after one answer the bot knows them all. */
export async function seatsFor({ discord, turn }: Rig, count: number) {
  const seats = Array.from(
    { length: count },
    (_, n) => [discord.addChannel(), discord.addUser(`m${n}`)] as const,
  );
  await turn(discord.addChannel(), discord.addUser("First"));
  return seats;
}
