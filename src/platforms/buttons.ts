import type { CommandSpec, Invocation } from "./command.js";
import type { Button } from "./message.js";

/** The short string that a platform keeps with a button and hands back on a press. */
export function encodeButton(button: Button): string {
  return `${button.command}?${new URLSearchParams(button.options)}`;
}

export function decodeButton(data: string): Pick<Button, "command" | "options"> {
  const [command = "", query = ""] = data.split("?", 2);
  return { command, options: Object.fromEntries(new URLSearchParams(query)) };
}

/** What a press asks for. It counts as a reply to the bot's message that holds the button. */
export function readPress(
  data: string,
  id: string,
  commands: readonly CommandSpec[],
): Pick<Invocation, "command" | "options" | "target" | "pressed"> {
  const press = { ...decodeButton(data), pressed: true };
  if (!commands.find(({ name }) => name === press.command)?.readsReply) return press;
  return { ...press, target: { id, author: "", isOwn: true, isByBot: true, text: "", files: [] } };
}
