// The message and the files that a command acts on.
import { type CommandSpec, type Invocation, isMenuOnly, takesFile } from "./command.js";
import type { FileRef, Quote } from "./message.js";

interface Surroundings {
  /** The files that came with the command. */
  files: FileRef[];
  /** The message that it replies to, with no text or files if it cannot be read. */
  repliedTo: Quote | undefined;
  /** From `quoteAfterName`. */
  words: Quote | undefined;
}

export function subjectOf(
  spec: CommandSpec | undefined,
  { files, repliedTo, words }: Surroundings,
): Pick<Invocation, "target" | "files"> {
  if (spec && isMenuOnly(spec))
    return { target: repliedTo?.text || repliedTo?.files.length ? repliedTo : words };
  const offered = files.length > 0 ? files : (repliedTo?.files ?? []);
  return {
    target: spec?.messageMenu || spec?.readsReply ? repliedTo : undefined,
    ...(takesFile(spec) && offered.length > 0 && { files: offered }),
  };
}

/** A press on a button under one of the bot's messages counts as a reply to that message. */
export function subjectOfPress(
  commands: readonly CommandSpec[],
  command: string,
  messageId: string,
): Pick<Invocation, "target"> {
  if (!commands.find(({ name }) => name === command)?.readsReply) return {};
  return { target: { id: messageId, author: "", isOwn: true, isByBot: true, text: "", files: [] } };
}
