import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../support/folder.js";
import { run } from "../support/program.js";
import { type RealServer, startLlamaCpp, startOllama } from "./servers.js";

// The model's vectors are noise, so this shows the exchange and nothing of quality.

function install(server: RealServer, model: string) {
  onTestFinished(() => server.stop());
  const cwd = scratchFolder();
  mkdirSync(join(cwd, "knowledge"));
  // More than one request holds, and a text over llama.cpp's batch of 512 tokens.
  for (let n = 0; n < 12; n++) writeFileSync(join(cwd, `knowledge/${n}.md`), `第 ${n} 条 note`);
  writeFileSync(join(cwd, "knowledge/long.md"), "1234567890".repeat(190));
  const env = {
    MODEL_PROVIDER: server.provider,
    MODEL: "tiny",
    EMBEDDING_MODEL: `${server.provider}/${model}`,
    [`${server.provider.toUpperCase()}_BASE_URL`]: `${server.url}/v1`,
    MODEL_PRICES: [...new Set(["tiny", model])].map((name) => `${name}=1/0`).join(),
    MAX_OUTPUT_TOKENS: "50",
  };
  return (...args: string[]) => run(args, { cwd, env });
}

test.each([
  ["llama.cpp", () => startLlamaCpp("--embeddings --pooling mean"), "tiny"],
  ["Ollama", startOllama, "tiny"],
])("%s embeds a folder once, answers a query, and passes doctor --live", async (_name, start, model) => {
  const liaobot = install(await start(), model);
  const spent = async () => JSON.parse((await liaobot("stats", "--json")).stdout).cost.dollars * 1e6;
  // No word of the query is in the folder.
  const { stdout, stderr } = await liaobot("search", "--json", "zebra");
  expect([stderr, JSON.parse(stdout).length]).toEqual(["", 5]);
  const first = await spent();
  expect(first).toBeGreaterThan(500);
  await liaobot("search", "zebra");
  expect((await spent()) - first).toSatisfy((tokens: number) => tokens > 0 && tokens < 20);
  expect((await liaobot("doctor", "--live")).stdout).toMatch(/✓ Embeddings: \d+ dimensions. Usage: reported/);
});

test("llama.cpp without --embeddings is searched by words, and doctor --live names the flag", async () => {
  const liaobot = install(await startLlamaCpp(), "tiny");
  const { stdout, stderr } = await liaobot("search", "--json", "note");
  expect(JSON.parse(stdout)).toHaveLength(5);
  expect(stderr).toContain("doctor --live");
  expect((await liaobot("doctor", "--live")).stdout).toMatch(/✗.*\n.*llama.cpp needs --embeddings/);
});
