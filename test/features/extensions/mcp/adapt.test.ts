import { expect, it } from "vitest";
import { adaptTool } from "../../../../src/features/extensions/mcp/adapt.js";
import { toolContext } from "../../../support/tool-context.js";

const EVENTS = { events: ["爬山", "读书会"] };

it.each([
  ["beside a sentence", "找到 2 个活动。", EVENTS, `找到 2 个活动。\n${JSON.stringify(EVENTS)}`],
  ["once if the text repeats it", JSON.stringify(EVENTS, null, 2), EVENTS, JSON.stringify(EVENTS, null, 2)],
  ["once if it only wraps the text", "爬山", { result: "爬山" }, "爬山"],
  ["if it holds more than the text", "2", { count: 2, next: "b" }, '2\n{"count":2,"next":"b"}'],
])("gives the model structured data %s", async (_name, text, structuredContent, expected) => {
  const remote = { name: "events" };
  const call = async () => ({ content: [{ type: "text", text }], structuredContent });
  const offer = { name: "mcp_club__events", remote, input: { schema: {}, originalNames: new Map() } };
  const tool = adaptTool(offer as never, { config: {}, tools: [remote], call } as never, []);
  expect((await tool.run({}, toolContext())).content).toBe(expected);
});
