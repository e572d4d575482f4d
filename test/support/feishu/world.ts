// What the stand-in knows.
import { randomBytes } from "node:crypto";

export interface FeishuOptions {
  scopes?: string[];
  rateLimits?: boolean;
  hasBot?: boolean;
  isPublished?: boolean;
  /** The organisation lets no e-mail address or phone number be sent. */
  auditsContacts?: boolean;
  /** In place of the 15 s after which Feishu first repeats an event. */
  retryMs?: number;
}

export const SCOPES = [
  "im:message",
  "im:message.p2p_msg:readonly",
  "im:message.group_at_msg:readonly",
  "im:resource",
  "im:chat:readonly",
  "contact:user.basic_profile:readonly",
];
export const HEARING_ALL = [...SCOPES, "im:message.group_msg"];

export interface User {
  id: string;
  name: string;
}

export interface Chat {
  id: string;
  /** Absent in a direct chat. */
  name?: string;
  members: User[];
  managers: User[];
  /** The code with which writing to it is refused. */
  closedWith?: number;
  /** It has members from outside the organisation. */
  isExternal?: boolean;
}

export interface Shown {
  text: string;
  pings: string[];
  buttons: { label: string; value: object }[];
  isMarkdown?: boolean;
  file?: { name: string; data: Buffer };
}

export interface Message extends Shown {
  id: string;
  chat: Chat;
  from: User;
  type: string;
  content: string;
  mentions: User[];
  sentAt: number;
  parent?: Message;
  /** The message that its thread was opened on. */
  thread?: Message;
  forwards?: Message[];
  edits: number;
  isRecalled?: boolean;
  /** The code with which a reply to it or a change of it is refused. */
  closedWith?: number;
}

export class Refusal extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly status = 400,
  ) {
    super(message);
  }
}

export const newId = (prefix: string) => `${prefix}_${randomBytes(16).toString("hex")}`;

export class World {
  readonly appId = "cli_0123456789abcdef";
  appSecret = newId("secret");
  readonly bot: User = { id: newId("ou"), name: "Liao" };
  readonly tokens = new Set<string>();
  readonly users = new Map<string, User>();
  readonly chats = new Map<string, Chat>();
  readonly messages = new Map<string, Message>();
  readonly files = new Map<string, { name: string; data: Buffer }>();
  readonly uuids = new Map<string, Message>();
  readonly writes = new Map<string, number[]>();
  /** What a careful client never does. */
  readonly violations: string[] = [];
  /** The messages on which a press awaits its answer. */
  readonly pressed = new Set<string>();

  constructor(readonly options: FeishuOptions) {}

  has(scope: string) {
    return (this.options.scopes ?? SCOPES).includes(scope);
  }

  addChat(members: User[], name?: string) {
    const chat: Chat = { id: newId("oc"), name, members, managers: [] };
    this.chats.set(chat.id, chat);
    return chat;
  }

  directChat(id: string) {
    return [...this.chats.values()].find(({ name, members }) => !name && members[0]?.id === id);
  }

  addMessage(given: Pick<Message, "chat" | "from" | "type" | "content"> & Partial<Message>) {
    const blank = { text: "", pings: [], buttons: [], mentions: [], edits: 0 };
    const message: Message = { id: newId("om"), sentAt: Date.now(), ...blank, ...given };
    this.messages.set(message.id, message);
    return message;
  }

  /** A refusal that only a faulty client meets. */
  violation(code: number, what: string) {
    this.violations.push(what);
    return new Refusal(code, what);
  }
}
