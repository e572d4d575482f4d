import fc from "fast-check";
import { mayBeWithdrawn } from "../../simulation/checks/answers.js";
import {
  areDoubled,
  isInDoubt,
  mayBeBlocked,
  mayHaveForgotten,
  wasClockFast,
} from "../../simulation/checks/excuses.js";
import { canAllRead } from "../../simulation/checks/visibility.js";
import { action, fromEnd, type Outcome, type Part, recent, type Violation } from "../../simulation/part.js";
import { MINUTE, SECOND } from "../../simulation/world/clock.js";
import {
  type Channel,
  GENERAL,
  GROUP,
  HALL,
  LOBBY,
  managerOf,
  sightOf,
} from "../../simulation/world/community.js";
import {
  type Command,
  type Form,
  inForm,
  isCopy,
  type Message,
  markersIn,
  type Post,
  type Version,
} from "../../simulation/world/journal.js";
import type { World } from "../../simulation/world/world.js";

/** The first channel of each invites the others, or each invites the next. */
const groups = fc.constantFrom<Channel[]>(
  [GENERAL, LOBBY],
  [GENERAL, GROUP],
  [GROUP, LOBBY],
  [GENERAL, HALL],
  [LOBBY, HALL],
  [GENERAL, LOBBY, GROUP],
  [GENERAL, GROUP, HALL],
  [LOBBY, GROUP, GENERAL, HALL],
);

/** What the bot says in a channel when messages are left out of it. */
const GAP = { flood: /^🌐 More was written elsewhere/, outage: /^🌐 After an outage/ };
/** The fewest messages that fill a member's part of a channel's queue, and all of it, if each has an answer. */
const FLOOD = { own: 20, inAll: 100 };
/** Behind a flood, a message may wait for this long, and for this many of the flooder's. */
const PATIENCE = { ms: 20 * SECOND, copies: 10 };

/** Two channels of one group, as the commands and their replies show it. It lasts until either leaves. */
interface Mirror {
  sides: Channel[];
  /** The command by which the later of the two joined. */
  pairing: Command;
  isCertain: boolean;
  /** The commands that may have ended it, and the first that is known to have. */
  endings: Command[];
  end: Command | undefined;
}

function mirrorsOf({ journal }: World): Mirror[] {
  const commands = journal.commands.filter(({ name }) => name === "mirror");
  const mirrors: Mirror[] = [];
  for (const pairing of commands) {
    const { options, channel: guest, at, endedAt = Infinity, reply } = pairing;
    const host =
      options.code && commands.find((one) => one.reply?.text.includes(options.code ?? ""))?.channel;
    const hasJoined = reply?.text.startsWith("✅") === true;
    // A command that a crash has cut off may be run again, and is then refused.
    const isRefused = reply && !hasJoined && !journal.exits.some((exit) => exit > at && exit < reply.at);
    if (!host || isRefused) continue;
    const link = (other: Channel, isCertain: boolean): Mirror => {
      const sides = [other, guest];
      const endings = commands.filter(
        (one) => one.options.off && sides.includes(one.channel) && (one.endedAt ?? Infinity) > at,
      );
      const end = endings.find((one) => one.reply?.text.includes("no longer mirrored") && one.at > endedAt);
      return { sides, pairing, isCertain, endings, end };
    };
    const throughHost = mirrors.flatMap((one) => {
      const other = one.sides.includes(host) && one.sides.find((side) => side !== host);
      if (!other || other === guest || (one.end?.reply?.at ?? Infinity) < at) return [];
      const stood =
        one.isCertain &&
        (one.pairing.endedAt ?? Infinity) < at &&
        one.endings.every((off) => off.at > endedAt);
      return link(other, hasJoined && stood);
    });
    mirrors.push(link(host, hasJoined), ...throughHost);
  }
  return mirrors;
}

function otherSide({ sides }: Mirror, { channel }: Message): Channel | undefined {
  return sides.includes(channel) ? sides.find((side) => side !== channel) : undefined;
}

/** The messages that were certainly written while a mirror stood. */
function messagesOf({ journal }: World, mirror: Mirror): Message[] {
  const { reply } = mirror.pairing;
  const until = mirror.endings[0]?.at ?? Infinity;
  if (!reply || !mirror.isCertain) return [];
  return journal.messages.filter((one) => otherSide(mirror, one) && one.at > reply.at && one.at < until);
}

function copiesOf({ journal }: World, mirror: Mirror, message: Message, form: Form = "say"): Post[] {
  const there = otherSide(mirror, message);
  const isOfIt = ({ history }: Post) =>
    message.versions.some(({ marker }) => history[0]?.text.includes(inForm(form, marker)));
  return journal.posts.filter((post) => isCopy(post) && post.channel === there && isOfIt(post));
}

/** Whether the channel that lacks a message was told of a flood or an outage that the message was in. */
function isInGap({ journal, faults }: World, mirror: Mirror, message: Message): boolean {
  const { author, at, versions } = message;
  const told = (notice: RegExp, since: number) =>
    journal.posts.filter(
      (post) => post.channel === otherSide(mirror, message) && post.at > since && notice.test(post.text),
    );
  const before = journal.messages.filter((one) => one.at <= (versions.at(-1)?.takenAt ?? Infinity));
  const isInFlood =
    before.length >= FLOOD.inAll || before.filter((one) => one.author === author).length >= FLOOD.own;
  const isInOutage = (notice: Post) =>
    (versions[0].takenAt ?? Infinity) > at + SECOND || faults.during(at, notice.at).length > 0;
  // A flood is announced once in ten minutes.
  return (isInFlood && told(GAP.flood, at - 10 * MINUTE).length > 0) || told(GAP.outage, at).some(isInOutage);
}

function* checkMessage(world: World, mirror: Mirror, message: Message): Generator<Violation> {
  const { journal } = world;
  const { id, versions, author, at } = message;
  const copies = copiesOf(world, mirror, message);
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
    const [copy] = copiesOf(world, mirror, message);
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

    const faults = world.faults.during(at - PATIENCE.ms, copy.at);
    const isElsewhere =
      mirror.sides.every(({ place }) => place.platform === "discord") &&
      faults.length > 0 &&
      faults.length === world.faults.during(at - PATIENCE.ms, copy.at, "telegram").length;
    const isQuiet =
      world.journal.messages.filter((one) => one.at > at - 2 * MINUTE && one.at < copy.at).length <
        PATIENCE.copies && !world.journal.exits.some((exit) => exit > at - 3 * MINUTE && exit < copy.at);
    if (isElsewhere && isQuiet && copy.at - at > PATIENCE.ms)
      yield { kind: "a channel that is down held up another", detail: id };
  }
}

/** An answer crosses once if all that the model was shown may, and must if it was shown the question alone. */
function* checkAnswer(
  { world, destinationsOf }: Outcome,
  mirror: Mirror,
  question: Message,
  isOwed: boolean,
): Generator<Violation> {
  const { journal } = world;
  const { id, author, channel, at, versions, replyTo } = question;
  const { marker, text } = versions[0];
  const there = otherSide(mirror, question) as Channel;
  const copies = copiesOf(world, mirror, question, "ans");
  const answer = journal
    .postsWith(inForm("ans", marker))
    .find((post) => post.channel === channel && !post.isDraft && post.text.startsWith("ans"));
  const call = journal.modelCalls.findLast((one) => one.asked.includes(marker));
  if (areDoubled(world, copies)) yield { kind: "an answer crossed twice", detail: id };
  const deletion = journal.deletions.find(({ entries }) => answer && entries.includes(answer));
  const isLeft = (copy: Post) =>
    copy.deletedAt === undefined && copy.at < (deletion?.at ?? 0) && !isInDoubt(world, copy);
  const isOnly = journal.postsWith(inForm("ans", marker)).every((post) => isCopy(post) || post === answer);
  if (deletion?.bindsFrom !== undefined && isOnly && mirror.endings.length === 0 && copies.some(isLeft))
    yield { kind: "the copy of a deleted answer stands", detail: id };
  if (!call) return;

  const isHidden = (shown: string) => {
    const { message, version } = journal.sourceOf(shown);
    const isFact = shown.startsWith("arg") && version.text.includes("!remember");
    // A fact's receipt that has crossed from there may be quoted back to it.
    const isQuotedBack =
      message.channel === there && journal.postsWith(shown).some((post) => post === replyTo);
    return (
      (isFact && !isQuotedBack) || (message.channel !== there && !destinationsOf(message).includes(there))
    );
  };
  const hidden = [...call.markers.filter(isHidden), ...call.taught];
  if (copies.length > 0 && hidden.length > 0 && !canAllRead(there, channel))
    yield { kind: "an answer crossed that drew on what stays in its channel", detail: `${id} on ${hidden}` };

  const isPlain =
    call.markers.length + call.documents.length + call.taught.length === 1 &&
    // A recording has no marker in the recent context.
    !journal.messages.some((one) => one.isVoice && one.channel === channel && one.at < call.at) &&
    !replyTo &&
    !text.includes("!") &&
    sightOf(author, channel) === "history";
  // A turn that has left the window still counts, as its summary is to come.
  const mayHaveOlder = journal.modelCalls.some(
    ({ kind, at, markers }) =>
      kind === "summary" &&
      at < (answer?.at ?? 0) + MINUTE &&
      markers.some(
        (one) => one.slice(3) !== marker.slice(3) && journal.sourceOf(one).message.channel === channel,
      ),
  );
  const isExcused =
    mayHaveOlder ||
    !isOwed ||
    mirror.endings.length > 0 ||
    isInGap(world, mirror, question) ||
    mayBeWithdrawn(world, question) ||
    mayBeBlocked(world, author, at);
  const hasQuestion = copiesOf(world, mirror, question).length > 0;
  if (answer && !answer.text.includes("⚠️") && isPlain && hasQuestion && !isExcused && copies.length === 0)
    yield { kind: "an answer never crossed", detail: id };
}

/** Once a channel has left, nothing is copied to it or from it, not even an edit. */
function* checkLeft(world: World, mirrors: readonly Mirror[]): Generator<Violation> {
  // What a tool has read may come from an earlier copy, which stays in its channel.
  for (const post of world.journal.posts.filter(isCopy))
    for (const { text, at } of post.history)
      for (const marker of markersIn(text).filter((one) => !one.startsWith("saw"))) {
        const { message } = world.journal.sourceOf(marker);
        const between = mirrors.filter((one) => otherSide(one, message) === post.channel);
        if (between.length > 0 && between.every(({ end }) => (end?.reply?.at ?? Infinity) < at - SECOND))
          yield { kind: "words were copied after a channel had left", detail: `${marker} in ${post.id}` };
      }
}

/** Leaving deletes what is kept of a channel's messages. Those that a turn was shown are kept with the turn. */
function* checkEnded(
  { world, tablesWith, filesWith, destinationsOf }: Outcome,
  mirror: Mirror,
): Generator<Violation> {
  const { messages } = world.journal;
  const mirrored = mirrorsOf(world).flatMap(({ sides }) => sides);
  const hasTurns = messages.some(
    (one) => (one.isQuestion || one.replyTo) && mirrored.includes(one.channel.parent ?? one.channel),
  );
  const hasNowhereElse = (one: Message) =>
    one.channel === mirror.end?.channel || new Set(destinationsOf(one)).size === 1;
  for (const { versions } of mirror.end && !hasTurns
    ? messagesOf(world, mirror).filter(hasNowhereElse)
    : []) {
    for (const { marker } of versions.filter(({ takenAt = Infinity }) => takenAt < (mirror.end?.at ?? 0))) {
      const holders = [...tablesWith(marker), ...filesWith(marker)];
      if (holders.length > 0)
        yield { kind: "after /mirror off, words are kept", detail: `${marker} is in ${holders}` };
    }
  }
}

async function invite(world: World, host: Channel, guest: Channel): Promise<void> {
  const offer = world.command(managerOf(host), host, "mirror", { language: "en" });
  await world.pass(SECOND, () => offer.reply !== undefined);
  const code = /code:([\w-]+)/.exec(offer.reply?.text ?? "")?.[1];
  if (!code) return;
  const pairing = world.command(managerOf(guest), guest, "mirror", { language: "en", code });
  await world.pass(SECOND, () => pairing.reply !== undefined);
}

// All sides are English, so that the checks can read the notices. Members who write Chinese are translated.
const join = action(1.5, { sides: groups, inTurn: fc.boolean() }, async (world, { sides, inTurn }) => {
  for (const [index, guest] of sides.slice(1).entries())
    await invite(world, sides[inTurn ? index : 0] as Channel, guest);
});

const leave = action(0.6, { back: recent, side: fc.nat(1) }, (world, { back, side }) => {
  const channel = fromEnd(mirrorsOf(world), back)?.sides[side];
  if (channel) world.command(managerOf(channel), channel, "mirror", { off: "on" });
});

export const mirror: Part = {
  actions: [{ ...join, opens: 0.7 }, leave],

  destinationsOf(world, message) {
    // Telegram may hand over a message much later, and gives its time in whole seconds. An edit reaches no new channel.
    const [{ at, offeredAt, takenAt = Infinity }] = message.versions;
    const lastSeen = Math.max(at + SECOND, offeredAt === undefined ? 0 : takenAt);
    const isSkewed = wasClockFast(world);
    const mayHaveStood = ({ pairing, end }: Mirror) =>
      (pairing.at < lastSeen || isSkewed) && (end?.reply?.at ?? Infinity) > message.at;
    return mirrorsOf(world).flatMap((one) => (mayHaveStood(one) && otherSide(one, message)) || []);
  },

  *check(outcome) {
    const { world } = outcome;
    const mirrors = mirrorsOf(world);
    yield* checkLeft(world, mirrors);
    for (const one of mirrors) {
      // A recording crosses as a file, without its words.
      const messages = messagesOf(world, one).filter(({ isVoice }) => !isVoice);
      for (const message of messages) yield* checkMessage(world, one, message);
      for (const message of world.journal.messages)
        if (otherSide(one, message)) yield* checkAnswer(outcome, one, message, messages.includes(message));
      yield* checkOrder(world, one, messages);
      yield* checkEnded(outcome, one);
    }
  },
};
