import { stat } from "node:fs/promises";
import nodeModule from "node:module";
import { pathToFileURL } from "node:url";
import { z } from "zod";
import { TOOL_NAME, type Tool, type ToolContext, type ToolOutput } from "../../agent/tool.js";
import { messageOf, SetupError } from "../../base/errors.js";
import { abortable, withDeadline } from "../../base/flow/async.js";
import { HOUR, SECOND } from "../../base/time/clock.js";
import { inOperatorsLanguage } from "./issues.js";
import { MCP_PREFIX } from "./mcp/names.js";
import { resolve } from "./package-alias.js";
import { ownToolTexts } from "./texts.js";

const LOAD_TIMEOUT_MS = 30 * SECOND;

const callable = z.custom((value) => typeof value === "function", {
  error: () => ownToolTexts().notAFunction,
});
const toolSchema = z.object({
  name: z
    .string()
    .regex(TOOL_NAME, { error: () => ownToolTexts().badName })
    .refine((name) => !name.startsWith(MCP_PREFIX), { error: () => ownToolTexts().reservedName(MCP_PREFIX) }),
  description: z.string().trim().min(1),
  inputSchema: z.object({ type: z.literal("object") }),
  recovery: z.enum(["safe", "keyed", "never"]),
  timeoutMs: z.number().positive().max(HOUR),
  service: z.string(),
  isOpenTo: callable.optional(),
  mayApprove: callable.optional(),
  run: callable,
});
const outputSchema = z.object({
  content: z.string(),
  display: z.string().optional(),
  isCredit: z.boolean().optional(),
  borrowed: z.boolean().optional(),
});

/** Loads the modules in TOOL_MODULES. Throws one SetupError that names every fault. */
export async function loadOwnTools(paths: readonly string[]): Promise<Tool[]> {
  if (paths.length > 0) aliasPackage();
  const owners = new Map<string, string>();
  const tools: Tool[] = [];
  const faults: string[] = [];
  for (const path of paths) {
    try {
      for (const tool of toolsIn(await importDefault(path))) {
        const owner = owners.get(tool.name);
        if (owner) faults.push(ownToolTexts().nameTaken(path, tool.name, owner));
        owners.set(tool.name, path);
        tools.push(withCheckedOutput(tool));
      }
    } catch (error) {
      faults.push(`${path}: ${messageOf(error)}`);
    }
  }
  if (faults.length > 0) throw new SetupError([ownToolTexts().correct, ...faults].join("\n  "));
  return tools;
}

let isAliased = false;

function aliasPackage(): void {
  if (isAliased) return;
  isAliased = true;
  // Node 20 has only the older form, which runs hooks on a thread of their own.
  const { registerHooks } = nodeModule as { registerHooks?: (hooks: { resolve: typeof resolve }) => void };
  if (registerHooks) registerHooks({ resolve });
  else nodeModule.register("./package-alias.js", import.meta.url);
}

async function importDefault(path: string): Promise<unknown> {
  const file = await stat(path).catch(() => undefined);
  if (!file?.isFile()) throw new Error(ownToolTexts().noFile(process.cwd()));
  try {
    const loading: Promise<{ default?: unknown }> = import(pathToFileURL(path).href);
    return (await withDeadline(LOAD_TIMEOUT_MS, undefined, (signal) => abortable(loading, signal))).default;
  } catch (error) {
    const hint = error instanceof SyntaxError ? ownToolTexts().mustBeModule : "";
    throw new Error(ownToolTexts().notLoaded(messageOf(error).replace(/\.$/, ""), hint));
  }
}

function toolsIn(exported: unknown): Tool[] {
  const candidates = [exported].flat();
  const isDefined = (one: unknown): boolean =>
    typeof one === "object" && one !== null && "inputSchema" in one;
  if (candidates.length === 0 || !candidates.every(isDefined)) {
    throw new Error(ownToolTexts().badExport);
  }
  const issues = candidates.flatMap(
    (candidate) => toolSchema.safeParse(candidate, inOperatorsLanguage()).error?.issues ?? [],
  );
  if (issues.length > 0)
    throw new Error(issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; "));
  return candidates as Tool[];
}

/** Plain JavaScript can return anything, and what a tool returns is stored. */
function withCheckedOutput(tool: Tool): Tool {
  return {
    ...tool,
    isExternal: true,
    async run(input: unknown, context: ToolContext): Promise<ToolOutput> {
      const output = outputSchema.safeParse(await tool.run(input, context));
      if (!output.success) throw new TypeError(`${tool.name} must return a string or { content, display? }.`);
      return output.data;
    },
  };
}
