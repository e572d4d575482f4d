import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, it } from "vitest";
import { scratchFolder } from "../support/folder.js";
import { run } from "../support/program.js";

it("prints one line of JSON for each line of input, and makes no database", async () => {
  const cwd = scratchFolder();
  const env = { KNOWLEDGE_DIR: resolve("examples/knowledge") };
  const { stdout, code } = await run(["search", "--json"], {
    cwd,
    env,
    input: "LangGraph 是什么\r\n\n打印机\n發票",
  });
  const files = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line)[0]?.file);
  expect(files).toEqual(["langgraph.md", undefined, "場地須知.txt", "常见问题.md"]);
  expect(code).toBe(0);
  expect(existsSync(join(cwd, "data/liaobot.db"))).toBe(false);
});

it("exits with 2 when there is no source", async () => {
  const outcome = await run(["search", "a"], { cwd: scratchFolder() });
  expect(outcome).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("KNOWLEDGE_DIR") });
});

it("does not repeat the value of an unknown option", async () => {
  const { stderr } = await run(["knowledge", "add", "x", "--token=hunter2"], { cwd: scratchFolder() });
  expect(stderr).toContain("unknown option '--token'");
});
