import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { setImmediate as nextTick } from "node:timers/promises";
import { abortable, backoffMs, repeat, retrying, Serial, waitAtMost } from "../base/flow/async.js";
import { Throttle } from "../base/flow/throttle.js";
import { Turnstile } from "../base/flow/turnstile.js";
import { fractionOf, type Place, type Share } from "../base/place.js";
import { HOUR, MINUTE, SECOND } from "../base/time/clock.js";
import { Outbox } from "../delivery/outbox.js";
import { Pace } from "../delivery/pace.js";
import type { Host, Incoming, Platform } from "../platforms/platform.js";
import type { Result, Turn } from "../turn/turn.js";
import { receive, receiveEdit } from "./admission.js";
import { chat } from "./answer.js";
import { Approvals } from "./approvals.js";
import type { Bot, Services } from "./bot.js";
import { commandHost } from "./commands/dispatch.js";
import type { Feature } from "./feature.js";
import { hear, readdressed } from "./hearing.js";
import { Intake } from "./intake.js";
import type { Kind } from "./kind.js";
import { move } from "./moving.js";
import { TurnQueue } from "./queue.js";
import { catchUp, recoverTurns } from "./recovery.js";
import { runTurn } from "./run-turn.js";
import { withdrawDeleted } from "./withdrawal.js";

export interface Assignment {
  platform: Platform;
  share: Share;
  features: readonly Feature[];
  toolsFor: Bot["toolsFor"];
}

/** A bot at work. */
export interface Shift {
  readonly bot: Bot;
  /** Resolves once the platform is connected and unfinished turns are queued again. */
  readonly started: Promise<void>;
  /** Lets running turns finish for up to `graceMs`. The rest stay stored for the next start. */
  end(graceMs: number): Promise<void>;
}

const RECOVERY_INTERVAL_MS = 15 * SECOND;
const DELETION_ATTEMPTS = 6;
const ARRIVALS_PER_PASS = 16;
const WIND_DOWN_MS = SECOND;

/** A stored turn may be of a kind whose feature has since been removed. It then ends with a notice. */
export function kindFinder(features: readonly Feature[]): (turn: Turn) => Kind {
  const kinds = [chat, ...features.flatMap((feature) => feature.kinds ?? [])];
  const run = async (): Promise<Result> => ({ ending: "expired", text: "", notices: [] });
  return (turn) => kinds.find(({ name }) => name === turn.kind) ?? { name: turn.kind, keeps: "result", run };
}

function createBot(services: Services, { platform, share, features, toolsFor }: Assignment): Bot {
  const kindOf = kindFinder(features);
  const { store, log, now } = services;
  const starts = new Serial();
  const queue = new TurnQueue(async (turn, signals, opening) => {
    // One start for each pass of the event loop, so that in a burst the first answers wait for nobody.
    await starts.run("", nextTick);
    return runTurn(bot, kindOf(turn), turn, signals, opening);
  }, kindOf);
  // The platform's rate is for the whole bot, of which other processes may run other shards.
  const limits = {
    ...platform.limits,
    requestsPerSecond: platform.limits.requestsPerSecond * fractionOf(share),
  };
  const outbox = new Outbox(platform, new Pace(limits, () => queue.running, now), log, now, {
    censor: services.censor,
    onWrite: (...write): void => void services.activity.emit("write", ...write),
  });
  const bot: Bot = {
    ...services,
    platform,
    share,
    toolsFor,
    tellSent: (turn, text) => Promise.all(features.map((feature) => feature.sent?.(bot, turn, text))),
    contextFor: async (turn) =>
      (await Promise.all(features.map((feature) => feature.context?.(bot, turn) ?? []))).flat(),
    setScene: async (stage) => features.find(({ scene }) => scene)?.scene?.(bot, stage) ?? [],
    owner: randomUUID(),
    queue,
    outbox,
    intake: new Intake(platform, store, log),
    approvals: new Approvals(outbox),
    refusals: { minutely: new Throttle(1, MINUTE, now), hourly: new Throttle(1, HOUR, now) },
  };
  return bot;
}

/** Connects a platform and serves its share of the conversations. The caller must hold the lease. */
export function serve(
  services: Services,
  assignment: Assignment,
  onFailure: (error: unknown) => void,
): Shift {
  const bot = createBot(services, assignment);
  const { platform, store, log } = bot;
  const ending = new AbortController();
  setMaxListeners(0, ending.signal);
  const logAs =
    (what: string) =>
    (err: unknown): void =>
      log.error({ err, platform: platform.name }, what);

  // Messages of one conversation are stored in the order they came, and after those left from before.
  const arrivals = new Serial();
  const turnstile = new Turnstile(ARRIVALS_PER_PASS);
  let openDoors = (): void => undefined;
  const recovered = new Promise<void>((resolve) => {
    openDoors = resolve;
  });
  const inOrder = (place: Place, work: () => Promise<void>): Promise<void> =>
    arrivals.run(place.channel, async () => {
      await abortable(recovered, ending.signal).catch(() => undefined);
      await turnstile.pass();
      await work();
    });
  const receiveInOrder = (incoming: Incoming): Promise<void> =>
    inOrder(incoming.place, async () => {
      const message = await readdressed(bot, assignment.features, incoming);
      // A feature's failure must not cost the member an answer.
      await hear(bot, assignment.features, message, ending.signal).finally(() =>
        receive(bot, message, ending.signal),
      );
    });
  const tellFeatures = async (tell: (feature: Feature) => Promise<void> | void): Promise<void> => {
    for (const feature of assignment.features) {
      await (async (): Promise<void> => tell(feature))().catch(
        logAs("a feature missed a change to a message"),
      );
    }
  };
  const lookForMissed = (): void =>
    void catchUp(bot, receiveInOrder, ending.signal).catch((err: unknown) => {
      if (!ending.signal.aborted) logAs("could not catch up")(err);
    });

  const host: Host = {
    ...commandHost(
      bot,
      assignment.features.flatMap(({ commands }) => commands ?? []),
    ),
    respond: async (invocation) => void (await host.invoke(invocation)),
    receive: receiveInOrder,
    edited: (message) =>
      inOrder(message.place, async () => {
        await tellFeatures((feature) => feature.edited?.(bot, message));
        await receiveEdit(bot, await readdressed(bot, assignment.features, message), ending.signal);
      }),
    deleted: (place, ids) =>
      inOrder(place, async () => {
        await tellFeatures((feature) => feature.deleted?.(bot, place, ids));
        // No platform tells twice, so a short outage of the database must not keep what was deleted.
        const waitMs = (_: unknown, failures: number): number | undefined =>
          failures < DELETION_ATTEMPTS ? backoffMs(failures, MINUTE) : undefined;
        await retrying(() => withdrawDeleted(bot, place, ids), waitMs, ending.signal);
      }),
    moved: (from, to) => inOrder(from, () => move(bot, assignment.features, from, to)),
    aside: (place, write) =>
      bot.outbox.pace.awaitAside(place, ending.signal).then(() => bot.outbox.pace.write(place, write)),
    settled: (place) => bot.queue.settled(place),
    reconnected(): void {
      for (const feature of assignment.features) feature.reconnected?.(bot);
      lookForMissed();
    },
    failed: onFailure,
  };

  let background: Promise<unknown> = Promise.resolve();
  const start = async (): Promise<void> => {
    await store
      .transaction(({ ledger }) => ledger.chargeAbandoned(bot.share))
      .catch(logAs("could not settle old calls"));
    await bot.access.attend(platform).catch(logAs("could not read the blocks"));
    ending.signal.throwIfAborted();
    await abortable(platform.start(host), ending.signal);
    const recover = (): Promise<void> => recoverTurns(bot).finally(openDoors);
    background = Promise.all([
      repeat(RECOVERY_INTERVAL_MS, ending.signal, recover, logAs("could not recover turns")),
      ...assignment.features.map((feature) => feature.background?.(bot, ending.signal)),
    ]);
    await recovered;
    lookForMissed();
  };

  const end = async (graceMs: number): Promise<void> => {
    ending.abort();
    const drained = Promise.all([bot.queue.close(), background]);
    if (graceMs > 0) await waitAtMost(graceMs, drained);
    bot.queue.interruptAll("shutdown");
    bot.intake.close();
    const disconnected = platform.stop().catch(logAs("could not disconnect"));
    await waitAtMost(WIND_DOWN_MS, Promise.all([disconnected, drained]));
    const unreleased = (err: unknown): void =>
      log.warn({ err }, "any unfinished turns will count as recovered");
    await waitAtMost(
      WIND_DOWN_MS,
      store.transaction(({ turns }) => turns.release(bot.owner)).catch(unreleased),
    );
  };

  return { bot, started: start(), end };
}
