import type { Locale, Localized } from "../base/locale/catalogue.js";
import type { Logger } from "../base/log.js";
import type { Network } from "../base/net/network.js";
import type { Member, Place, Share } from "../base/place.js";

/**
 * A messaging service. An adapter translates to and from it and decides nothing. It leaves out what the
 * service cannot do, and `delivery/` makes up for that.
 */
export interface Platform {
  readonly name: string;
  readonly limits: PlatformLimits;
  /** A command with a `messageMenu` is found there, and cannot be typed. */
  readonly hasMessageMenus?: boolean;
  /** Asks the service which shards exist and returns this process's. Called before each `start`. */
  share(): Promise<Share>;
  /** Resolves once connected. Rejects with a SetupError when trying again cannot help. */
  start(host: Host): Promise<void>;
  /** Drops the connection and all pending sends. `start` may be called again. */
  stop(): Promise<void>;
  isConnected(): boolean;

  /** Resolves to the message's id. Rejects with a DeliveryError. */
  send(place: Place, message: Outgoing, once: SendKey): Promise<string>;
  /** Replaces the message's text, file and buttons. Rejects with a DeliveryError. */
  edit?(place: Place, messageId: string, message: Outgoing): Promise<void>;
  /** Deletes a message of the bot's own. Rejects with a DeliveryError. */
  delete?(place: Place, messageId: string): Promise<void>;
  /** Where the bot can post under other names. */
  readonly aliases?: Aliases;
  /** An address at which anyone can fetch a file for a while. Absent where it would hold a secret. */
  linkTo?(file: FileRef): string;
  showTyping?(place: Place): Promise<void>;
  /** The direct chat with a member. Rejects with a DeliveryError. */
  directPlace?(memberId: string): Promise<Place>;
  /** A direct message that needs no `start`, for when the connection or the database is down. */
  tell?(memberId: string, text: string): Promise<void>;
  /** Rejects for a reference that does not lead to the platform's own file store. */
  download(file: FileRef, signal: AbortSignal): Promise<AsyncIterable<Uint8Array>>;
  /** A moment in time, as this platform shows it best. */
  formatTime(epochMs: number, timeZone: string, locale: Locale): string;

  /** Whether messages that do not address the bot reach it here, with their text. */
  hearsEverything(place: Place): boolean;
  /** One sentence on what it takes for that, where it can be false. */
  readonly howToHear?: Localized;
  /** What a channel lies in now, where that can change. Undefined if it is gone. Rejects if not known. */
  parentsOf?(place: Place): Promise<Place["parents"] | undefined>;
  /** A member's roles now, where there are roles. Undefined if they have left. Rejects if not known. */
  rolesOf?(place: Place, member: Member): Promise<Member["roles"] | undefined>;
  /** False if they have left the server or are banned. Undefined if the service will not say. Rejects if it fails. */
  isMember?(server: string, memberId: string): Promise<boolean | undefined>;
  /** Whether they may manage messages anywhere in this place's server, or the server itself. Rejects if not known. */
  isModerator?(place: Place, memberId: string): Promise<boolean>;
  /** The servers that this process is connected to, where the service lists them. */
  servers?(): string[];
  /**
   * A channel's messages since a time, oldest first, where the service keeps them. At most 300.
   * `isWanted` is asked before any request is spent on a message's author.
   */
  messagesSince?(
    place: Place,
    since: number,
    isWanted?: (message: Incoming) => Promise<boolean>,
  ): Promise<Incoming[]>;
  /**
   * A channel's last messages, oldest first, or undefined if this member may not read them. At most 1,000.
   * Rejects with a ToolError that names the permission if it is the bot that may not.
   */
  recentMessages?(place: Place, reader: Member, count: number, span?: Span): Promise<Quote[] | undefined>;
  /** Whether a member may scroll back in a channel, where that is a permission. Makes no request. */
  mayScrollBack?(place: Place, member: Member): boolean;
  /** The message that a thread was opened on, and then the one that it replies to. None elsewhere. */
  openingOf?(place: Place): Promise<Quote[]>;
  /** The forum that a thread is a post in, where a forum holds nothing but posts. */
  forumOf?(place: Place): Place | undefined;
}

/** What an adapter is made with, besides its settings. */
export interface Surroundings {
  network: Network;
  log: Logger;
  /** Prints a line for the operator. */
  announce(line: string): void;
}

/** Messages under a name of the bot's choosing. They have a rate of their own, and never come back as an Incoming. */
export interface Aliases {
  /** Like `Platform.send`. Undefined, with nothing sent, if the bot may not do this here or under this name. */
  send(place: Place, name: string, message: Outgoing, once: SendKey): Promise<string | undefined>;
  edit(place: Place, messageId: string, message: Outgoing): Promise<void>;
  delete(place: Place, messageId: string): Promise<void>;
}

/** A stretch of a channel's history. */
export interface Span {
  since?: number | undefined;
  until?: number | undefined;
  /** Only what came before the message with this id. */
  before?: string | undefined;
}

export interface PlatformLimits {
  /** UTF-16 units of Markdown in one message, leaving room for a ping or a draft mark. */
  messageLength: number;
  /** An answer that needs more messages than this goes out as a file. */
  messagesPerAnswer: number;
  requestsPerSecond: number;
  /** Every one of these windows limits the sends and edits in a channel. */
  writeWindows(place: Place): readonly { writes: number; ms: number }[];
  /** Channels with the same scope share those windows. By default each channel has its own. */
  writeScope?(place: Place): string;
  /** Whether an answer may be shown while it is being written. It takes `edit`. */
  drafts: boolean;
  /** Where requests are rationed: how long a draft or checklist waits, after so many writes of it. */
  liveGapMs?(writes: number): number;
  typingLastsMs?: number;
  /** Without them, each button is shown as the command to type. */
  buttons?: boolean;
  /** Whether a file goes with a text, or as a message of its own that has no text. Absent if there are none. */
  files?: "attached" | "apart";
  /** Set where a message takes only so many replies, and the bot may be refused when it writes unprompted. */
  replies?(place: Place): ReplyLimit;
}

export interface ReplyLimit {
  count: number;
  withinMs: number;
  /** One sentence on who can let the bot write unprompted here, and how. */
  remedy?: Localized;
}

/** The bot, as a platform sees it. */
export interface Host {
  readonly commands: readonly CommandSpec[];
  /** Resolves once the message is stored or ignored; rejects if it could not be stored. */
  receive(message: Incoming): Promise<void>;
  /** A person's message has changed. Like `receive`, and in order with it. Not every platform tells. */
  edited(message: Edited): Promise<void>;
  /** Messages are deleted, the bot's own or anyone's. In order with `receive`. Not every platform tells. */
  deleted(place: Place, ids: readonly string[]): Promise<void>;
  /** A group has a new id. It may be told twice, and before any message under that id. Like `receive`. */
  moved?(from: Place, to: Place): Promise<void>;
  /** Runs a command or a button press. Never rejects. */
  invoke(invocation: Invocation): Promise<CommandReply>;
  /**
   * Like `invoke`, where a reply is an ordinary message: runs it once however often it comes, and sends the
   * reply to where it may be read. Resolves once it has run. Rejects, with nothing run, if it could not be stored.
   */
  respond(invocation: Invocation, source?: PressSource): Promise<void>;
  /**
   * Reads a typed command, in English or Chinese. Undefined for ordinary text.
   * @param repliedTo the id of the member whose message it replies to
   */
  parse(line: string, repliedTo?: string): TypedCommand | undefined;
  /** Whether the bot has this command, listed or not. */
  knows(command: string): boolean;
  suggest(command: string, option: string, typed: string, locale: Locale): Choice[];
  /** Runs a write that spends a channel's rate, such as a command's reply, once answers can spare it. */
  aside<T>(place: Place, write: () => Promise<T>): Promise<T>;
  /** Resolves when nothing is queued or running in the conversation. */
  settled(place: Place): Promise<void>;
  /** Where the adapter has got to, kept for a week, for whichever process connects next. Neither call rejects. */
  readonly bookmark: { read(): Promise<unknown>; write(value: unknown): Promise<void> };
  /** The connection is back, and messages may have been missed. */
  reconnected(): void;
  /** The connection has ended for good. */
  failed(error: Error): void;
}

/** The message whose button was pressed. */
export interface PressSource {
  /** Where it is, which for a message that `actsOn` a group is not the invocation's place. */
  place: Place;
  messageId: string;
  /** Shows a short reply, in Markdown, to the presser alone. False if it is too long or too late for that. */
  toast?(text: string): boolean;
}

export interface FileRef {
  name: string;
  /** Whatever `download` needs. It is stored, so it holds no secret. */
  ref: string;
  size?: number | undefined;
  /** The sender recorded it in the chat, rather than attach it. */
  isVoice?: boolean | undefined;
  /** The platform's own transcript of a recording, which saves paying for one. */
  transcript?: string | undefined;
}

/** Someone's earlier message: replied to, forwarded, or the target of a command. */
export interface Quote {
  /** As that of an Incoming. Absent for a forward, which is a copy. */
  id?: string | undefined;
  author: string;
  /** As that of a Member, where the platform tells. */
  authorId?: string | undefined;
  /** The bot wrote it. */
  isOwn?: boolean | undefined;
  /** A bot, a webhook or a channel's feed posted it. */
  isByBot?: boolean | undefined;
  /** The platform took it from a page that the message links to. */
  isPreview?: boolean | undefined;
  text: string;
  files: FileRef[];
  sentAt?: number | undefined;
}

/** What people call a place, as far as the platform has told. All of it is untrusted. */
export interface PlaceNames {
  server?: string | undefined;
  /** In a thread, the channel or forum that it lies in. */
  channel?: string | undefined;
  /** What that channel says it is for. */
  topic?: string | undefined;
  thread?: string | undefined;
}

/** A message from a person. Those of bots, webhooks and the system never get this far. */
export interface Incoming {
  /** Unique on the platform. */
  id: string;
  place: Place;
  member: Member;
  /** Without a mention of the bot that opens it. Other mentions read as names. */
  text: string;
  files: FileRef[];
  quotes: Quote[];
  /** The message that this one replies to. Its author is unknown if it has been deleted. */
  repliesTo?: { id: string; authorId: string | undefined } | undefined;
  names?: PlaceNames | undefined;
  /** Set on the first message of a forum's post. */
  opensPost?: boolean | undefined;
  sentAt: number;
  /** A mention, a reply to the bot, or a direct message. */
  addressed: boolean;
  /** Nothing addresses it but that it replies to a message of the bot's in a group. */
  isAddressedByReply?: boolean | undefined;
  /** It was kept for the bot while that was away, and comes with all the others at once. */
  backlog?: boolean;
  /** What the channel lies in could not be looked up, so `place.parents` may lack something. */
  parentsUnknown?: boolean;
  /** The text is as long as a message can be, so the member's client may have cut it in mid-word. */
  isCutOff?: boolean;
  /** The platform says that the message has content, but withholds it from the bot. */
  withheld?: boolean;
  /** The platform hands the message in again until it is stored, so the member need not. */
  comesAgainIfNotStored?: boolean;
  /** The language of the member's client or server, if known. */
  locale?: Locale | undefined;
}

/** A message as it now reads, under the id that it came with. */
export interface Edited extends Incoming {
  /** When its author last changed it. Undefined if only the platform has, as by adding a link's preview. */
  editedAt: number | undefined;
}

/** Pressing a button invokes a command. Encoded, they take at most 64 bytes where members' ids are numbers. */
export interface Button {
  label: string;
  command: string;
  options: Record<string, string>;
}

export interface Outgoing {
  /** Markdown. Nothing in it pings anyone. */
  text: string;
  /** The id of an Incoming. If that message is gone, this one is sent all the same. */
  replyTo?: string | undefined;
  /** The one member to notify, mentioned before the text. */
  ping?: Pick<Member, "id" | "name"> | undefined;
  file?: { name: string; content: string } | undefined;
  /** A member's file to pass on, in place of `file` and with a short text. Only `send` takes it, and not everywhere. */
  attachment?: { name: string; bytes: Buffer } | undefined;
  /** At most 15. */
  buttons?: readonly Button[] | undefined;
  /** In a direct chat, the group that the buttons act on. Only those who are still in it may press them. */
  actsOn?: Place | undefined;
  /** The text is still being written, and an edit will follow. */
  draft?: boolean | undefined;
}

/** Ends a draft, where a platform has no sign of its own for one. */
export const DRAFT_MARK = " ▌";

/** A message's file or attachment, for a platform that uploads both alike. */
export function uploadOf({ file, attachment }: Outgoing): Outgoing["attachment"] {
  return attachment ?? (file && { name: file.name, bytes: Buffer.from(file.content) });
}

/**
 * Sending twice with one key leaves one message, with the later text, where the platform can do that.
 * `maybeSentSince` is set when an earlier attempt may have got through, however long ago. The earlier
 * message then replies to the same message as this one, or its text is a prefix of this one's, and it
 * came after all of `otherIds`.
 */
export interface SendKey {
  key: string;
  maybeSentSince?: number | undefined;
  otherIds?: readonly string[] | undefined;
  /**
   * Under a ReplyLimit: the id of the Incoming or Invocation whose replies this spends, and which of them it
   * is, from 1. A key always comes with the same pair, also after a restart. Absent if it is unprompted.
   */
  reply?: { to: string; number: number } | undefined;
}

export type DeliveryFault =
  /** The channel is deleted, locked or closed to the bot, or the member refuses direct messages. */
  | "unreachable"
  /** The message to edit is deleted. */
  | "message_gone"
  /** A filter or a missing permission refuses this content, though other content would pass. */
  | "blocked"
  /** The message in `SendKey.reply` takes no further reply. */
  | "reply_spent"
  /** The chat takes nothing unprompted, so this has to wait until someone writes in it. */
  | "needs_prompt"
  /** Worth another attempt. */
  | "unavailable";

export class DeliveryError extends Error {
  override readonly name = "DeliveryError";

  constructor(
    readonly kind: DeliveryFault,
    cause?: unknown,
    /** The permission that the bot lacks, as the platform's settings name it. */
    readonly lacking?: string,
  ) {
    super(`The message was not delivered: ${kind}`, { cause });
  }
}

export interface Choice {
  label: string;
  value: string;
}

/** What may be typed in place of an English name. */
type ChineseName = Omit<Localized, "en">;

export interface OptionSpec {
  name: string;
  typedAs?: ChineseName;
  description: Localized;
  required?: boolean;
  choices?: readonly { value: string; label: Localized }[];
  /** Values come from `Host.suggest` as the member types. */
  suggests?: boolean;
  /** The value is a member's id: picked from a list, typed, or taken from the message replied to. */
  namesMember?: boolean;
}

export interface CommandSpec {
  name: string;
  description: Localized;
  typedAs?: ChineseName;
  /** Every option is a string. */
  options: readonly OptionSpec[];
  /** Who sees the reply when the platform must decide before it is ready. */
  usuallyPrivate: boolean;
  /** Set for a command that acts on a message: its entry in that message's menu. */
  messageMenu?: Localized;
  /** Running it again under the same id changes nothing, so a platform may repeat it after a crash. */
  repeatable?: boolean;
}

export interface TypedCommand {
  command: string;
  options: Record<string, string>;
  /** Set if it was called by a Chinese name. "zh" is one that both scripts write alike. */
  typedIn?: "zh" | "zh-CN" | "zh-TW" | undefined;
}

export interface Invocation extends TypedCommand {
  /** Unique on the platform. For a typed command, the id of its message. */
  id: string;
  place: Place;
  member: Member;
  /** Both are true in a direct chat. */
  may: { manageMessages: boolean; manageServer: boolean };
  locale?: Locale | undefined;
  names?: PlaceNames | undefined;
  /** The message that a message-menu command acts on. */
  target?: Quote | undefined;
  /** The member whose id an option holds, where the platform tells their name. */
  named?: Pick<Member, "id" | "name"> | undefined;
  /** Set if the member may not post here, where the platform lets them run commands all the same. */
  isMuted?: boolean;
  /** Set for a button press. */
  pressed?: boolean;
}

export interface CommandReply {
  /** One to five messages, each within the length limit. */
  messages: readonly Outgoing[];
  /** For the invoking member's eyes only. */
  private: boolean;
  /** After a button press, the reply takes the place of the message that held the button. */
  replaces?: boolean | undefined;
  /** The language it is written in, for any words that the platform adds. */
  locale?: Locale | undefined;
}
