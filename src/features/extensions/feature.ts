import { existsSync } from "node:fs";
import type { Tool } from "../../agent/tool.js";
import type { Logger } from "../../base/log.js";
import type { Network } from "../../base/net/network.js";
import type { Variables } from "../../config/environment.js";
import type { Config } from "../../config/schema.js";
import { searchKnowledgeTool } from "../knowledge/feature.js";
import { openKnowledge } from "../knowledge/knowledge.js";

/** The operator's tools: their own modules, the knowledge folder and MCP servers. */
export interface Extensions {
  /** MCP servers may change theirs at any time. */
  tools(): readonly Tool[];
  close(): Promise<void>;
}

/** Each part is loaded only if it is set up. */
export async function openExtensions(
  config: Config,
  env: Variables,
  network: Network,
  log: Logger,
): Promise<Extensions> {
  const own =
    config.TOOL_MODULES.length > 0
      ? await (await import("./own-tools.js")).loadOwnTools(config.TOOL_MODULES)
      : [];
  const knowledge = await openKnowledge({ folder: config.KNOWLEDGE_DIR, dataDir: config.DATA_DIR, log });
  const fixed = knowledge ? [...own, searchKnowledgeTool(knowledge)] : own;

  const options = {
    configPath: config.MCP_CONFIG,
    operatorIds: config.OPERATOR_IDS,
    fetch: network.fetch,
    env,
    log,
  };
  const mcp = existsSync(config.MCP_CONFIG)
    ? await (await import("./mcp/connect.js")).connectMcp(options)
    : undefined;
  return {
    tools: () => [...fixed, ...(mcp?.tools() ?? [])],
    close: async () => void (await Promise.all([knowledge?.close(), mcp?.close()])),
  };
}
