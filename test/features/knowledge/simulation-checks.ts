// Documents stay where they belong, leave when they go, and are never lost.
import type { Outcome, Violation } from "../../simulation/part.js";
import { SECOND } from "../../simulation/world/clock.js";
import type { Channel } from "../../simulation/world/community.js";
import type { Doc, Fetch, Origin } from "../../simulation/world/docs.js";
import { type Command, type ModelCall, overlaps, type Span } from "../../simulation/world/journal.js";
import type { World } from "../../simulation/world/world.js";

/** The bot follows a change within this. */
const GRACE_MS = 5 * SECOND;
/** The line under a help desk's answer. */
export const SOURCES = /^(Sources: |来源：).*/m;
const DONE = /^Removed|used (only in this channel|in the whole server)/;

function commandsOn({ journal }: World, { address }: Origin, verb: "add" | "sync" | "remove"): Command[] {
  return journal.commands.filter(
    ({ name, options, files }) =>
      name === "knowledge" && (options[verb] === address || (verb === "add" && files?.[0]?.name === address)),
  );
}

const isDone = ({ reply }: Command) => DONE.test(reply?.text ?? "");
/** When a command may have taken effect. */
const spanOf = ({ at, endedAt = Infinity }: Command): Span => ({ from: at, until: endedAt });
/** When those that the bot has confirmed did. */
const doneSpans = (commands: Command[]): Span[] =>
  commands.filter(isDone).map(({ at, reply }) => ({ from: at, until: reply?.at ?? Infinity }));

/** Whether something that happened by one moment was undone, in good time, by another. */
function isUndone(undoings: Span[], happenedBy: number, at: number): boolean {
  return undoings.some(({ from, until }) => from > happenedBy && until + GRACE_MS < at);
}

function mayBeRemoved(world: World, origin: Origin, from: number, until: number): boolean {
  // A new site that gives nothing is removed by the command that added it.
  const failedAdds = commandsOn(world, origin, "add").filter((one) => one.options.add && !isDone(one));
  const commands = [...commandsOn(world, origin, "remove"), ...failedAdds];
  return world.isDeleted(origin.home) || commands.some((one) => overlaps(spanOf(one), from, until));
}

/** Whether a fetch saw the site whole, and nothing kept the bot from storing that. A site that is empty is at fault. */
function isFinished({ journal, faults }: World, { until, sent, unchanged }: Fetch): boolean {
  return (
    until < Infinity &&
    sent.length + unchanged.length > 0 &&
    faults.during(until, until + SECOND, "database").length === 0 &&
    !journal.exits.some((exit) => exit > until - 1 && exit < until + SECOND)
  );
}

/** Whether the bot may still have a document at a moment. */
export function mayBeHeld(world: World, doc: Doc, at: number): boolean {
  const { origin, marker, path } = doc;
  const fetches = world.docs.fetches.filter((fetch) => fetch.origin === origin);
  const uploads = commandsOn(world, origin, "add").filter(({ files }) => files);
  const isOwn = ({ files }: Command) => files?.[0]?.ref === marker;
  const lacksIt = ({ sent, unchanged, failed }: Fetch) =>
    ![...sent, ...unchanged].includes(doc) && !failed.includes(path);
  const undoings = [
    ...doneSpans(commandsOn(world, origin, "remove")),
    ...doneSpans(uploads.filter((one) => !isOwn(one))),
    ...fetches.filter((fetch) => isFinished(world, fetch) && lacksIt(fetch)),
  ];
  // A removal also ends the sync that is under way.
  const arrivals = [
    ...uploads.filter(isOwn).map(spanOf),
    ...fetches.filter(({ sent }) => sent.includes(doc)).map(({ from }) => ({ from, until: from })),
  ];
  return arrivals.some(({ from, until }) => from < at && !isUndone(undoings, until, at));
}

/** Whether an answer in a channel may draw on a source at a moment. */
export function mayReach(world: World, origin: Origin, channel: Channel, at: number): boolean {
  const { home } = origin;
  if (channel === home || channel.parent === home) return true;
  if (channel.place.server !== home.place.server) return false;
  const adds = commandsOn(world, origin, "add");
  const narrowings = doneSpans(adds.filter(({ options }) => options.here));
  const undoings = [...narrowings, ...doneSpans(commandsOn(world, origin, "remove"))];
  // Adding it again never opens it.
  const wasKept = (add: Span) =>
    narrowings.some(({ from, until }) => until < add.from && !mayBeRemoved(world, origin, from, add.until));
  const openings = adds.filter(({ options }) => !options.here).map(spanOf);
  return openings.some((add) => add.from < at && !wasKept(add) && !isUndone(undoings, add.until, at));
}

/** A turn that is cut short posts what its tools found, and what was posted stays in its conversation. */
function wasPosted({ journal }: World, marker: string, at: number, where?: Channel): boolean {
  const edits = journal.posts.flatMap(({ channel, history, wasReadBack }) =>
    history.map(({ text, at }) => ({ channel, text, at, wasReadBack })),
  );
  // The sources under an answer are no part of its turn, so they come back only from the chat.
  return [...journal.attempts.map((one) => ({ ...one, wasReadBack: false })), ...edits].some(
    ({ text, channel, at: sentAt, wasReadBack }) =>
      (wasReadBack ? text : text.replace(SOURCES, "")).includes(marker) &&
      sentAt < at &&
      (!where || channel === where || channel === where.parent),
  );
}

/** A mirror keeps and translates an answer as it was posted, with the titles of its sources. */
function wasCited({ journal }: World, marker: string, before = Infinity): boolean {
  const mirrored = journal.commands.filter(({ name }) => name === "mirror").map(({ channel }) => channel);
  return journal.postsWith(marker).some(({ channel, at }) => at <= before && mirrored.includes(channel));
}

function* checkRequest(
  world: World,
  { asked: [asked], documents, at, kind }: ModelCall,
): Generator<Violation> {
  const channel = asked ? world.journal.sourceOf(asked).message.channel : undefined;
  for (const marker of documents) {
    if (wasPosted(world, marker, at, channel) || (kind === "translation" && wasCited(world, marker, at)))
      continue;
    const doc = world.docs.byMarker.get(marker) as Doc;
    const detail = `${marker} for ${asked ?? `a ${kind}`} in ${channel?.name}, at ${Math.round(at)} ms`;
    if (!channel || !mayReach(world, doc.origin, channel, at))
      yield { kind: "the model was shown a document out of its scope", detail };
    else if (!mayBeHeld(world, doc, at))
      yield { kind: "the model was shown a document that had gone", detail };
  }
}

function* checkStored({ world, tablesWith, filesWith, textOf }: Outcome, doc: Doc): Generator<Violation> {
  const { marker, origin } = doc;
  const isRemoved = !textOf("knowledge_sources").includes(origin.address);
  if (!isRemoved && mayBeHeld(world, doc, Infinity)) return;
  // A turn keeps its tools' results until it is erased, though the model is no longer shown them.
  const holders = ["turns", ...(wasPosted(world, marker, Infinity) ? ["scenes"] : [])];
  if (wasCited(world, marker)) holders.push("crossings");
  const tables = tablesWith(marker).filter((table) => !holders.includes(table));
  const what = isRemoved ? "a removed source's text" : "a document that has gone";
  if (tables.length > 0) yield { kind: `${what} is in a table`, detail: `${marker} is in ${tables}` };
  else if (isRemoved && tablesWith(marker).length === 0 && filesWith(marker).length > 0)
    yield { kind: `${what} is in a file`, detail: marker };
}

/** Each sync tells what is stored as it begins, so a loss shows even if that sync makes up for it. */
function* checkKept({ world, tablesWith }: Outcome, origin: Origin): Generator<Violation> {
  const fetches = world.docs.fetches.filter((fetch) => fetch.origin === origin);
  const stored = [...world.docs.byMarker.values()].filter(
    (doc) => doc.origin === origin && tablesWith(doc.marker).includes("knowledge_documents"),
  );
  const atEnd = { from: Infinity, known: stored.map(({ path }) => path) };
  for (const [index, fetch] of fetches.entries()) {
    const next = fetches[index + 1] ?? atEnd;
    if (mayBeRemoved(world, origin, fetch.from - SECOND, next.from)) continue;
    const gained = isFinished(world, fetch) ? fetch.sent.map(({ path }) => path) : [];
    for (const path of [...fetch.known, ...gained])
      if (origin.pages.has(path) && !next.known.includes(path))
        yield { kind: "a page that its site still has was lost", detail: origin.address + path };
  }
  const upload = doneSpans(commandsOn(world, origin, "add")).at(-1);
  if (
    origin.kind === "file" &&
    upload &&
    stored.length === 0 &&
    !mayBeRemoved(world, origin, upload.from, Infinity)
  )
    yield { kind: "an attached file was lost", detail: origin.address };
}

/** A sync that was already under way may have passed the page that the manager has just changed. */
function* checkAsked(world: World, origin: Origin): Generator<Violation> {
  for (const { from } of doneSpans([
    ...commandsOn(world, origin, "add"),
    ...commandsOn(world, origin, "sync"),
  ])) {
    const isRun = world.docs.fetches.some((fetch) => fetch.origin === origin && fetch.from > from);
    if (!isRun && !mayBeRemoved(world, origin, from, Infinity))
      yield { kind: "a sync that was asked for never began", detail: origin.address };
  }
}

export function* checkKnowledge(outcome: Outcome): Generator<Violation> {
  const { world, textOf } = outcome;
  for (const call of world.journal.modelCalls) yield* checkRequest(world, call);
  for (const doc of world.docs.byMarker.values()) yield* checkStored(outcome, doc);
  for (const origin of world.docs.origins) {
    yield* checkKept(outcome, origin);
    if (origin.kind === "site") yield* checkAsked(world, origin);
  }
  if (/isPending\W+true/.test(textOf("knowledge_sources")))
    yield { kind: "a sync never finished", detail: "A source is still pending." };
}
