// What the stand-in for Telegram knows: chats, their messages, and the updates that wait for the bot.
import { EventEmitter } from "node:events";

export interface TelegramOptions {
  /** On by default, as for a new bot. */
  privacyMode?: boolean;
  rateLimits?: boolean;
  webhook?: string;
  /** A server of one's own serves no files. With `--local` it names them by their path on its disk. */
  ownServer?: { localDir?: string };
}

export interface User {
  id: number;
  is_bot: boolean;
  first_name: string;
  username?: string;
  language_code?: string;
}

export interface Chat {
  id: number;
  type: "private" | "supergroup";
  title?: string;
  /** A bot cannot write first to a person, nor to a group that has removed it. */
  open: boolean;
  messages: Message[];
  /** The message that opened each topic. */
  topics: Map<number, Message>;
  administrators: Map<User, Record<string, unknown>>;
  departed: Set<number>;
  writes: number[];
}

export interface Entity {
  type: string;
  offset: number;
  length: number;
  url?: string;
}

export interface Key {
  text: string;
  callback_data?: string;
  url?: string;
}

export interface Message {
  id: number;
  chat: Chat;
  from: User;
  topic?: number;
  text: string;
  entities: Entity[];
  replyTo?: Message;
  keyboard: Key[][];
  file?: { name: string; content: string };
  /** The @names and user ids that the message notifies. */
  pings: string[];
  deleted?: boolean;
  /** Further fields of the Bot API's Message. */
  extra?: Record<string, unknown>;
}

/** A mistake of the bot's is also recorded as a violation. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    description: string,
    readonly more: { mistake?: boolean; retryAfter?: number } = {},
  ) {
    super(description);
  }
}

export const mistake = (what: string) => new Refusal(400, `Bad Request: ${what}`, { mistake: true });

export class World {
  readonly bot: User = { id: 7000, is_bot: true, first_name: "Liao", username: "liao_bot" };
  token = "7000:AAH-stand-in_secret";
  readonly chats = new Map<number, Chat>();
  readonly files = new Map<string, Buffer>();
  readonly violations: string[] = [];
  readonly events = new EventEmitter();
  /** Unconfirmed. */
  updates: { update_id: number }[] = [];
  readonly toasts = new Map<string, string | undefined>();
  readonly menus = new Map<string, { command: string; description: string }[]>();
  #lastId = 500;

  constructor(readonly options: TelegramOptions) {}

  nextId() {
    return ++this.#lastId;
  }

  addChat(id: number, title?: string) {
    const chat: Chat = {
      id,
      title,
      type: id > 0 ? "private" : "supergroup",
      open: id < 0,
      messages: [],
      topics: new Map(),
      administrators: new Map(),
      departed: new Set(),
      writes: [],
    };
    this.chats.set(id, chat);
    return chat;
  }

  addMessage(fields: Pick<Message, "chat" | "from"> & Partial<Message>) {
    const id = fields.chat.messages.length + 1;
    const message: Message = { id, text: "", entities: [], keyboard: [], pings: [], ...fields };
    fields.chat.messages.push(message);
    return message;
  }

  push(update: object) {
    this.updates.push({ update_id: this.nextId(), ...update });
    this.events.emit("update");
  }

  json(message: Message, nested = false): Record<string, unknown> {
    const { id, chat, from, topic, text, entities, keyboard, extra = {} } = message;
    const repliedTo = message.replyTo ?? chat.topics.get(topic ?? 0);
    const isCaption = ["photo", "document", "video", "voice"].some((kind) => kind in extra);
    return {
      message_id: id,
      date: Math.floor(Date.now() / 1000),
      chat: { id: chat.id, type: chat.type, title: chat.title },
      from,
      ...(text && (isCaption ? { caption: text, caption_entities: entities } : { text, entities })),
      ...(topic
        ? { message_thread_id: topic, is_topic_message: true }
        : { message_thread_id: message.replyTo?.id }),
      ...(repliedTo && !nested && { reply_to_message: this.json(repliedTo, true) }),
      ...(keyboard.length > 0 && { reply_markup: { inline_keyboard: keyboard } }),
      ...extra,
    };
  }
}
