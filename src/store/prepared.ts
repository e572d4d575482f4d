import type { Compilable, CompiledQuery, ExpressionWrapper, QueryResult } from "kysely";
import { LRUCache } from "lru-cache";
import { expressionBuilder } from "./library.js";
import type { Db, Schema } from "./schema.js";

/** The input as a statement's builder sees it. It can place a string, number or null, but not read it. */
export type Placeholders<Input> = [NonNullable<Input>] extends [boolean]
  ? Input
  : [NonNullable<Input>] extends [object]
    ? { [Key in keyof Input]: Placeholders<Input[Key]> }
    : ExpressionWrapper<Schema, never, Exclude<Input, undefined>> | Extract<Input, undefined>;

/** The input that those stand for. */
type Values<Given> =
  Given extends ExpressionWrapper<Schema, never, infer Value>
    ? Value
    : { readonly [Key in keyof Given]: Values<Given[Key]> };

const MAX_SHAPES = 64;

class Placeholder {
  constructor(readonly index: number) {}
}

/**
 * For the statements that every turn or poll runs, since Kysely takes longer to build one than SQLite to run it.
 * It is built once for each shape of input: its booleans, its lists' lengths, and what is undefined.
 */
export function prepared<Given, Row, Rows = unknown>(
  build: (db: Db<Rows>, input: Given) => Compilable<Row>,
): (db: Db<Rows>, input: Values<Given>) => Promise<QueryResult<Row>> {
  const statements = new LRUCache<string, CompiledQuery<Row>>({ max: MAX_SHAPES });
  return (db, input) => {
    const values: unknown[] = [];
    const shape = mapValues(input, (value) => values.push(value) - 1);
    const key = db.getExecutor().adapter.constructor.name + JSON.stringify(shape);
    let statement = statements.get(key);
    if (!statement) {
      const placeholders = mapValues(shape, (index) =>
        expressionBuilder().val(new Placeholder(Number(index))),
      );
      statement = build(db, placeholders as Given).compile();
      statements.set(key, statement);
    }
    const parameters = statement.parameters.map((one) =>
      one instanceof Placeholder ? values[one.index] : one,
    );
    return db.executeQuery({ ...statement, parameters });
  };
}

function mapValues(input: unknown, map: (value: unknown) => unknown): unknown {
  if (input === undefined || typeof input === "boolean") return input;
  if (input === null || typeof input !== "object") return map(input);
  if (Array.isArray(input)) return input.map((item) => mapValues(item, map));
  return Object.fromEntries(Object.entries(input).map(([key, item]) => [key, mapValues(item, map)]));
}
