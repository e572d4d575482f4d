// Typed commands, button presses and the command menu.

import type { BotCommandScope, CallbackQuery, Message, User } from "grammy/types";
import type { Locale } from "../../base/locale/catalogue.js";
import type { Member } from "../../base/place.js";
import { clip } from "../../base/text/clip.js";
import { readPress } from "../buttons.js";
import {
  type CommandSpec,
  type Invocation,
  isMenuOnly,
  type TypedCommand,
  takesFile,
  worksInDirectChats,
} from "../command.js";
import { subjectOf } from "../command-line.js";
import { toMarkdown } from "./entities.js";
import { toPlainText } from "./html.js";
import { localeOf, memberOf, repliedTo, speakerOf, targetOf } from "./incoming.js";
import { filesOf } from "./media.js";
import { ORIGIN_MARK, originOf } from "./outgoing.js";
import { isPerson, messageId, placeOf } from "./places.js";
import type { Session } from "./session.js";
import { TELEGRAM } from "./texts.js";

const DESCRIPTION_LENGTH = 256;
const TOAST_LENGTH = 200;
const ADDRESSED = /^(\/\w+)@(\w+)/;
/** The start of `/start`'s argument when a link claims the bot. No link may run any other command. */
export const CLAIM_PAYLOAD = "claim-";

/** Telegram shows the narrowest menu that fits. With no scope it is the direct chats', as groups have their own. */
const SCOPES = [undefined, { type: "all_group_chats" }, { type: "all_chat_administrators" }] as const;

/** Telegram picks a menu by two-letter language, so Traditional Chinese is set for each chat on /start. */
export async function publishMenus(session: Session): Promise<void> {
  for (const scope of SCOPES) {
    await publishMenu(session, "en", { scope });
    await publishMenu(session, "zh-CN", { scope, language_code: "zh" });
  }
}

/** A command that is in no menu of a member's can still be typed. */
function isInMenu(spec: CommandSpec, scope: BotCommandScope | undefined): boolean {
  if (scope?.type === "all_chat_administrators") return true;
  if (scope?.type === "all_group_chats") return spec.shownTo === undefined || spec.shownTo === "member";
  return worksInDirectChats(spec);
}

async function publishMenu(
  { api, host, log, stopped }: Session,
  locale: Locale,
  audience: { language_code?: "zh"; scope?: BotCommandScope },
): Promise<void> {
  const commands = host.commands
    .filter((spec) => isInMenu(spec, audience.scope))
    .map((spec) => ({
      command: spec.name,
      description: clip(
        spec.messageMenu && isMenuOnly(spec)
          ? TELEGRAM[locale].asReply(spec.messageMenu[locale])
          : spec.description[locale],
        DESCRIPTION_LENGTH,
      ),
    }));
  await api.setMyCommands({ commands, ...audience }).catch((err: unknown) => {
    if (!stopped.aborted) log.warn({ err, locale }, "Could not publish the command menu");
  });
}

/** As it was typed, unless that would uncover or assert words that the member hid or struck. */
function lineOf({ text = "", entities = [] }: Message): string {
  const hasMarks = entities.some(({ type }) => type === "spoiler" || type === "strikethrough");
  return hasMarks ? toMarkdown(text, entities) : text;
}

/** Undefined for ordinary text, which includes a forwarded command. */
export function readCommand(
  { me, host }: Session,
  message: Message,
): TypedCommand | "for_another_bot" | undefined {
  const { chat, forward_origin } = message;
  if (forward_origin) return undefined;
  const text = lineOf(message);
  const addressee = ADDRESSED.exec(text)?.[2];
  if (addressee && addressee.toLowerCase() !== me.username.toLowerCase()) return "for_another_bot";
  const parse = (line: string): TypedCommand | undefined =>
    host.parse(line.replace(ADDRESSED, "$1"), repliedMember(message)?.id);
  const typed = parse(text);
  if (!typed) return undefined;
  if (!addressee && chat.type !== "private" && !host.knows(typed.command)) return "for_another_bot";
  const spec = host.commands.find(({ name }) => name === typed.command);
  // The bare text has lost the addresses of its links, and the marks of its code.
  if (spec?.options.some((option) => option.takesAddress || option.isProse))
    return parse(toMarkdown(message.text ?? "", message.entities)) ?? typed;
  return spec?.options.some((option) => option.namesMember) ? parse(withMentionAsId(message)) : typed;
}

/**
 * A caption is a command only if that command takes a file.
 * @param parts one message, or all those of an album
 */
export function readCaption(
  session: Session,
  parts: readonly Message[],
): { typed: TypedCommand; message: Message } | undefined {
  for (const part of parts.filter(({ caption }) => caption)) {
    const message = { ...part, text: part.caption, entities: part.caption_entities };
    const typed = readCommand(session, message);
    if (
      typeof typed === "object" &&
      takesFile(session.host.commands.find(({ name }) => name === typed.command))
    )
      return { typed, message };
  }
  return undefined;
}

export async function toInvocation(
  session: Session,
  typed: TypedCommand,
  message: Message,
  member: Member,
  album: readonly Message[] = [message],
): Promise<Invocation> {
  const place = placeOf(message);
  const locale = localeOf(message.from);
  const isStart = typed.command === "start";
  if (isStart && locale === "zh-TW" && place.server === undefined) {
    void publishMenu(session, locale, {
      language_code: "zh",
      scope: { type: "chat", chat_id: message.chat.id },
    });
  }
  const [, code] = (isStart && message.text?.split(` ${CLAIM_PAYLOAD}`)) || [];
  const started: TypedCommand = code
    ? { command: "claim", options: { code } }
    : { command: "help", options: {} };
  session.groups.noteTitle(place, message.chat.title);
  return {
    id: messageId(session.me.id, message.chat.id, message.message_id),
    ...(isStart ? started : typed),
    line: message.text,
    isAnonymous: !isPerson(member.id),
    place,
    member,
    locale,
    ...(typed.options.member && { named: memberNamed(message, typed.options.member) }),
    names: session.groups.namesOf(message),
    may: await session.groups.rightsOf(place, member),
    ...subjectOf(lineOf(message).replace(ADDRESSED, "$1"), session.host.commands, {
      author: member.name,
      files: album.flatMap(filesOf),
      repliedTo: targetOf(message, session.me),
    }),
  };
}

/** A bot cannot turn a username into an id, so a command names a member by a reply or by a mention. */
function repliedMember(message: Message): Member | undefined {
  const earlier = repliedTo(message);
  return earlier && speakerOf(earlier);
}

/** Someone without a username is mentioned by name, and comes with their id. */
function mentionIn({ entities = [] }: Message): { offset: number; length: number; user: User } | undefined {
  return entities.find((entity) => entity.type === "text_mention");
}

function withMentionAsId(message: Message): string {
  const { text = "" } = message;
  const mention = mentionIn(message);
  if (!mention) return text;
  return `${text.slice(0, mention.offset)}${mention.user.id} ${text.slice(mention.offset + mention.length)}`;
}

function memberNamed(message: Message, id: string | undefined): Member | undefined {
  const mention = mentionIn(message);
  return [mention && memberOf(mention.user), repliedMember(message)].find((member) => member?.id === id);
}

export async function runPress(
  session: Session,
  { id, from, message, data = "" }: CallbackQuery,
): Promise<void> {
  const { api, me, host, groups, log } = session;
  const locale = localeOf(from);
  const texts = TELEGRAM[locale ?? "en"];
  let isAcknowledged = false;
  const acknowledge = async (text?: string): Promise<void> => {
    if (isAcknowledged) return;
    isAcknowledged = true;
    await api
      .answerCallbackQuery({ callback_query_id: id, text })
      .catch((err: unknown) => log.warn({ err }, "Could not acknowledge a button press"));
  };
  // Telegram marks a message that it no longer shows to the bot with the date 0.
  if (!message || message.date === 0) return acknowledge(texts.buttonExpired);
  if (data.startsWith(ORIGIN_MARK)) return acknowledge(texts.actsOnGroup);

  const source = message as Message;
  const member = memberOf(from);
  const here = placeOf(source);
  const origin = originOf(source);
  // Otherwise old buttons would go on showing a group's history to someone who has left it.
  if (origin && !(await groups.includes(origin.place, member))) return acknowledge(texts.notInGroup);
  const place = origin?.place ?? here;
  groups.noteTitle(place, origin?.title ?? source.chat.title);
  const may = await groups.rightsOf(place, member);
  const toast = (markdown: string): boolean => {
    const text = toPlainText(markdown);
    if (isAcknowledged || text.length > TOAST_LENGTH) return false;
    void acknowledge(text);
    return true;
  };
  const sourceId = messageId(me.id, source.chat.id, source.message_id);
  const invocation = { id, ...readPress(data, sourceId, host.commands), place, member, locale, may };
  await host
    .respond(invocation, { place: here, messageId: sourceId, toast })
    .finally(() => void acknowledge());
}
