import { readFileSync } from "node:fs";
import { parse } from "dotenv";
import { messageOf, SetupError } from "../errors.js";
import { decodeText } from "../text/decode.js";

export type Variables = Readonly<Record<string, string>>;

export interface Environment {
  /** The process's variables over those of `.env`. An empty value counts as none. */
  variables: Variables;
  /** The names that `.env` sets. */
  inFile: readonly string[];
}

const MAX_BYTES = 1024 * 1024;

/** Undefined if there is no such file. */
export function readTextFile(path: string): string | undefined {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw new SetupError(`${path} cannot be read: ${messageOf(error)}`);
  }
  const text = bytes.length <= MAX_BYTES ? decodeText(bytes) : undefined;
  if (text === undefined) throw new SetupError(`${path} must be a plain text file of at most 1 MiB.`);
  return text;
}

/** Also takes what word processors and Chinese keyboards make of a line: ＝, curly quotes, odd spaces. */
export function parseEnvFile(text: string): Variables {
  const tidied = text
    .replace(/^([^\S\n]*(?:export\s+)?\w+)[^\S\n]*[=＝][^\S\n]*/gm, "$1=")
    .replace(/^([^\S\n]*(?:export\s+)?\w+=)[“‘](.*)[”’][^\S\n]*$/gm, "$1`$2`");
  return parse(tidied);
}

/** Nothing is copied into `process.env`, so child processes inherit nothing from `.env`. */
export function readEnvironment(
  path = ".env",
  processVariables: NodeJS.ProcessEnv = process.env,
): Environment {
  const file = parseEnvFile(readTextFile(path) ?? "");
  const variables: Record<string, string> = {};
  for (const source of [file, processVariables]) {
    // The proxy settings are as often spelt in lower case.
    const entries = [
      ["HTTPS_PROXY", source.https_proxy],
      ["NO_PROXY", source.no_proxy],
      ...Object.entries(source),
    ];
    for (const [name, value] of entries) if (name && value?.trim()) variables[name] = value.trim();
  }
  return { variables, inFile: Object.keys(file) };
}
