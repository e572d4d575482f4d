import { ToolError } from "../errors.js";
import { clip } from "../text/clip.js";
import { resolveTimeZone } from "./zones.js";

/** The zone that a tool call names. */
export function requireTimeZone(name: string): string {
  const zone = resolveTimeZone(name);
  if (zone) return zone;
  throw new ToolError(
    `"${clip(name, 60)}" is not one known time zone. Use an IANA id such as Asia/Shanghai.`,
  );
}
