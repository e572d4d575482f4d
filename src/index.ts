// What an operator's own tool module needs. docs/own-tools.md shows its use.

export { z } from "zod";
export type { Recovery, Tool, ToolContext, ToolDefinition, ToolOutput } from "./agent/tool.js";
export { defineTool, ToolError } from "./agent/tool.js";
export type { Locale } from "./base/locale/catalogue.js";
export type { Member, Place } from "./base/place.js";
