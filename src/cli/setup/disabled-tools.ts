// A misspelt name in DISABLED_TOOLS would leave its tool on.

import { type Check, type Finding, ok, warning } from "../../base/errors.js";
import { createLogger } from "../../base/log.js";
import { networkOf } from "../../base/net/network.js";
import { SECOND } from "../../base/time/clock.js";
import type { Variables } from "../../config/environment.js";
import type { Config } from "../../config/schema.js";
import { MCP_PREFIX } from "../../features/extensions/mcp/names.js";
import { cliTexts } from "../texts.js";

const MCP_WAIT_MS = 20 * SECOND;

/** Features make their tools only for a running bot, so a test keeps this list true. */
export const BUILT_IN_TOOLS: readonly string[] = [
  "add_duration_to_datetime",
  "ask_staff",
  "calculate",
  "cancel_reminder",
  "chinese_calendar",
  "forget_fact",
  "get_current_datetime",
  "get_weather",
  "list_reminders",
  "move_reminders",
  "read_recent_messages",
  "read_url",
  "remember",
  "schedule_job",
  "search_history",
  "search_knowledge",
  "search_web",
  "set_reminder",
  "set_timezone",
];

export function disabledToolsCheck(config: Config, variables: Variables): Check {
  const { DISABLED_TOOLS: disabled } = config;
  return {
    title: "DISABLED_TOOLS",
    dependsOn: ["TOOL_MODULES", "MCP_CONFIG", "HTTPS_PROXY"],
    async run(): Promise<Finding[]> {
      const { loadOwnTools } = await import("../../features/extensions/own-tools.js");
      const namesMcp = disabled.some((name) => name.startsWith(MCP_PREFIX));
      // Modules and servers that fail are reported by their own checks.
      const added = [
        ...(await loadOwnTools(config.TOOL_MODULES).catch(() => [])),
        ...(namesMcp ? await mcpTools(config, variables).catch(() => []) : []),
      ];
      const known = [...BUILT_IN_TOOLS, ...added.map(({ name }) => name)];
      const unknown = disabled.filter((name) => !known.includes(name));
      if (unknown.length === 0) return [ok(cliTexts().toolsOff(disabled.join(", ")))];
      return [warning(cliTexts().noSuchTool(unknown.join(", ")), cliTexts().toolsAre(known.join(", ")))];
    },
  };
}

async function mcpTools(config: Config, env: Variables): Promise<readonly { name: string }[]> {
  const { connectMcp } = await import("../../features/extensions/mcp/connect.js");
  const mcp = await connectMcp({
    configPath: config.MCP_CONFIG,
    isOperator: () => false,
    fetch: (await networkOf(config)).fetch,
    log: createLogger("silent"),
    env,
    waitMs: MCP_WAIT_MS,
  });
  const tools = mcp.tools();
  await mcp.close();
  return tools;
}
