import fc from "fast-check";
import { expect, it } from "vitest";
import { TOOL_NAME } from "../../../../src/agent/tool.js";
import { toolName } from "../../../../src/features/extensions/mcp/names.js";
import { acceptableSchema } from "../../../../src/features/extensions/mcp/schema.js";

it("gives different tools different valid names", () => {
  const name = fc.string({ unit: fc.constantFrom("a", "_", "__", ".", "字", "x".repeat(40)), maxLength: 3 });
  fc.assert(
    fc.property(fc.uniqueArray(fc.tuple(name, name), { selector: String, minLength: 30 }), (pairs) => {
      const names = pairs.map(([server, tool]) => toolName(server, tool));
      expect(new Set(names.filter((one) => TOOL_NAME.test(one))).size).toBe(pairs.length);
    }),
  );
});

it("merges choices and references at the top", () => {
  const $defs = { base: { properties: { id: { type: "string" } }, required: ["id"], $ref: "#" } };
  const oneOf = [
    { properties: { by: { const: "a" } }, required: ["by"] },
    { properties: { by: { const: "b" } } },
  ];
  expect(
    acceptableSchema({ $schema: "draft-07", $defs, allOf: [{ $ref: "#/$defs/base" }], oneOf }).schema,
  ).toEqual({
    type: "object",
    properties: { id: { type: "string" }, by: { anyOf: [{ const: "a" }, { const: "b" }] } },
    required: ["id"],
    $defs,
  });
});

it("mends old and broken keywords, but not properties that share their names", () => {
  const properties = {
    type: { type: "int", required: true, minimum: 1, exclusiveMinimum: true, description: null },
    pair: { type: "array", items: [{ type: "number" }] },
    $ref: { $ref: "#/$defs/missing" },
  };
  expect(Object.values(acceptableSchema({ properties }).schema.properties as object)).toEqual([
    { minimum: 1 },
    { type: "array", prefixItems: [{ type: "number" }], items: {} },
    {},
  ]);
});

it("refuses a schema that is too long or too deep", () => {
  expect(() => acceptableSchema({ description: "x".repeat(20_000) })).toThrow("longer");
  expect(() =>
    acceptableSchema(
      Array(40)
        .fill(0)
        .reduce((items) => ({ items }), {}),
    ),
  ).toThrow("deep");
});
