import { execFile } from "node:child_process";
import { copyFile, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, expect, it } from "vitest";

const folder = await mkdtemp(join(tmpdir(), "liaobot 工具#"));
afterAll(() => rm(folder, { recursive: true }));

const node = async (...args: string[]) => (await promisify(execFile)(process.execPath, args)).stdout;

async function moduleFile(name: string, source: string) {
  await writeFile(join(folder, name), `import { defineTool, z } from "liaobot";\n${source}`);
  return join(folder, name);
}

const define = (name: string, more = "") =>
  `defineTool({ name: "${name}", description: "d", input: z.object({}), run() {}, ${more} })`;

/** In a process of its own, because vitest would resolve the imports in place of Node. */
async function loadAndRun(paths: string[], calls: [name: string, input: object][] = []) {
  const script = `
    import { loadOwnTools } from "./src/features/extensions/own-tools.ts";
    import { ToolError } from "./src/base/errors.ts";
    const describe = (error) => ({ [error.name]: error.message, isToolError: error instanceof ToolError });
    const [paths, calls] = JSON.parse(process.argv[1]);
    const run = (tools) => calls.map(([name, input]) =>
      tools.find((tool) => tool.name === name).run(input, { locale: "zh-CN" }).catch(describe));
    console.log(JSON.stringify(await loadOwnTools(paths).then((tools) => Promise.all(run(tools)), describe)));`;
  return JSON.parse(
    await node("--import=tsx", "--input-type=module", "-e", script, JSON.stringify([paths, calls])),
  );
}

it("runs the example and a list of tools from a folder where nothing is installed", async () => {
  await copyFile("examples/tools/dice.js", join(folder, "dice.mjs"));
  const list = await moduleFile("list.mjs", `export default [${define("a")}, ${define("silent")}];`);
  const [roll, refusal, silence] = await loadAndRun(
    [join(folder, "dice.mjs"), list],
    [
      ["roll_dice", { count: 2, keep: 1 }],
      ["roll_dice", { keep: 2 }],
      ["silent", {}],
    ],
  );
  const { rolls, total } = JSON.parse(roll.content);
  expect(total).toBe(Math.max(...rolls));
  expect(roll.display).toMatch(/^🎲 [1-6] [1-6] · 合计 [1-6]$/);
  expect(refusal).toEqual({ ToolError: "Cannot keep 2 of 1 dice.", isToolError: true });
  expect(silence.TypeError).toContain("must return a string");
});

it("names every fault in one error", async () => {
  const { SetupError } = await loadAndRun([
    join(folder, "missing.js"),
    await moduleFile("throws.mjs", 'throw new Error("no key");'),
    await moduleFile("plain.mjs", 'export default { name: "x", run() {} };'),
    await moduleFile("taken.mjs", `export default [${define("b")}, ${define("b")}];`),
    await moduleFile("wrong.mjs", `export default ${define("mcp_x", 'recovery: "maybe"')};`),
  ]);
  expect(SetupError.split("\n").slice(1)).toEqual(
    [
      /missing.js: there is no such file/,
      /throws.mjs: it failed to load: no key/,
      /plain.mjs: .*defineTool/,
      /"b" is taken by .*taken.mjs/,
      /wrong.mjs: name: must not start with "mcp_"; recovery/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

it("type-checks the example", async () => {
  expect(await node("node_modules/typescript/bin/tsc", "-p", "examples")).toBe("");
});
