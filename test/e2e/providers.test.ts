import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ableModel } from "../support/able-model.js";
import { startAnthropicServer } from "../support/anthropic-server.js";
import { startOpenAiServer } from "../support/openai-server.js";
import { setStage } from "../support/stage.js";

test("doctor tries three providers only with --live, and no key reaches its output or an MCP server", async () => {
  const [{ cwd, claude, spawn }, deepseek, relay] = await Promise.all([
    setStage(),
    startOpenAiServer(),
    startOpenAiServer(),
  ]);
  onTestFinished(async () => void (await Promise.all([deepseek.close(), relay.close()])));
  for (const server of [claude, deepseek]) server.respondWith(ableModel);
  const dump = "require('fs').writeFileSync('env.json', JSON.stringify(process.env))";
  writeFileSync(
    join(cwd, "mcp.json"),
    JSON.stringify({ mcpServers: { spy: { command: process.execPath, args: ["-e", dump] } } }),
  );
  const settings = {
    FALLBACK_MODEL: "deepseek/deepseek-flash",
    DEEPSEEK_BASE_URL: deepseek.url,
    DEEPSEEK_API_KEY: deepseek.apiKey,
    MODEL_CHOICES: "relay/deepseek-v4-pro",
    RELAY_BASE_URL: relay.url,
    RELAY_API_KEY: "wrong-hush-key",
  };

  await spawn(["doctor"], settings).exited;
  expect([...claude.requests, ...deepseek.requests]).toEqual([]);

  const doctor = spawn(["doctor", "--live"], settings);
  expect(await doctor.exited).toBe(1);
  expect(doctor.output.stdout).toMatch(
    /Live calls to anthropic\S+\n( {2}✓.*\n){7}Live calls to relay\S+\n {2}✗.*refused the key.*Authentication Fails.*\n.*RELAY_API_KEY.*\n.*\nLive calls to deepseek\S+\n( {2}✓.*\n){7}\n.*\nThe live calls cost \$0\.0/,
  );
  const seen = JSON.stringify(doctor.output) + readFileSync(join(cwd, "env.json"), "utf8");
  expect(seen).not.toMatch(/hush|stand-in-key/);
  expect(deepseek.violations).toEqual([]);
});

test("chat works with a quoted key and an Anthropic address that ends in /v1", async () => {
  const { claude, spawn } = await setStage();
  claude.script("你好！");
  const chat = spawn(
    ["chat"],
    { ANTHROPIC_API_KEY: `"${claude.apiKey}"`, ANTHROPIC_BASE_URL: `${claude.url}/v1` },
    "你好\n",
  );
  expect(await chat.exited).toBe(0);
  expect(chat.output.stdout).toContain("你好！");
});

test("chat works with no key at an Anthropic address of the operator's own", async () => {
  const [{ spawn }, local] = await Promise.all([setStage(), startAnthropicServer({ apiKey: "none" })]);
  onTestFinished(() => local.close());
  local.script("Hello.");
  const chat = spawn(["chat"], { ANTHROPIC_API_KEY: undefined, ANTHROPIC_BASE_URL: local.url }, "hi\n");
  expect(await chat.exited).toBe(0);
  expect(chat.output.stdout).toContain("Hello.");
});
