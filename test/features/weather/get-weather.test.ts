import { inspect } from "node:util";
import { afterEach, beforeEach, expect, it } from "vitest";
import { ToolError } from "../../../src/base/errors.js";
import { weatherTool } from "../../../src/features/weather/feature.js";
import type { OpenMeteoOptions } from "../../../src/features/weather/open-meteo.js";
import { type OpenMeteoServer, startOpenMeteoServer } from "../../support/open-meteo-server.js";
import { toolContext } from "../../support/tool-context.js";

let server: OpenMeteoServer;
let kept: Map<string, unknown>;

beforeEach(async () => {
  server = await startOpenMeteoServer({ now: toolContext().now });
  kept = new Map();
});
afterEach(() => server.close());

function tool(options: Partial<OpenMeteoOptions> = {}) {
  const cache = {
    get: async (key: string) => kept.get(key),
    set: async (key: string, value: unknown) => kept.set(key, value),
  };
  return weatherTool({ forecastUrl: server.url, geocodingUrl: `${server.url}/`, fetch, cache, ...options });
}

it("reports now and the next days, with the place and a credit", async () => {
  expect(await tool().run({ city: "上海", days: 2 }, toolContext({ locale: "zh-CN" }))).toEqual({
    content: [
      "Place: 上海, 上海市, 中国",
      "Now (2030-03-15T20:00, Asia/Shanghai): partly cloudy, 18.5°C (feels like 17.2°C), humidity 64%, wind 11.3 km/h",
      "2030-03-15 (Friday): partly cloudy, 12°C to 21°C, chance of precipitation 10%",
      "2030-03-16 (Saturday): light rain, 13°C to 22°C, chance of precipitation 80%",
    ].join("\n"),
    isCredit: true,
    display: "📍 上海，上海市，中国 · 天气数据来自 [Open-Meteo.com](https://open-meteo.com/)（CC BY 4.0）",
  });
});

it.each([
  ["北京", "39.91"],
  ["北京市", "39.91"],
  ["beijing", "39.91"],
  ["北京，四川省", "30.97"],
  ["臺北", "25.05"],
  ["洛陽", "34.67"],
  ["东京", "35.69"],
  ["紐約, 美國", "40.71"],
  ["Paris", "48.85"],
  ["Paris, Texas, USA", "33.66"],
  ["London, UK", "51.51"],
])("finds %s", async (city, latitude) => {
  await tool().run({ city }, toolContext());
  expect(server.requests.at(-1)?.searchParams.get("latitude")).toBe(latitude);
});

it.each([
  ["Atlantis&count=0", "No place is named"],
  ["Paris, Peru", "Paris, Texas, United States"],
  [" ", "two characters"],
])("tells the model what is wrong with %j", async (city, hint) => {
  const error = await tool()
    .run({ city }, toolContext())
    .catch((error) => error);
  expect(error).toBeInstanceOf(ToolError);
  expect(error.message).toContain(hint);
});

it("says when a reading is missing", async () => {
  const { content } = await tool().run({ city: "London", days: 16 }, toolContext());
  expect(content).toMatch(/precipitation unknown$/);
});

it("answers from the cache, unless what is kept there is damaged", async () => {
  const ask = () => tool().run({ city: "London" }, toolContext());
  expect(await ask()).toEqual(await ask());
  expect(server.requests).toHaveLength(2);
  for (const key of kept.keys()) kept.set(key, "damaged");
  await ask();
  expect(server.requests).toHaveLength(4);
});

it("sends a paid key to the customer hosts", async () => {
  await server.close();
  server = await startOpenMeteoServer({ apiKey: "s3cret" });
  const hosts: string[] = [];
  await tool({
    forecastUrl: "https://api.open-meteo.com",
    geocodingUrl: "https://geocoding-api.open-meteo.com",
    apiKey: "s3cret",
    fetch: (input) => {
      const { host, pathname, search } = new URL(String(input));
      hosts.push(host);
      return fetch(server.url + pathname + search);
    },
  }).run({ city: "London" }, toolContext());
  expect(hosts).toEqual(["customer-geocoding-api.open-meteo.com", "customer-api.open-meteo.com"]);
});

it.each([
  ["HTTP 503", fetch],
  ["could not be reached", (url: unknown) => Promise.reject(new Error(`No route to ${url}`))],
])("blames the service, and hides the key: %s", async (fault, fetch) => {
  server.failWith(503);
  const error = await tool({ apiKey: "s3cret", fetch })
    .run({ city: "London" }, toolContext())
    .catch((error) => error);
  expect(error).not.toBeInstanceOf(ToolError);
  expect(error.message).toContain(fault);
  expect(inspect(error)).not.toContain("s3cret");
  expect(kept.size).toBe(0);
});
