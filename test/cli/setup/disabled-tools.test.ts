import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { BUILT_IN_TOOLS } from "../../../src/cli/setup/disabled-tools.js";
import { ASK_STAFF } from "../../../src/features/helpdesk/call.js";
import { startBot } from "../../support/bot.js";
import { setStage } from "../../support/stage.js";

test("doctor warns of a name in DISABLED_TOOLS that is no tool's", async () => {
  const { cwd, spawn } = await setStage();
  const notes = { command: process.execPath, args: [resolve("test/support/mcp-server.mjs")] };
  writeFileSync(join(cwd, "mcp.json"), JSON.stringify({ mcpServers: { notes } }));
  writeFileSync(
    join(cwd, "tool.mjs"),
    `import { defineTool, z } from "liaobot";
    export default defineTool({ name: "ring", description: "Rings.", input: z.object({}), run: () => "" });`,
  );
  const doctor = async (DISABLED_TOOLS: string) => {
    const { exited, output } = spawn(["doctor"], { DISABLED_TOOLS, TOOL_MODULES: "tool.mjs" });
    expect(await exited, output.stdout).toBe(0);
    return output.stdout;
  };
  const right = "remember, read_url, ring, mcp_notes__pid";
  expect(await doctor(`${right}, remembr, rign, mcp_notes__pdi`)).toMatch(
    /! No tool is named remembr, rign, mcp_notes__pdi\b.*\n.*Fix: .*remember.*ring.*mcp_notes__pid/,
  );
  expect(await doctor(right)).toContain(`✓ These are switched off: ${right}`);
});

test("doctor knows every built-in tool", async () => {
  const { bot } = await startBot({ settings: { READ_LINKS: "on", WEB_SEARCH: "on" } });
  expect(BUILT_IN_TOOLS.toSorted()).toEqual([...bot.hooks.toolNames(), ASK_STAFF].sort());
});
