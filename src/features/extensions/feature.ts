import { existsSync } from "node:fs";
import { type Check, type Finding, ok } from "../../base/errors.js";
import { networkOf } from "../../base/net/network.js";
import type { Variables } from "../../config/environment.js";
import type { Config } from "../../config/schema.js";
import type { Feature, Parts } from "../../conversation/feature.js";
import { mcpTexts } from "./mcp/setup-texts.js";
import { ownToolTexts } from "./texts.js";

/** The operator's tools: their own modules and MCP servers. Each part is loaded only if it is set up. */
export const extensions: Feature = {
  name: "extensions",
  async open({ config, variables: env, network: { fetch }, log, access }): Promise<Parts> {
    const { TOOL_MODULES, MCP_CONFIG: configPath } = config;
    const isOperator = access.isOperator.bind(access);
    const own =
      TOOL_MODULES.length > 0 ? await (await import("./own-tools.js")).loadOwnTools(TOOL_MODULES) : [];
    const mcp = existsSync(configPath)
      ? await (await import("./mcp/connect.js")).connectMcp({ configPath, isOperator, fetch, env, log })
      : undefined;
    return { tools: () => () => [...own, ...(mcp?.tools() ?? [])], close: async () => mcp?.close() };
  },
  checks: (config, env) => [
    mcpCheck(config, env),
    ...(config.TOOL_MODULES.length > 0 ? [ownToolsCheck(config)] : []),
  ],
};

function mcpCheck(config: Config, env: Variables): Check {
  const { MCP_CONFIG: configPath } = config;
  return {
    title: mcpTexts().title,
    dependsOn: ["MCP_CONFIG", "HTTPS_PROXY"],
    async run(): Promise<Finding[]> {
      const { fetch } = await networkOf(config);
      const findings = await (await import("./mcp/check.js")).checkMcp({ configPath, fetch, env });
      return findings.length > 0 ? findings : [ok(mcpTexts().none(configPath))];
    },
  };
}

function ownToolsCheck({ TOOL_MODULES }: Config): Check {
  return {
    title: ownToolTexts().title,
    dependsOn: ["TOOL_MODULES"],
    async run(): Promise<Finding[]> {
      const tools = await (await import("./own-tools.js")).loadOwnTools(TOOL_MODULES);
      return [ok(ownToolTexts().loaded(tools.map(({ name }) => name).join(", ")))];
    },
  };
}
