import { expect, onTestFinished, test } from "vitest";
import { startAnthropicServer } from "../support/anthropic-server.js";
import { run } from "../support/program.js";

test("the example runs the loop with its tool", async () => {
  const claude = await startAnthropicServer({ apiKey: "sk-example" });
  onTestFinished(() => claude.close());
  claude.script({ calls: [{ name: "clock", input: {} }] }, "It is noon.");

  const { code, stdout, stderr } = await run(["What time is it?"], {
    cwd: process.cwd(),
    main: "examples/agent.ts",
    nodeArguments: ["--import", "tsx"],
    env: { ANTHROPIC_API_KEY: "sk-example", ANTHROPIC_BASE_URL: claude.url },
  });

  expect(code, stderr).toBe(0);
  expect(stdout).toBe("step 1: tool_calls\nstep 2: end\n{ kind: 'answered', text: 'It is noon.' }\n");
  expect(claude.requests[1]?.allText).toMatch(/\d{4}-\d\d-\d\dT\d\d:\d\d/);
});
