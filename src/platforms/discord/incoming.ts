// Discord's messages, as the bot reads them.
import type { APIMessage, APIUser, Guild } from "discord.js";
import { type Locale, localeFromTag } from "../../base/locale/catalogue.js";
import type { Place } from "../../base/place.js";
import { lines } from "../../base/text/markdown.js";
import type { Incoming, Quote } from "../message.js";
import { attachmentsOf, type Content, embedText, filesOf, fullText, writtenText } from "./content.js";
import { MessageType } from "./library.js";
import { avatarOf, type Membership, memberOf, nameOf, namesOf } from "./places.js";
import type { Session } from "./session.js";

const FORWARDED_AUTHOR = "(forwarded message)";
const PREVIEW_AUTHOR = "(link preview)";
const HIDDEN_TEXT = "[Discord hides this message from the bot. The member can paste its text instead.]";

const CHAT_TYPES = [
  MessageType.Default,
  MessageType.Reply,
  MessageType.ChatInputCommand,
  MessageType.ContextMenuCommand,
];

export function isChat(message: APIMessage): boolean {
  return CHAT_TYPES.includes(message.type);
}

export function isFromPerson(message: APIMessage): boolean {
  return isChat(message) && !message.author.bot && !message.author.system && !message.webhook_id;
}

/** No message is really empty, so an empty one has had its content withheld. */
export function isBlank(message: APIMessage): boolean {
  return withForwards(message).every(
    (part) => !writtenText(part) && filesOf(part).length + part.embeds.length === 0,
  );
}

function forwardsOf(message: APIMessage): Content[] {
  return message.message_snapshots?.map((snapshot) => snapshot.message) ?? [];
}

function withForwards(message: APIMessage): Content[] {
  return [message, ...forwardsOf(message)];
}

function withNames(session: Session, text: string, content: Content, place: Place): string {
  const guild = guildOf(session, place);
  const nameFor = (kind: string, id: string): string | undefined => {
    if (kind === "#") return guild?.channels.cache.get(id)?.name;
    if (kind === "@&") return guild?.roles.cache.get(id)?.name;
    const user = content.mentions?.find((candidate) => candidate.id === id);
    return user && session.nicknames.nameOf(place.server, user);
  };
  return text.replace(/<(@[!&]?|#)(\d+)>/g, (raw, kind: string, id: string) => {
    const name = nameFor(kind, id);
    return name === undefined ? raw : kind.charAt(0) + name;
  });
}

/** A message with all that it forwards, and with its mentions as Discord writes them. */
export function rawQuote(message: APIMessage): Quote {
  const contents = withForwards(message);
  return {
    id: message.id,
    author: nameOf(message.author),
    authorId: message.author.id,
    text: lines(contents.flatMap((content) => [writtenText(content), ...content.embeds.map(embedText)])),
    files: contents.flatMap(filesOf),
    ...timesOf(message),
  };
}

function timesOf({ timestamp, edited_timestamp: edited }: APIMessage): Pick<Incoming, "sentAt" | "editedAt"> {
  return { sentAt: Date.parse(timestamp), editedAt: edited ? Date.parse(edited) : undefined };
}

function guildOf({ client }: Session, place: Place): Guild | undefined {
  return place.server === undefined ? undefined : client.guilds.cache.get(place.server);
}

export function readableQuote(session: Session, message: APIMessage, place: Place): Quote {
  const quote = rawQuote(message);
  return {
    ...quote,
    author: session.nicknames.nameOf(place.server, message.author),
    isOwn: message.author.id === session.botId,
    isByBot: !isFromPerson(message) || undefined,
    text: withNames(session, fullText(withForwards(message)), message, place),
  };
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
  const { botId, readsContent, nicknames } = session;
  const mentioned: (APIUser & { member?: Membership })[] = message.mentions;
  for (const user of mentioned) nicknames.learn(place.server, user, user.member);
  nicknames.learn(place.server, message.author, membership);

  const guild = guildOf(session, place);
  const repliedTo = message.referenced_message;
  const repliedToId = message.type === MessageType.Reply ? message.message_reference?.message_id : undefined;
  const botRole = mentionedBotRole(session, message, guild);
  const addressed =
    place.server === undefined ||
    botRole !== undefined ||
    repliedTo?.author.id === botId ||
    message.mentions.some((user) => user.id === botId);
  // A reply that pings lists the bot among its mentions, so only the text tells the two apart.
  const namesBot = botRole !== undefined || new RegExp(`<@!?${botId}>`).test(message.content);
  // Only in a forum does a thread hold the message whose id it has. Its title may say it all.
  const opensPost = message.id === place.channel;
  if (!addressed && (!readsContent || (isBlank(message) && !opensPost))) return undefined;

  const hidesContent = place.server !== undefined && !readsContent;
  const quotes = forwardsOf(message).map<Quote>((content) => ({
    author: FORWARDED_AUTHOR,
    text: withNames(session, fullText([content]), content, place),
    files: filesOf(content),
    sentAt: Date.parse(content.timestamp),
  }));
  if (repliedTo) {
    const quote = readableQuote(session, repliedTo, place);
    quotes.unshift(hidesContent && isBlank(repliedTo) ? { ...quote, text: HIDDEN_TEXT } : quote);
  }
  const previews = lines(message.embeds.map(embedText));
  if (previews) quotes.push({ author: PREVIEW_AUTHOR, isPreview: true, text: previews, files: [] });
  // Only a leading mention is removed. A later one is part of the sentence.
  const opening = new RegExp(
    `^([^\\p{L}\\p{N}]*?)(?:<@(?:!?${botId}${botRole ? `|&${botRole}` : ""})> ?)+`,
    "u",
  );
  return {
    id: message.id,
    place,
    member: memberOf(message.author, membership),
    avatar: avatarOf(message.author, place.server, membership),
    text: withNames(session, writtenText(message).replace(opening, "$1"), message, place).trim(),
    files: attachmentsOf(message),
    quotes,
    repliesTo: repliedToId === undefined ? undefined : { id: repliedToId, authorId: repliedTo?.author.id },
    names: namesOf(session.client, place),
    opensPost,
    ...timesOf(message),
    addressed,
    isAddressedByReply: (addressed && place.server !== undefined && !namesBot) || undefined,
    withheld: hidesContent && isBlank(message),
    locale: localeOf(guild),
  };
}
