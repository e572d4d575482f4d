import { createHash } from "node:crypto";
import { pause, Serial } from "../../base/flow/async.js";
import type { Logger } from "../../base/log.js";
import type { Place } from "../../base/place.js";
import { SECOND } from "../../base/time/clock.js";
import { type Outgoing, uploadOf } from "../message.js";
import { DeliveryError, type SendKey } from "../platform.js";
import { remember } from "../remember.js";
import { type Api, SCOPES } from "./api.js";
import { FeishuError, faultOf, is, isMissingRoute } from "./errors.js";
import { upload } from "./files.js";
import { withContactsMasked } from "./masking.js";
import type { MessageIndex } from "./message-index.js";
import { type Body, cardsOf, textOf } from "./outgoing.js";
import { isMessage, rootOf } from "./places.js";

interface Sent {
  id: string;
  isCard: boolean;
}

function failed(error: unknown): never {
  if (error instanceof DeliveryError) throw error;
  throw new DeliveryError(faultOf(error), error, is("scopeMissing", error) ? SCOPES.messages[0] : undefined);
}

const isGone = (error: unknown): boolean => error instanceof DeliveryError && error.kind === "message_gone";

export const CHAT_WINDOW = { writes: 5, ms: SECOND };
/** As many as a chat can take in twenty seconds. */
const MOST_WAITING = 100;

/** Keeps new messages within a chat's rate, so that none is refused and has to wait for a retry. */
class ChatRate {
  /** A chat has as many queues as writes in a window, and each queue pauses for a window after a write. */
  readonly #lanes = new Serial();
  readonly #chats = new Map<string, { begun: number; ended: number }>();

  constructor(private readonly stopped: AbortSignal) {}

  run<T>(chat: string, write: () => Promise<T>): Promise<T> {
    const count = this.#chats.get(chat) ?? { begun: 0, ended: 0 };
    if (count.begun - count.ended >= MOST_WAITING) return Promise.reject(new DeliveryError("unavailable"));
    this.#chats.set(chat, count);
    const lane = `${chat}:${count.begun++ % CHAT_WINDOW.writes}`;
    const result = this.#lanes.run(lane, write);
    void this.#lanes.run(lane, async () => {
      await pause(CHAT_WINDOW.ms, this.stopped);
      if (++count.ended === count.begun) this.#chats.delete(chat);
    });
    return result;
  }
}

/** Sends, edits and recalls. All of it rejects with a DeliveryError. */
export class Sender {
  /** Feishu also deduplicates by key for an hour, but that costs a call. */
  readonly #sentByKey = new Map<string, Sent>();
  readonly #rate: ChatRate;
  readonly #pressed = new Map<string, Promise<unknown>>();

  constructor(
    private readonly api: Api,
    private readonly botId: string,
    private readonly messageIndex: MessageIndex,
    private readonly log: Logger,
  ) {
    this.#rate = new ChatRate(api.stopped);
  }

  async send(place: Place, message: Outgoing, { key, maybeSentSince }: SendKey): Promise<string> {
    const uuid = createHash("sha256").update(`${place.channel}\n${key}`).digest("base64url");
    const earlier = this.#sentByKey.get(uuid);
    const sent = earlier ?? (await this.#create(place, message, uuid).catch(failed));
    remember(this.#sentByKey, uuid, sent);
    if (!sent.isCard || (!earlier && maybeSentSince === undefined)) return sent.id;
    try {
      // Feishu answers a repeated uuid with the earlier message, as it was.
      await this.edit(place, sent.id, message);
      return sent.id;
    } catch (error) {
      if (!isGone(error)) throw error;
      return this.send(place, message, { key: `${key}:anew` });
    }
  }

  async edit(place: Place, message_id: string, message: Outgoing): Promise<void> {
    if (!isMessage(message_id)) throw new DeliveryError("message_gone");
    await this.#pressed.get(message_id);
    const patch = ({ content }: Body): Promise<object> =>
      this.api.call(({ im }) => im.v1.message.patch({ path: { message_id }, data: { content } }));
    const patched = await this.#maskingIfRefused(message, (shown) =>
      this.#writeFirstAccepted(cardsOf(shown, place), patch),
    ).catch(failed);
    if (patched) return;
    if (message.draft) throw new DeliveryError("blocked");
    // An edit cannot turn a card into a text or back, so the message is replaced by a new one.
    await this.delete(message_id).catch((err: unknown) =>
      this.log.warn({ err }, "Could not recall a message"),
    );
    throw new DeliveryError("message_gone");
  }

  async delete(message_id: string): Promise<void> {
    if (!isMessage(message_id)) throw new DeliveryError("message_gone");
    await this.api.call(({ im }) => im.v1.message.delete({ path: { message_id } })).catch(failed);
  }

  /** Feishu asks that a card be changed only after a press on it is answered. `answered` must not reject. */
  holdEdits(messageId: string, answered: Promise<unknown>): void {
    const all: Promise<unknown> = Promise.all([this.#pressed.get(messageId), answered]).then(
      () => this.#pressed.get(messageId) === all && this.#pressed.delete(messageId),
    );
    this.#pressed.set(messageId, all);
  }

  async #create(place: Place, message: Outgoing, uuid: string): Promise<Sent> {
    const attachment = uploadOf(message);
    const file = attachment && (await upload(this.api, attachment.name, attachment.bytes));
    const formsOf = (shown: Outgoing): Body[] =>
      file ? [file] : [...cardsOf(shown, place), ...(shown.draft ? [] : [textOf(shown)])];
    const post = (body: Body): Promise<Sent> => this.#post(place, message.replyTo, { ...body, uuid });
    const sent = await this.#rate.run(place.server ?? place.channel, () =>
      this.#maskingIfRefused(message, (shown) => this.#writeFirstAccepted(formsOf(shown), post)),
    );
    if (!sent) throw new DeliveryError("blocked");
    return sent;
  }

  async #maskingIfRefused<T>(message: Outgoing, write: (shown: Outgoing) => Promise<T>): Promise<T> {
    try {
      return await write(message);
    } catch (err) {
      const masked = is("failedAudit", err) && withContactsMasked(message);
      if (!masked) throw err;
      this.log.warn({ err }, "Feishu refused a message, so it goes with its contact details masked");
      return write(masked);
    }
  }

  /** Undefined if Feishu takes none of them. */
  async #writeFirstAccepted<T>(
    forms: readonly Body[],
    write: (body: Body) => Promise<T>,
  ): Promise<T | undefined> {
    for (const body of forms) {
      try {
        return await write(body);
      } catch (err) {
        if (!is("badForm", err)) throw err;
        this.log.warn({ err }, "Feishu refused the form of a message");
      }
    }
    return undefined;
  }

  /** As a reply, or else in the thread, or else in the chat. */
  async #post(place: Place, replyTo: string | undefined, body: Body & { uuid: string }): Promise<Sent> {
    const root = rootOf(place);
    for (const message_id of new Set([this.#repliable(place, replyTo), root])) {
      if (!message_id) continue;
      const data = { ...body, reply_in_thread: root !== undefined };
      try {
        const answer = await this.api.call(({ im }) => im.v1.message.reply({ path: { message_id }, data }));
        return this.#note(place, body, answer.data);
      } catch (error) {
        if (faultOf(error) !== "message_gone" && !isMissingRoute(error)) throw error;
      }
    }
    const params = { receive_id_type: place.server === undefined ? "open_id" : "chat_id" } as const;
    const data = { ...body, receive_id: place.server ?? place.channel };
    const answer = await this.api.call(({ im }) => im.v1.message.create({ params, data }));
    return this.#note(place, body, answer.data);
  }

  /** Feishu posts a reply in the chat of the message replied to, so a private reply must not name a group's message. */
  #repliable({ channel, server }: Place, id: string | undefined): string | undefined {
    if (!id || !isMessage(id)) return undefined;
    const known = this.messageIndex.channelOf(id);
    return known === channel || (known === undefined && server !== undefined) ? id : undefined;
  }

  #note(
    place: Place,
    body: Body,
    sent: { message_id?: string; chat_id?: string; msg_type?: string } = {},
  ): Sent {
    if (!sent.message_id) throw new FeishuError(undefined);
    this.messageIndex.add(sent.message_id, sent.chat_id, place, this.botId);
    return { id: sent.message_id, isCard: (sent.msg_type ?? body.msg_type) === "interactive" };
  }
}
