import type { Button, CommandSpec, OptionSpec } from "./platform.js";

/**
 * Reads a typed command, for platforms without forms. Options are written `name:value`, and text before
 * any name belongs to the first: `/trace full`, `/settings timezone:北京 language:en`, `/history export`.
 * @param repliedTo the id of the member whose message the command replies to
 */
export function parseCommandLine(
  line: string,
  commands: readonly CommandSpec[],
  repliedTo?: string,
): Pick<Button, "command" | "options"> | undefined {
  const [, name, rest = ""] = /^\/([a-z_]+)(?:\s+([\s\S]*))?$/i.exec(inEnglish(line.trim(), commands)) ?? [];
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
  if (first.namesMember) {
    const isReply = repliedTo !== undefined && !named.includes(first.name);
    return { command, options: withMemberFirst(options, specs, isReply ? repliedTo : undefined) };
  }
  return { command, options };
}

/** What to type in place of pressing a button. */
export function typedForm({ command, options }: Button): string {
  return [`/${command}`, ...Object.entries(options).map(([name, value]) => `${name}:${value}`)].join(" ");
}

/** Takes the Chinese names, and the full-width letters of a Chinese keyboard. */
function inEnglish(line: string, commands: readonly CommandSpec[]): string {
  const [, word, rest = ""] = /^[/／](\S+)(.*)$/s.exec(line) ?? [];
  if (word === undefined) return line;
  for (const { name, typedAs = {}, options, messageMenu } of commands) {
    // Chinese has no spaces, but only a command that needs words may run into them: /重置密码 is no /重置.
    const needsWords = options[0]?.required || messageMenu !== undefined;
    const typed = Object.values<string>(typedAs).find((one) =>
      needsWords ? word.startsWith(one) : word === one,
    );
    if (typed) return `/${name} ${word.slice(typed.length).replace(/^[:：，,]/, "")}${rest}`;
  }
  return `/${word.normalize("NFKC")}${rest}`;
}

/** In `/block 1234 2h`, the first word is the member and the rest is the next option. A reply needs no such word. */
function withMemberFirst(
  options: Record<string, string>,
  [first, ...others]: readonly OptionSpec[],
  repliedTo: string | undefined,
): Record<string, string> {
  if (!first) return options;
  const typed = options[first.name] ?? "";
  const [, word = "", after = ""] = /^(\S*)\s*(.*)$/s.exec(typed) ?? [];
  // Whoever is named outright is meant, even in a reply. A short number is no id, but part of what follows.
  const isNamed = repliedTo === undefined || /^(@.+|([a-z]+:)?-?\d{5,})$/.test(word.normalize("NFKC"));
  const [member, rest] = isNamed ? [word, after] : [repliedTo, typed];
  const next = others.find(({ name }) => options[name] === undefined);
  if (!member || (rest && !next)) return options;
  return { ...options, [first.name]: member, ...(rest && next && { [next.name]: rest }) };
}

function isOneOf(typed: string, words: readonly string[]): boolean {
  return words.some((word) => word.toLowerCase() === typed.toLowerCase());
}
