import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "./support/folder.js";

const FORBIDDEN = {
  "base/a.ts": "../models/b.js",
  "agent/a.ts": "../store/b.js",
  "platforms/a.ts": "../models/b.js",
  "conversation/commands/a.ts": "../../features/list.js",
  "features/weather/a.ts": "../dates/feature.js",
  "features/extensions/mcp/a.ts": "../../dates/feature.js",
  "app.ts": "./features/dates/feature.js",
  "memory/a.ts": "kysely",
  "turn/a.ts": "./b.js",
  "turn/b.ts": "./a.js",
};
const ALLOWED = {
  "store/a.ts": "../turn/a.js",
  "store/b.ts": "kysely",
  "features/extensions/mcp/b.ts": "../feature.js",
  "features/weather/b.ts": "../../conversation/bot.js",
};

test("the linter refuses each import that goes against the layers, even of a type", () => {
  const cwd = scratchFolder();
  for (const file of ["biome.json", "scripts/layers.grit"]) cpSync(file, join(cwd, file));
  for (const [file, source] of Object.entries({ ...FORBIDDEN, ...ALLOWED })) {
    mkdirSync(dirname(join(cwd, "src", file)), { recursive: true });
    writeFileSync(join(cwd, "src", file), `import type { T as U } from "${source}";\nexport type T = U[];\n`);
  }

  const flags = ["--vcs-enabled=false", "--reporter=github"];
  const { stdout } = spawnSync(resolve("node_modules/.bin/biome"), ["lint", ...flags, "src"], { cwd });

  const refused = [...stdout.toString().matchAll(/file=.*?src\/([^,]+)/g)].map(([, file]) => file);
  expect(refused.sort()).toEqual(Object.keys(FORBIDDEN).sort());
});

test("no file loads Kysely a second time, past the store's own copy", () => {
  const sources = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((file) =>
    file.endsWith(".ts"),
  );
  const importsValue = (file: string) =>
    /^import (?!type )[^;]*"kysely";/m.test(readFileSync(join("src", file), "utf8"));
  expect(sources.filter(importsValue)).toEqual([]);
});
