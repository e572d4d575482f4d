import { type Finding, failure, ok, SetupError, warning } from "../../../base/errors.js";
import { readMcpConfig, type ServerConfig } from "./config.js";
import type { McpOptions } from "./connect.js";
import { chooseOffers, MAX_TOOLS } from "./offers.js";
import { mcpTexts } from "./setup-texts.js";

type Options = Omit<McpOptions, "log" | "isOperator">;

const CHECK_WAIT_MS = 20_000;

/** Reads the file and connects once to each server. Without a file there is nothing to report. */
export async function checkMcp(options: Options): Promise<Finding[]> {
  let configs: ServerConfig[];
  try {
    configs = readMcpConfig(options.configPath, options.env);
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    return [failure(error.message, mcpTexts().seeDocs)];
  }
  const findings = configs.map(async (config) => [
    await checkConnection(config, options),
    ...checkKeys(config),
  ]);
  return (await Promise.all(findings)).flat();
}

async function checkConnection(
  config: ServerConfig,
  { fetch, waitMs = CHECK_WAIT_MS }: Options,
): Promise<Finding> {
  const { Session } = await import("./session.js");
  const session = new Session(config, fetch);
  const server = mcpTexts().server(config.name);
  try {
    await session.connect(waitMs);
    const { offers, leftOut } = chooseOffers(config, await session.listTools(), MAX_TOOLS);
    const detail = mcpTexts().offers(server, offers.length);
    if (leftOut.length === 0) return ok(detail);
    return warning(mcpTexts().leftOut(detail, leftOut.join("; ")), mcpTexts().listTools);
  } catch (error) {
    const [fault, fix] = explain(error, config);
    return failure(mcpTexts().failed(server, fault), fix);
  } finally {
    await session.close();
  }
}

/** Goes by codes, since a message may quote a URL with its key. */
function explain(error: unknown, { command, cwd }: ServerConfig): [fault: string, fix: string] {
  const { code, status, name } = error as { code?: unknown; status?: unknown; name?: unknown };
  if (command && (code === "ENOENT" || code === "EACCES")) {
    return [mcpTexts().cannotStart(command, cwd), mcpTexts().install];
  }
  if (command) return [mcpTexts().stopped, mcpTexts().runByHand];
  if (status === 401 || status === 403 || name === "UnauthorizedError") {
    return [mcpTexts().unauthorized, mcpTexts().putToken];
  }
  const fault = typeof status === "number" ? mcpTexts().answered(status) : mcpTexts().unreachable;
  return [fault, mcpTexts().checkUrl];
}

function checkKeys({ name, ignoredKeys }: ServerConfig): Finding[] {
  if (ignoredKeys.length === 0) return [];
  return [warning(mcpTexts().ignored(name, ignoredKeys.join(", ")), mcpTexts().checkSpelling)];
}
