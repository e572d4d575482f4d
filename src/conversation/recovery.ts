import { ZodError } from "zod";
import { DAY, HOUR, MINUTE } from "../clock.js";
import type { Incoming } from "../platforms/platform.js";
import type { Bot } from "./bot.js";
import type { Turn } from "./turn.js";

const MAX_RECOVERIES = 3;
/** After this long without progress, the member has stopped waiting. */
const MAX_IDLE_MS = HOUR;
const CATCH_UP = { reachMs: 15 * MINUTE, activeWithinMs: DAY, channels: 200 };

/** Queues the unfinished turns that nobody is working on: after a restart, or after a failed write. */
export async function recoverTurns(bot: Bot): Promise<void> {
  const { store, queue, owner, log } = bot;
  for (const id of await store.turns.unfinished(bot.share)) {
    if (queue.has(id)) continue;
    const turn = await store.turns.adopt(id, owner).catch((err: unknown) => {
      if (!(err instanceof ZodError || err instanceof SyntaxError)) throw err;
      return "damaged" as const;
    });
    if (!turn) continue;
    // Even the notice that gives up on a turn gets only so many tries.
    if (turn === "damaged" || turn.recoveries > 2 * MAX_RECOVERIES) {
      log.error({ turn: id, damaged: turn === "damaged" }, "gave up on a turn that cannot be delivered");
      await store.turns.update(id, owner, { status: "dropped", ending: "undeliverable" }, bot.now());
      continue;
    }
    log.info({ turn: id, status: turn.status, recoveries: turn.recoveries }, "recovering a turn");
    if (!turn.reply) turn.ending ??= reasonToGiveUp(turn, bot.now());
    if (!turn.reply && !turn.ending) bot.intake.begin(turn);
    queue.add(turn);
  }
}

function reasonToGiveUp(turn: Turn, now: number): "crashed" | "expired" | undefined {
  if (turn.recoveries > MAX_RECOVERIES) return "crashed";
  const lastProgress = turn.steps.at(-1)?.startedAt ?? turn.createdAt;
  return now - lastProgress > MAX_IDLE_MS ? "expired" : undefined;
}

/** Reads what was said while the bot was away. Messages that it has seen are recognised by their ids. */
export async function catchUp(
  bot: Bot,
  receive: (message: Incoming) => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  const { platform, store, log } = bot;
  if (!platform.messagesSince) return;
  const now = bot.now();
  for (const place of await store.turns.activePlaces(
    bot.share,
    now - CATCH_UP.activeWithinMs,
    CATCH_UP.channels,
  )) {
    if (signal.aborted) return;
    try {
      for (const message of await platform.messagesSince(place, now - CATCH_UP.reachMs))
        await receive(message);
    } catch (err) {
      log.warn({ channel: place.channel, err }, "could not look for missed messages");
    }
  }
}
