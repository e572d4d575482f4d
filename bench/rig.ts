// One bot process between the two stand-ins, which run here and so share one clock.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { startAnthropicServer } from "../test/support/anthropic-server.js";
import { type Channel, type Message, startDiscordServer } from "../test/support/discord/server.js";
import type { Reply } from "../test/support/model-server/types.js";
import { launch, READY } from "../test/support/program.js";

export type Subject = "baseline" | "liaobot";

export interface RigOptions {
  rateLimits?: boolean;
  record?: boolean;
  settings?: Record<string, string>;
  nodeArguments?: string[];
  /** Fills the data folder before the start. */
  seed?: (dataDir: string) => Promise<void>;
}

const ANSWER = `${"这是一个普通长度的回答。This is an answer of ordinary length. ".repeat(6)}END`;
/** About 300 characters in 20 chunks, the first after 100 ms and the last 190 ms later. */
export const STREAMED: Reply = { text: ANSWER, firstTokenMs: 100, chunkMs: 10, chunkSize: 16 };
export const INSTANT: Reply = { text: ANSWER, chunkSize: 1000 };
const ANSWER_TIMEOUT_MS = 60_000;

export const beside = (name: string) => fileURLToPath(new URL(name, import.meta.url));
export const now = () => performance.timeOrigin + performance.now();

export function median(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[sorted.length >> 1] ?? Number.NaN) + (sorted[(sorted.length - 1) >> 1] ?? Number.NaN)) / 2;
}

export type Rig = Awaited<ReturnType<typeof setUp>>;

export async function withRig<T>(subject: Subject, options: RigOptions, measure: (rig: Rig) => Promise<T>) {
  const rig = await setUp(subject, options);
  try {
    const result = await measure(rig);
    const violations = [...rig.discord.violations, ...rig.claude.violations];
    if (violations.length > 0) throw new Error(`${subject} broke the stand-ins' rules: ${violations[0]}`);
    return result;
  } finally {
    await rig.close();
  }
}

async function setUp(
  subject: Subject,
  { rateLimits = true, record, settings, nodeArguments = [], seed }: RigOptions,
) {
  const cwd = mkdtempSync(join(tmpdir(), "liaobot-bench-"));
  await seed?.(join(cwd, "data"));
  const [discord, claude] = await Promise.all([
    startDiscordServer({ rateLimits }),
    startAnthropicServer({ record }),
  ]);
  claude.respondWith(() => STREAMED);

  const waiting = new Map<Message | undefined, (message: Message) => void>();
  discord.onWrite((message) => waiting.get(message.replyTo)?.(message));

  const spawnedAt = Date.now();
  const program = launch(["start"], {
    cwd,
    main: subject === "baseline" ? beside("baseline.mjs") : undefined,
    nodeArguments: ["--import", beside("probe.mjs"), ...nodeArguments],
    // One member asks everything, so the member's limits are off. The total budget is still enforced.
    env: {
      ...discord.env,
      ANTHROPIC_API_KEY: claude.apiKey,
      ANTHROPIC_BASE_URL: claude.url,
      HTTP_PORT: "0",
      USER_MESSAGES_PER_MINUTE: "off",
      USER_DAILY_USD: "off",
      TOTAL_DAILY_USD: "100000",
      MODEL_CONCURRENCY: "256",
      ...settings,
    },
  });
  await program.printed(READY);

  return {
    discord,
    claude,
    program,
    loginMs: (discord.identifies[0]?.at ?? Number.NaN) - spawnedAt,

    /** Resolves when the whole answer stands on Discord. */
    turn(channel: Channel, user = discord.user) {
      const askedAt = now();
      const question = discord.ask("请简单介绍一下 rate limiting, briefly?", { channel, user });
      return new Promise<{ askedAt: number; firstTextAt: number; finalTextAt: number }>((resolve, reject) => {
        const timer = setTimeout(
          reject,
          ANSWER_TIMEOUT_MS,
          new Error(`No answer.\n${program.output.stderr.slice(-2000)}`),
        );
        let firstTextAt: number | undefined;
        waiting.set(question, ({ content }) => {
          const at = now();
          firstTextAt ??= at;
          if (!content.endsWith("END")) return;
          clearTimeout(timer);
          waiting.delete(question);
          resolve({ askedAt, firstTextAt, finalTextAt: at });
        });
      });
    },

    async sample(): Promise<{ cpuMs: number; rssMb: number; peakMb: number; heapMb: number }> {
      program.output.stderr = "";
      program.child.kill("SIGUSR2");
      const line = await discord.waitFor(() => /probe (.*)\n/.exec(program.output.stderr)?.[1], "the probe");
      return JSON.parse(line);
    },

    async close() {
      await program.kill("SIGTERM");
      await Promise.all([discord.close(), claude.close()]);
      rmSync(cwd, { recursive: true, force: true });
    },
  };
}
