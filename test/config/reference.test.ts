import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readEnvLines } from "../../src/config/env-file.js";
import { configSchema, SETTING_NAMES } from "../../src/config/schema.js";

const textOf = (path: string) =>
  readFileSync(new URL(`../../${path}`, import.meta.url), "utf8").replaceAll("\r", "");

test.each([
  [".env.example", /^(?:# )?([A-Z_]+)=(.*)$/gm],
  ["docs/settings.md", /^\| `([A-Z_]+)` +\| *`?(.*?)`? *\|/gm],
])("%s has every setting once, with the schema's default", (path, pattern) => {
  const entries = [...textOf(path).matchAll(pattern)].map(([, name, value]) => [name, value || undefined]);
  expect(entries.map(([name]) => name).sort()).toEqual(SETTING_NAMES.toSorted());

  const defaults = configSchema.parse({});
  const shown = Object.fromEntries(entries);
  expect(configSchema.parse(shown)).toEqual(defaults);
  const hasDefault = (name: keyof typeof defaults) =>
    ![undefined, "[]", "{}"].includes(JSON.stringify(defaults[name]));
  expect(SETTING_NAMES.filter((name) => shown[name])).toEqual(SETTING_NAMES.filter(hasDefault));
});

test(".env.example leaves only the two required settings to fill in", () => {
  expect(readEnvLines(textOf(".env.example")).filter(({ kind }) => kind !== "comment")).toMatchObject([
    { name: "DISCORD_TOKEN", value: "" },
    { name: "ANTHROPIC_API_KEY", value: "" },
  ]);
});
