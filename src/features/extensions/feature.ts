import { existsSync } from "node:fs";
import type { Feature, Resource } from "../../conversation/feature.js";

/** The operator's tools: their own modules and MCP servers. Each part is loaded only if it is set up. */
export const extensions: Feature = {
  async open({ config, variables: env, network: { fetch }, log }): Promise<Resource> {
    const { TOOL_MODULES, MCP_CONFIG: configPath, OPERATOR_IDS: operatorIds } = config;
    const own =
      TOOL_MODULES.length > 0 ? await (await import("./own-tools.js")).loadOwnTools(TOOL_MODULES) : [];
    const mcp = existsSync(configPath)
      ? await (await import("./mcp/connect.js")).connectMcp({ configPath, operatorIds, fetch, env, log })
      : undefined;
    return { tools: () => [...own, ...(mcp?.tools() ?? [])], close: async () => mcp?.close() };
  },
};
