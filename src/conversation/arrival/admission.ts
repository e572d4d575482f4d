import { pause, waitAtMost } from "../../base/flow/async.js";
import { languageOf, localeFor } from "../../base/locale/detect.js";
import { memberKey, messageKey, type Place } from "../../base/place.js";
import { clip, head, wellFormed } from "../../base/text/clip.js";
import { DAY, HOUR, MINUTE, SECOND } from "../../base/time/clock.js";
import { localTime } from "../../base/time/wall-clock.js";
import type { FileRef, Incoming, PlaceNames } from "../../platforms/message.js";
import type { Tables } from "../../store/store.js";
import type { KindRules, Turn } from "../../turn/turn.js";
import { secondTurnIdOf } from "../../turn/turn.js";
import { tellOverQuota } from "../access/over-quota.js";
import { explainRefusal, tellWaiting } from "../access/refusals.js";
import type { Bot } from "../bot.js";
import { defaultPreferences, type Preferences, preferencesFor } from "../preferences.js";
import { CHAT } from "../texts.js";
import { attentionTo, isCalledByName } from "./attention.js";
import { join, turnContinuedBy } from "./joining.js";
import { type Admission, type Arrival, record } from "./record.js";

/** Far above what any platform lets a member type. The window cuts sooner, and says so. */
const MAX_TEXT_LENGTH = 1_000_000;
const MAX_TITLE_LENGTH = 200;

/** Decides whether a message is for the bot and, if so, stores it as a turn. Rejects if it cannot. */
export async function receive(bot: Bot, message: Incoming, id: string = turnIdOf(message)): Promise<void> {
  const attention = await attentionTo(bot, message);
  if (!attention) return;
  const { kind, isOverheard } = attention;
  const { place, member } = message;
  const title = message.opensPost ? message.names?.thread : undefined;
  const language = languageOf(message.text) ?? languageOf(title ?? "");
  const access = await bot.access.of(place, member);
  if (access === "denied") {
    if (!message.addressed) return;
    bot.log.info({ member: memberKey(place, member) }, "ignored by the access lists");
    return markDenied(bot, message);
  }
  const speaker = await preferencesFor(bot, message, language);
  const { preferences } = speaker;
  const { locale } = preferences;
  if (access !== "allowed" && isOverheard) return;
  if (access === "waiting") return void tellWaiting(bot, message, locale);
  if (access !== "allowed") return tellOnce(bot, message, access, explainRefusal(bot, access, place, locale));
  const open = turnContinuedBy(bot, message);
  const isAskedOutright = message.addressed || message.opensPost || (open && !open.turn.request.mayBeSilent);
  const turn = { ...newTurn(kind, message, preferences, bot.now()), id };
  turn.request = {
    ...turn.request,
    messageId: message.id,
    sentAt: message.sentAt,
    title: message.names?.thread && wellFormed(clip(message.names.thread, MAX_TITLE_LENGTH)),
    isCutOff: message.isCutOff || undefined,
    mayBeSilent: !isAskedOutright || undefined,
    isOverheard: isOverheard || undefined,
  };
  const arrival: Arrival = {
    refusal: message.withheld ? "withheld" : undefined,
    // Age alone would trust the host's clock, and the flag alone would excuse a flood during a restart.
    isBacklog: message.backlog === true && bot.now() - message.sentAt > MINUTE,
  };
  const joined = open && (await join(bot, open, turn, arrival));
  // The adapter has counted what it knew to be for the bot. This adds calls by name and the like.
  if (!joined && !(await bot.quota.take(message, message.id)))
    return isOverheard ? undefined : void tellOverQuota(bot, { ...message, memberId: member.id });
  const verdict = joined ?? (await admit(bot, turn, arrival));
  if (verdict === "accepted") await speaker.remember();
  else if (verdict !== "duplicate" && !isOverheard)
    tellOnce(bot, message, verdict, CHAT[locale].refused[verdict]);
  if (verdict !== "duplicate" && message.names) await keepNames(bot, place, message.names);
}

/** Never rejects: only the dashboard would miss them. */
async function keepNames({ store, log }: Bot, place: Place, names: PlaceNames): Promise<void> {
  await store.placeNames
    .keep(place, names)
    .catch((err: unknown) => log.warn({ err }, "the names of a place were not stored"));
}

/** Longer than the search for missed questions reaches back. */
const DENIAL_KEPT_MS = HOUR;

/** The lists may change before the channel's history is read again, and the message must still stay out. */
async function markDenied({ platform, access, store }: Bot, message: Incoming): Promise<void> {
  // A block has a history of its own.
  if (!platform.messagesSince || (await access.blockedUntil(message)) !== undefined) return;
  if (await access.isOpen(message.place))
    await store.cache.set(`denied:${turnIdOf(message)}`, true, DENIAL_KEPT_MS);
}

export async function wasDenied({ cache }: Tables, message: Incoming): Promise<boolean> {
  return (await cache.get(`denied:${turnIdOf(message)}`)) === true;
}

const TAKEOVER_NOTICED_MS = 3 * SECOND;

/** Tells a member that their question waits for the database, or has been given up. Never rejects. */
export async function tellNotStored(
  bot: Bot,
  message: Incoming,
  notice: "not_stored" | "not_stored_yet",
): Promise<void> {
  if (bot.config.DATABASE_URL) {
    // The database may be well, and a standby have taken over. This process then stops within moments.
    await pause(TAKEOVER_NOTICED_MS, bot.stopping);
    if (bot.stopping.aborted) return;
  }
  const isAllowed = await bot.access.of(message.place, message.member).then(
    (access) => access === "allowed",
    () => true,
  );
  if (!isAllowed) return;
  const attention = message.addressed ? undefined : await attentionTo(bot, message).catch(() => undefined);
  if (!message.addressed && (!attention || attention.isOverheard)) return;
  // It may be only a feature that could not store it.
  if (await waitAtMost(SECOND, bot.store.turns.has(turnIdOf(message)))) return;
  const language = languageOf(message.text);
  const apparent = language ? localeFor(language, message.locale) : message.locale;
  const stored = await waitAtMost(SECOND, preferencesFor(bot, message, language));
  const { locale } = stored?.preferences ?? defaultPreferences(bot, apparent);
  tellOnce(bot, message, notice, CHAT[locale].refused[notice]);
}

function tellOnce(
  { refusals, outbox }: Bot,
  { id, place, member }: Incoming,
  notice: string,
  text: string,
): void {
  const throttle = notice === "no_dms" || notice === "members_only" ? refusals.hourly : refusals.minutely;
  if (throttle.allows(`${notice}:${member.id}`))
    void outbox.tryPut({ place, key: `${id}:${notice}`, trigger: id, message: { text, replyTo: id } });
}

/** Answers a message that an edit has addressed to the bot. One that is answered already is a duplicate. */
export async function receiveEdit(bot: Bot, message: Incoming): Promise<void> {
  const { editedAt, place, addressed } = message;
  // Pinning an old message also reports it as changed. In a direct chat, an edit can add no mention.
  if (editedAt === undefined || bot.now() - editedAt > DAY || place.server === undefined) return;
  if (!addressed && !(await isCalledByName(bot, message))) return;

  const id = turnIdOf(message);
  const needsSecondTurn = addressed && (await isPassedOver(bot, message));
  await receive(bot, message, needsSecondTurn ? secondTurnIdOf(id) : id);
}

/** Whether the message already has a turn, in which the bot kept silent or still may. */
async function isPassedOver({ queue, store }: Bot, message: Incoming): Promise<boolean> {
  const id = turnIdOf(message);
  const open = queue.openTurnOf(message.place, message.member)?.turn;
  if (open?.id === id) return open.request.mayBeSilent === true;
  const [holder] = await store.history.holding([id]);
  return holder !== undefined && (await store.turns.endingOf(holder)) === "silent";
}

export function turnIdOf({ id, place }: Pick<Incoming, "id" | "place">): string {
  return messageKey(place, id);
}

export function newTurn(
  kind: KindRules,
  message: Pick<Incoming, "id" | "place" | "member" | "text"> & Partial<Incoming>,
  { locale, timeZone }: Preferences,
  now: number,
): Turn {
  const clean = (text: string): string => wellFormed(head(text, MAX_TEXT_LENGTH));
  const { place, member, files = [], sentAt = now } = message;
  // A quote's files are erased by name, and clients give every pasted picture the same one.
  const apart = (file: FileRef): FileRef =>
    files.some(({ name }) => name === file.name) ? { ...file, name: `quoted ${file.name}` } : file;
  const quotes = (message.quotes ?? []).map((quote) => ({ ...quote, files: quote.files.map(apart) }));
  return {
    id: turnIdOf(message),
    kind: kind.name,
    status: "queued",
    ending: undefined,
    recoveries: 0,
    resumed: false,
    position: undefined,
    createdAt: now,
    request: {
      place,
      member,
      text: clean(message.text),
      quotes: quotes.map(({ id, author, authorId, isOwn, isByBot, isPreview, origin, text, files }) => ({
        id,
        author,
        authorId,
        isByNoMember: isOwn || isPreview || undefined,
        isByBot,
        origin,
        text: clean(text),
        files: files.length > 0 ? files.map(({ name }) => name) : undefined,
      })),
      files: [
        ...files,
        ...quotes.flatMap((quote) => quote.files).map((file) => ({ ...file, isQuoted: true })),
      ],
      localTime: localTime(sentAt, timeZone),
      timeZone,
      locale,
    },
    steps: [],
    state: undefined,
    reply: undefined,
    sent: {},
  };
}

/** Stores a turn and queues it. Once this says "accepted", the turn is answered whatever happens. */
export async function admit(bot: Bot, turn: Turn, arrival: Arrival = {}): Promise<Admission> {
  const { queue } = bot;
  if (queue.has(turn.id)) return "duplicate";
  // Nothing is ahead of it, so storing it as begun saves a write.
  if (queue.wouldStartAtOnce(turn)) turn.status = "running";
  const refusal = arrival.refusal ?? (queue.hasRoomFor(turn) ? undefined : "queue_full");
  const store = async (): Promise<Admission> => {
    // First, as a caller that waits for the turn must not miss its end.
    if (arrival.names) await keepNames(bot, turn.request.place, arrival.names);
    const verdict = await record(bot, turn, { ...arrival, refusal });
    if (verdict === "accepted") {
      bot.attachmentReader.begin(turn, queue.signalOf(turn.id));
      queue.add(turn);
    }
    return verdict;
  };
  return queue.expecting(turn.id, store, refusal ? undefined : turn);
}
