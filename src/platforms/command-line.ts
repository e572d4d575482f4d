import type { Button, CommandSpec } from "./platform.js";

/**
 * Reads a typed command, for platforms without forms. Options are written `name:value`, and text before
 * any name belongs to the first: `/trace full`, `/settings timezone:北京 language:en`, `/history export`.
 */
export function parseCommandLine(
  line: string,
  commands: readonly CommandSpec[],
): Pick<Button, "command" | "options"> | undefined {
  const [, name, rest = ""] = /^\/([a-z_]+)(?:\s+([\s\S]*))?$/i.exec(line.trim()) ?? [];
  if (name === undefined) return undefined;
  const command = name.toLowerCase();
  const specs = commands.find((spec) => spec.name === command)?.options ?? [];
  const [first] = specs;
  if (!first) return { command, options: {} };

  const names = specs.map((spec) => spec.name).join("|");
  // Only the leading name may go without a colon: further on it could be a word of the value.
  const marked = specs.length > 1 ? rest.replace(new RegExp(`^(${names})(?:\\s+(?![:：=])|$)`), "$1:") : rest;
  const start = specs.length > 1 ? "(?:^|\\s)" : "^";
  const [leading = "", ...named] = marked.split(new RegExp(`${start}(${names})\\s*[:：=]`));
  const given = [first.name, leading, ...named];

  const options: Record<string, string> = {};
  for (let index = 0; index < given.length; index += 2) {
    const spec = specs.find((option) => option.name === given[index]) ?? first;
    const typed = given[index + 1]?.trim() ?? "";
    const onlyChoice = index > 0 && spec.choices?.length === 1 ? spec.choices[0] : undefined;
    const choice = typed
      ? spec.choices?.find(({ value, label }) => isOneOf(typed, [value, ...Object.values(label)]))
      : onlyChoice;
    const value = choice?.value ?? typed;
    if (value) options[spec.name] = value;
  }
  return { command, options };
}

function isOneOf(typed: string, words: readonly string[]): boolean {
  return words.some((word) => word.toLowerCase() === typed.toLowerCase());
}
