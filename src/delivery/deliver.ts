import type { Place } from "../base/place.js";
import { paragraphs } from "../base/text/markdown.js";
import type { Outgoing } from "../platforms/platform.js";
import type { Journal } from "../store/journal.js";
import { faultOf, type Outbox } from "./outbox.js";
import { envelopeOf, slot } from "./slots.js";
import { DELIVERY } from "./texts.js";

interface Delivery {
  outbox: Outbox;
  journal: Journal;
  /** Whether a message may have been sent whose id was not saved. */
  maybeSent: boolean;
  signal: AbortSignal;
  /** Runs before the part is saved as sent, so a crash cannot skip it. */
  onSent?(text: string): Promise<unknown>;
}

/** Sends the parts that are not yet saved as sent, and finishes the turn. */
export async function deliver(delivery: Delivery, messages: readonly Outgoing[]): Promise<void> {
  const { outbox, journal } = delivery;
  const { place, member, locale } = journal.turn.request;
  try {
    await sendParts(delivery, place, "", messages).catch(async (error: unknown) => {
      if (faultOf(error) !== "unreachable" || place.server === undefined) throw error;
      const direct = await outbox.directPlace(member.id);
      const parts = messages.map((message) => ({ ...message, replyTo: undefined, ping: undefined }));
      await sendParts(delivery, direct, "direct", [{ text: DELIVERY[locale].channelClosed }, ...parts]);
    });
  } catch (err) {
    // After a long outage the turn stays unfinished, and recovery takes it up again.
    if (faultOf(err) === undefined || faultOf(err) === "unavailable") throw err;
    outbox.log.error(
      { turn: journal.turn.id, err },
      "the answer can be delivered neither in its channel nor directly",
    );
    await journal.close({ status: "dropped", ending: "undeliverable" });
  }
}

async function sendParts(
  delivery: Delivery,
  place: Place,
  prefix: string,
  messages: readonly Outgoing[],
): Promise<void> {
  const { outbox, journal, maybeSent, signal } = delivery;
  const texts = DELIVERY[journal.turn.request.locale];

  for (const [index, message] of messages.entries()) {
    const part = slot(`${prefix}${index}`);
    if (journal.turn.sent[part.final] !== undefined) continue;
    const put = async (outgoing: Outgoing): Promise<string> => {
      const id = await outbox.putReliably(
        { ...envelopeOf(journal.turn, part, outgoing, maybeSent), place },
        signal,
      );
      await delivery.onSent?.(outgoing.text);
      return id;
    };
    const orIfBlocked =
      (text: string) =>
      (error: unknown): Promise<string> =>
        faultOf(error) === "blocked" ? put({ ...message, text, file: undefined }) : Promise.reject(error);

    let sending = put(message);
    if (message.file) sending = sending.catch(orIfBlocked(paragraphs(message.text, texts.fileBlocked)));
    const id = await sending.catch(orIfBlocked(texts.blocked));
    // The last part and the end of the turn are one write.
    if (index < messages.length - 1) await journal.markSent(part.final, id);
    else return journal.close({ status: "delivered", sent: { ...journal.turn.sent, [part.final]: id } });
  }
  await journal.close({ status: "delivered" });
}
