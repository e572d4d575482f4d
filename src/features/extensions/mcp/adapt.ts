import { isDeepStrictEqual } from "node:util";
import type { CallToolResult, ContentBlock, Tool as RemoteTool } from "@modelcontextprotocol/client";
import type { Tool, ToolContext, ToolOutput } from "../../../agent/tool.js";
import { ToolError } from "../../../base/errors.js";
import { isListed } from "../../../base/id-list.js";
import { isObject, parseJson } from "../../../base/json.js";
import type { Member, Place } from "../../../base/place.js";
import { clip, wellFormed } from "../../../base/text/clip.js";
import { SECOND } from "../../../base/time/clock.js";
import type { Audience } from "./config.js";
import type { Offer } from "./offers.js";
import type { McpServer } from "./server.js";

const MAX_DESCRIPTION = 2000;

function isReadOnly(tool: RemoteTool): boolean {
  return tool.annotations?.readOnlyHint === true;
}

export function adaptTool(
  { name, remote, input }: Offer,
  server: McpServer,
  isOperator: (place: Place, member: Member) => boolean,
): Tool {
  const { config } = server;
  const belongsTo =
    (audience: Audience) =>
    (member: Member, place: Place): boolean =>
      audience === "everyone" ||
      isOperator(place, member) ||
      (audience !== "operators" && isListed(audience, place.platform, [member.id, ...member.roles]));

  return {
    name,
    description: wellFormed(clip(remote.description?.trim() || remote.title || name, MAX_DESCRIPTION)),
    inputSchema: input.schema,
    isExternal: true,
    recovery: isReadOnly(remote) ? "safe" : "never",
    timeoutMs: config.timeoutSeconds * SECOND,
    service: `mcp:${config.name}`,
    isOpenTo: belongsTo(config.openTo),
    ...(!isReadOnly(remote) && { mayApprove: belongsTo(config.approvers) }),
    async run(raw: unknown, { signal }: ToolContext): Promise<ToolOutput> {
      if (!isObject(raw)) throw new ToolError("The arguments must be a JSON object.");
      // A turn keeps the tools that it started with, and this one may since have come to need approval.
      const current = server.tools.find((tool) => tool.name === remote.name);
      if (!current || (isReadOnly(remote) && !isReadOnly(current))) {
        throw new ToolError("The server has withdrawn or changed this tool.");
      }
      const named = Object.entries(raw).map(([key, value]) => [input.originalNames.get(key) ?? key, value]);
      const result = await server.call(remote.name, Object.fromEntries(named), signal);
      if (result.isError) throw new ToolError(describeResult(result));
      return { content: describeResult(result) };
    },
  };
}

function describeResult({ content, structuredContent }: CallToolResult): string {
  const parts = content.map(describeBlock);
  if (structuredContent !== undefined && !isSaidIn(content, structuredContent)) {
    parts.push(JSON.stringify(structuredContent));
  }
  return wellFormed(parts.join("\n")).trim() === "" ? "(no output)" : wellFormed(parts.join("\n"));
}

/** Most servers repeat the data as text: whole, or as the one value that they wrapped in an object. */
function isSaidIn(content: readonly ContentBlock[], data: unknown): boolean {
  const said = content.flatMap((block) => (block.type === "text" ? [block.text, parseJson(block.text)] : []));
  const values = isObject(data) ? Object.values(data) : [];
  const forms = values.length === 1 ? [data, ...values] : [data];
  return forms.some((form) => [content, ...said].some((other) => isDeepStrictEqual(form, other)));
}

function describeBlock(block: ContentBlock): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "resource_link":
      return `[Resource ${block.name}: ${block.uri}]`;
    case "resource":
      return "text" in block.resource
        ? block.resource.text
        : `[Binary resource left out: ${block.resource.uri}]`;
    default:
      return `[Left out, because only text is passed on: ${block.mimeType}]`;
  }
}
