import { isObject } from "../../../base/json.js";
import { follow, portableSchema, SCHEMA_LISTS, type Schema, TYPES } from "../../../models/schemas.js";
import { hashedName } from "./names.js";
import { mcpTexts } from "./setup-texts.js";

// One schema that a model API refuses fails every request, so whatever they are known to refuse is
// rewritten or loosened. The server still checks the arguments against its own schema.

const MAX_DEPTH = 32;
const MAX_LENGTH = 20_000;
const PROPERTY_NAME = /^[\w.-]{1,64}$/;
const SCHEMA_MAPS = new Set(["properties", "patternProperties", "$defs"]);
const SUBSCHEMAS = new Set(["items", "additionalProperties", "propertyNames", "contains", "not"]);

export interface InputSchema {
  schema: Schema;
  /** The server's names for the arguments that had to be renamed. */
  originalNames: Map<string, string>;
}

/** Throws a RangeError for a schema that is too large or too deep. */
export function acceptableSchema(original: Schema): InputSchema {
  if (JSON.stringify(original).length > MAX_LENGTH) {
    throw new RangeError(mcpTexts().longSchema(MAX_LENGTH));
  }
  const root = clean(portableSchema(original), 0);
  const { properties, required } = flatten(root, root, new Set());
  const originalNames = new Map<string, string>();
  const rename = (name: string): string => {
    if (PROPERTY_NAME.test(name)) return name;
    originalNames.set(hashedName(name, name), name);
    return hashedName(name, name);
  };
  const { $defs, additionalProperties } = root;
  const schema = {
    type: "object",
    properties: Object.fromEntries([...properties].map(([name, property]) => [rename(name), property])),
    ...(required.length > 0 && { required: [...new Set(required)].map(rename) }),
    ...(additionalProperties !== undefined && { additionalProperties }),
    ...(isObject($defs) && { $defs }),
  };
  return { schema, originalNames };
}

/** Drops what is not valid in draft 2020-12. */
function clean(schema: unknown, depth: number): Schema {
  if (depth > MAX_DEPTH) throw new RangeError(mcpTexts().deepSchema(MAX_DEPTH));
  if (!isObject(schema)) return {};
  const child = (value: unknown): Schema => clean(value, depth + 1);
  const entries = Object.entries(schema).flatMap(([key, value]): [string, unknown][] => {
    if (SCHEMA_MAPS.has(key)) {
      const members = Object.entries(isObject(value) ? value : {});
      return [[key, Object.fromEntries(members.map(([name, member]) => [name, child(member)]))]];
    }
    if (SCHEMA_LISTS.has(key)) return [[key, [value].flat().map(child)]];
    if (SUBSCHEMAS.has(key)) return [[key, typeof value === "boolean" ? value : child(value)]];
    return isValidKeyword(key, value) ? [[key, value]] : [];
  });
  return Object.fromEntries(entries);
}

function isValidKeyword(key: string, value: unknown): boolean {
  if (/^(exclusive)?(min|max)(imum|Length|Items|Properties)$|^multipleOf$/i.test(key))
    return typeof value === "number";
  if (/^(title|description|format|pattern)$/.test(key)) return typeof value === "string";
  if (key === "type") return [value].flat().length > 0 && [value].flat().every((type) => TYPES.has(type));
  if (key === "required") return Array.isArray(value) && value.every((name) => typeof name === "string");
  if (key === "enum" || key === "examples") return Array.isArray(value) && value.length > 0;
  return key === "$ref" || key === "default" || key === "const";
}

/** The APIs take no choice or reference at the top, so the arguments of every branch are listed together. */
function flatten(
  schema: Schema,
  root: Schema,
  seen: Set<Schema>,
): { properties: Map<string, unknown>; required: string[] } {
  const properties = new Map(Object.entries(schema.properties ?? {}));
  const required = [...((schema.required ?? []) as string[])];
  seen.add(schema);
  const always = [follow(schema.$ref, root), schema.allOf].flat();
  for (const branch of [...always, schema.anyOf, schema.oneOf].flat()) {
    if (!isObject(branch) || seen.has(branch)) continue;
    const flat = flatten(branch, root, seen);
    for (const [name, property] of flat.properties) {
      const earlier = properties.get(name) ?? property;
      const isSame = JSON.stringify(earlier) === JSON.stringify(property);
      properties.set(name, isSame ? property : { anyOf: [earlier, property] });
    }
    if (always.includes(branch)) required.push(...flat.required);
  }
  return { properties, required };
}
