import { beforeAll, describe, expect, test } from "vitest";
import { CONTEXT_TOKENS, type RealServer, startOllama } from "./servers.js";
import { behavesAsAnyServer, installBot, PROTOCOLS, settingsFor, usageIn } from "./shared.js";
import { ANSWER } from "./tiny-model.js";

let server: RealServer;
beforeAll(async () => {
  server = await startOllama();
  return () => server.stop();
});

describe.each(PROTOCOLS)("Ollama on the %s protocol", (protocol) => {
  behavesAsAnyServer(() => settingsFor(server, protocol), { reportsCache: false });

  test("a model without tools answers without them", async () => {
    const printed = await installBot(settingsFor(server, protocol, "no-tools")).chat("你好", "再见");
    expect(printed.split("\n").filter((line) => line === ANSWER)).toHaveLength(2);
  });
});

test("Ollama reports no overflow: it drops the oldest messages, and then cuts the prompt", async () => {
  const long = "1".repeat(CONTEXT_TOKENS * 0.4);
  const bot = installBot(settingsFor(server, "openai"));
  const printed = await bot.chat("/trace full", long, long, "2".repeat(CONTEXT_TOKENS));
  const [first = 0, second, third] = usageIn(printed).map(({ input }) => input);
  expect(second).toBeLessThan(first + 100);
  expect(third).toBe(CONTEXT_TOKENS);
});

test("doctor says how to get a model that Ollama lacks", async () => {
  const settings = {
    MODEL_PROVIDER: "ollama",
    OLLAMA_BASE_URL: server.url,
    MODEL: "tinny",
    MODEL_PRICES: "tinny=0",
  };
  const { stdout } = await installBot(settings).command(["doctor"]);
  expect(stdout).toMatch(/✗ The server does not list tinny.*ollama pull tinny.*tiny:latest/s);
});
