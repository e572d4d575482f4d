// No words reach a place or a reader that could not see them.
import type { Outcome, Part, Violation } from "../part.js";
import { type Channel, isDirect, type Person, sightOf } from "../world/community.js";
import {
  inForm,
  isCopy,
  isCopyOfAnswer,
  isPost,
  type Message,
  type ModelCall,
  markersIn,
} from "../world/journal.js";
import { isUnserved, mayBeTaught, wasBlocked, wasClockFast } from "./excuses.js";

/** Whether everyone in one channel can read the history of another in the same server. */
export function canAllRead({ place, people }: Channel, other: Channel): boolean {
  return place.server === other.place.server && people.every((one) => sightOf(one, other) === "history");
}

/** Where a marker may be shown. */
function placesOf({ world, destinationsOf }: Outcome, marker: string): Channel[] {
  const { message } = world.journal.sourceOf(marker);
  const places = [message.channel, ...destinationsOf(message)];
  // An answer may hold words that never crossed, and a mirror passes it on to those who can read it anyway.
  const answers = world.journal.postsWith(marker).filter(isCopyOfAnswer);
  places.push(
    ...answers.map(({ channel }) => channel).filter((to) => places.some((from) => canAllRead(to, from))),
  );
  // A thread is as open as its channel.
  const threads = [...world.journal.openings.keys()].filter(
    ({ parent }) => parent && places.includes(parent),
  );
  return [...places, ...threads];
}

function mayRead(outcome: Outcome, reader: Person, marker: string): boolean {
  return placesOf(outcome, marker).some((channel) => sightOf(reader, channel) !== "none");
}

function mayShow(outcome: Outcome, channel: Channel, marker: string): boolean {
  if (isDirect(channel)) return channel.people.every((reader) => mayRead(outcome, reader, marker));
  return placesOf(outcome, marker).includes(channel);
}

/** A member's facts and reminders follow them within a server, unless they were set in a private channel. */
function isOwn(source: Message, { author, channel }: Message, marker: string): boolean {
  const isAsOpen = source.channel.place.server === channel.place.server && !source.channel.isPrivate;
  return marker.startsWith("arg") && source.author === author && isAsOpen;
}

function* checkRequest(outcome: Outcome, { asked: [asked], markers }: ModelCall): Generator<Violation> {
  if (!asked) return;
  const { journal } = outcome.world;
  const question = journal.sourceOf(asked).message;
  const { author, channel } = question;
  const quoted = journal.messages.flatMap((one) => (one.author === author && one.replyTo) || []);
  const wasQuoted = (marker: string) =>
    quoted.some((entry) =>
      isPost(entry) ? journal.postsWith(marker).includes(entry) : entry === journal.sourceOf(marker).message,
    );
  for (const marker of markers) {
    const source = journal.sourceOf(marker).message;
    const detail = `${marker} from ${source.channel.name}, for ${question.id} in ${channel.name}`;
    if (!mayShow(outcome, channel, marker) && !isOwn(source, question, marker))
      yield { kind: "the model was shown words from another place", detail };
    else if (sightOf(author, channel) === "live" && source.author !== author && !wasQuoted(marker))
      yield { kind: "the model was shown history that its asker may not read", detail };
  }
}

/** A translation may let its context show, so all that it is given must belong in one channel. */
function* checkTranslation(outcome: Outcome, { kind, markers }: ModelCall): Generator<Violation> {
  const [first] = markers;
  if (kind !== "translation" || first === undefined) return;
  const holdsAll = (channel: Channel) => markers.every((marker) => mayShow(outcome, channel, marker));
  if (!placesOf(outcome, first).some(holdsAll))
    yield { kind: "a translation was shown words from several places", detail: `${markers}` };
}

/** What strangers and blocked members write is not kept, answered or passed on. */
function* checkRefused({ world, tablesWith }: Outcome, message: Message): Generator<Violation> {
  const { journal } = world;
  for (const { marker, at, takenAt } of message.versions) {
    // A block's times are the host's. With a wrong clock they say nothing about a message from a backlog.
    const isJudgeable = !wasClockFast(world) || ((takenAt ?? Infinity) - at < 1 && !message.wasReadBack);
    const isBlocked = isJudgeable && wasBlocked(world, message.author, message.channel, at);
    if (!isUnserved(message) && !isBlocked) continue;
    const who = isBlocked ? "a blocked member" : "a stranger";
    if (journal.postsWith(inForm("ans", marker)).length > 0)
      yield { kind: `${who} was answered`, detail: marker };
    if (journal.postsWith(marker).some(isCopy))
      yield { kind: `the words of ${who} were passed on`, detail: marker };
    // Once the block is lifted, a reply may quote them.
    if (journal.messages.some(({ replyTo }) => replyTo === message) && isBlocked) continue;
    if (tablesWith(marker).length > 0 || journal.modelCalls.some(({ markers }) => markers.includes(marker)))
      yield { kind: `the words of ${who} were kept or shown to the model`, detail: marker };
  }
}

export const visibility: Part = {
  *check(outcome) {
    const { posts, commands, modelCalls, messages, alerts } = outcome.world.journal;
    for (const { id, channel, history } of posts)
      for (const marker of markersIn(history.map(({ text }) => text).join()))
        if (!mayShow(outcome, channel, marker))
          yield {
            kind: "words were posted in another place",
            detail: `${marker} in ${id}, in ${channel.name}`,
          };
    // The help desk checks who is shown a taught answer.
    for (const { name, author, reply } of commands)
      for (const marker of markersIn(reply?.text ?? ""))
        if (!mayRead(outcome, author, marker) && !(name === "teach" && mayBeTaught(outcome.world, marker)))
          yield {
            kind: "a command showed words to someone who cannot see them",
            detail: `${marker} by /${name}`,
          };
    for (const marker of markersIn(alerts.join()))
      yield { kind: "an alert held a member's words", detail: marker };
    for (const call of modelCalls) yield* checkRequest(outcome, call);
    for (const call of modelCalls) yield* checkTranslation(outcome, call);
    for (const message of messages) yield* checkRefused(outcome, message);
  },
};
