// Typed commands. QQ has no other kind.

import type { Invocation } from "../command.js";
import { subjectOf } from "../command-line.js";
import type { Incoming, Quote } from "../message.js";
import type { Host } from "../platform.js";
import { textOf, untaggedMentions } from "./content.js";
import type { Directory } from "./directory.js";
import type { Message } from "./events.js";
import { isForward } from "./incoming.js";
import { quoteOf } from "./quotes.js";

/** Undefined for ordinary text, which includes a forwarded command and one for another bot. */
export function toInvocation(
  message: Message,
  { id, place, member, locale, files, addressed, isAddressedByReply }: Incoming,
  host: Host,
  directory: Directory,
): Invocation | undefined {
  if (isForward(message)) return undefined;
  const quote = quoteOf(message, directory);
  const lineWith = (show: (id: string) => string): string =>
    textOf(message.content, directory, (mentioned, isOpening) => {
      // QQ puts a mention of the quoted member before a reply.
      const isNoArgument = directory.isBot({ id: mentioned }) || (isOpening && mentioned === quote?.authorId);
      return isNoArgument ? "" : show(mentioned);
    });
  const line = lineWith((mentioned) => `@${directory.memberOf(mentioned).name}`);
  const asWritten = host.parse(line);
  if (!asWritten) return undefined;
  const namesAnotherBot = message.mentions.some((user) => user.isBot && !directory.isBot(user));
  if (!addressed && !host.knows(asWritten.command)) return undefined;
  if (namesAnotherBot && (!addressed || isAddressedByReply)) return undefined;

  const isModerator = place.server === undefined || directory.isModerator(place, member.id) === true;
  const spec = host.commands.find(({ name }) => name === asWritten.command);
  const invocation = {
    ...asWritten,
    id,
    place,
    member,
    locale,
    may: { manageMessages: isModerator, manageServer: isModerator },
    ...subjectOf(line, host.commands, { author: member.name, files, repliedTo: quote }),
  };
  const option = spec?.options.find(({ namesMember }) => namesMember);
  if (!option) return invocation;

  const withIds = lineWith((mentioned) => ` ${mentioned} `);
  const { mentioned, repliedTo, ...placed } = placeMentions(withIds, message, quote, directory);
  const { options } = host.parse(placed.line, mentioned ?? repliedTo) ?? asWritten;
  const namedId = options[option.name] ?? mentioned;
  if (!namedId) return { ...invocation, options };
  return {
    ...invocation,
    options: { ...options, [option.name]: namedId },
    named: directory.memberOf(namedId),
  };
}

/**
 * Puts ids in place of the mentions that came as bare names. One that the text lacks altogether is `mentioned`.
 * With several of those, nobody can tell who is meant.
 */
function placeMentions(
  line: string,
  message: Message,
  quote: Quote | undefined,
  directory: Directory,
): { line: string; mentioned?: string | undefined; repliedTo?: string | undefined } {
  const missing: string[] = [];
  let placed = line;
  // One member's name may begin with another's.
  const users = untaggedMentions(message, directory, undefined).sort((a, b) => b.name.length - a.name.length);
  for (const { id, name } of users) {
    if (name && placed.includes(`@${name}`)) placed = placed.replace(`@${name}`, ` ${id} `);
    else if (id !== quote?.authorId) missing.push(id);
  }
  if (missing.length > 0) return { line: placed, mentioned: missing.length === 1 ? missing[0] : undefined };
  return { line: placed, repliedTo: quote?.isByBot ? undefined : quote?.authorId };
}
