import { createHash } from "node:crypto";
import { TOOL_NAME } from "../../../agent/tool.js";

/** No other tool's name starts with this. */
export const MCP_PREFIX = "mcp_";

/** A valid name made from `name`, with a hash of `identity` to stand for what was lost. */
export function hashedName(name: string, identity: string): string {
  const hash = createHash("sha256").update(identity).digest("hex").slice(0, 8);
  return `${name.replace(/[^\w-]+/g, "_").slice(0, 55)}_${hash}`;
}

/** Depends on nothing but the two names, so it outlasts restarts and changes to other tools. */
export function toolName(server: string, tool: string): string {
  const name = `${MCP_PREFIX}${server}__${tool}`;
  const isAmbiguous = `${server}_`.includes("__");
  return TOOL_NAME.test(name) && !isAmbiguous ? name : hashedName(name, JSON.stringify([server, tool]));
}
