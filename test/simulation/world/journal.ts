// What has happened in a history. The checks read nothing else but the database. Times are `Clock.moment`s.
import type { FileRef, Outgoing } from "../app.js";
import type { Channel, Person } from "./community.js";

/**
 * Each text that a member writes holds a marker, such as `say0012`. What the model makes of it has the same
 * number: `ans0012` opens its answer and `end0012` closes it, `arg0012` is what it passes to a tool, `job0012`
 * is a job's result, and `saw0012` says that a tool showed it the text.
 */
const MARKER = /(?:say|ans|end|arg|job|saw)\d{4}/g;

export type Form = "say" | "ans" | "end" | "arg" | "job" | "saw";

export function markersIn(text: string): string[] {
  return [...new Set(text.match(MARKER))];
}

/** An answer that staff type holds a marker such as `tip0012`. One that they keep from a reply holds that reply's. */
export function tipsIn(text: string): string[] {
  return [...new Set(text.match(/tip\d{4}/g))];
}

export function inForm(form: Form, marker: string): string {
  return form + marker.slice(3);
}

/** One version of a member's message. */
export interface Version {
  marker: string;
  text: string;
  at: number;
  /** When the bot was first given it, and when it first said that it had taken it. */
  offeredAt?: number;
  takenAt?: number;
  /** When a search for missed messages first gave it to the bot. */
  foundAt?: number;
}

export interface Message {
  id: string;
  channel: Channel;
  author: Person;
  /** The original, then its edits. */
  versions: [Version, ...Version[]];
  at: number;
  /** It mentions the bot, or is in a direct chat. */
  isQuestion: boolean;
  isVoice: boolean;
  opensPost: boolean;
  replyTo: Message | Post | undefined;
  /** The bot has read it again, from the channel's history or in a quote. */
  wasReadBack?: boolean;
  deletedAt?: number;
}

/** A message of the bot's. */
export interface Post {
  id: string;
  channel: Channel;
  alias: string | undefined;
  key: string;
  replyToId: string | undefined;
  text: string;
  /** Every text that it has had, which ends with the content of any `file`. */
  history: { text: string; file?: string | undefined; at: number }[];
  at: number;
  isDraft: boolean;
  buttons?: Outgoing["buttons"];
  /** Whom it notified when it was posted. */
  pingStaff: Outgoing["pingStaff"];
  /** The bot was not told that it arrived. */
  isUnconfirmed?: boolean;
  /** The bot read it back before it had been told its id. */
  wasReadUnconfirmed?: boolean | undefined;
  /** The bot has read it back, as a quote or in the channel's history. */
  wasReadBack?: boolean;
  deletedAt?: number;
}

export function isPost(entry: Message | Post): entry is Post {
  return "key" in entry;
}

/** Whether a post passes a member's words on, under their name: in a mirror, translated, or in a call for staff. */
export function isCopy({ alias, history }: Post): boolean {
  return alias !== undefined || /^(🌐|🙋) \*\*/.test(history[0]?.text ?? "");
}

export function isCopyOfAnswer({ history }: Post): boolean {
  return history[0]?.text.startsWith("🌐 **liaobot → ") ?? false;
}

export function textOf(entry: Message | Post): string {
  return isPost(entry) ? entry.text : (entry.versions.at(-1)?.text ?? "");
}

export interface Command {
  id: string;
  name: string;
  options: Record<string, string>;
  files?: FileRef[] | undefined;
  /** The message that it replies to, or in whose menu it was chosen. */
  target?: Message | Post | undefined;
  /** The post whose button was pressed. */
  pressedOn?: Post | undefined;
  channel: Channel;
  author: Person;
  at: number;
  /** The operator ran it on the command line. */
  isOutside?: boolean;
  /** After this it can have no further effect. */
  endedAt?: number;
  reply?: { text: string; at: number };
}

export interface Deletion {
  channel: Channel;
  entries: (Message | Post)[];
  at: number;
  isOfThread: boolean;
  /** From when the bot answers for it. Unset if the platform could not make it known. */
  bindsFrom?: number;
}

export interface ModelCall {
  at: number;
  wallTime: number;
  kind: "answer" | "translation" | "summary" | "wordings" | "digest";
  /** Those of the message that it is to answer. */
  asked: string[];
  /** All in the request but for those of taught answers, and those of them that are in tools' results. */
  markers: string[];
  fromTools: string[];
  /** The markers of the documents in the request, with the tools' descriptions. */
  documents: string[];
  /** The markers of the taught answers in the request. */
  taught: string[];
  dollars: number;
  /** How many calls were running, this one included. */
  running: number;
}

/** A request that has reached the search service. `asked` holds the markers of its query. */
export type Search = Pick<ModelCall, "at" | "wallTime" | "asked" | "dollars">;

export interface Span {
  from: number;
  until: number;
}

export function overlaps({ from, until }: Span, start: number, end = start): boolean {
  return from <= end && until >= start;
}

export class Journal {
  readonly messages: Message[] = [];
  readonly posts: Post[] = [];
  /** Every message that the bot tried to send, whether or not it arrived. */
  readonly attempts: Pick<Post, "channel" | "text" | "replyToId" | "pingStaff" | "at">[] = [];
  readonly commands: Command[] = [];
  readonly deletions: Deletion[] = [];
  readonly modelCalls: ModelCall[] = [];
  readonly searches: Search[] = [];
  readonly alerts: string[] = [];
  readonly refusedWrites: number[] = [];
  /** When each process was killed or stopped. */
  readonly exits: number[] = [];
  readonly crashes: string[] = [];
  /** Each thread and forum post, and the message that it was opened on or with. */
  readonly openings = new Map<Channel, Message | Post | undefined>();
  readonly #sources = new Map<string, { message: Message; version: Version }>();

  newVersion(at: number, write: (marker: string) => string): Version {
    const marker = `say${String(this.#sources.size + 1).padStart(4, "0")}`;
    return { marker, text: write(marker), at };
  }

  /** Call it after each `newVersion`. */
  index(message: Message): void {
    for (const version of message.versions) this.#sources.set(version.marker, { message, version });
  }

  sourceOf(marker: string): { message: Message; version: Version } {
    const source = this.#sources.get(inForm("say", marker));
    if (!source) throw new Error(`Nobody wrote ${marker}.`);
    return source;
  }

  /** The threads of a channel or the posts of a forum, deleted ones too. */
  threadsIn(channel: Channel): Channel[] {
    return [...this.openings.keys()].filter(({ parent }) => parent === channel);
  }

  /** What a channel shows now, oldest first. */
  shownIn(channel: Channel): (Message | Post)[] {
    return [...this.messages, ...this.posts]
      .filter((entry) => entry.channel === channel && entry.deletedAt === undefined)
      .sort((a, b) => a.at - b.at);
  }

  /** The posts that have ever held a text. */
  postsWith(text: string): Post[] {
    return this.posts.filter(({ history }) => history.some((version) => version.text.includes(text)));
  }
}
