// A help desk speaks when it should and not otherwise, calls staff once, and translates their replies once.
import { checkQuestion, isNotice, mayBeWithdrawn, partsOf } from "../../simulation/checks/answers.js";
import {
  areDoubled,
  commandsAfter,
  isInDoubt,
  mayBeBlocked,
  wasBlocked,
  wasClockFast,
} from "../../simulation/checks/excuses.js";
import type { Outcome, Violation } from "../../simulation/part.js";
import { standing } from "../../simulation/talk.js";
import { DAY, HOUR, MINUTE } from "../../simulation/world/clock.js";
import { type Channel, FORUM, isStaff, type Person } from "../../simulation/world/community.js";
import { isCopy, isPost, type Message, markersIn, type Post } from "../../simulation/world/journal.js";
import { FOR_A_PERSON } from "../../simulation/world/model.js";
import type { World } from "../../simulation/world/world.js";
import { SOURCES } from "../knowledge/simulation-checks.js";

const CALL = /^🙋 \*\*(\w+)\*\*.*?`(\w+)`/;
const TOLD = {
  called: /I have passed your question|已把你的问题转给/,
  waiting: /have already been called|已经帮你叫过/,
};
/** A ping is counted when it is decided, and an outage may hold its post back for this long. */
const DELAY_MS = 10 * MINUTE;

interface Call {
  post: Post;
  asker: Person;
  /** The id that it gives its question. */
  question: string;
}

export function deskOf(channel: Channel): Channel {
  return channel.parent ?? channel;
}

/** Whether a channel was certainly in a desk from one moment to another. */
function wasDesk({ journal }: World, channel: Channel, from: number, until: number): boolean {
  const commands = journal.commands.filter(
    (one) => one.name === "helpdesk" && deskOf(one.channel) === deskOf(channel),
  );
  const mayEnd = (since: number) =>
    commands.some(({ options, at, endedAt = Infinity }) => options.off && at < until && endedAt > since);
  return commands.some(({ reply, at }) => reply?.text.startsWith("✅") && reply.at < from && !mayEnd(at));
}

function mayAddressBot({ isQuestion, opensPost, replyTo }: Message): boolean {
  return isQuestion || opensPost || (replyTo !== undefined && isPost(replyTo));
}

/** The messages that a post answers. There are several if they were joined. */
function answeredBy({ journal }: World, { history }: Post): Message[] {
  const text = history.at(-1)?.text ?? "";
  const markers = text.startsWith("ans") ? markersIn(text).filter((marker) => marker.startsWith("ans")) : [];
  return markers.map((marker) => journal.sourceOf(marker).message);
}

function staffMessagesIn({ journal }: World, channel: Channel, after: number): Message[] {
  return journal.messages.filter(
    (one) =>
      isStaff(one.author) &&
      [one.channel, one.channel.parent].includes(channel) &&
      (one.versions[0].takenAt ?? Infinity) > after,
  );
}

/** A post's first message is a question, and so is a follow-up for as long as nobody can have brought staff in. */
function* checkPost(outcome: Outcome, post: Channel): Generator<Violation> {
  const { world } = outcome;
  const { messages, commands } = world.journal;
  const [opening, ...later] = messages.filter(({ channel }) => channel === post);
  if (!opening || !wasDesk(world, post, opening.at, Infinity)) return;
  if (!opening.isQuestion) yield* checkQuestion(outcome, opening);
  const isLeftToBot =
    !later.some(({ author }) => isStaff(author)) &&
    ![opening, ...later].some(({ versions }) => versions[0].text.includes(FOR_A_PERSON)) &&
    !commands.some(({ name, channel }) => name === "staff" && channel === post) &&
    !world.journal.posts.some((one) => one.channel === post && isNotice(one));
  // The bot knows whose post it is by its first message.
  if (
    !isLeftToBot ||
    opening.versions[0].takenAt === undefined ||
    mayBeWithdrawn(world, opening) ||
    mayBeBlocked(world, opening.author, opening.at)
  )
    return;
  for (const message of later)
    if (message.author === opening.author && !message.isQuestion && !message.replyTo)
      yield* checkQuestion(outcome, message);
}

/** Whether the bot can have known that this message was the staff's, by the time of another. */
function isKnownAsStaffs(world: World, { author, at, versions, deletedAt }: Message, by: Message): boolean {
  const { takenAt = Infinity, offeredAt = at, foundAt = 0 } = versions[0];
  // A live message does not wait for the search for missed ones.
  if (takenAt === Infinity && foundAt > (by.versions[0].takenAt ?? Infinity)) return false;
  // One that is deleted before the bot can read or store it counts as never written.
  if (deletedAt !== undefined && deletedAt < takenAt) return false;
  // One that was missed may not be found in the history.
  if (
    takenAt === Infinity &&
    (wasClockFast(world) || commandsAfter(world, "forget", at).some((one) => one.author === author))
  )
    return false;
  // Who moderates has to be asked of the platform.
  const isUnknown =
    author.roles.length === 0 && world.faults.during(offeredAt, takenAt, author.platform).length > 0;
  return !isUnknown && !mayBeBlocked(world, author, at);
}

/** People type in pieces: what follows a question before its answer has begun is a part of it. */
function continuesQuestion(world: World, { id, author, channel, at }: Message): boolean {
  const { messages, posts } = world.journal;
  // Times are whole milliseconds, so of two messages in the same one either may count as the first.
  const isEarlier = (one: Message) => one.id !== id && Math.floor(one.at) <= Math.floor(at);
  const earlier = messages.filter(
    (one) => one.author === author && one.channel === channel && isEarlier(one),
  );
  // After a restart, the bot knows nothing of a draft that it could not store.
  const isLost = (post: Post) => post.isDraft && isInDoubt(world, post);
  const begun = posts.filter((post) => post.at < at && !isCopy(post) && !isLost(post));
  const isAnswered = (message: Message) => begun.some((post) => answeredBy(world, post).includes(message));
  const lastAnswered = earlier.findLastIndex(isAnswered);
  // A message that was missed, or whose turn had to be recovered, may be answered after a later one.
  const isAnsweredLater = (message: Message) =>
    posts.some((post) => answeredBy(world, post).includes(message));
  const unanswered = earlier.filter(
    (one, index) =>
      index > lastAnswered ||
      ((one.versions[0].takenAt === undefined || isAnsweredLater(one)) && !isAnswered(one)),
  );
  return unanswered.some((one) => mayAddressBot(one) && one.at > at - DELAY_MS);
}

function* checkUnasked(outcome: Outcome, post: Post): Generator<Violation> {
  const { world } = outcome;
  const { journal } = world;
  const { id, channel, replyToId, at } = post;
  const isFailure = isNotice(post) && !isCopy(post);
  const answered = isFailure
    ? journal.messages.filter(
        (one) => one.channel === channel && partsOf(outcome, one.id).includes(replyToId ?? ""),
      )
    : answeredBy(world, post);
  const [first] = answered;
  if (!first || answered.some(mayAddressBot)) return;
  const opening = channel.parent === FORUM ? (journal.openings.get(channel) as Message) : undefined;
  if (!wasDesk(world, channel, (opening ?? first).at, at)) return;
  const addresses = journal.messages.filter(
    (one) => one.author === first.author && one.channel === channel && one.at < at && mayAddressBot(one),
  );
  // A notice does not show which messages were joined, nor does an answer to a request that was cut.
  const mayContinue = continuesQuestion(world, first);
  const isCut = post.text.includes("The message is too long");
  if (mayContinue && (isFailure || isCut)) return;
  const last = journal.messages.find((one) => one.id === replyToId);
  if (isCut && last && addresses.some((one) => one.at >= first.at && one.at <= last.at)) return;

  if (!opening) {
    if (!mayContinue && (isFailure || !SOURCES.test(post.text)))
      yield { kind: "an overheard message got a reply that cites nothing", detail: id };
    return;
  }
  const hasJoined = (message: Message) =>
    message.author !== opening.author &&
    !mayAddressBot(message) &&
    message.at < first.at - 1 &&
    addresses.every((address) => address.at < message.at - 1) &&
    isKnownAsStaffs(world, message, first);
  const joined = staffMessagesIn(world, channel, 0).find(hasJoined);
  if (joined)
    yield { kind: "a follow-up was answered after staff joined", detail: `${id} after ${joined.id}` };
}

function callsIn({ journal }: World): Call[] {
  return journal.posts.flatMap((post) => {
    const [, name, question = ""] = CALL.exec(post.history[0]?.text ?? "") ?? [];
    const asker = post.channel.people.find((one) => one.name === name);
    return asker ? [{ post, asker, question }] : [];
  });
}

/** Whether a member's question may have been erased, or settled by staff, since it was asked. */
function mayBeOver(world: World, question: Message, until = Infinity): boolean {
  const { channel, author, at } = question;
  const settlings = [
    ...staffMessagesIn(world, channel, at).filter((one) => one.author !== author),
    ...commandsAfter(world, "questions", at).filter(({ options }) => options.close),
    ...commandsAfter(world, "teach", at).filter(({ target }) => target?.channel === channel),
  ];
  return mayBeWithdrawn(world, question) || settlings.some((one) => one.at < until);
}

function firstMessageOf({ journal }: World, author: Person, channel: Channel): Message | undefined {
  return journal.messages.find((one) => one.author === author && one.channel === channel);
}

/** The first of the messages whose question a call is for, as far as the call shows. */
function questionOf(world: World, { post, asker }: Call): Message | undefined {
  const [marker] = markersIn(post.history[0]?.text ?? "");
  return marker ? world.journal.sourceOf(marker).message : firstMessageOf(world, asker, post.channel);
}

function* checkPings(world: World, calls: readonly Call[]): Generator<Violation> {
  for (const { text, pingStaff, channel } of world.journal.attempts)
    if (pingStaff && !CALL.test(text))
      yield { kind: "something that is no call pinged staff", detail: `in ${channel.name}` };

  const pings = calls.filter(({ post }) => post.pingStaff);
  for (const question of new Set(calls.map((call) => call.question))) {
    const posts = calls.filter((call) => call.question === question).map(({ post }) => post);
    const pinging = posts.filter(({ pingStaff }) => pingStaff);
    // Discord's history does not show a call that has been deleted, or to a host with a fast clock.
    // Telegram cannot tell a lost response from a lost request, and only a restart makes the bot drop the ping.
    const isExcused = (post: Post, index: number) =>
      post.channel.place.platform === "discord"
        ? isInDoubt(world, post)
        : post.isUnconfirmed &&
          !world.journal.exits.some((exit) => exit > post.at && exit < (pinging[index + 1]?.at ?? 0));
    if (!pinging.slice(0, -1).every(isExcused))
      yield { kind: "a question pinged twice", detail: `${pinging.map(({ id }) => id)}` };
    else if (areDoubled(world, posts))
      yield { kind: "a call was posted twice", detail: `${posts.map(({ id }) => id)}` };
  }

  for (const { post, asker, question } of pings) {
    // A clock that jumps cannot measure an hour.
    if (world.faults.during(0, post.at, "clock").length > 0) return;
    const within = (ms: number) =>
      pings.filter(
        (one) => one.question !== question && one.post.at < post.at && one.post.at > post.at - ms + DELAY_MS,
      );
    const count = (ms: number, counts: (call: Call) => boolean) =>
      new Set(
        within(ms)
          .filter(counts)
          .map((one) => one.question),
      ).size;
    const isHere = (one: Call) => one.post.channel === post.channel;
    const isWaiting = (one: Call) => {
      const asked = questionOf(world, one);
      return one.asker === asker && isHere(one) && asked !== undefined && !mayBeOver(world, asked, post.at);
    };
    const limits = {
      "a waiting member": count(6 * HOUR, isWaiting) >= 1,
      "a member":
        count(
          DAY,
          (one) => one.asker === asker && one.post.channel.place.server === post.channel.place.server,
        ) >= 5,
      "a conversation": count(HOUR, isHere) >= 5,
    };
    for (const [whose, isPassed] of Object.entries(limits))
      if (isPassed) yield { kind: `the limit on pings for ${whose} was passed`, detail: post.id };
  }
}

/** Each time that a member was told that staff have been called, with what shows for which question. */
function* tellings({ journal }: World) {
  for (const post of journal.posts) {
    const message = journal.messages.find(({ id }) => id === post.replyToId);
    const question = post.buttons?.[0]?.options.id;
    if (message && !isCopy(post))
      yield {
        id: post.id,
        text: post.text,
        author: message.author,
        channel: post.channel,
        question,
        message,
      };
  }
  for (const { id, name, reply, author, channel, options, pressedOn } of journal.commands) {
    const message = journal.messages.find((one) => one.id === pressedOn?.replyToId);
    if (name === "staff" && reply)
      yield { id, text: reply.text, author, channel, question: options.id, message };
  }
}

function* checkTold(world: World, calls: readonly Call[]): Generator<Violation> {
  for (const { id, text, author, channel, question, message } of tellings(world)) {
    const isForThis = TOLD.called.test(text);
    if (!isForThis && !TOLD.waiting.test(text)) continue;
    const own = calls.filter(({ post, asker }) => asker === author && post.channel === channel);
    const asked = (isForThis && message) || firstMessageOf(world, author, channel);
    const isPosted = own.some((call) => !isForThis || !question || call.question === question);
    if (!isPosted && asked && !mayBeOver(world, asked) && !mayBeBlocked(world, author, asked.at))
      yield { kind: "a member was told of a call that never came", detail: id };
  }
}

function* checkTranslations(world: World, reply: Message): Generator<Violation> {
  const { journal } = world;
  const translations = journal.posts.filter(
    ({ channel, history: [first] }) =>
      channel === reply.channel &&
      first?.text.startsWith("🌐 **") &&
      reply.versions.some(({ marker }) => first.text.includes(marker)),
  );
  if (areDoubled(world, translations)) yield { kind: "a staff reply was translated twice", detail: reply.id };
  const isKnownGone = journal.deletions.some(
    ({ entries, bindsFrom }) => entries.includes(reply) && bindsFrom !== undefined,
  );
  const left = standing(translations).find((post) => !isInDoubt(world, post));
  if (isKnownGone && left)
    yield { kind: "the translation of a deleted reply stands", detail: `${reply.id} as ${left.id}` };
}

/** The check of visibility covers the questions of channels that the reader cannot see. */
function* checkLists(world: World): Generator<Violation> {
  for (const { id, name, author, channel, reply, at } of world.journal.commands) {
    for (const marker of name === "questions" ? markersIn(reply?.text ?? "") : []) {
      const { message } = world.journal.sourceOf(marker);
      if (!isStaff(author) || message.channel.place.server !== channel.place.server)
        yield {
          kind: "/questions showed a question to someone who is not its staff",
          detail: `${marker} by ${id}`,
        };
      const isBlocked = [at, reply?.at ?? at].every((moment) =>
        wasBlocked(world, message.author, channel, moment),
      );
      if (isBlocked && !wasClockFast(world))
        yield { kind: "/questions showed a blocked member's question", detail: `${marker} by ${id}` };
    }
  }
}

export function* checkDesks(outcome: Outcome): Generator<Violation> {
  const { world } = outcome;
  const { journal } = world;
  const calls = callsIn(world);
  for (const post of journal.threadsIn(FORUM)) yield* checkPost(outcome, post);
  for (const post of journal.posts) yield* checkUnasked(outcome, post);
  yield* checkPings(world, calls);
  yield* checkTold(world, calls);
  for (const message of journal.messages)
    if (isStaff(message.author)) yield* checkTranslations(world, message);
  yield* checkLists(world);
}
