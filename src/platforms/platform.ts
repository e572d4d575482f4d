import type { Locale, Localized } from "../base/locale/catalogue.js";
import type { Logger } from "../base/log.js";
import type { Network } from "../base/net/network.js";
import type { Member, Place, Share } from "../base/place.js";
import type { Choice, CommandReply, CommandSpec, Invocation, PressSource, TypedCommand } from "./command.js";
import type { FileRef, Incoming, Outgoing, Quote } from "./message.js";

/**
 * A messaging service. An adapter only translates to and from it. It omits the methods for what the
 * service cannot do, and `delivery/` works around them.
 */
export interface Platform {
  readonly name: string;
  readonly limits: PlatformLimits;
  /** A command with a `messageMenu` is found there. */
  readonly hasMessageMenus?: boolean;
  /** Asks the service which shards exist and returns this process's. Called before each `start`. */
  share(): Promise<Share>;
  /** Resolves once connected. Rejects with a SetupError when trying again cannot help. */
  start(host: Host): Promise<void>;
  /** Drops the connection and all pending sends. `start` may be called again. */
  stop(): Promise<void>;
  isConnected(): boolean;
  /** The time by the service's own clock, if it has told since `start`. */
  serviceTime?(): number | undefined;

  /** Resolves to the message's id. Rejects with a DeliveryError. */
  send(place: Place, message: Outgoing, once: SendKey): Promise<string>;
  /** Replaces the message's text, file and buttons. Rejects with a DeliveryError. */
  edit?(place: Place, messageId: string, message: Outgoing): Promise<void>;
  /** Deletes a message of the bot's own. Rejects with a DeliveryError. */
  delete?(place: Place, messageId: string): Promise<void>;
  /**
   * The bot's own messages since a time, oldest first, those under other names too. It finds a message whose
   * send had an unknown outcome, and posts nothing. Empty where the bot may not read the history. Rejects with
   * a DeliveryError.
   */
  sentSince?(place: Place, since: number): Promise<SentMessage[]>;
  /** Present if the bot can post under other names. */
  readonly aliases?: Aliases;
  /** A temporary public URL for a file. Absent if the URL would contain a secret. */
  linkTo?(file: FileRef): string;
  /** An address that opens a message for those who can see it, where there is one. */
  linkToMessage?(place: Place, messageId: string): string | undefined;
  showTyping?(place: Place): Promise<void>;
  /** The direct chat with a member. Rejects with a DeliveryError. */
  directPlace?(memberId: string): Promise<Place>;
  /** Set where every private reply to a typed command goes to the direct chat, and not only a personal one. */
  readonly directReplies?: DirectReplies;
  /** A direct message that needs no `start`, for when the connection or the database is down. */
  tell?(memberId: string, text: string): Promise<void>;
  /** Rejects for a reference that does not lead to the platform's own file store. */
  download(file: FileRef, signal: AbortSignal): Promise<AsyncIterable<Uint8Array>>;
  /** A moment in time, as this platform shows it best. */
  formatTime(epochMs: number, timeZone: string, locale: Locale): string;

  /** Whether messages that do not address the bot reach it here, with their text. */
  hearsEverything(place: Place): boolean;
  /** One sentence that tells a manager how to make `hearsEverything` true. */
  readonly howToHear?: Localized;
  /** The id of the message that a thread was opened on. By default a thread has that message's id. */
  rootOf?(place: Place): string | undefined;
  /** A channel's current parents, if they can change. Undefined if it is gone. Rejects if not known. */
  parentsOf?(place: Place): Promise<Place["parents"] | undefined>;
  /** A member's roles now, where there are roles. Undefined if they have left. Rejects if not known. */
  rolesOf?(place: Place, member: Member): Promise<Member["roles"] | undefined>;
  /** False if they have left the server or are banned. Undefined if the service will not say. Rejects if it fails. */
  isMember?(server: string, memberId: string): Promise<boolean | undefined>;
  /**
   * Whether they may manage messages anywhere in this place's server, or the server itself. It may be asked for
   * every message, so the answer may be a cached one. Rejects if not known.
   */
  isModerator?(place: Place, memberId: string): Promise<boolean>;
  /** The people who moderate here, the owner first, without bots or anonymous admins. Rejects if not known. */
  moderatorsOf?(place: Place): Promise<Pick<Member, "id" | "name">[]>;
  /** Whether `pingStaff` would notify this role here. Undefined if the role is gone. Rejects if not known. */
  mayPingRole?(place: Place, roleId: string): Promise<boolean | undefined>;
  /** Whether they may manage a server. Rejects if not known. */
  isManager?(server: string, memberId: string): Promise<boolean>;
  /** The servers that this process is connected to, if the connection lists them. */
  servers?(): string[];
  /** Every server that the bot is in, on any shard, as far as the service will say. Rejects if it fails. */
  listServers?(): Promise<Server[]>;
  /** The members whom the service knows to own the bot. It needs no `start`. Rejects if it fails. */
  owners?(): Promise<string[]>;
  /** An address that runs `/claim` with this code for whoever opens it. */
  claimLink?(code: string): string;
  /**
   * A channel's messages since a time, oldest first, where the service keeps them. At most 300.
   * @param isWanted is asked before any request is spent on a message's author
   * @param onIncomplete is called if there may be more than those, or the bot may not look
   */
  messagesSince?(
    place: Place,
    since: number,
    isWanted?: (message: Incoming) => Promise<boolean>,
    onIncomplete?: () => void,
  ): Promise<Incoming[]>;
  /** The threads and forum posts opened since a time, newest first, where `messagesSince` can read them. */
  threadsSince?(since: number): Place[];
  /**
   * A channel's last messages, oldest first. At most 1,000. Rejects with a ToolError that names the permission
   * if the bot may not read them.
   */
  recentMessages?(place: Place, count: number, span?: Span): Promise<Quote[]>;
  /** The channels of a place's server that a text mentions, or the one whose id it is. Rejects if not known. */
  channelsNamedIn?(text: string, from: Place): Promise<NamedPlace[]>;
  /**
   * Where a channel may have messages since a time: itself, unless it is a forum, and then its public threads or
   * posts, archived ones too, the last active first. Rejects with a ToolError if the bot may not read it.
   */
  conversationsIn?(place: Place, since: number, most: number): Promise<NamedPlace[]>;
  /**
   * How much of a channel a member with these roles may read, if the service has such permissions. Rejects if not known.
   * @param isThere they are writing there, which saves a request
   */
  sightOf?(place: Place, member: Member, isThere: boolean): Promise<Sight>;
  /**
   * How much of a channel every reader of `from` may read, or without `from`, every member of its server.
   * Makes no request, and is "none" if that is not known.
   */
  leastSightOf?(place: Place, from: Place | undefined): Sight;
  /** The message that a thread was opened on, and then the one that it replies to. None elsewhere. */
  starterOf?(place: Place): Promise<Quote[]>;
  /** The forum, if this thread is a forum's post. */
  forumOf?(place: Place): Place | undefined;
}

/** "live" is what is posted from now on, and "history" what came before too. */
export type Sight = "none" | "live" | "history";

/** A channel or thread. Its name is untrusted. */
export interface NamedPlace {
  place: Place;
  name?: string | undefined;
}

/** A server or group. Its name is untrusted. */
export interface Server {
  id: string;
  name?: string | undefined;
  /** Who brought the bot there or spoke there. Where the service does not tell, the server's owner. */
  memberId?: string | undefined;
}

/** What every adapter is given, besides its settings. */
export interface AdapterContext {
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

export interface DirectReplies {
  /** How many public replies a member gets in a group. Further ones go to their direct chat too. */
  publicPerMinute: number;
  /** An address that opens the direct chat, for a member who has or has not let the bot write there. */
  link(isOpen: boolean): string;
}

export interface SentMessage {
  id: string;
  /** As it was given to `send`, but trimmed, and after the mentions if it had a `ping` or `pingStaff`. */
  text: string;
  /** It was sent through `Aliases`. */
  isAliased: boolean;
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
  /** If API calls have a quota: the wait before a draft or checklist is updated, given its updates so far. */
  liveGapMs?(writes: number): number;
  /** If API calls have a quota: how many messages, commands and presses a member has in a day. */
  memberDailyRequests?: number;
  typingLastsMs?: number;
  /** Set where a `SendKey` that is repeated after a restart can post a second message. */
  repeatsSends?: boolean;
  /** With `repeatsSends`: for so long after the first attempt, it cannot. */
  keyHoldsMs?: number;
  /** Set where a member's client puts a mention of a message's author before a reply to it. */
  repliesMention?: boolean;
  /** Without them, each button is shown as the command to type. */
  buttons?: boolean;
  /** Whether it can hide a spoiler until it is clicked. Otherwise spoilers are left out. */
  spoilers?: boolean;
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

/** A message, command or button press, as far as it is known without any API call. */
export interface QuotaRequest {
  id: string;
  place: Place;
  memberId: string;
  text: string;
  command?: string | undefined;
  toast?: PressSource["toast"];
}

/** The bot, as a platform sees it. */
export interface Host {
  readonly commands: readonly CommandSpec[];
  /** Counts a request against `memberDailyRequests`. If false, drop it: the bot tells the member. Never rejects. */
  affords(asking: QuotaRequest): Promise<boolean>;
  /** Reports a text that the adapter ignores, such as another bot's command, so that a one-time code in it is revoked. Never rejects. */
  passed(place: Place, text: string): Promise<void>;
  /**
   * Resolves once the message is stored or ignored, and waits out an outage of the database for that. Rejects
   * if the bot stops first, or gives the message up.
   */
  receive(message: Incoming): Promise<void>;
  /** A person's message has changed. Like `receive`, and in order with it. Not every platform tells. */
  edited(message: Incoming): Promise<void>;
  /** Messages are deleted, the bot's own or anyone's. In order with `receive`. Not every platform tells. */
  deleted(place: Place, ids: readonly string[]): Promise<void>;
  /** A channel or thread is deleted, with the threads in it. Not for a category, whose channels stay. Like `deleted`. */
  placeDeleted(place: Place): Promise<void>;
  /**
   * The bot has been added to a server, or finds itself in one. Not every platform tells. Like `receive`.
   * @param backlogAt when it was added, if that happened while the bot was offline
   */
  joined(server: Server, backlogAt?: number): Promise<void>;
  /** A group has a new id. It may be told twice, and before any message under that id. Like `receive`. */
  moved?(from: Place, to: Place): Promise<void>;
  /** Runs a command or a button press. Never rejects. */
  invoke(invocation: Invocation): Promise<CommandReply>;
  /**
   * Like `invoke`, where a reply is an ordinary message: runs it once however often it comes, and sends the
   * reply to where it may be read. Resolves once it has run. A typed one waits for the database like `receive`, and a press rejects.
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
  /** Resolves when nothing is queued or running in the conversation. */
  settled(place: Place): Promise<void>;
  /** The adapter's position in the event stream, kept for a week so that the next process can resume. Neither call rejects. */
  readonly bookmark: { read(): Promise<unknown>; write(value: unknown): Promise<void> };
  /** The connection is back, and messages may have been missed. */
  reconnected(): void;
  /** The connection has ended for good. */
  failed(error: Error): void;
}

/**
 * Sending twice with one key leaves one message, with the later text, where the platform can do that.
 * `maybeSentSince` is set when an earlier attempt may have got through, however long ago. That attempt was
 * either a draft, or this same message after all of `otherIds`. If it has buttons, the text may have grown
 * at its end since. No other message may be taken for it.
 */
export interface SendKey {
  key: string;
  maybeSentSince?: number | undefined;
  otherIds?: readonly string[] | undefined;
  /**
   * Under a ReplyLimit: the id of the Incoming or Invocation that this counts as a reply to, and the
   * reply's number, from 1. A key always comes with the same pair, also after a restart. Absent if it is unprompted.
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
  /** The bot may only reply in this chat, so this has to wait until someone writes there. */
  | "needs_trigger"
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
