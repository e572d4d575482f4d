import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readEnvironment } from "../../src/config/environment.js";
import { inspectConfig } from "../../src/config/load.js";
import { mainModelId, modelIds, modelPrice, modelSettings } from "../../src/config/models.js";
import { defaultModel } from "../../src/config/review-models.js";
import { PRESETS } from "../../src/models/providers.js";
import { scratchFolder } from "../support/folder.js";

// No test here makes a request: the addresses are the real ones.

function inspect(variables: Record<string, string>) {
  const inspection = inspectConfig({ variables, inFile: Object.keys(variables) }, ["model"]);
  const { config } = inspection;
  return { ...inspection, main: () => modelSettings(config, mainModelId(config), fetch) };
}

const PRICED = { MODEL: "m", MODEL_PRICES: "m=0" };

test.each([...PRESETS])("%s needs only its key, and is documented", (provider, preset) => {
  const { faults, warnings, main } = inspect({
    ...PRICED,
    MODEL_PROVIDER: provider,
    [`${provider.toUpperCase()}_API_KEY`]: "key",
  });
  expect([...faults, ...warnings]).toEqual([]);
  expect(main()).toMatchObject({ provider, name: "m", apiKey: "key", baseUrl: preset.address });
  const docs = readFileSync(new URL("../../docs/models.md", import.meta.url), "utf8");
  const row = docs.split("\n").find((line) => line.startsWith(`| \`${provider}\``));
  for (const fact of [preset.address, preset.international, defaultModel(provider)])
    expect(row).toContain(fact ? `\`${fact}\`` : "");
});

test.each(["anthropic", "deepseek", "gemini", "moonshot", "zhipu", "minimax"])(
  "%s has a default model with a price",
  (provider) => {
    const { faults, config } = inspect({
      MODEL_PROVIDER: provider,
      [`${provider.toUpperCase()}_API_KEY`]: "key",
    });
    expect(faults).toEqual([]);
    expect(config.MODEL).toBe(PRESETS.get(provider)?.model);
  },
);

test.each([
  ["OpenAI", { OPENAI_API_KEY: "k" }, "responses", "https://api.openai.com/v1"],
  [
    "openai",
    { OPENAI_API_KEY: "k", OPENAI_BASE_URL: "https://api.openai.com/v1/" },
    "responses",
    "https://api.openai.com/v1",
  ],
  ["openai", { OPENAI_API_KEY: "k", OPENAI_PROTOCOL: "OpenAI" }, "openai", "https://api.openai.com/v1"],
  ["OPENAI", { OPENAI_BASE_URL: "https://api.deepseek.com" }, "openai", "https://api.deepseek.com"],
  [
    "openai",
    { OPENAI_BASE_URL: "http://a.example/v1", OPENAI_PROTOCOL: "responses" },
    "responses",
    "http://a.example/v1",
  ],
  ["anthropic", { ANTHROPIC_BASE_URL: "http://a.example:8080" }, "anthropic", "http://a.example:8080"],
  ["anthropic", { ANTHROPIC_BASE_URL: "http://a.example/api/v1/" }, "anthropic", "http://a.example/api"],
  ["anthropic", { ANTHROPIC_BASE_URL: "http://a.example/v1/messages" }, "anthropic", "http://a.example"],
  ["anthropic", { ANTHROPIC_BASE_URL: "http://v1" }, "anthropic", "http://v1"],
  [
    "deepseek",
    { DEEPSEEK_API_KEY: "k", DEEPSEEK_PROTOCOL: "anthropic" },
    "anthropic",
    "https://api.deepseek.com/anthropic",
  ],
  ["zhipu", { ZAI_API_KEY: "k" }, "openai", "https://api.z.ai/api/paas/v4"],
  ["zhipu", { ZAI_API_KEY: "z", ZHIPU_API_KEY: "k" }, "openai", "https://open.bigmodel.cn/api/paas/v4"],
  [
    "moonshot",
    { MOONSHOT_API_KEY: "k", MOONSHOT_BASE_URL: "https://api.moonshot.ai" },
    "openai",
    "https://api.moonshot.ai/v1",
  ],
  ["ollama", { OLLAMA_BASE_URL: "http://gpu.example:11434" }, "openai", "http://gpu.example:11434/v1"],
  ["ollama", { OLLAMA_PROTOCOL: "anthropic" }, "anthropic", "http://localhost:11434"],
  [
    "My-Relay",
    { MY_RELAY_BASE_URL: "http://a.example/v1/chat/completions" },
    "openai",
    "http://a.example/v1",
  ],
  [
    "constructor",
    { CONSTRUCTOR_BASE_URL: "http://a.example", CONSTRUCTOR_PROTOCOL: "anthropic" },
    "anthropic",
    "http://a.example",
  ],
])("%s with %j speaks %s at %s", (MODEL_PROVIDER, given, protocol, baseUrl) => {
  const { faults, warnings, main } = inspect({ ...PRICED, MODEL_PROVIDER, ...given });
  expect([...faults, ...warnings]).toEqual([]);
  expect(main()).toMatchObject({ provider: MODEL_PROVIDER.toLowerCase(), protocol, baseUrl });
});

test("each model has its own company's key, and only Anthropic gets the workspace", () => {
  const { config, faults } = inspect({
    ANTHROPIC_API_KEY: "a",
    ANTHROPIC_WORKSPACE_ID: "w",
    DEEPSEEK_API_KEY: "d",
    OPENROUTER_API_KEY: "o",
    FALLBACK_MODEL: "DeepSeek/deepseek-flash",
    MODEL_CHOICES: "openrouter/vendor/Model",
    MODEL_PRICES: "vendor/Model=1/2",
  });
  expect(faults).toEqual([]);
  expect(modelIds(config).map((id) => modelSettings(config, id, fetch))).toMatchObject([
    { provider: "anthropic", apiKey: "a", workspaceId: "w" },
    { provider: "openrouter", name: "vendor/Model", apiKey: "o", workspaceId: undefined },
    { provider: "deepseek", apiKey: "d", workspaceId: undefined },
  ]);
});

test("the settings of providers that no model names are neither used nor judged", () => {
  const { config, faults, warnings, main } = inspect({
    MODEL_PROVIDER: "openai",
    OPENAI_BASE_URL: "https://api.deepseek.com",
    OPENAI_API_KEY: "mine",
    MODEL: "deepseek-flash",
    MODEL_PRICES: "openai/deepseek-flash=1/2",
    DEEPSEEK_API_KEY: "for mcp.json",
    DEEPSEEK_BASE_URL: "nowhere",
    OLLAMA_PROTOCOL: "grpc",
    GROQ_API_KEY: "another",
  });
  expect([...faults, ...warnings]).toEqual([]);
  expect(modelIds(config)).toEqual(["openai/deepseek-flash"]);
  expect(main().apiKey).toBe("mine");
  expect(modelPrice(config, "openai/deepseek-flash")?.output).toBe(2);
});

test.each([
  [{ MODEL_PROVIDER: "deepsek" }, /^MODEL_PROVIDER .* Did you mean deepseek\?/],
  [{ MODEL_PROVIDER: "antropic" }, /Did you mean anthropic\?/],
  [{ MODEL_PROVIDER: "Claude" }, /Did you mean anthropic\?/],
  [{ MODEL_PROVIDER: "kimi" }, /Did you mean moonshot\?/],
  [{ MODEL_PROVIDER: "vllm" }, /Those are anthropic, .* set VLLM_BASE_URL/],
  [{ MODEL_PROVIDER: "sk-0123456789abcdef0123456789abcdef" }, /^MODEL_PROVIDER must be one of (?!.*sk-)/],
  [{ FALLBACK_MODEL: "qwen/qwen3-max" }, /^FALLBACK_MODEL .* Did you mean dashscope\?/],
  [{ MODEL_CHOICES: "olama/a" }, /^MODEL_CHOICES .* Did you mean ollama\?/],
  [{ MODEL_PROVIDER: "deepseek", OPENAI_API_KEY: "k" }, /^DEEPSEEK_API_KEY is missing/],
  [
    { MODEL_PROVIDER: "moonshot", MOONSHOT_BASE_URL: "https://api.moonshot.ai/v1" },
    /^MOONSHOT_API_KEY is missing/,
  ],
  [{ MODEL_PROVIDER: "deepseek", DEEPSEEK_API_KEY: "a b" }, /^DEEPSEEK_API_KEY must be/],
  [
    { MODEL_PROVIDER: "deepseek", DEEPSEEK_API_KEY: "k", DEEPSEEK_PROTOCOL: "x" },
    /^DEEPSEEK_PROTOCOL must be one of/,
  ],
  [
    { MODEL_PROVIDER: "gemini", GEMINI_API_KEY: "k", GEMINI_PROTOCOL: "anthropic" },
    /^GEMINI_BASE_URL is missing/,
  ],
  [{ MODEL_PROVIDER: "ollama" }, /^MODEL is missing/],
  [{ MODEL_PROVIDER: "ollama", MODEL: "deepseek-r1:14b" }, /^MODEL_PRICES has no price/],
  [{ MODEL_PROVIDER: "dashscope", DASHSCOPE_API_KEY: "k" }, /no price for dashscope\/qwen/],
])("%j has one fault, which says what to do", (given, fault) => {
  expect(inspect({ ANTHROPIC_API_KEY: "k", ...given }).faults).toEqual([expect.stringMatching(fault)]);
});

test("the operator's price wins over the table's and the library's, however the provider is spelt", () => {
  const { config } = inspect({
    MODEL_PROVIDER: "DeepSeek",
    FALLBACK_MODEL: "moonshot/kimi-k2.6",
    MODEL_PRICES: "DeepSeek/deepseek-flash=7/7,kimi-k2.6=7/7",
  });
  expect(modelIds(config).map((id) => modelPrice(config, id)?.input)).toEqual([7, 7]);
});

test("an address that cannot be read does not send the key to the preset's", () => {
  const { faults, main } = inspect({
    MODEL_PROVIDER: "deepseek",
    DEEPSEEK_API_KEY: "k",
    DEEPSEEK_BASE_URL: "relay",
  });
  expect(faults).toEqual([expect.stringMatching(/^DEEPSEEK_BASE_URL must be/)]);
  expect(main).toThrow("DEEPSEEK_BASE_URL");
});

test.each([
  [{ DEEPSEEK_APIKEY: "k" }, "Did you mean DEEPSEEK_API_KEY?"],
  [{ DEEPSEEK_BASEURL: "https://a.example" }, "Did you mean DEEPSEEK_BASE_URL?"],
  [{ DEEPSEEK_BASE_URL: "https://api.deepseek.com/anthropic" }, "DEEPSEEK_PROTOCOL=anthropic"],
])("%j gets a warning", (given, warning) => {
  expect(inspect({ MODEL_PROVIDER: "deepseek", ...given }).warnings).toEqual([
    expect.stringContaining(warning),
  ]);
});

test("quotes that `docker run --env-file` passes on are dropped from settings, and from nothing else", () => {
  const { variables } = readEnvironment(join(scratchFolder(), ".env"), {
    ANTHROPIC_API_KEY: '"sk-ant-key"',
    RELAY_BASE_URL: "'https://a.example/v1'",
    USER_DAILY_USD: '"0.5" # a day',
    https_proxy: '"http://a.example:1"',
    TELEGRAM_TOKEN: '""',
    SYSTEM_PROMPT: '"Yes" means "yes"',
    FOR_MCP: '"kept"',
  });
  expect(variables).toEqual({
    ANTHROPIC_API_KEY: "sk-ant-key",
    RELAY_BASE_URL: "https://a.example/v1",
    USER_DAILY_USD: "0.5",
    https_proxy: "http://a.example:1",
    HTTPS_PROXY: "http://a.example:1",
    SYSTEM_PROMPT: '"Yes" means "yes"',
    FOR_MCP: '"kept"',
  });
});
