// What may rightly keep the bot from doing as it promised, for the checks to share.
import { MINUTE, SECOND } from "../world/clock.js";
import { type Channel, DEN, isStaff, type Person } from "../world/community.js";
import type { Command, Message, Post, Version } from "../world/journal.js";
import type { World } from "../world/world.js";

/** Between logins, the bot cannot tell a fast clock from messages that come late. So it may misread a history. */
export function wasClockFast({ faults }: World): boolean {
  return faults.during(0, Infinity, "clock").some(({ kind }) => kind === "fast");
}

/** The commands of one name that can have taken effect after a moment, whether or not they were confirmed. */
export function commandsAfter({ journal }: World, name: string, moment: number): Command[] {
  return journal.commands.filter((one) => one.name === name && (one.endedAt ?? Infinity) > moment);
}

/** Times are whole milliseconds, so a message in the same one as the command counts as before it. */
export function mayHaveForgotten(world: World, { author, at }: Message): boolean {
  return commandsAfter(world, "forget", Math.floor(at)).some((command) => command.author === author);
}

function blocksOf({ journal }: World, person: Person): Command[] {
  return journal.commands.filter(
    ({ name, options }) => /^(un)?block$/.test(name) && options.member === person.id,
  );
}

/** Whether a member may have been blocked, in any server, at a moment or after it. */
export function mayBeBlocked(world: World, person: Person, from: number): boolean {
  const commands = blocksOf(world, person);
  const lifts = (block: Command) => (one: Command) =>
    one.channel.place.server === block.channel.place.server &&
    one.at > (block.endedAt ?? Infinity) &&
    one.reply?.text.startsWith("✅") &&
    // Telegram gives times in whole seconds.
    one.reply.at < from - SECOND;
  const isComparable = !wasClockFast(world);
  return commands.some((block) => block.name === "block" && !(isComparable && commands.some(lifts(block))));
}

/** Whether a member was certainly blocked in a channel's server at a moment. */
export function wasBlocked(world: World, person: Person, { place }: Channel, at: number): boolean {
  const commands = blocksOf(world, person).filter(({ channel }) => channel.place.server === place.server);
  const mayLift = (block: Command) => (one: Command) =>
    one.name === "unblock" && one.at < at + SECOND && (one.endedAt ?? Infinity) > block.at;
  return commands.some(
    (block) =>
      block.reply?.text.startsWith("🚫") && block.reply.at < at - SECOND && !commands.some(mayLift(block)),
  );
}

/** Whether staff have asked to keep these words of theirs as a taught answer, which is then the server's. */
export function mayBeTaught({ journal }: World, marker: string): boolean {
  const { message } = journal.sourceOf(marker);
  const keepsIt = ({ name, author, target }: Command) =>
    name === "teach" && target === message && isStaff(author);
  return marker.startsWith("say") && isStaff(message.author) && journal.commands.some(keepsIt);
}

export function isUnserved({ author, channel }: Message): boolean {
  return channel === DEN || author.rank === "stranger";
}

/** Discord's history is asked for by time, so a host with a fast clock cannot find there what it missed. */
export function cannotBeFound(world: World, { author }: Message, { takenAt }: Version): boolean {
  return author.platform === "discord" && takenAt === undefined && wasClockFast(world);
}

/** Whether the bot had no way to know that a post had arrived, so that it may rightly have sent it again. */
export function isInDoubt(world: World, post: Post): boolean {
  const { journal, faults } = world;
  const soonAfter = post.at + SECOND;
  // On PostgreSQL, a clock that jumps ahead ends the lease, as a frozen process's would.
  const hasJumped = faults
    .during(post.at, soonAfter, "clock")
    .some(({ from, kind }) => kind === "fast" && from > post.at - SECOND);
  // A write that failed is tried again soon after the database is back.
  let storedBy = hasJumped ? Infinity : soonAfter;
  for (const { from, until } of faults.during(post.at, Infinity, "database"))
    if (from <= storedBy) storedBy = Math.max(storedBy, until + MINUTE);
  const isCutOff = journal.exits.some((exit) => exit > post.at && exit < storedBy);
  const isForgotten = isCutOff || post.isUnconfirmed === true;
  // Telegram has no nonce and no history.
  if (post.channel.place.platform === "telegram") return isForgotten;
  // Discord's history shows an earlier attempt only if it is still there, and is looked for at the right time.
  return isForgotten && (post.deletedAt !== undefined || wasClockFast(world));
}

/** Whether more than one of these was sent without an excuse. */
export function areDoubled(world: World, posts: readonly Post[]): boolean {
  return posts.slice(0, -1).some((post) => !isInDoubt(world, post) && post.deletedAt === undefined);
}
