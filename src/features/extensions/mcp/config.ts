import { dirname, resolve } from "node:path";
import {
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
} from "jsonc-parser";
import { z } from "zod";
import { SetupError } from "../../../base/errors.js";
import { readTextFile, type Variables } from "../../../config/environment.js";
import { readId } from "../../../config/id-fields.js";
import { inOperatorsLanguage } from "../issues.js";
import { mcpTexts } from "./setup-texts.js";

const MAX_SERVERS = 50;

/** Operators always belong to an audience. */
function audience(): z.ZodType<Audience> {
  const ids = z.array(z.string().refine((id) => readId(id) === id, mcpTexts().roleId));
  return z
    .union([z.enum(["operators", "everyone"]), ids], { error: mcpTexts().audience })
    .default("operators");
}

function serverSchema(env: Variables): z.ZodType<Server> {
  const scalar = z.union([z.string(), z.number(), z.boolean()], { error: mcpTexts().text }).transform(String);
  const expanded = scalar.transform((text, context) =>
    text.replace(/\$\{(?:env:)?(\w+)\}/g, (_reference, name: string) => {
      if (env[name] === undefined) context.addIssue(mcpTexts().unsetVariable(name));
      return env[name] ?? "";
    }),
  );
  const header = expanded.pipe(z.string().regex(/^[\t -~]*$/, mcpTexts().ascii));
  return z
    .object({
      type: z
        .string()
        .regex(/^(stdio|http|streamable[-_]?http)$/i, mcpTexts().type)
        .optional(),
      command: z.string().trim().min(1).optional(),
      args: z.array(scalar).default([]),
      env: z.record(z.string(), expanded).default({}),
      cwd: z.string().default("."),
      url: expanded.pipe(z.url({ protocol: /^https?$/, error: mcpTexts().url })).optional(),
      headers: z.record(z.string(), header).default({}),
      openTo: audience(),
      approvers: audience(),
      tools: z.array(z.string()).optional(),
      timeoutSeconds: z.number().positive().max(3600).default(60),
    })
    .refine(({ command, url }) => (command === undefined) !== (url === undefined), mcpTexts().commandOrUrl);
}

export type Audience = "operators" | "everyone" | string[];

interface Server {
  command?: string | undefined;
  args: string[];
  env: Record<string, string>;
  cwd: string;
  url?: string | undefined;
  headers: Record<string, string>;
  openTo: Audience;
  approvers: Audience;
  /** The only tools to offer, by the server's own names. */
  tools?: string[] | undefined;
  timeoutSeconds: number;
}

export interface ServerConfig extends Server {
  name: string;
  /** Keys of other programs, or misspelt ones. */
  ignoredKeys: string[];
}

const OPTIONAL_KEYS = ["type", "command", "url", "tools", "disabled", "description"];

const fileSchema = z.object({
  mcpServers: z.record(z.string(), z.looseObject({ disabled: z.unknown().optional() }).catch({})),
});

/** The enabled servers; none if there is no file. Throws a SetupError that names every fault. */
export function readMcpConfig(path: string, env: Variables): ServerConfig[] {
  const text = readTextFile(path);
  if (text === undefined) return [];
  const tree = parse(path, text);
  const file = fileSchema.safeParse(getNodeValue(tree));
  if (!file.success) throw new SetupError(mcpTexts().shape(path));

  const schema = serverSchema(env);
  const servers: ServerConfig[] = [];
  const faults: string[] = [];
  for (const [name, entry] of Object.entries(file.data.mcpServers)) {
    if (entry.disabled === true) continue;
    const lineAt = (keys: PropertyKey[]): string =>
      lineOf(text, findNodeAtLocation(tree, ["mcpServers", name, ...(keys as JSONPath)]));
    if ((entry.disabled ?? false) !== false) faults.push(mcpTexts().disabled(name) + lineAt(["disabled"]));
    const { data, error } = schema.safeParse(entry, inOperatorsLanguage());
    faults.push(
      ...(error?.issues ?? []).map(
        ({ path: keys, message }) => `${[name, ...keys].join(".")}: ${message}${lineAt(keys)}`,
      ),
    );
    if (!data) continue;
    const ignoredKeys = Object.keys(entry).filter((key) => !(key in data) && !OPTIONAL_KEYS.includes(key));
    servers.push({ ...data, name, cwd: resolve(dirname(path), data.cwd), ignoredKeys });
  }
  if (servers.length > MAX_SERVERS) faults.push(mcpTexts().tooManyServers(MAX_SERVERS));
  if (faults.length > 0) throw new SetupError([mcpTexts().correct(path), ...faults].join("\n  "));
  return servers;
}

/** Editors allow comments and trailing commas in this file, so they are allowed here. */
function parse(path: string, text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  if (tree && errors.length === 0) return tree;
  throw new SetupError(mcpTexts().notJson(path, lineOf(text, errors[0])));
}

/** A fault is shown by its line and never quoted, as the file may hold secrets. */
function lineOf(text: string, place: { offset: number } | undefined): string {
  return place ? mcpTexts().atLine(text.slice(0, place.offset).split("\n").length) : "";
}
