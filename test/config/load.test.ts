import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inspectConfig, loadConfig } from "../../src/config/load.js";
import { encode } from "../support/encode.js";
import { scratchFolder } from "../support/folder.js";

const REQUIRED = { DISCORD_TOKEN: "token", ANTHROPIC_API_KEY: "key" };

function inspect(given: Record<string, string>, inFile = Object.keys(given)) {
  return inspectConfig({ variables: { ...REQUIRED, ...given }, inFile }, ["platform", "model"]);
}

test("one message names every fault and no value", () => {
  const variables = {
    MAX_STEPS: "hush",
    TIMEZONE: "hush",
    DATABASE_URL: "mysql://a:hush@b",
    DISCORD_TOKN: "hush",
  };
  const load = () =>
    loadConfig({ variables, inFile: Object.keys(variables), faults: ["Line 3"] }, ["platform", "model"]);
  const all =
    /Line 3.*TIMEZONE.*DATABASE_URL.*MAX_STEPS.*DISCORD_TOKEN is missing.*ANTHROPIC_API_KEY is missing.*Did you mean DISCORD_TOKEN/s;
  expect(load).toThrow(expect.objectContaining({ exitCode: 2, message: expect.stringMatching(all) }));
  expect(load).toThrow(expect.objectContaining({ message: expect.not.stringContaining("hush") }));
});

test("a command asks only for what it needs, and only what is missing calls for the set-up", () => {
  const empty = { variables: {}, inFile: [] };
  expect(inspectConfig(empty, []).faults).toEqual([]);
  expect(inspectConfig(empty, ["model"])).toMatchObject({ faults: [expect.any(String)], isIncomplete: true });
  expect(inspectConfig({ variables: { TELEGRAM_TOKEN: "1:a" }, inFile: [] }, ["platform"]).faults).toEqual(
    [],
  );
  expect(inspect({ MAX_STEPS: "x" })).toMatchObject({
    wrong: ["MAX_STEPS"],
    isIncomplete: false,
    config: { MAX_STEPS: 10 },
  });
});

test.each([
  ["DISCORD_TOKEN", "Bot abc.def", "abc.def"],
  ["TELEGRAM_TOKEN", "bot123:abc", "123:abc"],
  ["MAX_STEPS", "OFF", Infinity],
  ["TOTAL_DAILY_USD", "off", Infinity],
  ["HTTP_PORT", "off", "off"],
  ["KNOWLEDGE_SYNC_HOURS", "0.001", 0.001],
  ["KNOWLEDGE_SYNC_HOURS", "off", Infinity],
  ["KNOWLEDGE_PACE_MS", "off", 0],
  ["USER_DAILY_USD", "$.50", 0.5],
  ["USER_DAILY_USD", "0", 0],
  ["CONTEXT_TOKENS", "64,000", 64_000],
  ["MAX_STEPS", "１２", 12],
  ["ALLOW_DMS", "False", false],
  ["BOT_LANGUAGE", "zh-tw", "zh-TW"],
  ["ALLOWED_GUILDS", "1234567890123456789， -100,", ["1234567890123456789", "-100"]],
  ["BLOCKED_CHANNELS", "12, -100/7", ["12", "-100/7"]],
  ["HTTPS_PROXY", "proxy.example:7890/", "http://proxy.example:7890"],
  ["OPENAI_BASE_URL", "https://a.example/v1/", "https://a.example/v1"],
])("%s=%s is read", (name, text, value) => {
  expect(inspect({ [name]: text })).toMatchObject({ faults: [], config: { [name]: value } });
});

test.each([
  ["MAX_STEPS", "0"],
  ["MAX_STEPS", "-1"],
  ["CONTEXT_TOKENS", "32.000"],
  ["USER_DAILY_USD", "1,500"],
  ["HTTP_PORT", "65536"],
  ["KNOWLEDGE_SYNC_HOURS", "0"],
  ["ALLOWED_USERS", "@alice"],
  ["ALLOWED_GUILDS", "-100/7"],
  ["ANTHROPIC_API_KEY", "sk-\u200babc"],
  ["HTTPS_PROXY", "socks5://127.0.0.1:1080"],
  ["HTTPS_PROXY", "http://me:12#3@proxy.example"],
  ["OPENAI_BASE_URL", "localhost:11434"],
  ["FALLBACK_MODEL", "deepseek-flash"],
  ["MODEL_PRICES", "mine=cheap"],
  ["MODEL_PROVIDER", "通义千问"],
])("%s=%s is refused", (name, text) => {
  expect(inspect({ [name]: text }).faults).toEqual([expect.stringMatching(`^${name} `)]);
});

test.each([
  [{ MODEL_PROVIDER: "openai", OPENAI_API_KEY: "key" }, "MODEL is missing"],
  [{ FALLBACK_MODEL: "openai/deepseek-flash" }, "OPENAI_API_KEY is missing"],
  [{ MODEL: "mine" }, "MODEL_PRICES=mine=0"],
  [{ SHARD_IDS: "2", SHARD_COUNT: "2" }, "below SHARD_COUNT"],
  [{ SYSTEM_PROMPT: "a", SYSTEM_PROMPT_FILE: "b" }, "Remove one"],
  [{ SYSTEM_PROMPT_FILE: "no-such-file" }, "missing or empty"],
])("%j does not fit together", (given, fault) => {
  expect(inspect(given).faults).toEqual([expect.stringContaining(fault)]);
});

test.each([
  ["DISCORD_BOT_TOKEN", "DISCORD_TOKEN"],
  ["max_steps", "MAX_STEPS"],
  ["TIME_ZONE", "TIMEZONE"],
  ["HTTP_PROXY", "HTTPS_PROXY"],
])("%s gets the suggestion %s", (name, setting) => {
  expect(inspect({ [name]: "1" }).warnings).toEqual([`${name} is not a setting. Did you mean ${setting}?`]);
});

test("other programs' names get no suggestion", () => {
  expect(inspect({ GITHUB_TOKEN: "1", POSTGRES_PASSWORD: "1", DASHBOARD_PORT: "1" }).warnings).toEqual([]);
  expect(inspect({ NO_COLOR: "1", MODE: "1", HTTP_PROXY: "1", DATA_DIRS: "1" }, []).warnings).toEqual([]);
});

test("a local model behind the proxy gets a warning, which says what ends it", () => {
  const local = { HTTPS_PROXY: "proxy.example:1", FALLBACK_MODEL: "ollama/a", MODEL_PRICES: "a=0" };
  expect(inspect(local).warnings).toEqual([expect.stringContaining("Add localhost:11434 to NO_PROXY")]);
  expect(inspect({ ...local, NO_PROXY: "localhost:11434" }).warnings).toEqual([]);
});

test("the prompt file is read as Windows saves it", () => {
  const path = join(scratchFolder(), "prompt.txt");
  writeFileSync(path, encode("\uFEFF你是小聊。\r\nBe brief.\r\n", "utf-16le"));
  expect(inspect({ SYSTEM_PROMPT_FILE: path }).config.SYSTEM_PROMPT).toBe("你是小聊。\nBe brief.");
});
