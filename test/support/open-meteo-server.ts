import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

// Names are "English/Chinese". As on the real service, the capital is filed under 北京市, and a search
// for 北京 finds only villages.
const PLACES = [
  ["Beijing/北京", "Chongqing/重庆市", "China/中国", "CN", 30.72, 108.67, "Asia/Shanghai", "PPL", 0],
  ["Beijing/北京", "Sichuan/四川", "China/中国", "CN", 30.97, 103.94, "Asia/Shanghai", "PPL", 0],
  ["Beijing/北京市", "Beijing/北京市", "China/中国", "CN", 39.91, 116.4, "Asia/Shanghai", "PPLC", 19e6],
  ["Shanghai/上海", "Shanghai/上海市", "China/中国", "CN", 31.22, 121.46, "Asia/Shanghai", "PPLA", 22e6],
  ["Chengdu/成都", "Sichuan/四川", "China/中国", "CN", 30.67, 104.07, "Asia/Shanghai", "PPLA", 13e6],
  ["Taipei/台北市", "Taipei/台北市", "Taiwan/台湾", "TW", 25.05, 121.53, "Asia/Taipei", "PPLC", 2.5e6],
  ["Luoyang/洛阳", "Henan/河南", "China/中国", "CN", 34.67, 112.44, "Asia/Shanghai", "PPLA2", 1.4e6],
  ["Tokyo/東京都", "Tokyo/東京都", "Japan/日本", "JP", 35.69, 139.69, "Asia/Tokyo", "PPLC", 9e6],
  [
    "New York/纽约",
    "New York/纽约州",
    "United States/美国",
    "US",
    40.71,
    -74.01,
    "America/New_York",
    "PPL",
    8e6,
  ],
  [
    "Paris/巴黎",
    "Texas/得克萨斯州",
    "United States/美国",
    "US",
    33.66,
    -95.56,
    "America/Chicago",
    "PPLA2",
    25e3,
  ],
  ["Paris/巴黎", "Île-de-France/法兰西岛", "France/法国", "FR", 48.85, 2.35, "Europe/Paris", "PPLC", 2e6],
  ["London/伦敦", "England/英格兰", "United Kingdom/英国", "GB", 51.51, -0.13, "Europe/London", "PPLC", 9e6],
] as const;

const CURRENT: Record<string, number> = {
  temperature_2m: 18.5,
  apparent_temperature: 17.2,
  relative_humidity_2m: 64,
  weather_code: 2,
  wind_speed_10m: 11.3,
};

const DAILY: Record<string, (day: number) => number | null> = {
  weather_code: (day) => [2, 61, 0][day % 3] ?? null,
  temperature_2m_max: (day) => 21 + day,
  temperature_2m_min: (day) => 12 + day,
  precipitation_probability_max: (day) => (day > 13 ? null : ([10, 80, 0][day % 3] ?? null)),
};

function refuse(reason: string): never {
  throw new Error(reason);
}

function numberIn(query: URLSearchParams, name: string, min: number, max: number, fallback?: number) {
  const number = Number(query.get(name) ?? fallback);
  return number >= min && number <= max ? number : refuse(`${name} must be from ${min} to ${max}`);
}

function search(query: URLSearchParams) {
  const name = (query.get("name") ?? refuse("name is required")).toLowerCase();
  const count = numberIn(query, "count", 1, 100, 10);
  const language = query.get("language") === "zh" ? 1 : 0;
  const matches = (known: string) =>
    name.length > 2 ? known.startsWith(name) : name.length > 1 && known === name;
  const results = PLACES.filter(([names]) =>
    names
      .toLowerCase()
      .split("/", language + 1)
      .some(matches),
  )
    .slice(0, count)
    .map(
      ([names, admin1, country, country_code, latitude, longitude, timezone, feature_code, population]) => ({
        name: names.split("/")[language],
        admin1: admin1.split("/")[language],
        country: country.split("/")[language],
        population: population || undefined,
        country_code,
        latitude,
        longitude,
        timezone,
        feature_code,
      }),
    );
  return { results: results.length > 0 ? results : undefined, generationtime_ms: 0.5 };
}

function forecast(query: URLSearchParams, now: number) {
  const latitude = numberIn(query, "latitude", -90, 90);
  const longitude = numberIn(query, "longitude", -180, 180);
  const length = numberIn(query, "forecast_days", 0, 16, 7);
  const nearby = PLACES.find((place) => Math.abs(place[5] - longitude) < 1)?.[6];
  const timezone = (query.get("timezone") === "auto" && nearby) || "GMT";
  const local = (ms: number) => new Date(ms).toLocaleString("sv", { timeZone: timezone });
  const days = Array.from({ length }, (_, day) => day);
  const section = (name: string, time: unknown, read: (variable: string) => unknown) => {
    const variables = query.get(name)?.split(",");
    const values = variables?.map((variable) => [variable, read(variable) ?? refuse(`Unknown ${variable}`)]);
    return values && { time, ...Object.fromEntries(values) };
  };
  return {
    latitude,
    longitude,
    timezone,
    current: section("current", local(now).slice(0, 16).replace(" ", "T"), (variable) => CURRENT[variable]),
    daily: section(
      "daily",
      days.map((day) =>
        new Date(Date.parse(local(now).slice(0, 10)) + day * 864e5).toISOString().slice(0, 10),
      ),
      (variable) => DAILY[variable] && days.map(DAILY[variable]),
    ),
  };
}

/** Serves both the geocoding and the forecast API. With `apiKey`, it demands that key. */
export async function startOpenMeteoServer(options: { apiKey?: string; now?: () => number } = {}) {
  const requests: URL[] = [];
  let failure: number | undefined;
  const server = createServer((request, response) => {
    const url = new URL(request.url ?? "", "http://127.0.0.1");
    requests.push(url);
    const reply = (status: number, body: unknown) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    try {
      if (failure) return reply(failure, { error: true, reason: `Cannot serve ${request.url}` });
      if (url.searchParams.get("apikey") !== (options.apiKey ?? null)) refuse("The API key is invalid");
      if (url.pathname === "/v1/search") return reply(200, search(url.searchParams));
      if (url.pathname === "/v1/forecast")
        return reply(200, forecast(url.searchParams, (options.now ?? Date.now)()));
      return reply(404, { error: true, reason: "Not Found" });
    } catch (error) {
      return reply(400, { error: true, reason: (error as Error).message });
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    /** Answers every request with this status, until called with undefined. */
    failWith(status: number | undefined) {
      failure = status;
    },
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

export type OpenMeteoServer = Awaited<ReturnType<typeof startOpenMeteoServer>>;
