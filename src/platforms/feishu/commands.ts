// Feishu has no slash commands, so they are typed.

import type { Invocation } from "../command.js";
import { quoteAfterName } from "../command-line.js";
import type { Heard } from "./incoming.js";
import { type Mention, spell } from "./mentions.js";
import type { Session } from "./session.js";

/** The text without the bot's mention, wherever that stands. */
function lineOf({ me }: Session, { text, mentions }: Heard, write: (member: Mention) => string): string {
  return spell(text, mentions, (mention) => (mention.id === me.id ? "" : write(mention)));
}

/** Undefined for ordinary text, and for a command that may be meant for another bot. */
export async function toInvocation(session: Session, heard: Heard): Promise<Invocation | undefined> {
  const { host, me, directory, quotes } = session;
  const { id, place, authorId, parentId, mentions, callsBot } = heard;
  const line = lineOf(session, heard, ({ name }) => `@${name}`);
  const typed = host.parse(line);
  if (!typed) return undefined;
  const spec = host.commands.find(({ name }) => name === typed.command);
  if (!callsBot && (!host.knows(typed.command) || mentions.some(({ isBot }) => isBot))) return undefined;

  const namesMember = spec?.options.some((option) => option.namesMember);
  // The rights come first, so that the names need no call of their own.
  const [may, names, member, [quote] = []] = await Promise.all([
    directory.rightsOf(place, authorId),
    directory.namesOf(place),
    directory.member(authorId),
    parentId && (namesMember || spec?.messageMenu) ? quotes.askedBy(authorId, parentId) : undefined,
  ]);
  const target = quote ?? quoteAfterName(line, host.commands, member.name);
  const invocation = { id, ...typed, place, member, may, names, target };
  if (!namesMember) return invocation;

  const mentioned = mentions.find((mention) => mention.id !== me.id);
  const repliedTo =
    quote?.authorId && !quote.isByBot ? { id: quote.authorId, name: quote.author } : undefined;
  const withIds = lineOf(session, heard, (mention) => ` ${mention.id} `);
  const { options } = host.parse(withIds, repliedTo?.id) ?? typed;
  const named = [mentioned, repliedTo].find((one) => one && Object.values(options).includes(one.id));
  return { ...invocation, options, named: named && { id: named.id, name: named.name } };
}
