import { backoffMs, retrying, waitAtMost } from "../../base/flow/async.js";
import { Lanes } from "../../base/flow/lanes.js";
import { SECOND } from "../../base/time/clock.js";
import type { Bot, FollowedChannel } from "../../conversation/bot.js";
import { giveWay } from "../../store/give-way.js";
import type { Groups } from "./groups.js";
import { MirroredMessages } from "./messages-table.js";
import { tellOfGap } from "./notices.js";
import { Order } from "./order.js";
import { postNext } from "./post.js";
import { prepareNext } from "./prepare.js";
import type { Mirror } from "./table.js";
import { keyOf, Mirrors } from "./table.js";

const LOOK_EVERY_MS = SECOND;
const LONGEST_BACKOFF_MS = 30 * SECOND;

/** Takes a step, and says whether there was one to take. */
type Step = (order: Order) => Promise<boolean>;

/** Prepares for and posts to each channel one step at a time, and channels in parallel. */
export async function workUntilStopped(bot: Bot, groups: Groups): Promise<void> {
  const { store, share, stopping, log, now } = bot;
  const lanes = new Lanes();
  const orders = new Map<string, Order>();
  const followed = new Map<string, FollowedChannel & { since: number }>();

  const start = (lane: string, step: Step): void => {
    if (lanes.waitingIn(lane).length > 0) return;
    const order = orders.get(lane) ?? new Order();
    orders.set(lane, order);
    const waitMs = (err: unknown, failures: number): number => {
      if (!stopping.aborted) log.warn({ lane, failures, err }, "a mirror is held up");
      return backoffMs(failures, LONGEST_BACKOFF_MS);
    };
    const drain = async (): Promise<void> => {
      while (await retrying(() => step(order), waitMs, stopping)) {
        groups.wake();
        await giveWay();
      }
    };
    // Only a stop ends a lane early.
    lanes.add(lane, "", () => drain().catch(() => undefined));
  };

  const follow = (mirrors: ReadonlyMap<string, Mirror>): void => {
    for (const [source, channel] of followed) {
      if (mirrors.get(source)?.here.since === channel.since) continue;
      channel.unfollow();
      followed.delete(source);
    }
    for (const [source, { here }] of mirrors) {
      const { place, since } = here;
      const onGap = async (after: number): Promise<void> => {
        const [{ others = [] } = {}] = await store.of(Mirrors).list(source);
        for (const there of others) await tellOfGap(store, keyOf(there), after, now());
      };
      if (!followed.has(source)) followed.set(source, { ...bot.follow(place, since, onGap), since });
    }
  };

  const prepare = async (source: string, order: Order): Promise<boolean> => {
    // First, so that what was missed keeps its place before what has come in since.
    await followed.get(source)?.caughtUp();
    const [mirror] = await store.of(Mirrors).list(source);
    return mirror !== undefined && prepareNext(bot, mirror, order);
  };

  const look = async (): Promise<void> => {
    const [{ sources, targets }] = await Promise.all([
      store.of(MirroredMessages).open(share),
      groups.refresh(),
    ]);
    follow(groups.in(share));
    for (const lane of orders.keys())
      if (sources.length + targets.length === 0 && !lanes.isBusy(lane)) orders.delete(lane);
    for (const source of sources)
      if (followed.has(source)) start(`from ${source}`, (order) => prepare(source, order));
    for (const target of targets) start(`to ${target}`, (order) => postNext(bot, target, order));
  };

  let wake = (): void => undefined;
  const onWork = (): void => wake();
  groups.events.on("work", onWork);
  while (!stopping.aborted) {
    const woken = new Promise<void>((resolve) => {
      wake = resolve;
    });
    await look().catch((err: unknown) => log.warn({ err }, "could not look for messages to mirror"));
    await waitAtMost(LOOK_EVERY_MS, woken, stopping);
    await giveWay();
  }
  groups.events.off("work", onWork);
  await lanes.drained();
}
