import fc from "fast-check";
import {
  areDoubled,
  commandsAfter,
  mayBeBlocked,
  mayHaveForgotten,
} from "../../simulation/checks/excuses.js";
import { action, type Part, seats } from "../../simulation/part.js";
import { DAY, HOUR, SECOND } from "../../simulation/world/clock.js";
import { inForm, isCopy, type Message } from "../../simulation/world/journal.js";
import { toolRequest } from "../../simulation/world/model.js";
import type { World } from "../../simulation/world/world.js";

const delays = fc.constantFrom(5, 12, 30);

/** The time in so many seconds, by the host's clock unless that is slow. */
export function dueIn(world: World, seconds: number): string {
  return new Date(world.clock.wallTime - Math.min(world.clock.offset, 0) + seconds * SECOND)
    .toISOString()
    .slice(0, 19);
}

function isDaily({ versions }: Message): boolean {
  return versions[0].text.includes('"daily"');
}

/** Whether the bot said that it was set, and nothing has called it off. */
function isOwed(world: World, request: Message): boolean {
  const receipts = world.journal.postsWith(inForm("arg", request.versions[0].marker));
  return (
    receipts.some(({ text }) => /Reminder set|Job scheduled/.test(text)) &&
    !mayHaveForgotten(world, request) &&
    !mayBeBlocked(world, request.author, request.at) &&
    !world.isDeleted(request.channel)
  );
}

function requestsIn({ journal }: World): Message[] {
  return journal.messages.filter(({ versions }) => /!(set_reminder|schedule_job)/.test(versions[0].text));
}

export const reminders: Part = {
  actions: [
    action(
      2,
      { seat: seats, seconds: delays, repeat: fc.constantFrom(null, null, "daily") },
      (world, drawn) => {
        const { author, channel } = drawn.seat(world);
        const input = {
          reminder_text: "$",
          remind_at_iso: dueIn(world, drawn.seconds),
          repeat: drawn.repeat,
        };
        world.write(author, channel, { isQuestion: true, text: toolRequest("set_reminder", input) });
      },
    ),
    action(1, { seat: seats, seconds: delays, reads: fc.boolean() }, (world, { seat, seconds, reads }) => {
      const { author, channel } = seat(world);
      const goal = reads ? `$ ${toolRequest("read_recent_messages", {})}` : "$";
      const text = toolRequest("schedule_job", { goal, run_at_iso: dueIn(world, seconds) });
      world.write(author, channel, { isQuestion: true, text });
    }),
    action(0.5, { seat: seats }, (world, { seat }) => {
      const { author, channel } = seat(world);
      world.command(author, channel, "reminders", { all: "on" });
    }),
  ],

  /** A day passes if a daily reminder must come in it, or if a clock that was fast has put something off. */
  async finish(world) {
    const isAhead = ({ versions }: Message) =>
      Date.parse(`${/\d{4}-[\d-]+T[\d:]+/.exec(versions[0].text)}Z`) > world.clock.wallTime - 10 * SECOND;
    const isToCome = (request: Message) => (isDaily(request) || isAhead(request)) && isOwed(world, request);
    if (!requestsIn(world).some(isToCome)) return false;
    world.note(() => "▶ a day passes");
    await world.skip(DAY + 2 * HOUR);
    return true;
  },

  *check({ world }) {
    const { journal, clock, faults } = world;
    for (const request of requestsIn(world)) {
      const { marker, text } = request.versions[0];
      const what = text.includes("!schedule_job")
        ? "a job"
        : isDaily(request)
          ? "a daily reminder"
          : "a reminder";
      const sign = new RegExp(`(⏰ Reminder: |Scheduled job: |Job paused: )\`?${inForm("arg", marker)}`);
      const posts = journal.posts.filter((post) => !isCopy(post) && sign.test(post.text));
      const lastDay = posts.filter(({ at }) => at > clock.elapsed - DAY);
      const firstDay = posts.filter(({ at }) => at < request.at + DAY / 2);
      // A clock that is days fast makes a repeat due.
      const mayRepeat = isDaily(request) && faults.during(request.at, Infinity, "clock").length > 0;
      if (!mayRepeat && areDoubled(world, isDaily(request) ? firstDay : posts))
        yield { kind: `${what} came twice`, detail: `${marker} in ${posts.map(({ id }) => id)}` };
      const isMissing = posts.length === 0 || (isDaily(request) && lastDay.length === 0);
      // A job's run is a turn, which these commands can end.
      const mayBeStopped =
        what === "a job" &&
        ["reset", "undo"].some((name) =>
          commandsAfter(world, name, request.at).some(({ channel }) => channel === request.channel),
        );
      if (isMissing && isOwed(world, request) && !mayBeStopped)
        yield { kind: `${what} did not come`, detail: marker };
    }
  },
};
