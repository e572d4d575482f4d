import { inEveryLocale, type Locale, type Localized } from "../../base/locale/catalogue.js";
import { type Member, memberKey, serverKey } from "../../base/place.js";
import { code } from "../../base/text/markdown.js";
import type { Choice, CommandSpec, Invocation, OptionSpec } from "../../platforms/command.js";
import type { Button } from "../../platforms/message.js";
import type { Platform } from "../../platforms/platform.js";
import type { Audience } from "../access/visibility.js";
import type { Bot } from "../bot.js";
import type { Preferences } from "../preferences.js";
import { option } from "./options.js";
import { COMMANDS } from "./texts.js";

/** An invocation, with the member's language and zone settled. An operator `may` do everything. */
export type Call = Omit<Invocation, "locale"> &
  Preferences & {
    isOperator: boolean;
    /** They are a manager only by the role that `/server admins` names. */
    isDelegate: boolean;
    /** Commands are typed here and answered by ordinary messages, so the whole group reads an impersonal reply. */
    repliesInChat: boolean;
  };

export interface Answer {
  /** Markdown of any length. */
  text: string;
  /** Defaults to the command's `usuallyPrivate`. */
  private?: boolean;
  /** Defaults to the command's. */
  isImpersonal?: boolean | undefined;
  /** Where a private reply goes to the direct chat, the group is not told that it did. */
  isQuiet?: boolean;
  file?: { name: string; content: string };
  buttons?: readonly Button[];
  replaces?: boolean;
}

/** A command, written once for every platform. */
export interface Command extends CommandSpec {
  /** Set if it must not wait behind the member's other commands: it ends something, or only starts a turn. */
  atOnce?: boolean;
  /** Its reply is private only to keep the channel tidy, so where none can be hidden, it stays in the channel. */
  isImpersonal?: boolean;
  /** Set if even those who may not use the bot can run it. */
  openToAll?: boolean;
  /** Set if only operators can run it, which they can anywhere. */
  forOperators?: boolean;
  /** For a command that is of use on some platforms only. */
  isOfferedOn?(platform: Platform): boolean;
  run(call: Call, bot: Bot): Promise<Answer>;
  /** How many more times a day it works for a member who has spent their daily requests. */
  spareRequests?: number;
  suggest?(option: string, typed: string, locale: Locale, bot: Bot): Choice[];
}

/** Its message is the reply. */
export class CommandRefusal extends Error {
  /** @param reason set if it is not worth saying to each of a flood */
  constructor(
    reply: string,
    readonly reason?: string,
  ) {
    super(reply);
  }
}

/** Ends a command with a private, impersonal reply that says why it does nothing. A transaction is undone. */
export function refuse(reply: string, reason?: string): never {
  throw new CommandRefusal(reply, reason);
}

/** The key of the call's server. Refuses a direct chat. */
export function requireServer({ place, locale }: Call): string {
  return serverKey(place) ?? refuse(COMMANDS[locale].serversOnly);
}

/** The key of the call's server. Refuses a caller who does not manage it. */
export function requireManager(call: Call): string {
  const server = requireServer(call);
  return call.may.manageServer ? server : refuse(COMMANDS[call.locale].managersOnly);
}

/** A name that is not translated. */
export function verbatim(text: string): Localized {
  return inEveryLocale(COMMANDS, () => text);
}

/** Whether what was typed for a setting asks to clear it. */
export function meansUnset(typed: string): boolean {
  return /^(default|auto|off|none|默认|預設|无|無)$/i.test(typed);
}

export const PAGE_OPTION: OptionSpec = option(COMMANDS, "page", ["页码", "頁碼"]);

/** One page of a list, and the line and buttons that lead to the others. */
export function paginate<Item>(
  items: readonly Item[],
  perPage: number,
  { command, options, locale }: Call,
): { items: Item[]; page: number; footer: string | undefined; buttons: Button[] } {
  const pages = Math.max(1, Math.ceil(items.length / perPage));
  const page = Math.min(pages, Math.max(1, Number.parseInt(options.page ?? "", 10) || 1));
  const to = (label: string, target: number): Button[] =>
    target >= 1 && target <= pages ? [{ label, command, options: { page: String(target) } }] : [];
  return {
    items: items.slice((page - 1) * perPage, page * perPage),
    page,
    footer: pages > 1 ? COMMANDS[locale].page(page, pages) : undefined,
    buttons: [...to("◀", page - 1), ...to("▶", page + 1)],
  };
}

/** Who will read a reply: the member alone, or the whole chat where no reply can be hidden. */
export function audienceOf({ place, member, repliesInChat }: Call): Audience {
  return repliesInChat ? { place } : { reader: member, at: place };
}

/** The ids that the operator's lists take, where the platform shows them nowhere else. */
export function idsOf({ place, member, locale, repliesInChat }: Call): string | undefined {
  if (!repliesInChat) return undefined;
  const group = serverKey(place);
  return COMMANDS[locale].ids(code(memberKey(place, member), 160), group && code(group, 160));
}

const NUMBER = /^-?[1-9]\d{0,19}$/;
const LONG_CODE = /^[\w-]{20,128}$/;

/** Whom the `member` option names, under their id if no name is known. Undefined if it holds no id. */
export function namedMember({
  options,
  named,
  member,
  place,
}: Call): Pick<Member, "id" | "name"> | undefined {
  const id = (options.member ?? "").normalize("NFKC").trim().replace(`${place.platform}:`, "");
  // What is not shaped like the caller's own id is a name, which would match nobody.
  const shape = [NUMBER, LONG_CODE].find((one) => one.test(member.id)) ?? /^[\w-]{1,128}$/;
  if (!shape.test(id)) return undefined;
  return named?.id === id ? named : { id, name: id };
}
