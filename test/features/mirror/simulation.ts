import fc from "fast-check";
import {
  areDoubled,
  isInDoubt,
  mayBeBlocked,
  mayHaveForgotten,
  wasClockFast,
} from "../../simulation/checks/excuses.js";
import { action, fromEnd, type Outcome, type Part, recent, type Violation } from "../../simulation/part.js";
import { MINUTE, SECOND } from "../../simulation/world/clock.js";
import { type Channel, GENERAL, GROUP, HALL, LOBBY, managerOf } from "../../simulation/world/community.js";
import {
  type Command,
  isCopy,
  type Message,
  type Post,
  type Version,
} from "../../simulation/world/journal.js";
import type { World } from "../../simulation/world/world.js";

const pairs = fc.constantFrom<[Channel, Channel]>(
  [GENERAL, LOBBY],
  [GENERAL, LOBBY],
  [GENERAL, GROUP],
  [GROUP, LOBBY],
  [GENERAL, HALL],
  [LOBBY, HALL],
);

/** What the bot says in a channel when messages are left out. */
const GAP = /^🌐 .*(missing|not reaching)/;
/** Behind a flood, a message may wait for this long, and for this many of the flooder's. */
const PATIENCE = { ms: 20 * SECOND, copies: 10 };

/** A mirror as the commands and their replies show it. */
interface Mirror {
  sides: Channel[];
  pairing: Command;
  /** The commands that may have ended it, and the first that is known to have. */
  endings: Command[];
  end: Command | undefined;
}

function mirrorsOf({ journal }: World): Mirror[] {
  const commands = journal.commands.filter(({ name }) => name === "mirror");
  return commands.flatMap((pairing) => {
    const { code } = pairing.options;
    const offer = code && commands.find(({ reply }) => reply?.text.includes(code));
    if (!offer) return [];
    const sides = [offer.channel, pairing.channel];
    const endings = commands.filter(
      ({ options, channel, endedAt = Infinity }) =>
        options.off && sides.includes(channel) && endedAt > pairing.at,
    );
    const end = endings.find(
      ({ reply, at }) => reply?.text.includes("no longer mirrored") && at > (pairing.endedAt ?? Infinity),
    );
    return [{ sides, pairing, endings, end }];
  });
}

function otherSide({ sides }: Mirror, { channel }: Message): Channel | undefined {
  return sides.includes(channel) ? sides.find((side) => side !== channel) : undefined;
}

/** The messages that were certainly written while a mirror stood. */
function messagesOf({ journal }: World, mirror: Mirror): Message[] {
  const { reply } = mirror.pairing;
  const until = mirror.endings[0]?.at ?? Infinity;
  if (!reply?.text.startsWith("✅")) return [];
  return journal.messages.filter((one) => otherSide(mirror, one) && one.at > reply.at && one.at < until);
}

function copiesOf({ journal }: World, { versions, channel }: Message): Post[] {
  const isOfIt = ({ history }: Post) => versions.some(({ marker }) => history[0]?.text.includes(marker));
  return journal.posts.filter((post) => isCopy(post) && post.channel !== channel && isOfIt(post));
}

function isInGap({ journal }: World, { sides }: Mirror, { at }: Message): boolean {
  return journal.posts.some(
    (post) => sides.includes(post.channel) && post.at > at - 10 * MINUTE && GAP.test(post.text),
  );
}

function* checkMessage(world: World, mirror: Mirror, message: Message): Generator<Violation> {
  const { journal } = world;
  const { id, versions, author, at } = message;
  const copies = copiesOf(world, message);
  const standing = copies.filter(({ deletedAt }) => deletedAt === undefined);
  if (areDoubled(world, copies)) yield { kind: "a message crossed twice", detail: id };
  if (standing.some(({ text }) => !versions.some(({ marker }) => text.includes(marker))))
    yield { kind: "a copy was overwritten", detail: id };
  // Ending a mirror drops what waits, and the link from a message to its copy.
  if (mirror.endings.length > 0) return;

  if (message.deletedAt !== undefined) {
    const bindsFrom =
      journal.deletions.find(({ entries }) => entries.includes(message))?.bindsFrom ?? Infinity;
    const left = standing.find((copy) => !isInDoubt(world, copy));
    if (left && bindsFrom < Infinity) {
      const what =
        left.at > bindsFrom + SECOND
          ? "a deleted message was posted"
          : left.isUnconfirmed
            ? "the unconfirmed copy of a deleted message stands"
            : "the copy of a deleted message stands";
      yield { kind: what, detail: `${id} as ${left.id}` };
    }
    return;
  }
  if (isInGap(world, mirror, message) || mayHaveForgotten(world, message) || mayBeBlocked(world, author, at))
    return;
  // A message that comes late counts only if it was written after the mirror began.
  const isLate = (versions[0].takenAt ?? Infinity) - at > 1;
  if (copies.length === 0 && !(isLate && wasClockFast(world))) {
    const how =
      versions[0].takenAt !== undefined
        ? "a message"
        : versions[0].offeredAt
          ? "a message that was not stored"
          : "a missed message";
    yield { kind: `${how} never crossed`, detail: id };
  }
  // Discord does not tell of an edit that the bot was away for.
  const last = versions.at(-1) as Version;
  const isStale = (copy: Post) =>
    copy.text.includes("say") && !copy.text.includes(last.marker) && !isInDoubt(world, copy);
  if (last.takenAt !== undefined && standing.some(isStale))
    yield { kind: "a copy did not follow an edit", detail: id };
}

function* checkOrder(world: World, mirror: Mirror, messages: readonly Message[]): Generator<Violation> {
  const crossed = messages.flatMap((message) => {
    const [copy] = copiesOf(world, message);
    return copy ? [{ message, copy }] : [];
  });
  for (const { message, copy } of crossed) {
    const { id, author, channel, at } = message;
    const ahead = crossed.filter((other) => other.message.channel === channel && other.copy.at < copy.at);
    const overtaker = ahead.find(
      (other) => other.message.author === author && Math.floor(other.message.at) > Math.floor(at),
    );
    // One that was announced as missing may still turn up, in the search for missed questions.
    if (overtaker && !(message.wasReadBack && isInGap(world, mirror, message)))
      yield {
        kind: "a member's messages crossed out of order",
        detail: `${overtaker.message.id} before ${id}`,
      };

    const meanwhile = ahead.filter((other) => other.copy.at > at);
    const isCalm =
      world.faults.during(at - PATIENCE.ms, copy.at).length === 0 &&
      !world.journal.exits.some((exit) => exit > at - 3 * MINUTE && exit < copy.at);
    const isOneFlooder = new Set(meanwhile.map((other) => other.message.author)).size === 1;
    const isHeldUp = meanwhile.length > PATIENCE.copies && copy.at - at > PATIENCE.ms;
    if (isCalm && isOneFlooder && isHeldUp && meanwhile[0]?.message.author !== author)
      yield { kind: "a flooder held up another member's copy", detail: `${id} behind ${meanwhile.length}` };
  }
}

/** Ending a mirror deletes what is kept of its messages. Those that a turn was shown are kept with the turn. */
function* checkEnded({ world, tablesWith, filesWith }: Outcome, mirror: Mirror): Generator<Violation> {
  const { messages } = world.journal;
  const hasTurns = messages.some(
    (one) => (one.isQuestion || one.replyTo) && mirror.sides.includes(one.channel.parent ?? one.channel),
  );
  for (const { versions } of mirror.end && !hasTurns ? messagesOf(world, mirror) : []) {
    for (const { marker } of versions.filter(({ takenAt = Infinity }) => takenAt < (mirror.end?.at ?? 0))) {
      const holders = [...tablesWith(marker), ...filesWith(marker)];
      if (holders.length > 0)
        yield { kind: "after /mirror off, words are kept", detail: `${marker} is in ${holders}` };
    }
  }
}

// Both sides are English, so that the checks can read the notices. Members who write Chinese are translated.
const pair = action(1, { sides: pairs }, async (world, { sides: [first, second] }) => {
  const offer = world.command(managerOf(first), first, "mirror", { language: "en" });
  await world.pass(SECOND, () => offer.reply !== undefined);
  const code = /code:([\w-]+)/.exec(offer.reply?.text ?? "")?.[1];
  if (!code) return;
  const pairing = world.command(managerOf(second), second, "mirror", { language: "en", code });
  await world.pass(SECOND, () => pairing.reply !== undefined);
});

const unpair = action(0.4, { back: recent, side: fc.nat(1) }, (world, { back, side }) => {
  const channel = fromEnd(mirrorsOf(world), back)?.sides[side];
  if (channel) world.command(managerOf(channel), channel, "mirror", { off: "on" });
});

export const mirror: Part = {
  actions: [{ ...pair, opens: 0.7 }, unpair],

  destinationsOf(world, message) {
    const lastWritten = message.versions.at(-1)?.at ?? 0;
    // Telegram may hand over a message much later, and gives its time in whole seconds.
    const lastSeen = Math.max(
      lastWritten + SECOND,
      ...message.versions.map(({ takenAt = Infinity }) => takenAt),
    );
    const isSkewed = wasClockFast(world);
    const mayHaveStood = ({ pairing, end }: Mirror) =>
      (pairing.at < lastSeen || isSkewed) && (end?.reply?.at ?? Infinity) > message.at;
    return mirrorsOf(world).flatMap((one) => (mayHaveStood(one) && otherSide(one, message)) || []);
  },

  *check(outcome) {
    const { world } = outcome;
    for (const one of mirrorsOf(world)) {
      // A recording crosses as a file, without its words.
      const messages = messagesOf(world, one).filter(({ isVoice }) => !isVoice);
      for (const message of messages) yield* checkMessage(world, one, message);
      yield* checkOrder(world, one, messages);
      yield* checkEnded(outcome, one);
    }
  },
};
