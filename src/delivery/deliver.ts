import type { Place } from "../base/place.js";
import { paragraphs } from "../base/text/markdown.js";
import type { Outgoing } from "../platforms/message.js";
import type { Journal } from "../store/journal.js";
import type { Reply } from "../turn/turn.js";
import { compose } from "./compose.js";
import { faultOf, type Outbox } from "./outbox.js";
import type { Priority } from "./reply-quota.js";
import { envelopeOf, slot } from "./slots.js";
import { DELIVERY } from "./texts.js";
import { traceMessage } from "./trace.js";

/** One message of an answer, in the place where it was asked for. */
export interface SentPart {
  index: number;
  id: string;
  fileName: string | undefined;
}

interface Delivery {
  outbox: Outbox;
  journal: Journal;
  /** The last state of the turn's progress. */
  progress?: Outgoing | undefined;
  /** Whether a message may have been sent whose id was not saved. */
  maybeSent: boolean;
  /** Whether the answer may wait for the next message, in a chat where the bot may only reply. */
  mayWait: boolean;
  /** Whether the member may be sent it directly, now that its channel is closed to the bot. */
  mayGoDirect(): Promise<boolean>;
  signal: AbortSignal;
  /** Runs before the part is saved as sent, so a crash cannot skip it. */
  onSent?(text: string, part?: SentPart): Promise<unknown>;
}

interface Part {
  name: string;
  message: Outgoing;
  priority: Priority;
}

/**
 * Sends the parts that are not yet saved as sent, and finishes the turn. It rejects, and leaves the turn
 * unfinished, after a long outage or if the rest must wait for a trigger.
 */
export async function deliver(delivery: Delivery, reply: Reply): Promise<void> {
  const { outbox, journal } = delivery;
  const { place, member } = journal.turn.request;
  let { mayWait } = delivery;
  try {
    await sendReply(delivery, reply, place).catch(async (error: unknown) => {
      if (faultOf(error) !== "unreachable" || place.server === undefined) throw error;
      if (!(await delivery.mayGoDirect())) throw error;
      // A message in the closed channel would not open the direct chat.
      mayWait = false;
      await sendReply(delivery, journal.turn.reply ?? reply, await outbox.directPlace(member.id));
    });
  } catch (err) {
    const fault = faultOf(err);
    if (!fault || fault === "unavailable" || (fault === "needs_trigger" && mayWait)) throw err;
    outbox.log.error(
      { turn: journal.turn.id, err },
      "the answer can be delivered neither in its channel nor directly",
    );
    await journal.close({ status: "dropped", ending: "undeliverable" });
  }
}

function partsOf(
  { outbox: { platform }, journal: { turn }, progress }: Delivery,
  reply: Reply,
  place: Place,
): Part[] {
  const isMoved = place.channel !== turn.request.place.channel;
  const composed = compose(turn, reply, platform.limits);
  const answer = isMoved
    ? [
        { text: DELIVERY[turn.request.locale].channelClosed },
        ...composed.map((message) => ({
          ...message,
          replyTo: undefined,
          ping: undefined,
          buttons: undefined,
        })),
      ]
    : composed;
  const afterwords = [
    !platform.edit && progress,
    reply.trace !== "off" && traceMessage(turn, reply.trace, platform.limits.messageLength),
  ].flatMap((message) => message || []);
  return [...answer, ...afterwords].map((message, index) => ({
    name: `${isMoved ? "direct" : ""}${index}`,
    message,
    priority: index < answer.length ? "answer" : "afterword",
  }));
}

async function sendReply(delivery: Delivery, reply: Reply, place: Place): Promise<void> {
  const { outbox, journal } = delivery;
  const parts = partsOf(delivery, reply, place);
  for (const part of parts) {
    if (journal.turn.sent[part.name] !== undefined) continue;
    let id: string;
    try {
      id = await sendPart(delivery, part, place);
    } catch (err) {
      if (faultOf(err) === "blocked" && isBetterAsText(outbox, part)) {
        const allText = { ...reply, isAllText: true };
        await journal.save({ reply: allText });
        return sendReply(delivery, allText, place);
      }
      if (faultOf(err) !== "needs_trigger" || part.priority === "answer") throw err;
      outbox.log.info({ turn: journal.turn.id }, "no reply was left for a trace or checklist");
      break;
    }
    // The last part and the end of the turn are one write.
    if (part !== parts.at(-1)) await journal.markSent(part.name, id);
    else return journal.close({ status: "delivered", sent: { ...journal.turn.sent, [part.name]: id } });
  }
  await journal.close({ status: "delivered" });
}

/** Where a file is a message of its own, an answer's file that is refused would be refused to `/history` too. */
function isBetterAsText({ platform }: Outbox, { message, priority }: Part): boolean {
  return priority === "answer" && message.file !== undefined && platform.limits.files === "apart";
}

function sendPart(delivery: Delivery, part: Part, place: Place): Promise<string> {
  const { outbox, journal, maybeSent, signal } = delivery;
  const { name, message, priority } = part;
  const { locale, place: askedAt } = journal.turn.request;
  const texts = DELIVERY[locale];
  const put = async (outgoing: Outgoing): Promise<string> => {
    const envelope = { ...envelopeOf(journal.turn, slot(name), outgoing, maybeSent), place, priority };
    const isMoved = place.channel !== askedAt.channel;
    if (isMoved) envelope.trigger = undefined;
    const id = await outbox.putReliably(envelope, signal);
    const isAnswer = priority === "answer" && !isMoved && outgoing.text !== texts.blocked;
    const sent = { index: Number(name), id, fileName: message.file?.name };
    await delivery.onSent?.(outgoing.text, isAnswer ? sent : undefined);
    return id;
  };
  const orIfBlocked =
    (text: string) =>
    (error: unknown): Promise<string> =>
      faultOf(error) === "blocked" ? put({ ...message, text, file: undefined }) : Promise.reject(error);

  let sending = put(message);
  if (isBetterAsText(outbox, part)) return sending;
  const noFile = outbox.platform.limits.files === "attached" ? texts.fileBlocked : texts.noFile;
  if (message.file) sending = sending.catch(orIfBlocked(paragraphs(message.text, noFile)));
  return sending.catch(orIfBlocked(texts.blocked));
}
