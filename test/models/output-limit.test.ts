import { expect, test } from "vitest";
import { costOf, type Price, priceOf, worstCaseCost } from "../../src/models/prices.js";
import { GENERAL, MEI, startBot } from "../support/bot.js";
import { ark, dashScope } from "../support/model-server/upstreams.js";
import { claude, relay } from "./harness.js";

test.each([
  ["dashscope", "qwen3.8-max", dashScope],
  ["dashscope", "qwen3.7-plus", dashScope],
  ["dashscope", "qwen4-max", dashScope],
  ["relay", "qwen3.8-flash", dashScope],
  ["ark", "ep-20261201-abcde", ark],
  ["relay", "doubao-seed-2-1-lite-260915", ark],
])(
  "the thinking of %s/%s stays within the cap, and leaves room for an answer",
  async (provider, name, upstream) => {
    const { server, model } = await relay(name, { provider });
    server.respondWith(upstream);
    const settings = { MODEL_PRICES: `${name}=0.1/0.5`, USER_DAILY_USD: "0.01" };
    const bot = await startBot({ realModel: model, settings });
    expect(await bot.ask("想一想")).toBe("好");
    expect((await bot.budget.spentToday(GENERAL, MEI)).total).toBeLessThan(0.01);
    expect(server.requests).toHaveLength(1);
  },
);

test("an effort that does not fit in Qwen's limit becomes a budget that does", async () => {
  const { server, ask } = await relay("qwen3.8-max", { provider: "dashscope", effort: "medium" });
  server.respondWith(dashScope);
  for (const maxOutputTokens of [2000, 64_000]) expect((await ask({ maxOutputTokens })).stop).toBe("end");
  expect(server.requests.map(({ body }) => [body.max_completion_tokens, body.thinking_budget])).toEqual([
    [2000, undefined],
    [2000, 1000],
    [64_000, 16_384],
  ]);
});

test.each(["qwen-plus", "qwen3-max", "qwen3.5-397b-a17b", "deepseek-r1", "kimi/kimi-k3"])(
  "%s, which DashScope does not list as taking the newer limit, keeps the older",
  async (name) => {
    const { server, ask } = await relay(name, { provider: "dashscope" });
    server.script("好");
    await ask();
    expect(server.requests[0]?.body.max_tokens).toBe(1000);
  },
);

test("thinking that runs far past the limit on any other server is hung up on, and charged", async () => {
  const { server, ask } = await relay("any");
  server.script({ thinking: "再想想。".repeat(500), text: "好", hold: new Promise(() => {}), holdAfter: 0 });
  expect(await ask()).toMatchObject({ stop: "max_tokens", usage: { output: 2200, isEstimated: true } });
  await expect.poll(() => server.requests[0]?.aborted).toBe(true);

  server.script({ thinking: "再想想。".repeat(350), text: "好" });
  expect((await ask()).stop).toBe("end");
});

test.each([
  ["cached", { cacheWrite: 79_000, hourCacheWrite: 79_000, cacheRead: 99_000, input: 0 }],
  ["not cached", { cacheWrite: 0, cacheRead: 0, input: 178_000 }],
])("the worst case holds when each of Claude's inner calls writes all that it may, %s", (_how, prompt) => {
  // Four calls, whose prompts grow from 10,000 tokens by 8,000 of output and 15,000 of results.
  const price = priceOf("anthropic/claude-sonnet-5-6", {}) as Price;
  const cachesForAnHour = prompt.cacheWrite > 0;
  const bounds = { inputTokens: 10_000, outputTokens: 8000, searches: 3, cachesForAnHour };
  const cost = costOf({ ...prompt, output: 32_000, searches: 3 }, price);
  expect(worstCaseCost(bounds, price)).toBeGreaterThanOrEqual(cost);
  expect(worstCaseCost(bounds, price)).toBeLessThan(cost * 1.05);
});

test("Claude gets as many searches as the budget can cover", async () => {
  const { server, model } = await claude();
  server.respondWith(({ body, maxTokens }) => {
    const searches = body.tools?.flatMap((tool) => ("max_uses" in tool ? tool.max_uses : []))[0] ?? 0;
    return {
      text: `${searches}`,
      usage: { searches, output: maxTokens * (searches + 1), input: searches * 30_000 },
    };
  });
  const bot = await startBot({ realModel: model, settings: { WEB_SEARCH: "on", USER_DAILY_USD: "1" } });
  const granted = [await bot.ask("one"), await bot.ask("two")].map((text) => Number.parseInt(text, 10));
  expect(granted).toEqual([3, 1]);
  expect((await bot.budget.spentToday(GENERAL, MEI)).total).toBeLessThan(1);
});
