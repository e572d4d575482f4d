// People type in pieces. A further message becomes a turn that takes over the request of the one before.

import { MINUTE } from "../../base/time/clock.js";
import type { Incoming } from "../../platforms/message.js";
import type { Tables } from "../../store/store.js";
import type { Request, Turn } from "../../turn/turn.js";
import type { Bot } from "../bot.js";
import { FILE_LIMITS } from "../chat/attachments.js";
import type { OpenTurn } from "../run/queue.js";
import { type Admission, type Arrival, record } from "./record.js";

/** Past any of these, the message starts a turn of its own. */
const LIMITS = { parts: 20, restarts: 3, files: FILE_LIMITS.count };

/** The turn that a message adds to: its member's last here, if that has shown nothing and run no tool. */
export function turnContinuedBy({ queue }: Bot, message: Incoming): OpenTurn | undefined {
  const open = queue.openTurnOf(message.place, message.member);
  const sentAt = open?.turn.request.sentAt;
  if (sentAt === undefined) return undefined;
  // After an outage all arrives at once, and only the times tell what was said together.
  const gap = message.sentAt - sentAt;
  return gap >= 0 && (!message.backlog || gap <= MINUTE) ? open : undefined;
}

/**
 * Stores a turn in the place of an open one, with both requests. One transaction closes the one row and
 * opens the other, so a crash loses no part, and each message keeps a row to be recognised by.
 * @returns undefined if the turn has to stand alone
 */
export async function join(
  bot: Bot,
  open: OpenTurn,
  later: Turn,
  arrival: Arrival,
): Promise<Admission | undefined> {
  const { queue } = bot;
  const { turn: earlier, joinWindow } = open;
  if (queue.has(later.id) || !canTakeOver(open, joined(earlier.request, later.request))) return undefined;

  const isRestart = joinWindow.hasBegun;
  const ending = isRestart ? "restarted" : "joined";
  const takeOver = async ({ turns, attachments, recentContexts }: Tables): Promise<boolean> => {
    const isClosed = await turns.handOver(earlier.id, later.id, ending, bot.owner, bot.now());
    if (isClosed) await Promise.all([attachments.delete(earlier.id), recentContexts.delete([earlier.id])]);
    return isClosed;
  };
  const store = async (): Promise<Admission | undefined> => {
    const [request, files] = await Promise.all([
      bot.store.recentContexts.requestOf(earlier),
      bot.attachmentReader.soFar(earlier),
    ]);
    const turn = { ...later, request: joined(request, later.request) };
    const verdict = await record(bot, turn, { ...arrival, takeOver, isFree: !isRestart });
    if (verdict === "accepted") {
      bot.attachmentReader.begin(turn, queue.signalOf(turn.id), files);
      queue.replace(earlier.id, turn);
      bot.activity.emit("turn", { ...earlier, status: "dropped", ending }, bot.now() - earlier.createdAt);
    }
    return verdict === "duplicate" ? undefined : verdict;
  };
  return joinWindow.holdDuring(() => queue.expecting(later.id, store));
}

function canTakeOver({ turn, joinWindow }: OpenTurn, { earlierIds = [], files }: Request): boolean {
  // A turn that a crash cut off may have left a draft that only it can find again.
  if (turn.resumed) return false;
  const restarts = joinWindow.restarts + Number(joinWindow.hasBegun);
  return earlierIds.length < LIMITS.parts && restarts <= LIMITS.restarts && files.length <= LIMITS.files;
}

function joined(earlier: Request, later: Request): Request {
  // The same message again, with a mention added.
  if (earlier.messageId === later.messageId && !earlier.earlierIds) return later;
  return {
    ...later,
    text: [earlier.text, later.text].filter(Boolean).join(earlier.isCutOff ? "" : "\n"),
    quotes: distinct([...earlier.quotes, ...later.quotes]),
    files: distinct([...earlier.files, ...later.files]),
    locale: earlier.text ? earlier.locale : later.locale,
    isOverheard: earlier.isOverheard && later.isOverheard,
    earlierIds: [...(earlier.earlierIds ?? []), earlier.messageId ?? []].flat(),
  };
}

/** Two parts may reply to the same message. */
function distinct<Item>(items: readonly Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}
