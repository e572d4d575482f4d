// A command as an adapter sees it: what to offer, what was asked, and the reply.
import type { Locale, Localized } from "../base/locale/catalogue.js";
import type { Member, Place } from "../base/place.js";
import type { FileRef, Outgoing, PlaceNames, Quote } from "./message.js";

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
  /** The value is a role's id, picked from a list where there are roles. The role of everyone has the server's id. */
  namesRole?: boolean;
  /** It has no value: the file is in `Invocation.files`. */
  takesFile?: boolean;
  /** The value is a web address. Typed, it is freed of a link's label, and a one-choice option's bare name may follow. */
  takesAddress?: boolean;
  /** It is given or not: a boolean on Discord, and a bare name where it is typed. Its one choice is "on". */
  isFlag?: boolean;
  /** What its name gives when it is typed with no value. */
  whenBare?: string;
  /** The value is sentences. Typed, only the name of another such option or of one with choices ends it. */
  isProse?: boolean;
}

export interface CommandSpec {
  name: string;
  description: Localized;
  typedAs?: ChineseName;
  /**
   * Who alone has a use for it: an operator, or someone in a server. Menus and `/help` keep it from others
   * as far as they can tell. The command still checks their right.
   */
  shownTo?: "member" | "staff" | "moderator" | "manager" | "operator";
  /** Every option is a string, unless it `takesFile`. */
  options: readonly OptionSpec[];
  /** Who sees the reply when the platform must decide before it is ready. By default, only the member. */
  usuallyPrivate?: boolean;
  /** Set for a command that acts on a message: its entry in that message's menu. With options, it can be typed too. */
  messageMenu?: Localized;
  /** Its `target` is the message that it replies to, or that holds its button. The text may be left out. */
  readsReply?: boolean;
  /** Running it again under the same id changes nothing, so a platform may repeat it after a crash. */
  repeatable?: boolean;
}

/** Such a command acts on a message and takes nothing else. Where there are menus, it cannot be typed. */
export function isMenuOnly({ messageMenu, options }: CommandSpec): boolean {
  return messageMenu !== undefined && options.length === 0;
}

export function worksInDirectChats({ shownTo }: CommandSpec): boolean {
  return shownTo === undefined || shownTo === "operator";
}

export function takesFile(spec: CommandSpec | undefined): boolean {
  return spec?.options.some((option) => option.takesFile) ?? false;
}

export interface TypedCommand {
  command: string;
  options: Record<string, string>;
  /** Set if it was called by a Chinese name. "zh" is one that both scripts write alike. */
  typedIn?: "zh" | "zh-CN" | "zh-TW" | undefined;
  /** The text as typed, if it was an ordinary message that everyone in the chat can read. */
  line?: string | undefined;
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
  /** The message that a command with `messageMenu` or `readsReply` acts on. */
  target?: Quote | undefined;
  /** The message that `target` itself replies to, where the platform tells. */
  targetRepliesTo?: Quote | undefined;
  /** For an option that `takesFile`: what came with the command, or else with the message that it replies to. */
  files?: FileRef[] | undefined;
  /** The role whose id an option holds, where the platform tells its name. */
  role?: { id: string; name: string } | undefined;
  /** The member whose id an option holds, where the platform tells their name. */
  named?: Pick<Member, "id" | "name"> | undefined;
  /** Set if the member may not post here, where the platform lets them run commands all the same. */
  isMuted?: boolean;
  /** Set if the member speaks as a group or a channel, so that no reply can be kept from the chat. */
  isAnonymous?: boolean;
  /** Set for a button press. */
  pressed?: boolean;
}

export interface CommandReply {
  /** One to five messages, each within the length limit. */
  messages: readonly Outgoing[];
  /** For the invoking member's eyes only. */
  private: boolean;
  /** Where a private reply goes to the direct chat, the group is not told that it did. After a press it is a toast or nothing. */
  isQuiet?: boolean | undefined;
  /** After a button press, the reply takes the place of the message that held the button. */
  replaces?: boolean | undefined;
  /** The language it is written in, for any words that the platform adds. */
  locale?: Locale | undefined;
}

/** The message whose button was pressed. */
export interface PressSource {
  /** Where it is, which for a message that `actsOn` a group is not the invocation's place. */
  place: Place;
  messageId: string;
  /** Shows a short reply, in Markdown, to the presser alone. False if it is too long or too late for that. */
  toast?(text: string): boolean;
}
