import { describe, expect, it } from "vitest";
import { type Placeholders, prepared } from "../../src/store/prepared.js";
import type { Db } from "../../src/store/schema.js";
import { DATABASES } from "../support/postgres.js";
import { open } from "./samples.js";

describe.for(DATABASES)("a prepared statement on $name", ({ skip, fresh }) => {
  it.skipIf(skip)("is built once for each shape of input, and run with each input's values", async () => {
    const { db } = (await open(await fresh())).database;
    await db
      .insertInto("keyv")
      .values([..."abc"].map((key) => ({ key, value: key.repeat(2) })))
      .execute();
    let builds = 0;
    const select = prepared(
      (on: Db, input: Placeholders<{ keys: string[]; but?: string; isDown: boolean }>) => {
        builds++;
        const all = on.selectFrom("keyv").select("value").where("key", "in", input.keys);
        return (input.but ? all.where("key", "!=", input.but) : all).orderBy(
          "key",
          input.isDown ? "desc" : "asc",
        );
      },
    );
    const values = async (input: Parameters<typeof select>[1]) =>
      (await select(db, input)).rows.map(({ value }) => value).join();

    expect(await values({ keys: ["a", "b"], isDown: false })).toBe("aa,bb");
    expect(await values({ keys: ["c", "' or ''='"], isDown: false })).toBe("cc");
    expect(builds).toBe(1);
    expect(await values({ keys: ["a", "b"], isDown: true })).toBe("bb,aa");
    expect(await values({ keys: ["a", "b", "c"], but: "b", isDown: true })).toBe("cc,aa");
    expect(builds).toBe(3);
  });
});
