// Feishu has no slash commands, so they are typed.

import type { Member } from "../../base/place.js";
import { type CommandSpec, type Invocation, isMenuOnly, type TypedCommand, takesFile } from "../command.js";
import { subjectOf } from "../command-line.js";
import type { Quote } from "../message.js";
import { byName, replaceMentions } from "./content.js";
import type { ParsedMessage } from "./incoming.js";
import { isPerson } from "./places.js";
import { UNREAD } from "./quotes.js";
import type { Session } from "./session.js";

/** The text without the bot's mention, wherever that stands. */
function lineOf({ me }: Session, { text, mentions }: ParsedMessage, write = byName): string {
  return replaceMentions(text, mentions, (mention) => (mention.id === me.id ? "" : write(mention)));
}

/** Undefined for ordinary text, and for a command that may be meant for another bot. */
export function typedCommandOf(session: Session, parsed: ParsedMessage): TypedCommand | undefined {
  const { host } = session;
  const typed = host.parse(lineOf(session, parsed));
  if (!typed || parsed.callsBot) return typed;
  return host.knows(typed.command) && !parsed.mentions.some(({ isBot }) => isBot) ? typed : undefined;
}

export async function toInvocation(
  session: Session,
  parsed: ParsedMessage,
  typed: TypedCommand,
): Promise<Invocation> {
  const { host, me, directory } = session;
  const { id, place, authorId, parentId, mentions, files } = parsed;
  const spec = host.commands.find(({ name }) => name === typed.command);

  const namesMember = spec?.options.some((option) => option.namesMember);
  // Asking for the rights first caches the group, so that its name costs no further call.
  const [may, names, member, quote] = await Promise.all([
    directory.rightsOf(place, authorId),
    directory.namesOf(place),
    directory.member(authorId),
    spec && quoteFor(session, parsed, spec),
  ]);
  const subject = subjectOf(lineOf(session, parsed), host.commands, {
    author: member.name,
    files,
    repliedTo: quote,
  });
  const earlier = spec?.messageMenu && !isMenuOnly(spec) && quote?.id && session.quotes.parentOf(quote.id);
  const targetRepliesTo = earlier ? await fetchQuote(session, parsed, earlier) : undefined;
  const invocation = { id, ...typed, place, member, may, names, ...subject, targetRepliesTo };
  if (!namesMember) return invocation;

  const mentioned = mentions.find((mention) => mention.id !== me.id);
  const repliedTo = await authorRepliedTo(session, parentId, quote);
  const withIds = lineOf(session, parsed, (mention) => ` ${mention.id} `);
  const { options } = host.parse(withIds, repliedTo?.id) ?? typed;
  const named = [mentioned, repliedTo].find((one) => one && Object.values(options).includes(one.id));
  return { ...invocation, options, named: named && { id: named.id, name: named.name } };
}

async function fetchQuote(
  { quotes }: Session,
  { authorId, place }: ParsedMessage,
  id: string,
): Promise<Quote | undefined> {
  const [quote] = await quotes.askedBy(authorId, place, id);
  return quote === UNREAD ? undefined : quote;
}

/** The message that a command replies to. It costs a call, so it is fetched only if the command needs it. */
async function quoteFor(
  session: Session,
  parsed: ParsedMessage,
  spec: CommandSpec,
): Promise<Quote | undefined> {
  const { parentId: id, files } = parsed;
  if (!id) return undefined;
  const authorId = session.messageIndex.authorOf(id);
  const needsContent = spec.messageMenu || (takesFile(spec) && files.length === 0);
  const needsAuthor = spec.options.some((option) => option.namesMember) || (spec.readsReply && !authorId);
  const fetched = needsContent || needsAuthor ? await fetchQuote(session, parsed, id) : undefined;
  const isOwn = authorId === undefined ? undefined : authorId === session.me.id;
  return fetched ?? { id, author: UNREAD.author, isOwn, text: "", files: [] };
}

/** Where the message cannot be fetched, its author may still be known from when it was sent. */
async function authorRepliedTo(
  { me, messageIndex, directory }: Session,
  parentId: string | undefined,
  quote: Quote | undefined,
): Promise<Pick<Member, "id" | "name"> | undefined> {
  if (quote?.authorId) return quote.isByBot ? undefined : { id: quote.authorId, name: quote.author };
  const id = parentId && messageIndex.authorOf(parentId);
  return id && id !== me.id && isPerson(id) ? directory.member(id) : undefined;
}
