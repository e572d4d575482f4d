// Providers each take their own part of JSON Schema. Loosening a tool's schema for them is safe, since the
// tool still checks its input.

import { unescape as percentDecode } from "node:querystring";
import { isObject } from "../base/json.js";

export type Schema = Record<string, unknown>;

export const TYPES = new Set<unknown>(["object", "array", "string", "number", "integer", "boolean", "null"]);
const SCHEMA_MAPS = new Set(["properties", "patternProperties"]);
export const SCHEMA_LISTS = new Set(["anyOf", "oneOf", "allOf", "prefixItems"]);
const SUBSCHEMAS = new Set([
  "items",
  "additionalProperties",
  "propertyNames",
  "contains",
  "not",
  "if",
  "then",
  "else",
]);

/** The same schema in the forms that providers share. Moonshot is the strictest, and refuses all others. */
export function portableSchema(root: Schema): Schema {
  const names = new Map<Schema, string>();

  /** Only `#` and `#/$defs/NAME` are allowed, so every other target gets a place there. */
  function referenceTo(target: Schema, pointer: string): string {
    if (target === root) return "#";
    let name = names.get(target);
    if (name === undefined) {
      name = pointer.replace(/.*\//, "").replace(/[^\w.-]/g, "") || "_";
      while ([...names.values()].includes(name)) name += "_";
      names.set(target, name);
    }
    return `#/$defs/${name}`;
  }

  /** A `type` may not stand beside `anyOf` or `$ref`, so it is handed down to the branches. */
  function rewrite(schema: unknown, inheritedType?: unknown): Schema {
    if (!isObject(schema)) return {};
    const { $ref, $defs: _defs, definitions: _definitions, type = inheritedType, ...rest } = schema;
    const target = follow($ref, root);
    const entries = Object.entries(rest).flatMap(([key, value]): [string, unknown][] => {
      if (SCHEMA_MAPS.has(key)) return [[key, mapValues(value, rewrite)]];
      if (SCHEMA_LISTS.has(key) || (key === "items" && Array.isArray(value))) {
        if (!Array.isArray(value) || value.length === 0) return [];
        const members = value.map((member) => rewrite(member, key === "anyOf" ? type : undefined));
        return [[key === "items" ? "prefixItems" : key, members]];
      }
      const isSchema = SUBSCHEMAS.has(key) && (key === "items" || typeof value !== "boolean");
      return [[key, isSchema ? rewrite(value) : value]];
    });
    const rewritten = Object.fromEntries(entries);
    if (target) return { $ref: referenceTo(target, String($ref)), ...rewritten };
    if (type === undefined || rewritten.anyOf) return rewritten;
    // OpenAI refuses an array without `items`.
    return { type, ...rewritten, ...([type].flat().includes("array") && { items: rewritten.items ?? {} }) };
  }

  const schema = rewrite(root);
  const $defs: [string, Schema][] = [];
  // The loop also reaches the targets that are found while it runs.
  for (const [target, name] of names) $defs.push([name, rewrite(target)]);
  return $defs.length > 0 ? { ...schema, $defs: Object.fromEntries($defs) } : schema;
}

/** What a reference within the schema points to. */
export function follow(reference: unknown, root: Schema): Schema | undefined {
  if (typeof reference !== "string" || !/^#($|\/)/.test(reference)) return undefined;
  let target: unknown = root;
  for (const step of percentDecode(reference).split("/").slice(1)) {
    target = (target as Schema | undefined)?.[step.replaceAll("~1", "/").replaceAll("~0", "~")];
  }
  return isObject(target) ? target : undefined;
}

/** Only the keywords that every provider takes: no references, choices, patterns or bounds. */
export function plainSchema(schema: unknown): Schema {
  if (!isObject(schema)) return {};
  const type = [schema.type].flat().find((each) => TYPES.has(each) && each !== "null");
  const { description, enum: values, required } = schema;
  const properties = mapValues(schema.properties, plainSchema);
  return {
    ...(type !== undefined && { type }),
    ...(typeof description === "string" && { description }),
    ...(type === "string" && isTextList(values) && { enum: values }),
    ...(type === "array" && { items: plainSchema(schema.items) }),
    ...(isObject(schema.properties) && { properties }),
    ...(isTextList(required) && { required: required.filter((name) => Object.hasOwn(properties, name)) }),
  };
}

function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.length > 0 && value.every((each) => typeof each === "string");
}

function mapValues(members: unknown, change: (member: unknown) => Schema): Record<string, Schema> {
  return Object.fromEntries(
    Object.entries(isObject(members) ? members : {}).map(([name, member]) => [name, change(member)]),
  );
}
