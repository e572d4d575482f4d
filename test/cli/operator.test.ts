import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { findLauncher } from "../../src/base/command-line.js";
import { createLogger } from "../../src/base/log.js";
import { scratchFolder } from "../support/folder.js";

test("a hint names the command that works where the operator is", () => {
  const home = realpathSync(scratchFolder());
  const place = (...parts: string[]) => {
    mkdirSync(dirname(join(home, ...parts)), { recursive: true });
    return join(home, ...parts);
  };
  const root = place("my bot");
  const main = place("my bot/dist/cli/main.js");
  writeFileSync(main, "");
  symlinkSync(main, place("bin/liaobot"));
  symlinkSync(main, place("project/node_modules/.bin/liaobot"));
  writeFileSync(place("other/liaobot"), "");
  const from = (cwd: string, ...path: string[]) =>
    findLauncher({ root, cwd: place(cwd), path: path.map((folder) => place(folder)).join(delimiter) });

  expect(from("my bot", "bin")).toBe("liaobot");
  expect(from("project", "project/node_modules/.bin")).toBe("npx liaobot");
  writeFileSync(place("my bot/scripts/ensure-built.mjs"), "");
  expect(from("my bot")).toBe("npm run liaobot --");
  expect(from(".", "other")).toBe(`node "${main}"`);
});

test("the log is plain on a terminal, and JSON elsewhere", () => {
  const logTo = (isTTY: boolean) => {
    const lines: string[] = [];
    const log = createLogger("info", { isTTY, write: (line) => void lines.push(line) });
    log.warn({ file: "a\u001b[2J.md", why: "too large", shards: [0] }, "skipped");
    return lines.join("");
  };
  expect(logTo(true)).toMatch(
    /^\d\d:\d\d:\d\d warn {2}skipped {2}file=a \[2J.md why="too large" shards=\[0]\n$/,
  );
  expect(JSON.parse(logTo(false))).toMatchObject({ level: "warn", msg: "skipped", shards: [0] });
});
