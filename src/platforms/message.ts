// What passes between an adapter and the bot, in either direction.

import type { Locale } from "../base/locale/catalogue.js";
import type { Member, Origin, Place } from "../base/place.js";
import { clip, oneLine } from "../base/text/clip.js";

export interface FileRef {
  /** Starts with `SPOILER_` if its sender hid it. */
  name: string;
  /** Whatever `download` needs. It is stored, so it holds no secret. */
  ref: string;
  size?: number | undefined;
  /** The sender recorded it in the chat, rather than attach it. */
  isVoice?: boolean | undefined;
  /** The platform's own transcript of a recording, which saves paying for one. */
  transcript?: string | undefined;
}

/** Goes by its name, for a file that has not been downloaded yet. */
export function looksLikePicture({ name }: Pick<FileRef, "name">): boolean {
  return /\.(png|jpe?g|webp|gif|heic|heif|avif|bmp)$/i.test(name);
}

/** Someone's earlier message: replied to, forwarded, or the target of a command. */
export interface Quote {
  /** The same id as its Incoming has. Absent for a forward, which is a copy. */
  id?: string | undefined;
  author: string;
  /** The author's member id, if the platform gives it. */
  authorId?: string | undefined;
  /** The bot wrote it. */
  isOwn?: boolean | undefined;
  /** A bot, a webhook or a channel's feed posted it. */
  isByBot?: boolean | undefined;
  /** Set by the bot, never by an adapter, if this is its copy of a member's message. */
  origin?: Origin | undefined;
  /** The platform took it from a page that the message links to. */
  isPreview?: boolean | undefined;
  text: string;
  files: FileRef[];
  sentAt?: number | undefined;
  editedAt?: number | undefined;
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
  /** The address of the member's picture, where that is public and holds no secret. */
  avatar?: string | undefined;
  /** Markdown, as in `base/text/marks.ts`, without a leading mention of the bot. Other mentions read as names. */
  text: string;
  files: FileRef[];
  quotes: Quote[];
  /** The message that this one replies to. Its author is unknown if it has been deleted. */
  repliesTo?: { id: string; authorId: string | undefined } | undefined;
  /** The ids of the members whom it mentions, where `text` does not show a mention as `@name`. */
  mentions?: string[] | undefined;
  names?: PlaceNames | undefined;
  /** Set on the first message of a forum's post. */
  opensPost?: boolean | undefined;
  sentAt: number;
  /** When its author last changed it. Undefined if only the platform has, as by adding a link's preview. */
  editedAt?: number | undefined;
  /** A mention, a reply to the bot, or a direct message. */
  addressed: boolean;
  /** It is `addressed` only because it replies to the bot in a group. */
  isAddressedByReply?: boolean | undefined;
  /** It was sent while the bot was offline, and arrives in a burst with others. */
  backlog?: boolean;
  /** The channel's parents could not be looked up, so `place.parents` may be incomplete. */
  parentsUnknown?: boolean;
  /** The text is as long as a message can be, so the member's client may have cut it in mid-word. */
  isCutOff?: boolean;
  /** The platform says that the message has content, but withholds it from the bot. */
  withheld?: boolean;
  /** The language of the member's client or server, if known. */
  locale?: Locale | undefined;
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
  /** Staff to notify, mentioned before the text: a role, or up to five members. Nothing else can ping a role, and no edit pings. */
  pingStaff?: { role: string } | { members: Pick<Member, "id" | "name">[] } | undefined;
  file?: { name: string; content: string } | undefined;
  /** A member's file to pass on, in place of `file` and with a short text. Only `send` takes it, and not everywhere. */
  attachment?: { name: string; bytes: Buffer } | undefined;
  /** The address of the sender's picture, for a message under another name. */
  avatar?: string | undefined;
  /** At most 15. */
  buttons?: readonly Button[] | undefined;
  /** In a direct chat, the group that the buttons act on. Only those who are still in it may press them. */
  actsOn?: Place | undefined;
  /** The text is still being written, and an edit will follow. */
  draft?: boolean | undefined;
}

/** Stands for the text of a quote that the platform does not give. */
export const UNREAD_TEXT = "[This message could not be read]";

/** Names a part of a message that cannot be read. */
export function unsupported(what: string): string {
  return `[Unsupported content: ${clip(oneLine(what), 40)}]`;
}

/** Ends a draft, where a platform has no sign of its own for one. */
export const DRAFT_MARK = " ▌";

const MOST_STAFF_PINGED = 5;

/** The members who are mentioned before a message's text. */
export function pingedBy({ ping, pingStaff }: Outgoing): Pick<Member, "id" | "name">[] {
  const staff = pingStaff && "members" in pingStaff ? pingStaff.members.slice(0, MOST_STAFF_PINGED) : [];
  return ping ? [ping, ...staff.filter(({ id }) => id !== ping.id)] : staff;
}

/** A message's file or attachment, for a platform that uploads both alike. */
export function uploadOf({ file, attachment }: Outgoing): Outgoing["attachment"] {
  return attachment ?? (file && { name: file.name, bytes: Buffer.from(file.content) });
}
