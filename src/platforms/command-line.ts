import {
  type CommandSpec,
  type Invocation,
  isMenuOnly,
  type OptionSpec,
  type TypedCommand,
  takesFile,
} from "./command.js";
import type { Button, FileRef, Quote } from "./message.js";

const LINE = /^[/／](\S+)(.*)$/s;
/** `[label](address)`, `label (address)`, and an address in angle brackets or backticks. */
const LINK_FORMS = [
  /^\[.*\]\((https?:\/\/\S+)\)$/,
  /^.+ \((https?:\/\/\S+)\)$/,
  /^[<`](https?:\/\/\S+)[>`]$/,
];

/** Discord shows a switch as True or False, and members type what they have seen there. */
const YES = ["true", "yes", "是"];
const NO = ["false", "no", "否"];

type NamesOf = (option: OptionSpec) => string[];

interface Given {
  spec: OptionSpec;
  typed: string;
}

/**
 * Reads a typed command, for platforms without forms. Options are written `name:value`, and text before
 * any name belongs to the first: `/trace full`, `/settings timezone:北京 language:en`, `/提醒 取消 a1b2c3`.
 * @param repliedTo the id of the member whose message the command replies to
 */
export function parseCommandLine(
  line: string,
  commands: readonly CommandSpec[],
  repliedTo?: string,
): TypedCommand | undefined {
  const called = readName(line, commands);
  if (!called) return undefined;
  const { rest, ...name } = called;
  const specs = commands.find((spec) => spec.name === name.command)?.options ?? [];
  return { ...name, options: readOptions(rest, specs, !!name.typedIn, repliedTo) };
}

interface Surroundings {
  /** The name of the member who typed it. */
  author: string;
  /** The files that came with the command. */
  files: FileRef[];
  /** The message that it replies to, with no text or files if it cannot be read. */
  repliedTo?: Quote | undefined;
}

/** The message and the files that a typed command acts on. For want of a message, that is the text after its name. */
export function subjectOf(
  line: string,
  commands: readonly CommandSpec[],
  { author, files, repliedTo }: Surroundings,
): Pick<Invocation, "target" | "files"> {
  const { command, rest: text } = readName(line, commands) ?? {};
  const spec = commands.find(({ name }) => name === command);
  if (spec && isMenuOnly(spec)) {
    if (repliedTo?.text || repliedTo?.files.length) return { target: repliedTo };
    return { target: text ? { author, text, files: [] } : undefined };
  }
  const offered = files.length > 0 ? files : (repliedTo?.files ?? []);
  return {
    target: spec?.messageMenu || spec?.readsReply ? repliedTo : undefined,
    ...(takesFile(spec) && offered.length > 0 && { files: offered }),
  };
}

/** What to type in place of pressing a button. */
export function typedForm({ command, options }: Button): string {
  return [`/${command}`, ...Object.entries(options).map(([name, value]) => `${name}:${value}`)].join(" ");
}

function readName(
  line: string,
  commands: readonly CommandSpec[],
): (Omit<TypedCommand, "options"> & { rest: string }) | undefined {
  const [, word, after = ""] = LINE.exec(line.trim()) ?? [];
  if (!word) return undefined;
  // A Chinese keyboard may give full-width letters.
  const narrow = word.normalize("NFKC").toLowerCase();
  if (/^[a-z_]\w*$/.test(narrow)) return { command: narrow, rest: after.trim() };
  for (const spec of commands) {
    const { name, typedAs, options } = spec;
    if (!typedAs) continue;
    // Chinese has no spaces, so a required argument may follow the name directly. Otherwise /重置密码 is not /重置.
    const needsWords = (options[0]?.required && !options[0].namesMember) || isMenuOnly(spec);
    const [script, other] = (["zh-CN", "zh-TW"] as const).filter((one) =>
      needsWords ? word.startsWith(typedAs[one]) : word === typedAs[one],
    );
    if (!script) continue;
    const runOn = word.slice(typedAs[script].length).replace(/^[:：，,]/, "");
    return { command: name, typedIn: other ? "zh" : script, rest: `${runOn}${after}`.trim() };
  }
  return undefined;
}

function readOptions(
  rest: string,
  specs: readonly OptionSpec[],
  isChinese: boolean,
  repliedTo: string | undefined,
): Record<string, string> {
  // Neither a role nor a file can be typed.
  const first = specs.find((spec) => !spec.namesRole && !spec.takesFile) ?? specs[0];
  if (!first) return {};
  // Options' Chinese names count only after a command's Chinese name.
  const namesOf: NamesOf = ({ name, typedAs }) => [name, ...Object.values((isChinese && typedAs) || {})];
  const given = withTrailingName(splitAtNames(rest, first, specs, namesOf), specs, namesOf);

  const options: Record<string, string> = {};
  for (const [index, { spec, typed }] of given.entries()) {
    const value = typed ? readValue(spec, typed) : index > 0 && valueOfBareName(spec);
    if (value && !spec.takesFile) options[spec.name] = value;
  }
  if (!first.namesMember) return options;
  const isNamed = given.slice(1).some(({ spec }) => spec === first);
  return withMemberFirst(options, specs, isNamed ? undefined : repliedTo);
}

/** Undefined for a "no" to an option that can only be on. */
function readValue({ choices = [], takesAddress }: OptionSpec, typed: string): string | undefined {
  const chosen = choices.find(({ value, label }) => isOneOf(typed, [value, ...Object.values(label)]));
  if (chosen) return chosen.value;
  const offered = (wanted: string): string | undefined =>
    choices.find(({ value }) => value === wanted)?.value;
  if (offered("on") && isOneOf(typed, YES)) return "on";
  if (offered("on") && isOneOf(typed, NO)) return offered("off");
  return takesAddress ? bareAddress(typed) : typed;
}

function valueOfBareName({ choices, whenBare }: OptionSpec): string | undefined {
  return choices?.length === 1 ? choices[0]?.value : whenBare;
}

/** What stands before any name, and then what follows each name. */
function splitAtNames(
  rest: string,
  first: OptionSpec,
  specs: readonly OptionSpec[],
  namesOf: NamesOf,
): Given[] {
  const names = specs.flatMap(namesOf).join("|");
  // Only the leading name may go without a colon: further on it could be a word of the value.
  const leading = new RegExp(`^(${names})(?:\\s+(?![:：=])|(?=https?://)|$)`);
  const marked = specs.length > 1 ? rest.replace(leading, "$1:") : rest;
  const start = specs.length > 1 ? "(?<=^|[\\s。？！，；])" : "^";

  const given: Given[] = [];
  let [current, from] = [first, 0];
  for (const found of marked.matchAll(new RegExp(`${start}(${names})\\s*[:：=]`, "gi"))) {
    const { 0: label, 1: word = "", index } = found;
    const spec = specs.find((option) => isOneOf(word, namesOf(option)));
    if (!spec) continue;
    // A sentence begins with a capital, and in Chinese without a space.
    const isExact = namesOf(spec).includes(word) && !/\S/.test(marked.charAt(index - 1));
    const isNew = spec !== current && !given.some((one) => one.spec === spec && one.typed);
    const endsProse = isNew && (spec.isProse || spec.choices);
    if (!(isExact || spec.isProse) || (current.isProse && index > 0 && !endsProse)) continue;
    given.push({ spec: current, typed: marked.slice(from, index).trim() });
    [current, from] = [spec, index + label.length];
  }
  return [...given, { spec: current, typed: marked.slice(from).trim() }];
}

/**
 * In `/knowledge add https://example.com here`, the last word can be no part of an address or a file. A flag
 * may follow any value but prose.
 */
function withTrailingName(given: Given[], specs: readonly OptionSpec[], namesOf: NamesOf): Given[] {
  const last = given.at(-1);
  if (!last || last.spec.isProse) return given;
  const word = last.typed.split(/[\s，]/).at(-1) ?? "";
  const spec = specs.find((option) => option.choices?.length === 1 && isOneOf(word, namesOf(option)));
  if (!spec || !(last.spec.takesAddress || last.spec.takesFile || spec.isFlag)) return given;
  return [
    ...given.slice(0, -1),
    { ...last, typed: last.typed.slice(0, -word.length).trim() },
    { spec, typed: "" },
  ];
}

/** A chat app may make a link with a label out of a pasted address. */
function bareAddress(typed: string): string {
  return LINK_FORMS.map((form) => form.exec(typed)?.[1]).find(Boolean) ?? typed;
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
  // An explicit member wins over the one replied to. A short number or word is not an id, but the next option.
  const isNamed =
    repliedTo === undefined || /^(@.+|([a-z]+:)?(-?\d{5,}|[\w-]{20,}))$/.test(word.normalize("NFKC"));
  const [member, rest] = isNamed ? [word, after] : [repliedTo, typed];
  const next = others.find(({ name }) => options[name] === undefined);
  if (!member || (rest && !next)) return options;
  return { ...options, [first.name]: member, ...(rest && next && { [next.name]: rest }) };
}

function isOneOf(typed: string, words: readonly string[]): boolean {
  return words.some((word) => word.toLowerCase() === typed.toLowerCase());
}
