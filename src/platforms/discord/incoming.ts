// Discord's messages, as the bot reads them.
import {
  type APIEmbed,
  type APIMessage,
  type APIMessageSnapshotFields,
  type APIUser,
  type Guild,
  MessageType,
} from "discord.js";
import { type Locale, localeFromTag } from "../../base/locale/catalogue.js";
import type { Place } from "../../base/place.js";
import type { FileRef, Incoming, Quote } from "../platform.js";
import { type Membership, memberOf, nameOf, namesOf } from "./places.js";
import type { Session } from "./session.js";

type Content = APIMessageSnapshotFields;

const FORWARDED_AUTHOR = "(forwarded message)";
const HIDDEN_TEXT = "[Discord hides this message from the bot. The member can paste its text instead.]";

export function isChat(message: APIMessage): boolean {
  return message.type === MessageType.Default || message.type === MessageType.Reply;
}

export function isFromPerson(message: APIMessage): boolean {
  return isChat(message) && !message.author.bot && !message.author.system && !message.webhook_id;
}

/** No message is really empty, so an empty one has had its content withheld. */
export function isBlank(message: APIMessage): boolean {
  const contents: Content[] = [message, ...forwardsOf(message)];
  return contents.every((part) => !writtenText(part) && part.attachments.length + part.embeds.length === 0);
}

function forwardsOf(message: APIMessage): Content[] {
  return message.message_snapshots?.map((snapshot) => snapshot.message) ?? [];
}

function filesOf(content: Content): FileRef[] {
  return content.attachments.map(({ filename, url, size }) => ({ name: filename, ref: url, size }));
}

function lines(parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join("\n");
}

function embedText({ author, title, description, fields = [], footer }: APIEmbed): string {
  return lines([
    author?.name,
    title,
    description,
    ...fields.map((f) => `${f.name}: ${f.value}`),
    footer?.text,
  ]);
}

function writtenText(content: Content): string {
  return lines([content.content, ...(content.sticker_items ?? []).map(({ name }) => `[sticker: ${name}]`)]);
}

function fullText(content: Content): string {
  return lines([writtenText(content), ...content.embeds.map(embedText)]);
}

function withNames(text: string, content: Content, guild: Guild | undefined): string {
  const users: (APIUser & { member?: Membership })[] = content.mentions ?? [];
  return text.replace(/<@([!&]?)(\d+)>/g, (raw, kind: string, id: string) => {
    const user = users.find((candidate) => candidate.id === id);
    const name = kind === "&" ? guild?.roles.cache.get(id)?.name : user && nameOf(user, user.member);
    return name === undefined ? raw : `@${name}`;
  });
}

/** A message with all that it forwards, and with its mentions as Discord writes them. */
export function rawQuote(message: APIMessage): Quote {
  const contents: Content[] = [message, ...forwardsOf(message)];
  return {
    author: nameOf(message.author),
    text: lines(contents.map(fullText)),
    files: contents.flatMap(filesOf),
    sentAt: Date.parse(message.timestamp),
  };
}

export function guildOf({ client }: Session, place: Place): Guild | undefined {
  return place.server === undefined ? undefined : client.guilds.cache.get(place.server);
}

export function readableQuote(message: APIMessage, guild: Guild | undefined): Quote {
  const quote = rawQuote(message);
  return { ...quote, text: withNames(quote.text, message, guild) };
}

/** Discord's mention picker often inserts the bot's role, which has the same name. */
function mentionedBotRole(
  { botId }: Session,
  message: APIMessage,
  guild: Guild | undefined,
): string | undefined {
  return message.mention_roles.find((id) => guild?.roles.cache.get(id)?.tags?.botId === botId);
}

/** Only community servers choose a language. All others report en-US. */
function localeOf(guild: Guild | undefined): Locale | undefined {
  if (!guild?.preferredLocale) return undefined;
  const chosen = guild.preferredLocale !== "en-US" || guild.features.includes("COMMUNITY");
  return chosen ? localeFromTag(guild.preferredLocale) : undefined;
}

/** Undefined for a person's message that neither addresses the bot nor can be read by it. */
export function toIncoming(
  session: Session,
  message: APIMessage,
  place: Place,
  membership: Membership | undefined,
): Incoming | undefined {
  const { botId, readsContent } = session;
  const guild = guildOf(session, place);
  const repliedTo = message.referenced_message;
  const repliedToId = message.type === MessageType.Reply ? message.message_reference?.message_id : undefined;
  const botRole = mentionedBotRole(session, message, guild);
  const addressed =
    place.server === undefined ||
    botRole !== undefined ||
    repliedTo?.author.id === botId ||
    message.mentions.some((user) => user.id === botId);
  if (!addressed && (!readsContent || isBlank(message))) return undefined;

  const hidesContent = place.server !== undefined && !readsContent;
  const quotes = forwardsOf(message).map<Quote>((content) => ({
    author: FORWARDED_AUTHOR,
    text: withNames(fullText(content), content, guild),
    files: filesOf(content),
    sentAt: Date.parse(content.timestamp),
  }));
  if (repliedTo) {
    const quote = readableQuote(repliedTo, guild);
    quotes.unshift(hidesContent && isBlank(repliedTo) ? { ...quote, text: HIDDEN_TEXT } : quote);
  }
  const ownMention = new RegExp(`<@(!?${botId}${botRole ? `|&${botRole}` : ""})> ?`, "g");
  return {
    id: message.id,
    place,
    member: memberOf(message.author, membership),
    text: withNames(writtenText(message).replace(ownMention, ""), message, guild).trim(),
    files: filesOf(message),
    quotes,
    repliesTo: repliedToId === undefined ? undefined : { id: repliedToId, authorId: repliedTo?.author.id },
    names: namesOf(session.client, place),
    sentAt: Date.parse(message.timestamp),
    addressed,
    withheld: hidesContent && isBlank(message),
    locale: localeOf(guild),
  };
}
