// What an operator's own tool module needs. docs/tools.md shows its use.

export { z } from "zod";
export type { Recovery, Tool, ToolContext, ToolDefinition, ToolOutput } from "./agent/tool.js";
export { defineTool } from "./agent/tool.js";
export { ToolError } from "./base/errors.js";
export type { Locale } from "./base/locale/catalogue.js";
export type { Member, Place } from "./base/place.js";
