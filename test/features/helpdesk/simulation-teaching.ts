// Taught answers hold only the staff's words, stay where they belong, and leave when they are removed.
import { mayBeTaught } from "../../simulation/checks/excuses.js";
import type { Outcome, Violation } from "../../simulation/part.js";
import { type Channel, isStaff, type Person } from "../../simulation/world/community.js";
import { type Command, isPost, type ModelCall, markersIn, tipsIn } from "../../simulation/world/journal.js";
import type { World } from "../../simulation/world/world.js";

/** The id in a command's receipt. */
export function taughtIdOf({ name, reply }: Command): string | undefined {
  return name === "teach" ? /^📚.*?`(\w+)`/.exec(reply?.text ?? "")?.[1] : undefined;
}

/** The markers that a command may have taught. */
function taughtBy({ name, author, options, target }: Command): string[] {
  if (name !== "teach" || !isStaff(author)) return [];
  return target && !isPost(target)
    ? target.versions.map(({ marker }) => marker)
    : tipsIn(options.answer ?? "");
}

function lessonsOf({ journal }: World, marker: string, before: number): Command[] {
  return journal.commands.filter((one) => one.at < before && taughtBy(one).includes(marker));
}

/** Whether a lesson's answer has not certainly been removed or replaced by a moment. */
function mayStand({ journal }: World, lesson: Command, at: number): boolean {
  const id = taughtIdOf(lesson);
  const undoes = (one: Command) =>
    (one.options.remove === id && one.reply?.text.startsWith("🗑️")) ||
    (taughtIdOf(one) === id && one.options.answer !== undefined);
  const isBetween = (one: Command) =>
    one.at > (lesson.endedAt ?? Infinity) && (one.reply?.at ?? Infinity) < at;
  return id === undefined || !journal.commands.some((one) => isBetween(one) && undoes(one));
}

/** Whether a lesson's answer may be shown to some people in a channel. A correction keeps the reach of what it corrects. */
function mayReach(
  { journal }: World,
  lesson: Command,
  { place }: Channel,
  readers: readonly Person[],
  at: number,
): boolean {
  if (place.server === undefined || place.server !== lesson.channel.place.server) return false;
  const id = lesson.options.id ?? taughtIdOf(lesson);
  const related = journal.commands.filter(
    (one) =>
      one === lesson ||
      (id !== undefined && one.at < at && isStaff(one.author) && (one.options.id ?? taughtIdOf(one)) === id),
  );
  return related.some(
    ({ options, channel }) =>
      options.everywhere ||
      (!options.id && (!channel.isPrivate || readers.every((one) => channel.people.includes(one)))),
  );
}

function* checkRequest(world: World, { asked: [asked], taught, at, kind }: ModelCall): Generator<Violation> {
  const { journal } = world;
  const channel = asked ? journal.sourceOf(asked).message.channel : undefined;
  for (const marker of taught) {
    const posts = journal
      .postsWith(marker)
      .filter((post) => post.at < at && (!channel || post.channel === channel));
    // Where a receipt is an ordinary message, a member may quote it.
    if (tipsIn(marker).length > 0 && posts.some(({ wasReadBack }) => wasReadBack)) continue;
    // A turn that is cut short posts what its search found, and what was posted stays in its conversation.
    if (posts.some(({ text }) => text.includes("`search_knowledge`"))) continue;
    const detail = `${marker} for ${asked ?? `its ${kind}`} in ${channel?.name}, at ${Math.round(at)} ms`;
    const inReach = lessonsOf(world, marker, at).filter((lesson) =>
      channel ? mayReach(world, lesson, channel, channel.people, at) : kind === "wordings",
    );
    if (inReach.length === 0) yield { kind: "the model was shown a taught answer out of its reach", detail };
    else if (!inReach.some((lesson) => mayStand(world, lesson, at)))
      yield { kind: "the model was shown a taught answer that had gone", detail };
  }
}

function* checkReply(world: World, { id, author, channel, reply }: Command): Generator<Violation> {
  const { text = "", at = 0 } = reply ?? {};
  for (const marker of [...tipsIn(text), ...markersIn(text)]) {
    const isInReach = lessonsOf(world, marker, at).some((lesson) =>
      mayReach(world, lesson, channel, [author], at),
    );
    if (!isStaff(author) || !isInReach)
      yield { kind: "/teach showed what its reader may not see", detail: `${marker} by ${id}` };
  }
}

export function* checkTeaching({ world, textOf }: Outcome): Generator<Violation> {
  const { modelCalls, commands } = world.journal;
  for (const call of modelCalls) yield* checkRequest(world, call);
  for (const command of commands) if (command.name === "teach") yield* checkReply(world, command);
  const stored = textOf("taught_answers");
  for (const marker of markersIn(stored))
    if (!mayBeTaught(world, marker))
      yield { kind: "a taught answer holds words that are not the staff's", detail: marker };
  for (const marker of tipsIn(stored))
    if (!lessonsOf(world, marker, Infinity).some((lesson) => mayStand(world, lesson, Infinity)))
      yield { kind: "a taught answer is stored that was removed, or never the staff's", detail: marker };
}
