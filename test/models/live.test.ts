import { expect, onTestFinished, test } from "vitest";
import { setOperatorLocale } from "../../src/base/locale/operator.js";
import { checkModel } from "../../src/models/check/check.js";
import { checkLive } from "../../src/models/check/live.js";
import { addUsage, NO_USAGE } from "../../src/models/messages.js";
import { costOf } from "../../src/models/prices.js";
import type { ModelSettings } from "../../src/models/settings.js";
import { ableModel } from "../support/able-model.js";
import { claude, deepseek, gpt, ollama } from "./harness.js";

const PRICE = { input: 2, output: 10, cacheRead: 0.1, cacheWrite: 2.5 };

async function run(settings: ModelSettings, limits = {}) {
  const signal = new AbortController().signal;
  const result = await checkLive(settings, PRICE, { dollars: 0.5, outputTokens: 2048, signal, ...limits });
  const report = result.findings.map(({ status, detail, fix = "" }) => `${status} ${detail} ${fix}`);
  return { ...result, report: report.join("\n") };
}

test.each([claude, deepseek, gpt])(
  "an able model passes, and costs what the server counted",
  async (start) => {
    const { server, settings } = await start();
    server.respondWith(ableModel);
    const { report, dollars } = await run(settings);
    expect(report).toMatch(
      /^ok Tools.*\nok Follow-up.*\nok Images: the model saw.*\nok Reasoning: the model reasons.*\nok Usage: reported.*\nok Cache: [\d,]+ tokens.*\nok Cost: \$0\.0/,
    );
    expect(server.requests).toHaveLength(4);
    expect(dollars).toBeCloseTo(
      costOf(server.requests.map(({ usage }) => usage).reduce(addUsage, NO_USAGE), PRICE),
      9,
    );
  },
);

test("the report is in the operator's language", async () => {
  const { server, settings } = await deepseek();
  server.respondWith(ableModel);
  setOperatorLocale("zh-CN");
  onTestFinished(() => setOperatorLocale("en"));
  expect((await run(settings)).report).toMatch(
    /^ok 工具：模型调用了.*追问：.*图片：.*思考：.*用量：.*缓存：.*费用：/s,
  );
});

test("a server that would ignore tool_choice gets the call and its result as such", async () => {
  const { server, settings } = await ollama();
  server.respondWith(ableModel);
  expect((await run(settings)).report).toMatch(/^ok Tools/);
  expect(server.requests[1]?.toolResults).toHaveLength(1);
});

test("a model without tools, sight, reasoning or usage is told as such", async () => {
  const { server, settings } = await ollama({ name: "qwen3:8b", seesImages: false });
  server.script({ error: { status: 400, message: "qwen3:8b does not support tools" } });
  server.respondWith(() => ({ text: "小岚", thinking: false, usage: false }));
  expect((await run(settings)).report).toMatch(
    /^warning Tools: the server takes no tools.*\nok Follow-up.*\nok Images: none are sent.*\nok Reasoning: none.*\nwarning Usage: not reported/,
  );
});

test("wrong answers are warnings, and leaked markup is a failure", async () => {
  const { server, settings } = await deepseek();
  server.script(ableModel, "No idea.", "No idea.", "Red.", { stop: "malformed" });
  expect((await run(settings)).report).toMatch(/^warning Tools.*\nwarning Follow-up.*\nwarning Images/);
  expect((await run(settings)).report).toMatch(/^failure Tools: there was no usable answer/);
});

test("a refusal ends the check, with the provider's reason and without the key", async () => {
  const { server, settings } = await deepseek();
  server.script(ableModel, { error: { status: 402, message: `Insufficient Balance for ${server.apiKey}` } });
  const { report, dollars } = await run(settings);
  expect(report).toMatch(/^failure Tools: .*no credit.*Reason: .*Insufficient Balance/);
  expect(report).not.toContain(server.apiKey);
  expect(server.requests).toHaveLength(2);
  expect(dollars).toBeCloseTo(costOf(server.requests[0]?.usage ?? NO_USAGE, PRICE), 9);
});

test("no call is made that could pass the allowance", async () => {
  const { server, settings } = await claude();
  server.respondWith((request) => ({ ...ableModel(request), usage: { output: 2048 } }));
  const { report, dollars } = await run(settings, { dollars: 0.05 });
  expect(report).toMatch(/^failure Tools: not tried.*may spend \$0\.05/);
  expect(server.requests).toHaveLength(1);
  expect(dollars).toBeLessThan(0.05);
});

test("a call that outlasts the time is cut off, and counted at its worst", async () => {
  const { server, settings } = await claude();
  const time = new AbortController();
  server.script(() => {
    time.abort();
    return "Late.";
  });
  expect((await run(settings, { signal: time.signal })).report).toMatch(
    /ran out.*\nok Cost: at most \$0\.0[1-9]/,
  );
});

test.each([
  ["anthropic", 400, "anthropic-workspace-id header is required", "ANTHROPIC_WORKSPACE_ID"],
  ["moonshot", 401, "Invalid Authentication", "https://api.moonshot.ai/v1"],
])("the free check of %s names the fix for a %i", async (provider, status, message, words) => {
  const { settings } = await (provider === "anthropic" ? claude() : deepseek());
  const fetch = async () => Response.json({ error: { message } }, { status });
  expect(await checkModel({ ...settings, provider, fetch })).toMatchObject({
    status: "failure",
    fix: expect.stringContaining(words),
  });
});

test.each([
  ["anthropic", { id: "tiny", owned_by: "llamacpp" }],
  ["openai", { id: "models/tiny", owned_by: "google" }],
] as const)("the free check on the %s protocol finds its model in the list %j", async (protocol, model) => {
  const { settings } = await claude();
  const fetch: typeof globalThis.fetch = async (url) =>
    new URL(String(url)).pathname.endsWith("/models")
      ? Response.json({ data: [model] })
      : Response.json({}, { status: 404 });
  expect(await checkModel({ ...settings, protocol, name: "tiny", fetch })).toMatchObject({ status: "ok" });
});

test.each([
  [claude, "close"],
  [deepseek, "close"],
  [gpt, "drop"],
] as const)(
  "a connection that ends before any reply is tried again, but not for ever",
  async (start, breakOff) => {
    const { server, settings } = await start();
    server.script(ableModel, { breakOff });
    server.respondWith(ableModel);
    const { report } = await run(settings);
    expect(report).not.toMatch(/failure|warning|at most/);
    expect(server.requests).toHaveLength(5);

    server.respondWith(() => ({ breakOff }));
    expect((await run(settings)).report).toMatch(/^failure Tools: .*(UND_ERR_SOCKET|ECONNRESET)/);
    expect(server.requests).toHaveLength(5 + 3);
  },
);

test("a reply that has begun may be billed, and is not asked for again", async () => {
  const { server, settings } = await deepseek();
  server.script({ text: "Locker", breakOff: "reset" });
  expect((await run(settings)).report).toMatch(/^failure Tools.*\nok Cost: at most/);
});
