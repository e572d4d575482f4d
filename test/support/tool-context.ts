import type { ToolContext } from "../../src/agent/tool.js";

export function toolContext(overrides: Partial<ToolContext> = {}): ToolContext {
  return {
    member: { id: "1", name: "Mei", roles: [] },
    place: { platform: "test", channel: "10", parents: [], server: "100", route: 0 },
    locale: "en",
    timeZone: "UTC",
    now: () => Date.parse("2030-03-15T12:00:00Z"),
    signal: new AbortController().signal,
    effectId: "turn:0:0",
    ...overrides,
  };
}
