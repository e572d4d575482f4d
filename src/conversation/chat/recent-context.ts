import { isDeepStrictEqual } from "node:util";
import { memberKey, messageKey } from "../../base/place.js";
import { clip, wellFormed } from "../../base/text/clip.js";
import { lines } from "../../base/text/markdown.js";
import { HOUR, MINUTE } from "../../base/time/clock.js";
import { localTime } from "../../base/time/wall-clock.js";
import type { Attachment } from "../../files/attachment.js";
import type { Window } from "../../memory/memory.js";
import { newestThatFit } from "../../memory/request-message.js";
import { headTokens } from "../../models/tokens.js";
import { looksLikePicture } from "../../platforms/message.js";
import {
  hasPicture,
  isShown,
  type PlaceNote,
  type RecentContext,
  type Remark,
  remarksIn,
} from "../../turn/recent-context.js";
import type { Turn } from "../../turn/turn.js";
import { maySee } from "../access/visibility.js";
import type { Bot } from "../bot.js";
import type { Work } from "../run/kind.js";
import { fromAllowed, notErased, type Words } from "./permitted.js";
import type { Heard } from "./recent-messages.js";
import { starterOf } from "./thread-starter.js";

const SHOWN = { ms: 6 * HOUR, tokens: 3000, shareOfWindow: 0.1, topicCharacters: 1000 };
/** A picture goes along if it is among the last few messages, and this fresh. */
const PICTURE = { messages: 3, ms: 5 * MINUTE };

/** A chat turn that is about to ask the model. */
interface Question {
  turn: Turn;
  window: Window;
  /** The channel's choice, if it has one. */
  model: string | undefined;
  signal: AbortSignal;
}

/** A turn's recent context, which after a crash is the one it had, and its files with any picture from that. */
export async function recentContextOf(
  { bot, journal: { turn }, channel, signal }: Work,
  window: Window,
  ownFiles: Attachment[],
): Promise<{ recentContext: RecentContext; files: Attachment[] }> {
  const stored = turn.resumed ? (await bot.store.recentContexts.of([turn.id])).get(turn.id) : undefined;
  const isSettled = isShown(stored ?? []) || turn.steps.length > 0;
  const recentContext = isSettled
    ? (stored ?? [])
    : await gather(bot, { turn, window, model: channel.model, signal });
  const files = hasPicture(recentContext) ? await bot.store.attachments.get(turn.id) : undefined;
  return { recentContext, files: files ?? ownFiles };
}

/** Stores what the model has not yet seen of the channel with the turn, and returns it. */
async function gather(bot: Bot, asking: Question): Promise<RecentContext> {
  const { turn, window, signal } = asking;
  const { place } = turn.request;
  if (place.server === undefined) return [];
  const shown = window.turns.flatMap(({ recentContext }) => recentContext);
  const listens = bot.config.RECENT_MESSAGES > 0 && (await mayReadAlong(bot, turn));

  const hasStarter = shown.some(({ kind }) => kind === "opening");
  // A forum's post may be a question itself.
  const requests = [turn.request, ...window.turns.map((earlier) => earlier.turn.request)];
  const questions = new Set(requests.flatMap(({ messageId, earlierIds = [] }) => [messageId, ...earlierIds]));
  const starter = (listens && !hasStarter ? await starterOf(bot, place, signal) : []).filter(
    ({ id }) => !questions.has(id),
  );
  const recent = listens ? await unseen(bot, asking, starter) : [];
  const allowed = await fromAllowed(bot, place, [...starter, ...recent], signal);
  const words = await notErased(bot, bot.store, place, allowed);
  const note = placeNote(bot, turn, shown);
  if (words.length + note.length === 0) return [];
  const picture = await pictureIn(bot, asking, words, starter);

  return bot.store.transaction(
    async (tables) => {
      if ((await tables.history.countWithText([turn.id])) === 0) return [];
      // Looked at again, as a deletion or an erasure may have come during the downloads.
      const heard = bot.recent.get(place.channel)?.messages ?? [];
      const there = words.filter((one) => starter.includes(one) || heard.some(({ id }) => id === one.id));
      const kept = await notErased(bot, tables, place, there);
      const remarks = fitted(bot, turn, kept, starter);
      const source = remarks.find(({ id }) => id === picture?.id);
      if (picture && source) {
        source.files = picture.files.map(({ name }) => name);
        await tables.attachments.delete(turn.id);
        await tables.attachments.put(turn.id, picture.files);
      }
      const recentContext = [...note, ...remarks];
      await tables.recentContexts.insert(turn, recentContext);
      return recentContext;
    },
    { conversation: window.conversation },
  );
}

/** If the platform fails, the question is answered without the recent messages. */
function mayReadAlong({ platform, log }: Bot, { request: { place, member } }: Turn): Promise<boolean> {
  return maySee(platform, { reader: member, at: place }, place).catch((err: unknown) => {
    log.warn({ err, channel: place.channel }, "could not find out whether a member may read a channel");
    return false;
  });
}

/** None while the window still shows these very names. */
function placeNote(bot: Bot, turn: Turn, shown: RecentContext): PlaceNote[] {
  const { names = {} } = bot.recent.get(turn.request.place.channel) ?? {};
  const told = Object.entries(names).flatMap(([key, name]) =>
    name ? [[key, wellFormed(clip(name, SHOWN.topicCharacters))]] : [],
  );
  const note: PlaceNote = { kind: "place", ...Object.fromEntries(told) };
  const last = shown.findLast(({ kind }) => kind === "place");
  return told.length === 0 || isDeepStrictEqual(note, last) ? [] : [note];
}

/** What was said between the last question that the conversation remembers and this one. */
async function unseen(bot: Bot, { turn, window }: Question, starter: readonly Words[]): Promise<Heard[]> {
  const { request, createdAt } = turn;
  const { place } = request;
  const { messages: all = [], freshAt = 0 } = bot.recent.get(place.channel) ?? {};
  const messages = all.filter(({ heardAt }) => heardAt >= freshAt);
  const question = messages.findIndex(({ id }) => id === request.messageId);
  const before =
    question === -1 ? messages.filter(({ heardAt }) => heardAt <= createdAt) : messages.slice(0, question);
  if (before.every(({ addressed }) => addressed)) return [];

  // An empty window may be one that a member has emptied.
  const remembered =
    window.turns.length > 0
      ? window.turns.map(({ turn }) => turn)
      : await bot.memory.turns(window.conversation, 1, Infinity, 1);
  const shown = window.turns.flatMap(({ recentContext }) => remarksIn(recentContext));
  const remarks = shown.filter(({ kind }) => kind === "remark");
  const seen = new Set([...remembered.map((turn) => turn.request.messageId), ...remarks.map(({ id }) => id)]);
  const shownElsewhere = new Set([...starter, ...request.quotes, ...shown].map(({ id }) => id));
  const fresh = before
    .slice(before.findLastIndex(({ id }) => seen.has(id)) + 1)
    .filter(
      ({ id, addressed, sentAt }) => !addressed && !shownElsewhere.has(id) && sentAt > createdAt - SHOWN.ms,
    )
    .slice(-2 * bot.config.RECENT_MESSAGES);
  // A message that became a turn is remembered as one, or was refused or taken back.
  const turns = await bot.store.turns.takenUp(fresh.map(({ id }) => messageKey(place, id)));
  return fresh.filter(({ id }) => !turns.has(messageKey(place, id))).slice(-bot.config.RECENT_MESSAGES);
}

function fitted(bot: Bot, turn: Turn, words: readonly Words[], starter: readonly Words[]): Remark[] {
  const tokens = Math.min(SHOWN.tokens, bot.memory.capacity * SHOWN.shareOfWindow);
  const remarks = words.map((one): Remark => {
    const opens = starter.includes(one);
    const { id = "", authorId = "", sentAt = turn.createdAt } = one;
    const text = headTokens(one.text, tokens / (opens ? 2 : 4));
    const parts = [
      text === one.text ? text : `${text}…`,
      ...one.files.map(({ name }) => `[file: ${clip(name, 100)}]`),
    ];
    return {
      kind: opens ? "opening" : "remark",
      id,
      memberId: authorId,
      from: wellFormed(one.author),
      origin: one.origin,
      isOwn: one.isOwn,
      sentAt,
      time: localTime(sentAt, turn.request.timeZone).slice(0, 16),
      text: wellFormed(lines(parts)),
      files: [],
    };
  });
  const recent = remarks.filter(({ kind }) => kind === "remark");
  return [...remarks.filter(({ kind }) => kind === "opening"), ...newestThatFit(recent, tokens)];
}

/** The picture that a question without files of its own is most likely about. Unreadable, it stays a name. */
async function pictureIn(
  bot: Bot,
  { turn, model, signal }: Question,
  words: readonly Words[],
  starter: readonly Words[],
): Promise<{ id: string | undefined; files: Attachment[] } | undefined> {
  const { request, createdAt } = turn;
  if (request.files.length > 0 || !bot.models.maySendImages(model)) return undefined;
  const candidates = words
    .filter(
      (one) =>
        starter.includes(one) ||
        (words.indexOf(one) >= words.length - PICTURE.messages && (one.sentAt ?? 0) > createdAt - PICTURE.ms),
    )
    .flatMap((one) => one.files.map((file) => ({ one, file })))
    .filter(({ file }) => looksLikePicture(file));
  const last = candidates.at(-1);
  if (!last) return undefined;
  const file = { ...last.file, name: `${last.file.name}, posted by ${wellFormed(last.one.author)}` };
  const read = await bot.attachmentReader.read(file, memberKey(request.place, request.member), signal);
  return { id: last.one.id, files: read.filter(({ kind }) => kind === "image") };
}
