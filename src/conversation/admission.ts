import { detectLocale } from "../base/locale/detect.js";
import { conversationKey, memberKey } from "../base/place.js";
import { head, wellFormed } from "../base/text/clip.js";
import { MINUTE } from "../base/time/clock.js";
import { localTime } from "../base/time/wall-clock.js";
import type { Incoming } from "../platforms/platform.js";
import type { KindRules, Turn } from "../turn/turn.js";
import { chat } from "./answer.js";
import type { Bot } from "./bot.js";
import { isPostToAnswer } from "./channel-settings.js";
import { defaultPreferences, type Preferences, preferencesOf } from "./preferences.js";
import { type Admission, type Arrival, record } from "./record.js";
import { CHAT } from "./texts.js";

/** Far above what any platform lets a member type. The window cuts sooner, and says so. */
const MAX_TEXT_LENGTH = 1_000_000;

/** Decides whether a message is for the bot and, if so, stores it as a turn. Rejects if it cannot. */
export async function receive(bot: Bot, incoming: Incoming, signal: AbortSignal): Promise<void> {
  if (!(await isForBot(bot, incoming))) return;
  const fresh = incoming.parentsUnknown && (await bot.access.refresh(bot.platform, incoming, signal));
  const message = { ...incoming, ...fresh };
  const { place, member } = message;
  const access = await bot.access.of(place, member);
  if (access === "denied") {
    if (message.addressed) bot.log.info({ member: memberKey(place, member) }, "ignored by the access lists");
    return;
  }

  const apparent = detectLocale(message.text, message.locale);
  let preferences = defaultPreferences(bot, apparent);
  const tellOnce = (notice: keyof (typeof CHAT)["en"]["refused"]): void => {
    const throttle =
      notice === "no_dms" || notice === "members_only" ? bot.refusals.hourly : bot.refusals.minutely;
    if (!throttle.allows(`${notice}:${member.id}`)) return;
    const text = CHAT[preferences.locale].refused[notice];
    void bot.outbox.tryPut({ place, key: `${message.id}:${notice}`, message: { text, replyTo: message.id } });
  };

  try {
    preferences = await preferencesOf(bot, place, member, apparent);
    if (access !== "allowed") return tellOnce(access);
    const turn = newTurn(chat, message, preferences, bot.now());
    turn.request.messageId = message.id;
    const verdict = await admit(bot, turn, {
      refusal: message.withheld ? "withheld" : undefined,
      // Age alone would trust the host's clock, and the flag alone would excuse a flood during a restart.
      isBacklog: message.backlog === true && bot.now() - message.sentAt > MINUTE,
    });
    if (verdict !== "accepted" && verdict !== "duplicate") tellOnce(verdict);
    if (verdict !== "duplicate" && message.names) {
      await bot.store.placeNames
        .keep(place, message.names)
        .catch((err: unknown) => bot.log.warn({ err }, "the names of a place were not stored"));
    }
  } catch (error) {
    tellOnce(message.comesAgainIfNotStored ? "not_stored_yet" : "not_stored");
    throw error;
  }
}

export async function isForBot({ store }: Bot, message: Incoming): Promise<boolean> {
  const { place, text, files, sentAt, addressed, backlog } = message;
  if (addressed || (await isPostToAnswer(store, message))) return true;
  if (!text.trim() && files.length === 0) return false;
  const { answerAllSince } = await store.channels.get(conversationKey(place));
  return answerAllSince !== undefined && (!backlog || sentAt >= answerAllSince);
}

export function turnIdOf({ id, place }: Pick<Incoming, "id" | "place">): string {
  return `${place.platform}:${id}`;
}

export function newTurn(
  kind: KindRules,
  message: Pick<Incoming, "id" | "place" | "member" | "text"> & Partial<Incoming>,
  { locale, timeZone }: Preferences,
  now: number,
): Turn {
  const clean = (text: string): string => wellFormed(head(text, MAX_TEXT_LENGTH));
  const { place, member, files = [], quotes = [], sentAt = now } = message;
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
      quotes: quotes.map(({ id, author, authorId, isOwn, isPreview, text, files }) => ({
        id,
        author,
        authorId,
        isByNoMember: isOwn || isPreview || undefined,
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
    task: undefined,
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
    const verdict = await record(bot, turn, { ...arrival, refusal });
    if (verdict === "accepted") {
      bot.intake.begin(turn);
      queue.add(turn);
    }
    return verdict;
  };
  return queue.expecting(turn.id, store, refusal ? undefined : turn);
}
