import type { Button } from "./message.js";

/** The short string that a platform keeps with a button and hands back on a press. */
export function encodeButton(button: Button): string {
  return `${button.command}?${new URLSearchParams(button.options)}`;
}

export function decodeButton(data: string): Pick<Button, "command" | "options"> {
  const [command = "", query = ""] = data.split("?", 2);
  return { command, options: Object.fromEntries(new URLSearchParams(query)) };
}
