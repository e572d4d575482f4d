import fc from "fast-check";
import { erasuresOf } from "../../simulation/checks/erasure.js";
import {
  commandsAfter,
  isInDoubt,
  mayBeBlocked,
  mayHaveForgotten,
  wasClockFast,
} from "../../simulation/checks/excuses.js";
import { action, type Outcome, type Part, type Violation } from "../../simulation/part.js";
import { HOUR, SECOND } from "../../simulation/world/clock.js";
import {
  type Channel,
  DEN,
  GENERAL,
  GROUP,
  LOBBY,
  managerOf,
  STAFF,
  sightOf,
} from "../../simulation/world/community.js";
import { type Command, inForm, type Message, markersIn, type Post } from "../../simulation/world/journal.js";
import type { World } from "../../simulation/world/world.js";
import { mirror } from "../mirror/simulation.js";

/** Where it is posted, and what it sums up. Those with `lobby` or `staff` in `general` must be refused. */
const SETUPS = fc.constantFrom<[Channel, string?]>(
  [GENERAL],
  [GROUP],
  [GROUP],
  [GROUP],
  [LOBBY, "general forum"],
  [STAFF, "general lobby staff"],
  [GENERAL, "lobby"],
  [GENERAL, "general staff"],
  [DEN],
);
const TARGETS = [GENERAL, LOBBY, STAFF, GROUP];

function commandsIn({ journal }: World, target: Channel): Command[] {
  return journal.commands.filter(({ name, channel }) => name === "digest" && channel === target);
}

function isConfirmed({ reply }: Command): boolean {
  return reply?.text.startsWith("📰 I post") ?? false;
}

function isDigest({ key }: Post): boolean {
  return key.startsWith("digest:");
}

function names({ options, channel }: Command, { name, parent }: Channel): boolean {
  const named = options.channels?.split(" ") ?? [channel.name];
  return named.includes(name) || named.includes(parent?.name ?? "");
}

function copiesOf(world: World, message: Message): Channel[] {
  return mirror.destinationsOf?.(world, message) ?? [];
}

/** Where a digest of a channel was asked for, and everyone could read that channel. */
function targetsOf(world: World, channel: Channel): Channel[] {
  const source = channel.parent ?? channel;
  return TARGETS.filter(
    (target) =>
      (source === target || target.people.every((person) => sightOf(person, source) === "history")) &&
      commandsIn(world, target).some((command) => !command.options.off && names(command, channel)),
  );
}

/** The core's check follows a member's own words, and this one what a partial summary has made of them. */
function* checkErased(outcome: Outcome): Generator<Violation> {
  const { journal } = outcome.world;
  const calls = journal.modelCalls.filter(({ kind }) => kind === "digest");
  // Nor does it follow /reset for a message that has a destination, as one in a digest has.
  const erasures = erasuresOf({ ...outcome, destinationsOf: (message) => copiesOf(outcome.world, message) });
  for (const { cause, doneAt, versions } of erasures) {
    if (cause === "/undo") continue;
    for (const { marker } of versions) {
      const seen = inForm("saw", marker);
      if (
        calls.some(({ at, markers }) => at > doneAt && (markers.includes(seen) || markers.includes(marker)))
      )
        yield { kind: `after ${cause}, words reach the model for a digest`, detail: marker };
      // A send may be under way.
      if (journal.postsWith(seen).some((post) => isDigest(post) && post.at > doneAt + SECOND))
        yield { kind: `after ${cause}, words are posted in a digest`, detail: marker };
      if (outcome.tablesWith(marker).includes("digest_messages"))
        yield { kind: `after ${cause}, words are kept for a digest`, detail: marker };
    }
  }
}

function* checkTarget(outcome: Outcome, target: Channel): Generator<Violation> {
  const { world } = outcome;
  const { journal } = world;
  const commands = commandsIn(world, target);
  const posts = journal.posts.filter((post) => isDigest(post) && post.channel === target);
  for (const [index, post] of posts.entries()) {
    const earlier = posts.slice(0, index).findLast(({ key }) => key === post.key);
    if (earlier && !isInDoubt(world, earlier) && earlier.deletedAt === undefined)
      yield { kind: "a digest was posted twice", detail: post.id };
  }

  // Each message is owed from the first confirmation after the channels were last changed, or the digest ended.
  const asksFor = ({ options }: Command) => (options.off ? "nothing" : options.channels);
  const changes = commands.filter(
    (one) => asksFor(one) && (isConfirmed(one) || one.options.off || !one.reply),
  );
  const change =
    changes.findLast((one, index) => asksFor(one) !== asksFor(changes[index - 1] ?? one)) ?? changes[0];
  const setUp = commands.find((one) => isConfirmed(one) && one.at >= (change?.at ?? 0));
  const text = posts.map((post) => post.text).join("\n");
  const isRacing = (one: Command) => setUp && one.at < setUp.at && (one.endedAt ?? Infinity) > setUp.at;
  // With a wrong clock, the last period may not have ended yet.
  if (!setUp?.reply || commands.some(isRacing) || world.faults.during(0, Infinity, "clock").length > 0)
    return;
  if (/I left out|could not make/.test(text) || (change?.options.channels && change !== setUp)) return;
  const seen = new Set(markersIn(text));
  for (const message of journal.messages) {
    const { channel, author, at, versions, deletedAt } = message;
    const isOwed =
      at > setUp.reply.at + SECOND &&
      names(setUp, channel) &&
      !message.isVoice &&
      deletedAt === undefined &&
      !world.isDeleted(channel) &&
      !mayHaveForgotten(world, { ...message, at: at - SECOND }) &&
      !mayBeBlocked(world, author, at) &&
      !commandsAfter(world, "reset", at - SECOND).some((one) => one.channel === channel);
    if (isOwed && !versions.some(({ marker }) => seen.has(inForm("saw", marker))))
      yield { kind: "a message is in no digest", detail: `${versions[0].marker} for ${target.name}` };
  }
}

export const digest: Part = {
  actions: [
    {
      ...action(
        1.5,
        { setup: SETUPS, now: fc.boolean(), languages: fc.constantFrom("en", "both") },
        (world, drawn) => {
          const [target, channels] = drawn.setup;
          const options = {
            repeat: "hourly",
            languages: drawn.languages,
            ...(channels && { channels }),
            ...(drawn.now && { now: "on" }),
          };
          world.command(managerOf(target) ?? target.people[0], target, "digest", options);
        },
      ),
      opens: 0.2,
    },
    action(0.2, { target: fc.constantFrom(...TARGETS) }, (world, { target }) => {
      world.command(managerOf(target), target, "digest", { off: "on" });
    }),
  ],

  destinationsOf: (world, message) =>
    [message.channel, ...copiesOf(world, message)].flatMap((channel) => targetsOf(world, channel)),

  /** One hour ends any run that was put off, and the next brings the last messages. */
  async finish(world) {
    if (TARGETS.every((target) => commandsIn(world, target).length === 0)) return false;
    world.note(() => "▶ two hours pass");
    await world.skip(HOUR);
    await world.settle();
    await world.skip(HOUR);
    return true;
  },

  *check(outcome) {
    const { world, textOf } = outcome;
    const { journal } = world;
    yield* checkErased(outcome);
    for (const target of TARGETS) yield* checkTarget(outcome, target);
    if (markersIn(textOf("digest_drafts")).length > 0 && !wasClockFast(world))
      yield { kind: "a digest was left half made", detail: "" };
    const isKept =
      markersIn(textOf("digest_messages")).length > 0 ||
      journal.posts.some((post) => isDigest(post) && post.channel === GROUP);
    if (isKept && !journal.postsWith("This chat now has a digest").some(({ channel }) => channel === GROUP))
      yield { kind: "a group was not told that its messages are kept", detail: "" };
    for (const { id, pingStaff } of journal.posts.filter(isDigest))
      if (pingStaff) yield { kind: "a digest pinged", detail: id };
  },
};
