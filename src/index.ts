// What an operator's own tool module needs. docs/own-tools.md shows its use.

export { z } from "zod";
export type { Locale } from "./i18n/catalogue.js";
export type { Member, Place } from "./platforms/place.js";
export type { Recovery, Tool, ToolContext, ToolDefinition, ToolOutput } from "./tools/tool.js";
export { defineTool, ToolError } from "./tools/tool.js";
