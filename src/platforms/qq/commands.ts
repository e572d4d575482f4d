// Typed commands. QQ has no other kind.
import type { Host, Incoming, Invocation } from "../platform.js";
import type { Directory } from "./directory.js";
import type { Message } from "./events.js";
import { isForward, textOf } from "./incoming.js";

/** Undefined for ordinary text, which includes a forwarded command and one for another bot. */
export function toInvocation(
  message: Message,
  { id, place, member, text, quotes: [quote], addressed, isAddressedByReply }: Incoming,
  host: Host,
  directory: Directory,
): Invocation | undefined {
  if (isForward(message)) return undefined;
  // QQ puts a mention of the quoted member before a reply.
  const content = quote ? withoutOpeningMention(message.content, quote.authorId) : message.content;
  const line = quote ? textOf({ ...message, content }, directory) : text;
  const repliedTo = quote?.isByBot ? undefined : quote?.authorId;
  const asWritten = host.parse(line, repliedTo);
  if (!asWritten) return undefined;
  const spec = host.commands.find(({ name }) => name === asWritten.command);
  const namesAnotherBot = message.mentions.some((user) => user.isBot && !directory.isBot(user));
  if ((!addressed || isAddressedByReply) && (!spec || namesAnotherBot)) return undefined;

  const option = spec?.options.find(({ namesMember }) => namesMember);
  // With its platform before it, an id is not mistaken for the option that follows.
  const withIds = textOf({ ...message, content }, directory, (id) => ` ${place.platform}:${id} `);
  const typed = (option && host.parse(withIds, repliedTo)) ?? asWritten;
  const namedId = option && typed.options[option.name]?.replace(`${place.platform}:`, "");
  const isModerator = place.server === undefined || directory.isModerator(place, member.id) === true;
  const ownText = line.replace(/^\S+\s*/, "");
  return {
    id,
    command: typed.command,
    options: { ...typed.options, ...(option && namedId && { [option.name]: namedId }) },
    place,
    member,
    may: { manageMessages: isModerator, manageServer: isModerator },
    target: quote ?? (ownText ? { author: member.name, text: ownText, files: [] } : undefined),
    named: namedId ? directory.memberOf(namedId) : undefined,
  };
}

function withoutOpeningMention(content: string, id: string | undefined): string {
  return content.replace(/^(\s*<@[\w-]+>)+/, (mentions) => mentions.replace(`<@${id}>`, ""));
}
