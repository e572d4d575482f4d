import { existsSync, readFileSync } from "node:fs";
import { MEBIBYTE } from "../base/bytes.js";
import { messageOf, SetupError } from "../base/errors.js";
import { decodeText } from "../base/text/decode.js";
import { type EnvLine, readEnvLines, withoutQuotes } from "./env-file.js";
import { providerField } from "./providers.js";
import { configSchema } from "./schema.js";
import { configTexts } from "./texts.js";

export type Variables = Readonly<Record<string, string>>;

export interface Environment {
  /** The process's variables over those of `.env`. An empty value counts as none. */
  variables: Variables;
  /** The names that `.env` sets. */
  inFile: readonly string[];
  /** About the lines of `.env`. */
  faults?: readonly string[];
  warnings?: readonly string[];
}

const MAX_BYTES = MEBIBYTE;
const MAX_LINES_NAMED = 10;

/** Undefined if there is no such file. */
export function readTextFile(path: string): string | undefined {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw new SetupError(configTexts().unreadableFile(path, messageOf(error)));
  }
  if (bytes.length > MAX_BYTES) throw new SetupError(configTexts().largeFile(path));
  const text = decodeText(bytes);
  if (typeof text === "string") return text;
  const { binaryFile, unknownEncoding } = configTexts();
  throw new SetupError(text.problem === "unsupported" ? binaryFile(path) : unknownEncoding(path));
}

/** The last value of a name wins, unless it is empty. */
function variablesOf(lines: readonly EnvLine[]): Variables {
  const values = new Map<string, string>();
  for (const line of lines) {
    if (line.kind === "setting") values.set(line.name, line.value || (values.get(line.name) ?? ""));
  }
  return Object.fromEntries(values);
}

/** No message quotes a line, which might be a secret. */
function reviewLines(path: string, lines: readonly EnvLine[]): { faults: string[]; warnings: string[] } {
  const faults: string[] = [];
  const warnings: string[] = [];
  const earlier = new Map<string, string>();
  for (const line of lines) {
    const where = configTexts().line(line.number, path);
    if (line.kind === "unclosed") faults.push(configTexts().unclosedQuote(where));
    if (line.kind === "unreadable") {
      // To run without a budget or an access list that the operator meant to set is worse than to stop.
      const name = line.source.match(/\w+/g)?.find((word) => Object.hasOwn(configSchema.shape, word));
      if (name) faults.push(configTexts().unreadableLine(where, name));
      else warnings.push(configTexts().ignoredLine(where));
    }
    if (line.kind !== "setting" || !line.value) continue;
    if ((earlier.get(line.name) ?? line.value) !== line.value)
      warnings.push(configTexts().setTwice(where, line.name));
    earlier.set(line.name, line.value);
  }
  return { faults: firstFew(faults), warnings: firstFew(warnings) };
}

function firstFew(messages: string[]): string[] {
  const more = messages.length - MAX_LINES_NAMED;
  return more > 0 ? [...messages.slice(0, MAX_LINES_NAMED), configTexts().moreLines(more)] : messages;
}

/** `docker run --env-file` and Windows's `set` pass quotes on. Other programs' variables stay as they are. */
function unquoteSettings(variables: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(variables).map(([name, value = ""]) => {
      const isSetting = Object.hasOwn(configSchema.shape, name.toUpperCase()) || providerField(name);
      return [name, isSetting ? withoutQuotes(value.trim()) : value];
    }),
  );
}

/** Nothing is copied into `process.env`, so child processes inherit nothing from `.env`. */
export function readEnvironment(
  path = ".env",
  processVariables: NodeJS.ProcessEnv = process.env,
): Environment {
  const text = readTextFile(path);
  const lines = readEnvLines(text ?? "");
  const { faults, warnings } = reviewLines(path, lines);
  if (text === undefined && existsSync(`${path}.txt`)) warnings.push(configTexts().savedAsTxt(path));

  const file = variablesOf(lines);
  const variables: Record<string, string> = {};
  for (const source of [file, unquoteSettings(processVariables)]) {
    // The proxy settings are as often spelt in lower case.
    const entries = [
      ["HTTPS_PROXY", source.https_proxy],
      ["NO_PROXY", source.no_proxy],
      ...Object.entries(source),
    ];
    for (const [name, value] of entries) if (name && value?.trim()) variables[name] = value.trim();
  }
  return { variables, inFile: Object.keys(file), faults, warnings };
}
