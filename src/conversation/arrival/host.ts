import type { Place } from "../../base/place.js";
import { DAY, MINUTE } from "../../base/time/clock.js";
import type { Incoming } from "../../platforms/message.js";
import type { Host } from "../../platforms/platform.js";
import type { Erasure } from "../../turn/erasure.js";
import { quotaGate } from "../access/over-quota.js";
import type { Bot } from "../bot.js";
import type { Command } from "../commands/command.js";
import { commandHost } from "../commands/dispatch.js";
import { responder } from "../commands/respond.js";
import { tellNotStored, turnIdOf } from "./admission.js";
import type { Arrivals } from "./arrivals.js";
import type { CatchUp } from "./catch-up.js";
import { takeEdit, takeMessage } from "./messages.js";
import type { MoveData } from "./moving.js";
import { move } from "./moving.js";

const BOOKMARK_MS = 7 * DAY;

interface HostParts {
  arrivals: Arrivals;
  catchUp: CatchUp;
  commands: readonly Command[];
  /** Moves the features' data. */
  moveData: MoveData;
  onFailure: Host["failed"];
}

/** For failures that the bot outlives: `.catch(logAs("could not …"))`. */
export function failureLog({ log, platform }: Bot): (what: string) => (err: unknown) => void {
  return (what) => (err) => log.error({ err, platform: platform.name }, what);
}

/** Routes each of a platform's events to the part of the bot that deals with it. */
export function createHost(bot: Bot, parts: HostParts): Host {
  const { arrivals, catchUp } = parts;
  const { platform, store, access, stopping } = bot;
  const bookmark = `bookmark:${platform.name}`;
  const logAs = failureLog(bot);

  /** The keys of messages whose deletion waits in line, perhaps behind the message itself. */
  const deleting = new Set<string>();

  const receive = async (message: Incoming): Promise<void> => {
    const arrivedAt = performance.now();
    const take = async (): Promise<void> => {
      if (deleting.has(turnIdOf(message))) return;
      const waitedMs = performance.now() - arrivedAt;
      // What has waited for the database comes all at once, like what the platform kept.
      const backlog = message.backlog || waitedMs > MINUTE;
      await takeMessage(bot, backlog ? { ...message, backlog } : message, waitedMs).catch((err: unknown) => {
        logAs("could not store a message")(err);
        void tellNotStored(bot, message, "not_stored_yet");
        throw err;
      });
      await catchUp.stored(message);
    };
    if (store.isDown) void tellNotStored(bot, message, "not_stored_yet");
    await arrivals.offer(message.place, take).catch((error: unknown) => {
      catchUp.lost(message);
      if (!stopping.aborted) void tellNotStored(bot, message, "not_stored");
      throw error;
    });
  };

  const erase = (erasure: Erasure & { place: Place }): Promise<void> =>
    arrivals.inOrder(erasure.place, async () => {
      // Nothing is kept of a server that waits, so its deletions must cost no write.
      const { server } = erasure.place;
      const standing = server && (await access.standings.of(platform.name, server).catch(() => undefined));
      if (standing !== "waiting") await bot.eraser.eraseEventually(erasure);
    });

  const commands = commandHost(bot, parts.commands);
  return {
    ...commands,
    affords: quotaGate(bot, parts.commands),
    passed: async (place, text) => void (await bot.hooks.publicText(place, text)),
    respond: responder(bot, commands, arrivals),
    receive(message): Promise<void> {
      bot.activity.emit("platformTime", message.sentAt, message.backlog ? "backlog" : "message");
      const stored = receive(message);
      const answered = (): Promise<unknown> | undefined => bot.queue.whenDone(turnIdOf(message));
      bot.outbox.replyQuota?.hear(message.place, message.id, stored.then(answered));
      return stored;
    },
    edited(message): Promise<void> {
      catchUp.edited(message);
      return arrivals.offer(message.place, () => takeEdit(bot, message));
    },
    async deleted(place, ids): Promise<void> {
      const keys = ids.map((id) => turnIdOf({ place, id }));
      for (const key of keys) deleting.add(key);
      try {
        if (ids.length > 0) await erase({ kind: "messages", place, ids });
      } finally {
        for (const key of keys) deleting.delete(key);
      }
    },
    placeDeleted: (place) => erase({ kind: "place", place }),
    joined: (server, backlogAt) =>
      arrivals.untilStored(() => access.standings.meet(platform, { ...server, backlogAt })),
    moved: (from, to) => arrivals.offer(from, () => move(bot, parts.moveData, from, to)),
    bookmark: {
      read: () => store.cache.get(bookmark).catch(logAs("could not read where the platform had got to")),
      async write(value): Promise<void> {
        await store.cache
          .set(bookmark, value, BOOKMARK_MS)
          .catch(logAs("could not save where the platform has got to"));
      },
    },
    settled: (place) => bot.queue.settled(place),
    reconnected: () => catchUp.reconnected(),
    failed: parts.onFailure,
  };
}
