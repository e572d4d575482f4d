import { describe, expect, test } from "vitest";
import { acceptableSchema } from "../../src/features/extensions/mcp/schema.js";
import type { ToolSpec } from "../../src/models/model.js";
import { startBot } from "../support/bot.js";
import type { RecordedRequest } from "../support/model-server/types.js";
import { moonshot } from "../support/model-server/upstreams.js";
import { claude, gpt, relay, TOOLS } from "./harness.js";

const refuse = (message: string, status = 400) => ({ error: { status, message } });
const external = (name: string, properties: object, more: object = {}): ToolSpec => ({
  name,
  description: "A tool.",
  inputSchema: { type: "object", properties, ...more },
  isExternal: true,
});

const DAY = { type: "string", format: "date" };
const TREE = {
  type: "object",
  properties: { kids: { type: "array", items: { $ref: "#/definitions/a~1b" } } },
};

describe.each([
  ["an operator's own tool", (schema: ToolSpec["inputSchema"]) => schema],
  ["an MCP tool", (schema: ToolSpec["inputSchema"]) => acceptableSchema(schema).schema],
])("Moonshot takes the schema of %s at once, and nothing is lost, with", (_kind, offered) => {
  test.each([
    ["older definitions", { from: { $ref: "#/definitions/Day" } }, { definitions: { Day: DAY } }],
    [
      "a reference to a property",
      { "从 哪天": DAY, to: { $ref: "#/properties/%E4%BB%8E%20%E5%93%AA%E5%A4%A9" } },
      {},
    ],
    ["a reference into a definition", { to: { $ref: "#/$defs/a/items" } }, { $defs: { a: { items: DAY } } }],
    ["nested definitions", { a: { $defs: { d: DAY }, items: { $ref: "#/properties/a/$defs/d" } } }, {}],
    ["recursion", { day: DAY, tree: { $ref: "#/definitions/a~1b" } }, { definitions: { "a/b": TREE } }],
    [
      "a type beside a choice",
      { day: { type: "string", anyOf: [{ format: "date" }, { anyOf: [{ const: "now" }] }] } },
      {},
    ],
    ["booleans and tuples", { any: true, pair: { type: "array", items: [DAY] }, none: { items: false } }, {}],
    ["references that lead nowhere", { day: DAY, a: { $ref: "other.json" }, b: { $ref: "#/%" } }, {}],
  ])("%s", async (_name, properties, more) => {
    const { server, ask } = await relay("kimi-k3", { provider: "moonshot" });
    server.respondWith((seen) => moonshot(seen) ?? "ok");
    const tool = external("plan", properties, more);
    await ask({ tools: [{ ...tool, inputSchema: offered(tool.inputSchema) }] });
    expect(server.requests).toHaveLength(1);
    const sent = JSON.stringify(server.requests[0]?.body.tools);
    expect(sent).toContain(JSON.stringify(DAY));
    if ("to" in properties) expect(sent).toMatch(/"to":\{"\$ref":"#\/\$defs\//);
  });
});

test("two definitions with one name stay apart", async () => {
  const { server, ask } = await relay("any");
  server.script("ok");
  const properties = { a: { $ref: "#/$defs/id" }, b: { $ref: "#/definitions/id" } };
  const defined = { $defs: { id: { type: "string" } }, definitions: { id: { type: "integer" } } };
  await ask({ tools: [external("plan", properties, defined)] });
  expect(server.requests[0]?.body.tools?.[0]?.function.parameters).toEqual({
    type: "object",
    properties: { a: { $ref: "#/$defs/id" }, b: { $ref: "#/$defs/id_" } },
    $defs: { id: { type: "string" }, id_: { type: "integer" } },
  });
});

test("Moonshot takes the bot's own tools as they are", async () => {
  const { server, model } = await relay("kimi-k3", { provider: "moonshot" });
  server.respondWith((seen) => moonshot(seen) ?? "ok");
  const bot = await startBot({ realModel: model, settings: { MODEL_PRICES: "kimi-k3=0" } });
  expect(await bot.ask("hello")).toBe("ok");
  expect(server.requests).toHaveLength(1);
});

describe("a tool that the provider still refuses", () => {
  const good = Array.from({ length: 12 }, (_, n) => external(`good_${n}`, { day: DAY }));
  const bad = external(
    "flagged",
    { effort: { type: "string", pattern: "^\\p{L}+$" } },
    { required: ["effort"] },
  );
  const tools = [...TOOLS, ...good.slice(0, 3), bad, ...good.slice(3)];
  const others = tools.filter((tool) => tool !== bad).map(({ name }) => name);
  const hasPattern = ({ body }: RecordedRequest) => JSON.stringify(body).includes('"pattern":');

  describe.each([
    ["Claude", claude, refuse("tools.5.custom.input_schema: JSON schema is invalid.")],
    [
      "OpenAI",
      gpt,
      refuse("Invalid schema for function 'flagged': In context=('properties', 'effort'), not a 'regex'."),
    ],
    [
      "Gemini",
      () => relay("any"),
      refuse(`Unknown name "pattern" at 'tools[0].function_declarations[5].parameters'`),
    ],
    [
      "Moonshot",
      () => relay("any"),
      refuse("tools.function.parameters is not a valid moonshot flavored json schema"),
    ],
    ["llama.cpp", () => relay("any"), refuse("JSON schema conversion failed: unsupported escape", 500)],
    ["a server that gives no reason", () => relay("any"), refuse("Param Incorrect")],
  ])("at %s", (_provider, start, refusal) => {
    test("is offered with a plain schema, and its whole one in words", async () => {
      const { server, ask } = await start();
      server.respondWith((seen: RecordedRequest) => (hasPattern(seen) ? refusal : "ok"));
      for (const _ of [1, 2]) await ask({ tools });
      expect(server.requests.map(({ status }) => status)).toEqual([refusal.error.status, 200, 200]);
      expect(server.requests[2]?.tools).toEqual(tools.map(({ name }) => name));
      expect(JSON.stringify(server.requests[2]?.body)).toContain('\\"pattern\\":');
    });

    test("is left out if that does not help, and in the end it alone", async () => {
      const { server, ask } = await start();
      server.respondWith((seen: RecordedRequest) => (seen.tools.includes("flagged") ? refusal : "ok"));
      for (let turn = 0; turn < 5; turn++) {
        await ask({ tools });
        expect(server.requests.at(-1)?.tools).toEqual(expect.arrayContaining(["calculate", "get_weather"]));
      }
      const before = server.requests.length;
      await ask({ tools });
      expect(server.requests.slice(before).map((seen) => seen.tools)).toEqual([others]);
    });
  });

  test("changes no other tool if Moonshot's path points to it", async () => {
    const { server, ask } = await relay("kimi-k3");
    server.respondWith((seen) => moonshot(seen) ?? "ok");
    const endless = external("endless", {
      chain: { properties: { next: { $ref: "#" } }, required: ["next"] },
    });
    await ask({ tools: [...good, endless] });
    const changed = server.requests[1]?.body.tools?.filter((tool) => tool.function.description !== "A tool.");
    expect(changed?.map((tool) => tool.function.name)).toEqual(["endless"]);
  });

  test("is found when it used to be taken, and when it is one of several", async () => {
    const { server, ask } = await relay("any");
    server.script("ok");
    const banned = ["calculate", "good_0", "good_7"];
    server.respondWith((seen) =>
      seen.tools.some((name) => banned.includes(name)) ? refuse("A tool's schema is invalid.") : "ok",
    );
    for (let turn = 0; turn < 12; turn++) expect((await ask({ tools })).stop).toBe("end");
    const rest = tools.map(({ name }) => name).filter((name) => !banned.includes(name));
    expect(server.requests.slice(-2).map((seen) => seen.tools)).toEqual([rest, rest]);
  });

  test("is not made up: a rejection that no tool has caused stands, and costs no tool", async () => {
    const { server, ask } = await relay("any");
    server.respondWith(({ allText }) => (allText.includes("hi") ? refuse("Param Incorrect") : "ok"));
    await expect(ask({ tools })).rejects.toMatchObject({ kind: "rejected" });
    expect(server.requests.length).toBeLessThan(10);
    await ask({ tools, current: [{ role: "user", content: [{ type: "text", text: "ok" }] }] });
    expect(server.requests.at(-1)?.body.tools).toEqual(server.requests[0]?.body.tools);
  });
});
