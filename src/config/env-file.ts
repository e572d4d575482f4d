// The syntax of .env. The usual parsers skip a line that they cannot read without a word, cut a value at
// any #, and give no positions by which a file could be edited.

/** One line, or several if a quoted value spans them. Together their `source` is the whole file. */
export type EnvLine = { number: number; source: string } & (
  | { kind: "setting"; name: string; value: string; comment: string }
  | { kind: "comment" | "unreadable" | "unclosed" }
);

// Also takes lines copied from a shell, and what word processors and Chinese keyboards make of them.
const NAME = /^\s*(?:export\s+|set\s+|\$env:)?([A-Za-z_][\w.-]*)\s*(?:[=＝：]|:\s)\s*/;
const COMMENT = /^\s*([#＃;]|\/\/|$)/;
const QUOTED = /("(?:\\.|[^"\\])*\\?"|'[^']*'|`[^`]*`|“[^“”]*”|‘[^‘’]*’)([^\S\n]*(?:#[^\n]*)?)(?=\n|$)/sy;
const CLOSING_QUOTES: Record<string, string> = { '"': '"', "'": "'", "`": "`", "“": "”", "‘": "’" };
const WINDOWS_PATH = /^([A-Za-z]:|\.{1,2})\\|^\\\\\w/;

export function readEnvLines(text: string): EnvLine[] {
  const lines: EnvLine[] = [];
  for (let start = 0, number = 1; start < text.length; ) {
    const line = readLine(text, start, number);
    lines.push(line);
    start += line.source.length + 1;
    number += line.source.split("\n").length;
  }
  return lines;
}

function readLine(text: string, start: number, number: number): EnvLine {
  const end = text.indexOf("\n", start);
  const source = text.slice(start, end === -1 ? undefined : end);
  const [lead, name] = NAME.exec(source) ?? [];
  if (!lead || !name) return { number, source, kind: COMMENT.test(source) ? "comment" : "unreadable" };

  QUOTED.lastIndex = start + lead.length;
  const [whole, quoted, comment = ""] = QUOTED.exec(text) ?? [];
  if (quoted) return { number, source: lead + whole, kind: "setting", name, value: unquote(quoted), comment };

  // As in a shell, # opens a comment only after a space, so a password may hold one.
  const bare = source.slice(lead.trimEnd().length);
  const commentAt = bare.search(/\s#|$/);
  const value = bare.slice(0, commentAt).trim();
  const closing = CLOSING_QUOTES[value.charAt(0)];
  if (closing && !value.includes(closing, 1)) return { number, source, kind: "unclosed" };
  const inner = closing && value.endsWith(closing) ? value.slice(1, -1) : value;
  return { number, source, kind: "setting", name, value: inner, comment: bare.slice(commentAt) };
}

/** Takes off the quotes of a value that is one quoted string, as a line of the file would lose them. */
export function withoutQuotes(value: string): string {
  QUOTED.lastIndex = 0;
  const [whole, quoted] = QUOTED.exec(value) ?? [];
  return quoted && whole === value ? unquote(quoted) : value;
}

function unquote(quoted: string): string {
  const inner = quoted.slice(1, -1);
  if (!quoted.startsWith('"') || WINDOWS_PATH.test(inner)) return inner;
  return inner.replace(/\\([n"\\])/g, (_, escaped: string) => (escaped === "n" ? "\n" : escaped));
}

/** Single quotes come first, since Docker Compose reads the same file and expands $ in the others. */
function quote(value: string): string {
  if (/^[\w.,:/@=+%-]*$/.test(value)) return value;
  return value.includes("'") ? `"${value.replace(/["\\]/g, "\\$&")}"` : `'${value}'`;
}

/** Sets the values where the file has them, or else at its end, and leaves every other line as it is. */
export function editEnvFile(text: string, values: Readonly<Record<string, string>>): string {
  const missing = new Map(Object.entries(values));
  const lines = readEnvLines(text).map((line) => {
    if (line.kind !== "setting" || !Object.hasOwn(values, line.name)) return line.source;
    missing.delete(line.name);
    const prefix = /^\s*export\s/.test(line.source) ? "export " : "";
    return `${prefix}${line.name}=${quote(values[line.name] ?? "")}${line.comment.replace(/^#/, " #")}`;
  });
  const added = [...missing].map(([name, value]) => `${name}=${quote(value)}`);
  return `${[...lines, ...added].join("\n")}\n`;
}
