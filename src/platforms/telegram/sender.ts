import { createHash } from "node:crypto";
import type { ReplyParameters } from "grammy/types";
import { InputFile, type RawApi } from "grammy/web";
import { messageOf } from "../../base/errors.js";
import { retrying, Serial } from "../../base/flow/async.js";
import type { Logger } from "../../base/log.js";
import type { Place } from "../../base/place.js";
import { isSpoilerFile } from "../../base/text/marks.js";
import { DeliveryError, type DeliveryFault } from "../platform.js";
import { remember } from "../remember.js";
import { retryAfterOf, statusOf } from "./api.js";
import { type Body, htmlBody, type Post, plainBody } from "./outgoing.js";
import { type Address, addressOf, messageId, messageNumber } from "./places.js";

/** As many as a group can take in five minutes. */
const MOST_WAITING = 100;

const CLOSED =
  /chat not found|thread not found|topic_(closed|deleted)|peer_id_invalid|upgraded|chat_(write|restricted)|no rights|administrator rights|rights to send text/i;
const NO_RIGHTS = /not enough rights|have no rights|chat_(write|send_\w+)_forbidden/i;
const GONE = /to (edit|delete) not found|can't be edited|message_id_invalid/i;

function faultOf(error: unknown): DeliveryFault {
  const status = statusOf(error);
  if (status === 403 || (status === 400 && CLOSED.test(messageOf(error)))) return "unreachable";
  if (status === 400 && GONE.test(messageOf(error))) return "message_gone";
  return status === 400 || status === 413 ? "blocked" : "unavailable";
}

function lackingFor(error: unknown): string | undefined {
  if (!NO_RIGHTS.test(messageOf(error))) return undefined;
  return /document|docs/i.test(messageOf(error)) ? "Send Files" : "Send Messages";
}

/** Writes to each chat one message at a time, so that a `retry_after` holds back all that follows. */
export class Sender {
  readonly #chats = new Serial();
  readonly #waiting = new Map<number, number>();
  /** Telegram has no nonce and shows a bot no history, so a key is known only while this process lives. */
  readonly #numberByKey = new Map<string, number>();
  readonly #fileByMessage = new Map<string, { number: number; digest: string }>();

  constructor(
    private readonly api: RawApi,
    private readonly botId: number,
    private readonly stopped: AbortSignal,
    private readonly log: Logger,
  ) {}

  send(place: Place, post: Post, key: string): Promise<string> {
    const address = addressOf(place);
    const keyInChat = `${address.chat_id}:${key}`;
    return this.#enqueue(address, async () => {
      let number = this.#numberByKey.get(keyInChat);
      if (number !== undefined && !post.attachment) {
        await this.#editText(address, number, post).catch((error: unknown) => {
          if (faultOf(error) !== "message_gone") throw error;
          number = undefined;
        });
      }
      number ??= await this.#sendText(address, post);
      remember(this.#numberByKey, keyInChat, number);
      await this.#attach(address, number, post);
      return messageId(this.botId, address.chat_id, number);
    });
  }

  async edit(place: Place, id: string, post: Post): Promise<void> {
    const address = addressOf(place);
    const number = messageNumber(this.botId, address.chat_id, id);
    if (number === undefined) throw new DeliveryError("message_gone");
    await this.#enqueue(address, async () => {
      await this.#editText(address, number, post);
      await this.#attach(address, number, post);
    });
  }

  async delete(place: Place, id: string): Promise<void> {
    const address = addressOf(place);
    const { chat_id } = address;
    const message_id = messageNumber(this.botId, chat_id, id);
    if (message_id === undefined) throw new DeliveryError("message_gone");
    await this.#enqueue(address, () =>
      this.#retryIfRateLimited(() => this.api.deleteMessage({ chat_id, message_id })),
    );
  }

  async showTyping(place: Place): Promise<void> {
    const address = addressOf(place);
    if (this.#waiting.has(address.chat_id)) return;
    await this.api.sendChatAction({ ...address, action: "typing" });
  }

  async #enqueue<T>({ chat_id }: Address, write: () => Promise<T>): Promise<T> {
    const ahead = this.#waiting.get(chat_id) ?? 0;
    if (ahead >= MOST_WAITING) throw new DeliveryError("unavailable");
    this.#waiting.set(chat_id, ahead + 1);
    try {
      return await this.#chats.run(String(chat_id), write);
    } catch (error) {
      throw new DeliveryError(faultOf(error), error, lackingFor(error));
    } finally {
      const left = (this.#waiting.get(chat_id) ?? 1) - 1;
      if (left > 0) this.#waiting.set(chat_id, left);
      else this.#waiting.delete(chat_id);
    }
  }

  async #sendText(address: Address, post: Post): Promise<number> {
    const asReply = replyingTo(messageNumber(this.botId, address.chat_id, post.replyTo));
    const { attachment } = post;
    const sent = await this.#formatted<{ message_id: number }>(post, (body) => {
      if (!attachment) return this.api.sendMessage({ ...address, ...asReply, ...body });
      const file = new InputFile(attachment.bytes, attachment.name);
      const rest = { ...address, ...asReply, caption: body.text, parse_mode: body.parse_mode };
      // A document cannot be hidden, and one that is a picture shows a thumbnail.
      if (!isSpoilerFile(attachment)) return this.api.sendDocument({ ...rest, document: file });
      return /\.(mp4|mov|gif)$/i.test(attachment.name)
        ? this.api.sendVideo({ ...rest, video: file, has_spoiler: true })
        : this.api.sendPhoto({ ...rest, photo: file, has_spoiler: true });
    });
    return sent.message_id;
  }

  async #editText({ chat_id }: Address, message_id: number, post: Post): Promise<void> {
    await this.#formatted(post, (body) =>
      this.api.editMessageText({ chat_id, message_id, ...body }).catch((error: unknown) => {
        if (!/not modified/i.test(messageOf(error))) throw error;
      }),
    );
  }

  async #formatted<T>(post: Post, write: (body: Body) => Promise<T>): Promise<T> {
    try {
      return await this.#retryIfRateLimited(() => write(htmlBody(post)));
    } catch (err) {
      if (faultOf(err) !== "blocked") throw err;
      this.log.warn({ err }, "Telegram refused a formatted message, so it goes as plain text");
      return this.#retryIfRateLimited(() => write(plainBody(post)));
    }
  }

  /** A caption holds a quarter of a message, so a file follows its text as a reply to it. */
  async #attach(address: Address, number: number, { file }: Post): Promise<void> {
    const { chat_id } = address;
    const id = messageId(this.botId, chat_id, number);
    const earlier = this.#fileByMessage.get(id);
    const digest = file ? createHash("sha256").update(`${file.name}\n${file.content}`).digest("base64") : "";
    if (digest === (earlier?.digest ?? "")) return;
    if (earlier) {
      this.#fileByMessage.delete(id);
      await this.#retryIfRateLimited(() =>
        this.api.deleteMessage({ chat_id, message_id: earlier.number }),
      ).catch((err: unknown) => this.log.warn({ err }, "Could not remove a message's earlier file"));
    }
    if (!file) return;
    const document = new InputFile(Buffer.from(file.content), file.name);
    const sent = await this.#retryIfRateLimited(() =>
      this.api.sendDocument({ ...address, ...replyingTo(number), document }),
    );
    remember(this.#fileByMessage, id, { number: sent.message_id, digest });
  }

  #retryIfRateLimited<T>(request: () => Promise<T>): Promise<T> {
    return retrying(request, retryAfterOf, this.stopped);
  }
}

function replyingTo(message_id: number | undefined): { reply_parameters?: ReplyParameters } {
  return message_id ? { reply_parameters: { message_id, allow_sending_without_reply: true } } : {};
}
