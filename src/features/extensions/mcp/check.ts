import { type Finding, SetupError } from "../../../base/errors.js";
import { readMcpConfig, type ServerConfig } from "./config.js";
import type { McpOptions } from "./connect.js";
import { chooseOffers, MAX_TOOLS } from "./offers.js";

type Options = Omit<McpOptions, "log">;

const CHECK_WAIT_MS = 20_000;

/** Reads the file and connects once to each server. Without a file there is nothing to report. */
export async function checkMcp(options: Options): Promise<Finding[]> {
  let configs: ServerConfig[];
  try {
    configs = readMcpConfig(options.configPath, options.env ?? process.env);
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    return [{ status: "failure", detail: error.message, fix: "docs/mcp.md describes the file." }];
  }
  const findings = configs.map(async (config) => [
    await checkConnection(config, options),
    ...checkSettings(config, options),
  ]);
  return (await Promise.all(findings)).flat();
}

async function checkConnection(
  config: ServerConfig,
  { fetch, waitMs = CHECK_WAIT_MS }: Options,
): Promise<Finding> {
  const { Session } = await import("./session.js");
  const session = new Session(config, fetch);
  const server = `MCP server "${config.name}"`;
  try {
    await session.connect(waitMs);
    const { offers, leftOut } = chooseOffers(config, await session.listTools(), MAX_TOOLS);
    const detail = `${server} offers ${offers.length} tool(s).`;
    if (leftOut.length === 0) return { status: "ok", detail };
    return {
      status: "warning",
      detail: `${detail} Left out: ${leftOut.join("; ")}.`,
      fix: 'List the tools that you want under "tools".',
    };
  } catch (error) {
    const [fault, fix] = explain(error, config);
    return { status: "failure", detail: `${server} ${fault}.`, fix };
  } finally {
    await session.close();
  }
}

/** Goes by codes, since a message may quote a URL with its key. */
function explain(error: unknown, { command, cwd }: ServerConfig): [fault: string, fix: string] {
  const { code, status, name } = error as { code?: unknown; status?: unknown; name?: unknown };
  if (command && (code === "ENOENT" || code === "EACCES")) {
    return [
      `cannot start "${command}" in ${cwd}`,
      'Install it. "command" is the program alone; the rest goes in "args".',
    ];
  }
  if (command)
    return ["stopped or did not answer in time", "Run its command in a terminal to see what it prints."];
  if (status === 401 || status === 403 || name === "UnauthorizedError") {
    return ["refused the credentials", 'Put a valid token in "headers".'];
  }
  const fault = typeof status === "number" ? `answered HTTP ${status}` : "could not be reached";
  return [fault, 'Check that it runs, and that "url" is its streamable HTTP endpoint.'];
}

function checkSettings(
  { name, ignoredKeys, openTo, approvers }: ServerConfig,
  { operatorIds }: Options,
): Finding[] {
  const findings: Finding[] = [];
  if (ignoredKeys.length > 0) {
    const detail = `MCP server "${name}" has settings that are ignored: ${ignoredKeys.join(", ")}.`;
    findings.push({ status: "warning", detail, fix: "Remove them, or check their spelling in docs/mcp.md." });
  }
  if (operatorIds.length === 0 && [openTo, approvers].includes("operators")) {
    const [action, key] = openTo === "operators" ? ["use", "openTo"] : ["approve calls to", "approvers"];
    const detail = `Nobody may ${action} MCP server "${name}".`;
    findings.push({
      status: "warning",
      detail,
      fix: `Put your user id in OPERATOR_IDS, or set its "${key}".`,
    });
  }
  return findings;
}
