import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { setImmediate as nextTick } from "node:timers/promises";
import { abortable, repeat, waitAtMost } from "../base/flow/async.js";
import { Throttle } from "../base/flow/throttle.js";
import { Turnstile } from "../base/flow/turnstile.js";
import { fractionOf, type Place, type Share } from "../base/place.js";
import { HOUR, MINUTE, SECOND } from "../base/time/clock.js";
import { Outbox } from "../delivery/outbox.js";
import { Pace } from "../delivery/pace.js";
import { ReplyQuota } from "../delivery/reply-quota.js";
import type { Outgoing } from "../platforms/message.js";
import type { Host, Platform } from "../platforms/platform.js";
import type { Erasure } from "../turn/erasure.js";
import type { Turn } from "../turn/turn.js";
import { DailyQuota } from "./access/daily-quota.js";
import { turnIdOf } from "./arrival/admission.js";
import { Arrivals } from "./arrival/arrivals.js";
import { CatchUp } from "./arrival/catch-up.js";
import { createHost, failureLog } from "./arrival/host.js";
import type { Bot, Services } from "./bot.js";
import { AttachmentReader } from "./chat/attachments.js";
import { dropErased } from "./chat/overhearing.js";
import { RecentMessages } from "./chat/recent-messages.js";
import type { Hooks } from "./hooks.js";
import { Approvals } from "./run/approvals.js";
import { TurnQueue } from "./run/queue.js";
import { recoverTurns } from "./run/recovery.js";
import { closeErased, runTurn } from "./run/run-turn.js";

export interface ServeOptions {
  platform: Platform;
  share: Share;
  hooks: Hooks;
}

export interface RunningBot {
  readonly bot: Bot;
  /** Resolves once the platform is connected and unfinished turns are queued again. */
  readonly started: Promise<void>;
  /** Takes up the stored turns that nobody is working on, without waiting for the next round. */
  recover(): Promise<void>;
  /** Lets running turns finish for up to `graceMs`. The rest stay stored for the next start. */
  end(graceMs: number): Promise<void>;
}

const RECOVERY_INTERVAL_MS = 15 * SECOND;
/** Enough for a burst's turns to share their commits, and so few that its first answers hardly wait. */
const STARTS_PER_PASS = 8;
const RECENT_EXPIRY_INTERVAL_MS = 10 * MINUTE;
const WIND_DOWN_MS = SECOND;

function createOutbox(services: Services, platform: Platform, share: Share, queue: TurnQueue): Outbox {
  const { store, hooks, activity, log, now } = services;
  // The platform's rate is for the whole bot, of which other processes may run other shards.
  const requestsPerSecond = platform.limits.requestsPerSecond * fractionOf(share);
  const pace = new Pace({ ...platform.limits, requestsPerSecond }, () => queue.running, now);
  const { replies: limitOf } = platform.limits;
  const isOwed = (place: Place, id: string): boolean => queue.has(turnIdOf({ place, id }));
  const replyQuota = limitOf && new ReplyQuota({ limitOf, isOwed, cache: store.cache, now });
  const onWrite = (...write: [Place, Outgoing, unknown?]): void => void activity.emit("write", ...write);
  return new Outbox(platform, pace, log, now, { censor: hooks.censor, onWrite }, replyQuota);
}

/** Puts the bot together, and starts nothing. */
export function createBot(
  services: Services,
  { platform, share, hooks }: ServeOptions,
  stopping: AbortSignal,
  onFailure: (error: unknown) => void,
): { bot: Bot; host: Host; arrivals: Arrivals; catchUp: CatchUp } {
  const { store, log, now } = services;
  const starts = new Turnstile(STARTS_PER_PASS);
  const queue = new TurnQueue(async (turn, signals, joinWindow) => {
    await nextTick();
    await starts.pass();
    return runTurn(bot, hooks.kindOf(turn), turn, signals, joinWindow).finally(() =>
      bot.attachmentReader.end(turn.id),
    );
  }, hooks.kindOf);
  const outbox = createOutbox(services, platform, share, queue);
  const served = hooks.on(platform);
  const bot: Bot = {
    ...services,
    platform,
    hooks: served,
    share,
    owner: randomUUID(),
    stopping,
    queue,
    outbox,
    quota: new DailyQuota(services, platform),
    attachmentReader: new AttachmentReader(platform, store, log, services.config, () =>
      services.models.choices().some((id) => services.models.maySendImages(id)),
    ),
    approvals: new Approvals(outbox),
    recent: new RecentMessages(),
    refusals: { minutely: new Throttle(1, MINUTE, now), hourly: new Throttle(1, HOUR, now) },
    follow: (place, since, onGap) => catchUp.follow(place, since, onGap),
  };
  served.attach(bot);
  const arrivals = new Arrivals(bot);
  const catchUp = new CatchUp(bot, arrivals);
  const moveData = hooks.move.bind(hooks);
  const host = createHost(bot, { arrivals, catchUp, commands: served.commands, moveData, onFailure });
  return { bot, host, arrivals, catchUp };
}

/** An erasure on any platform reaches this one's turns and memory. Returns what ends that. */
function followErasures(bot: Bot): () => void {
  const interrupt = (ids: readonly string[], cutOff: readonly Turn[]): void => {
    bot.queue.interrupt(ids, "erased");
    // A turn that waits to be recovered may have left a draft too.
    for (const turn of cutOff) if (turn.request.place.platform === bot.platform.name) closeErased(bot, turn);
  };
  const drop = (erasure: Erasure): void => {
    dropErased(bot, erasure);
    void bot.hooks.erased(erasure);
  };
  bot.activity.on("turnsErased", interrupt).on("erased", drop);
  return (): void => void bot.activity.off("turnsErased", interrupt).off("erased", drop);
}

/** What the last process had reserved would hold up new calls. If the database is down, this goes on trying. */
async function settleOldCalls(bot: Bot): Promise<void> {
  const { store, share, stopping } = bot;
  const logFailure = failureLog(bot)("could not settle old calls");
  const old = (await store.ledger.reservationsOf(share).catch(logFailure)) ?? [];
  const charge = (): Promise<void> => store.transaction(({ ledger }) => ledger.chargeAbandoned(old));
  if (old.length > 0) await charge().catch(() => void store.untilStored(charge, stopping).catch(logFailure));
}

/** Connects a platform and serves its share of the conversations. The caller must hold the lease. */
export function serve(
  services: Services,
  options: ServeOptions,
  onFailure: (error: unknown) => void,
): RunningBot {
  const ending = new AbortController();
  setMaxListeners(0, ending.signal);
  const { bot, host, arrivals, catchUp } = createBot(services, options, ending.signal, onFailure);
  const { platform } = options;
  const { store, eraser, activity, log, now } = bot;
  const logAs = failureLog(bot);

  const stopFollowingErasures = followErasures(bot);
  // An erasure that was cut off comes first, or a recovered turn would read what it has yet to delete.
  const recover = (): Promise<void> =>
    eraser
      .recover()
      .then(() => recoverTurns(bot))
      .finally(arrivals.open);
  let background: Promise<unknown> = Promise.resolve();
  const start = async (): Promise<void> => {
    await settleOldCalls(bot);
    const { access } = bot;
    await access.attend(platform).catch(logAs("could not read who is served"));
    ending.signal.throwIfAborted();
    await abortable(
      Promise.all([platform.start(host), access.operators.refreshOwners(platform)]),
      ending.signal,
    );
    const serviceTime = platform.serviceTime?.();
    if (serviceTime !== undefined) activity.emit("platformTime", serviceTime, "service");
    const noteFirstStart = async (): Promise<void> => void (await access.standings.firstStartOf(platform));
    const unnoted = logAs("could not note the first start");
    await abortable(noteFirstStart().catch(unnoted), ending.signal);
    const expireRecent = async (): Promise<void> => bot.recent.expire(now());
    background = Promise.all([
      repeat(RECOVERY_INTERVAL_MS, ending.signal, noteFirstStart, unnoted),
      repeat(RECOVERY_INTERVAL_MS, ending.signal, recover, logAs("could not recover turns")),
      repeat(
        RECENT_EXPIRY_INTERVAL_MS,
        ending.signal,
        expireRecent,
        logAs("could not expire recent messages"),
      ),
      bot.hooks.ready(),
    ]);
    await arrivals.opened;
    catchUp.findQuestions();
  };

  const end = async (graceMs: number): Promise<void> => {
    ending.abort();
    const drained = Promise.all([bot.queue.close(), background]);
    if (graceMs > 0) await waitAtMost(graceMs, drained);
    bot.queue.interruptAll("shutdown");
    bot.attachmentReader.close();
    const disconnected = platform
      .stop()
      .catch(logAs("could not disconnect"))
      .then(() => arrivals.close());
    await waitAtMost(WIND_DOWN_MS, Promise.all([disconnected, drained]));
    stopFollowingErasures();
    const unreleased = (err: unknown): void =>
      log.warn({ err }, "any unfinished turns will count as recovered");
    await waitAtMost(
      WIND_DOWN_MS,
      store.transaction(({ turns }) => turns.release(bot.owner)).catch(unreleased),
    );
  };

  return { bot, started: start(), recover, end };
}
