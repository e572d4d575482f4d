import type { Tool } from "../../../agent/tool.js";
import { waitAtMost } from "../../../base/flow/async.js";
import { inEnglish } from "../../../base/locale/operator.js";
import type { Logger } from "../../../base/log.js";
import type { Member, Place } from "../../../base/place.js";
import type { Variables } from "../../../config/environment.js";
import { adaptTool } from "./adapt.js";
import { readMcpConfig } from "./config.js";
import { chooseOffers, MAX_TOOLS } from "./offers.js";

/** The bot then starts without a slow server, which goes on connecting. */
const START_WAIT_MS = 4000;

export interface McpOptions {
  configPath: string;
  isOperator(place: Place, member: Member): boolean;
  fetch: typeof globalThis.fetch;
  log: Logger;
  /** What references in the file are filled from. */
  env: Variables;
  /** How long to wait for slow servers, whose tools are added when they are ready. */
  waitMs?: number;
}

/** Rejects only with a SetupError for a bad file. Without servers, the MCP client is never loaded. */
export async function connectMcp(
  options: McpOptions,
): Promise<{ tools(): readonly Tool[]; close(): Promise<unknown> }> {
  const { configPath, isOperator, fetch, log, env, waitMs = START_WAIT_MS } = options;
  const configs = readMcpConfig(configPath, env);
  let tools: readonly Tool[] = [];
  if (configs.length === 0) return { tools: () => tools, close: () => Promise.resolve() };

  const { McpServer } = await import("./server.js");
  const servers = configs.map((config) => {
    const serverLog = log.child({ server: config.name });
    if (config.ignoredKeys.length > 0) serverLog.warn({ keys: config.ignoredKeys }, "MCP settings ignored");
    return new McpServer(config, fetch, serverLog, collectTools);
  });

  function collectTools(changed: string): void {
    const all: Tool[] = [];
    for (const server of servers) {
      const { offers, leftOut } = inEnglish(() =>
        chooseOffers(server.config, server.tools, MAX_TOOLS - all.length),
      );
      all.push(...offers.map((offer) => adaptTool(offer, server, isOperator)));
      if (leftOut.length > 0 && (server.config.name === changed || all.length === MAX_TOOLS)) {
        log.warn({ server: server.config.name, leftOut }, "MCP tools left out");
      }
    }
    tools = [...new Map(all.map((tool) => [tool.name, tool])).values()];
  }

  await waitAtMost(waitMs, Promise.all(servers.map((server) => server.firstAttempt)));
  return { tools: () => tools, close: () => Promise.all(servers.map((server) => server.close())) };
}
