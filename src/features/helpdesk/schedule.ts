import type { Member, Place } from "../../base/place.js";
import type { Bot } from "../../conversation/bot.js";
import { runSchedule, type Schedule } from "../../conversation/scheduler.js";
import { Posts } from "./posts-table.js";
import { carryOut } from "./send.js";
import type { HelpDesks, SideTurns } from "./state.js";
import { TaughtTable } from "./taught-table.js";
import { reword } from "./wordings.js";

interface Entry {
  id: string;
  dueAt: number;
  place: Place;
  member: Member;
  /** Resolves to the write that finishes it. */
  act(signal: AbortSignal): Promise<() => Promise<void>>;
}

/** Sends the posts that wait and writes the missing wordings, until the bot stops serving its platform. */
export function runDeskWork(bot: Bot, state: HelpDesks, sides: SideTurns): Promise<void> {
  const { name: platform } = bot.platform;
  const schedule: Schedule<Entry> = {
    name: "help desk message",
    idOf: ({ id }) => id,
    act: (entry, { signal }) => entry.act(signal),
    async due(now, known): Promise<Entry[]> {
      // Most bots have nothing waiting, and should not ask the database twice a second.
      if (now < (state.nextDueAt.get(platform) ?? -Infinity)) return [];
      state.nextDueAt.set(platform, -Infinity);
      const entries = await storedEntries(bot, state, sides);
      // If it has been cleared meanwhile, something new was stored.
      if (state.nextDueAt.has(platform))
        state.nextDueAt.set(
          platform,
          entries.reduce((first, { dueAt }) => Math.min(first, dueAt), Infinity),
        );
      return entries.filter(({ id, dueAt }) => dueAt <= now && !known.has(id));
    },
  };
  return runSchedule(schedule, bot, bot.stopping);
}

async function storedEntries(bot: Bot, state: HelpDesks, sides: SideTurns): Promise<Entry[]> {
  const { store, share } = bot;
  const posts = (await store.of(Posts).unfinished(share)).map(
    (listed): Entry => ({
      id: `${listed.kind}:${listed.message}`,
      dueAt: 0,
      place: listed.place,
      member: { id: listed.member, name: "", roles: [] },
      async act(signal): ReturnType<Entry["act"]> {
        // It may have been erased while it waited in its lane.
        const post = await store.of(Posts).get(listed);
        if (!post || post.state === "done") return async () => undefined;
        const copies = await carryOut(bot, sides, post, signal);
        return () => store.of(Posts).finish(post, copies);
      },
    }),
  );
  const wordings = (await store.of(TaughtTable).toReword(share)).flatMap(({ retry, ...taught }): Entry[] => {
    if (!retry) return [];
    const act: Entry["act"] = async () => {
      await reword(bot, state, sides, taught, retry);
      return async () => undefined;
    };
    // In a lane of its own, where it holds up no call.
    return [
      {
        id: `${taught.server}:${taught.id}`,
        ...retry,
        place: { ...retry.place, channel: taught.server },
        act,
      },
    ];
  });
  return [...posts, ...wordings];
}
