import { spawnSync } from "node:child_process";
import { expect, it } from "vitest";
import type { SearchOptions } from "../../src/cli/search.js";
import { knowledgeFolder } from "../support/knowledge-folder.js";

function run(options: SearchOptions, input = "") {
  const module = JSON.stringify(new URL("../../dist/cli/search.js", import.meta.url));
  const program = `process.exitCode = await (await import(${module})).runSearch(${JSON.stringify(options)})`;
  return spawnSync(process.execPath, ["--input-type=module", "-e", program], {
    input,
    encoding: "utf8",
    timeout: 20_000,
  });
}

it("prints one line of JSON for each line of input", () => {
  const options = { ...knowledgeFolder({}), folder: "examples/knowledge", query: undefined, json: true };
  const { stdout, status } = run(options, "LangGraph 是什么\r\n\n打印机\n發票");
  const files = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line)[0]?.file);
  expect(files).toEqual(["langgraph.md", undefined, "場地須知.txt", "常见问题.md"]);
  expect(status).toBe(0);
});

it("exits with 2 when there is no folder", () => {
  const outcome = run({ ...knowledgeFolder({}), query: "a", json: false });
  expect(outcome).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("KNOWLEDGE_DIR") });
});
