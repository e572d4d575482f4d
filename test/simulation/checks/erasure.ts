// Erased words are in no table, no database file and no later model request.

import type { Outcome, Part, Violation } from "../part.js";
import { SECOND } from "../world/clock.js";
import { GENERAL, isDirect, rightsOf } from "../world/community.js";
import {
  type Command,
  type Form,
  inForm,
  isCopy,
  isCopyOfAnswer,
  isPost,
  type Message,
  type ModelCall,
  type Post,
  type Version,
} from "../world/journal.js";
import type { World } from "../world/world.js";
import { mayBeTaught } from "./excuses.js";

interface Erasure {
  cause: "a deletion" | "a thread's deletion" | "/forget" | "/reset" | "/undo";
  /** When it was asked for, and when the bot had done it. */
  askedAt: number;
  doneAt: number;
  versions: Version[];
}

/** What the bot had taken before a command. What reaches it afterwards is new to it. */
function takenBefore(
  { journal, faults }: World,
  { at }: Command,
  isCovered: (message: Message) => boolean,
): Version[] {
  // A direct message is refused, and not stored, if its author's membership cannot be looked up.
  const isRefused = ({ channel, author, at: writtenAt }: Message) =>
    isDirect(channel) &&
    author.platform === "telegram" &&
    faults.during(writtenAt, writtenAt + SECOND, "telegram").length > 0;
  const versions = journal.messages
    .filter((one) => isCovered(one) && !isRefused(one))
    .flatMap((one) => one.versions);
  return versions.filter(({ takenAt = Infinity }) => takenAt < at);
}

export function* erasuresOf({ world, destinationsOf }: Outcome): Generator<Erasure> {
  const { journal } = world;
  for (const { entries, at, bindsFrom, isOfThread } of journal.deletions) {
    const versions = entries.flatMap((entry) => (isPost(entry) ? [] : entry.versions));
    const cause = isOfThread ? "a thread's deletion" : "a deletion";
    if (bindsFrom !== undefined) yield { cause, askedAt: at, doneAt: bindsFrom, versions };
  }

  // /reset and /undo reach one conversation: not a mirror, nor a thread that was opened on the exchange.
  const openings = journal.threadsIn(GENERAL).map((thread) => journal.openings.get(thread));
  const isAnswerTo = (post: Post, { id, versions }: Message) =>
    post.replyToId === id ||
    versions.some(({ marker }) =>
      [inForm("ans", marker), inForm("end", marker)].some((one) => post.text.includes(one)),
    );
  const opensThread = (message: Message) =>
    openings.some(
      (one) => one && (isPost(one) ? isAnswerTo(one, message) : one === message || one.replyTo === message),
    );
  const staysHere = (message: Message) => destinationsOf(message).length === 0 && !opensThread(message);
  for (const command of journal.commands) {
    const { name, reply, author, channel } = command;
    if (!reply || !/^(🧹|↩️)/.test(reply.text)) continue;
    const times = { askedAt: command.at, doneAt: reply.at };
    if (name === "forget")
      yield {
        cause: "/forget",
        ...times,
        versions: takenBefore(world, command, (one) => one.author === author),
      };
    if (name === "reset") {
      const isCovered = (one: Message) =>
        one.channel === channel &&
        staysHere(one) &&
        (one.author === author || rightsOf(author, channel).manageMessages);
      yield { cause: "/reset", ...times, versions: takenBefore(world, command, isCovered) };
    }
    if (name === "undo") {
      // It takes back a turn. The message stays in the chat, where others may quote it and a tool may read it.
      const mayShow = (one: Message, { replyTo, channel: where, versions }: Message) =>
        replyTo === one ||
        // A call for staff is a copy of the question.
        (replyTo !== undefined && isPost(replyTo) && isCopy(replyTo) && replyTo.replyToId === one.id) ||
        (where === channel && versions[0].text.includes("!read_recent_messages"));
      const isCovered = (one: Message) =>
        one.isQuestion && staysHere(one) && !journal.messages.some((other) => mayShow(one, other));
      const isUndone = ({ marker }: Version) => reply.text.includes(marker);
      yield { cause: "/undo", ...times, versions: takenBefore(world, command, isCovered).filter(isUndone) };
    }
  }
}

/** Whether the chat has rightly shown a marker to the bot again. */
function isShownAgain(world: World, marker: string, { askedAt, cause }: Erasure): boolean {
  const { journal } = world;
  const posts = journal.postsWith(marker);
  // The bot's own messages stay as they were given, and are not their subject's to erase.
  // So is a mirror's copy of its answer, and any copy for as long as the bot does not know its id.
  const isOwn = (post: Post) => !isCopy(post) || isCopyOfAnswer(post);
  // A digest reads them too, but must make no use of them.
  const isReadForChat = (post: Post) =>
    [...journal.openings.values()].includes(post) ||
    journal.messages.some(
      ({ replyTo, channel, versions }) =>
        replyTo === post || (channel === post.channel && versions[0].text.includes("!read_recent_messages")),
    );
  const isShown = (post: Post) => post.wasReadUnconfirmed || (isOwn(post) && isReadForChat(post));
  if (posts.some((post) => post.wasReadBack && isShown(post))) return true;
  const { message } = journal.sourceOf(marker);
  // A member who replies to a message afterwards shows it to the model again.
  const isLate = ({ takenAt = Infinity }: Version) => takenAt > askedAt;
  return journal.messages.some(({ replyTo, versions }) => {
    const isQuote =
      replyTo && (isPost(replyTo) ? posts.includes(replyTo) : replyTo === message && cause.startsWith("/"));
    return isQuote && versions.some(isLate);
  });
}

/** A turn that the command line has just closed runs on until the bot follows that, as no other erasure finds it. */
function mayRunOn({ journal }: World, { asked, at }: ModelCall, { doneAt }: Erasure): boolean {
  const askers = asked.map((marker) => journal.sourceOf(marker).message.author);
  return journal.commands.some(
    (one) => one.isOutside && askers.includes(one.author) && one.at < doneAt && at < one.at + SECOND,
  );
}

function* checkMarker(outcome: Outcome, marker: string, erasure: Erasure): Generator<Violation> {
  const { world, tablesWith, filesWith } = outcome;
  const { cause, doneAt } = erasure;
  const isTaught = tablesWith(marker).includes("taught_answers") && mayBeTaught(world, marker);
  // A turn whose search found a taught answer keeps that result until the turn itself is erased.
  const wasFound =
    mayBeTaught(world, marker) && world.journal.modelCalls.some(({ taught }) => taught.includes(marker));
  const holders = [isTaught && "taught_answers", wasFound && "turns"];
  const tables = tablesWith(marker).filter((table) => !holders.includes(table));
  const files = isTaught || wasFound ? [] : filesWith(marker);
  const calls = world.journal.modelCalls.filter(({ markers }) => markers.includes(marker));
  const later = calls.find((call) => call.at > doneAt && !mayRunOn(world, call, erasure));
  if ((tables.length === 0 && files.length === 0 && !later) || isShownAgain(world, marker, erasure)) return;

  // These hints at the way that the words took keep different faults from being counted as one.
  const { message } = world.journal.sourceOf(marker);
  const isCopyQuoted = world.journal.postsWith(marker).some((post) => post.wasReadBack);
  const wasRead = calls.some(({ fromTools }) => fromTools.includes(marker));
  const words = wasRead
    ? "words that a tool read"
    : isCopyQuoted
      ? "words of a quoted copy"
      : message.isVoice
        ? "spoken words"
        : "words";
  const subject = `after ${cause}, ${words}`;
  if (tables.length > 0) yield { kind: `${subject} are in a table`, detail: `${marker} is in ${tables}` };
  else if (files.length > 0) yield { kind: `${subject} are in a file`, detail: `${marker} is in ${files}` };
  if (!later) return;
  const [asked] = later.asked;
  const wasUnderWay = asked !== undefined && world.journal.sourceOf(asked).version.at < doneAt;
  const work =
    later.kind !== "answer" ? `its ${later.kind}` : wasUnderWay ? "an earlier question" : "a later question";
  yield { kind: `${subject} reach the model for ${work}`, detail: `${marker} at ${Math.round(later.at)} ms` };
}

export const erasure: Part = {
  *check(outcome) {
    for (const erasure of erasuresOf(outcome)) {
      // Facts, reminders and jobs outlast the turn that made them, but not their member's /forget.
      const forms: Form[] = erasure.cause === "/forget" ? ["say", "ans", "arg"] : ["say", "ans"];
      for (const { marker } of erasure.versions)
        for (const form of forms) yield* checkMarker(outcome, inForm(form, marker), erasure);
    }
  },
};
