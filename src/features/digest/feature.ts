import { cached } from "../../base/flow/async.js";
import type { Locale } from "../../base/locale/catalogue.js";
import { conversationKey, type Place } from "../../base/place.js";
import { lines } from "../../base/text/markdown.js";
import { NO_MEMBER } from "../../budget/payer.js";
import type { Bot } from "../../conversation/bot.js";
import type { Feature, Parts } from "../../conversation/feature.js";
import { SideTurnRunner } from "../../conversation/run/side-turns.js";
import { runSchedule, type Schedule } from "../../conversation/scheduler.js";
import { digestCommand } from "./command.js";
import { digestData } from "./data.js";
import { covers, type Digest } from "./digest.js";
import { keep, keepEdit } from "./keep.js";
import { correctDueDates } from "./lifecycle.js";
import { advance } from "./run.js";
import { Digests } from "./table.js";
import { DIGEST } from "./texts.js";
import type { DigestTurns } from "./writer.js";

/** Each platform's digests, held in memory, so that neither a message nor a tick of the schedule costs a query. */
class DigestCache {
  readonly #byPlatform = new Map<string, Promise<Digest[]>>();

  of({ store, share }: Bot): Promise<Digest[]> {
    return cached(this.#byPlatform, share.platform, () => store.of(Digests).inShare(share));
  }

  readonly clear = (): void => this.#byPlatform.clear();
}

function scheduleOf(
  bot: Bot,
  cache: DigestCache,
  turns: DigestTurns,
): Schedule<Digest & { dueAt: number; member: typeof NO_MEMBER }> {
  return {
    name: "digest",
    followHolidays: async () => correctDueDates(bot, await cache.of(bot)).finally(cache.clear),
    idOf: ({ place }) => conversationKey(place),
    due: async (now, known) =>
      (await cache.of(bot))
        .map((digest) => ({ ...digest, dueAt: digest.run?.retryAt ?? digest.nextAt, member: NO_MEMBER }))
        .filter(({ place, dueAt }) => dueAt <= now && !known.has(conversationKey(place))),
    async act({ place }): Promise<() => Promise<void>> {
      const write = await advance(bot, turns, place);
      return async () => {
        await bot.store.transaction(write).finally(cache.clear);
        await bot.store.database.scrub("soon");
      };
    },
  };
}

/** It names no other channel, which some here may not see. */
function aboutOf(
  { platform }: Bot,
  digests: readonly Digest[],
  place: Place,
  locale: Locale,
): string | undefined {
  const texts = DIGEST[locale];
  const isRead = digests.some((digest) => covers(digest, place));
  const isPosted = digests.some((digest) => digest.place.channel === place.channel);
  if (isRead) return lines([texts.about.isRead, !platform.recentMessages && texts.keepsOn]);
  return isPosted ? texts.about.isPosted : undefined;
}

/** Sums up channels on a schedule, at their server's cost. */
export const digest: Feature = {
  name: "digest",
  data: digestData,
  open(): Parts {
    const cache = new DigestCache();
    const turns: DigestTurns = new SideTurnRunner(["digest"], { isUnattended: true });
    return {
      commands: [digestCommand(cache.clear)],
      kinds: turns.kinds,
      serve(bot, on): void {
        cache.clear();
        on("ready", () => runSchedule(scheduleOf(bot, cache, turns), bot, bot.stopping));
        on("erased", ({ kind }) => (kind === "place" ? cache.clear() : undefined));
        on("moved", async () => cache.clear());
        on("help", async ({ place, locale }) => ({
          about: aboutOf(bot, await cache.of(bot), place, locale),
        }));
        if (bot.platform.recentMessages) return;
        on("message", async (message) => keep(bot, await cache.of(bot), message));
        on("edit", async (message) => keepEdit(bot, await cache.of(bot), message));
      },
    };
  },
};
