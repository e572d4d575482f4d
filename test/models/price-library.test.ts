import { calcPrice, findProvider } from "@pydantic/genai-prices";
import { expect, test } from "vitest";
import { libraryPrice } from "../../src/models/price-library.js";
import { costOf } from "../../src/models/prices.js";
import { PRESETS } from "../../src/models/providers.js";

const NOW = Date.parse("2026-12-25T00:00:00Z");
const RELAY = "https://relay.example/v1";

const priced = (provider: string, name: string, baseUrl = PRESETS.get(provider)?.address ?? RELAY) =>
  libraryPrice({ provider, name, baseUrl }, NOW);

test("the address picks the list, and behind a relay the provider's name does", () => {
  const kimi = priced("moonshot", "kimi-k2.6");
  expect(kimi?.output).toBeGreaterThan(0);
  expect(priced("openai", "kimi-k2.6", "https://api.moonshot.ai/v1")).toEqual(kimi);
  expect(priced("moonshot", "kimi-k2.6", RELAY)).toEqual(kimi);
  expect(priced("mine", "openai/gpt-oss-20b", "https://api.groq.com/openai/v1")).toBeDefined();
});

test.each([
  ["ollama", "deepseek-r1:14b", undefined],
  ["ollama", "gpt-4o", undefined],
  ["openai", "deepseek-r1:14b", "http://localhost:11434/v1"],
  ["openai", "gpt-oss-20b", "http://localhost:8080/v1"],
  ["openai", "gpt-oss-120b", "http://localhost:8080/v1"],
  ["deepseek", "deepseek-r1:14b", "http://localhost:11434/v1"],
  ["relay", "kimi-k2.6", undefined],
  ["siliconflow", "kimi-k2.6", undefined],
  ["gemini", "gemini-3.8-flash-ultra", undefined],
  ["mine", "sonar", "https://api.perplexity.ai"],
])("%s/%s gets no price from a namesake", (provider, name, baseUrl) => {
  expect(priced(provider, name, baseUrl)).toBeUndefined();
});

test("a price that has ended is not charged", () => {
  const { input_price } =
    calcPrice({ input_tokens: 1000 }, "gpt-5.6-luna", { providerId: "openai", timestamp: new Date(NOW) }) ??
    {};
  expect(priced("openai", "gpt-5.6-luna")?.input).toBeCloseTo((input_price ?? 0) * 1000, 9);
});

test("no listed model is charged less than the library would, at any length, hour or later date", () => {
  const times = ["2026-12-25T02:00Z", "2026-12-25T20:00Z", "2027-06-01T07:00Z"].map((time) => new Date(time));
  let compared = 0;
  for (const [provider, { priceList: providerId }] of PRESETS) {
    for (const { id } of (providerId && findProvider({ providerId })?.models.slice(0, 100)) || []) {
      const price = priced(provider, id);
      if (!price) continue;
      for (const size of [1000, 70_000, 100_000, 300_000]) {
        const ours = costOf(
          { input: size, cacheRead: size, cacheWrite: size, output: 900, searches: 0 },
          price,
        );
        const usage = {
          input_tokens: 3 * size,
          cache_read_tokens: size,
          cache_write_tokens: size,
          output_tokens: 900,
        };
        for (const timestamp of times) {
          const theirs = calcPrice(usage, id, { providerId, timestamp });
          if (theirs?.model.id !== id) continue;
          expect(ours * (1 + 1e-9), id).toBeGreaterThanOrEqual(theirs.total_price);
          compared += 1;
        }
      }
    }
  }
  expect(compared).toBeGreaterThan(1000);
});
