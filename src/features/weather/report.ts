import { weekdayName } from "../../base/time/days.js";
import type { Forecast } from "./open-meteo.js";

/** WMO weather codes. */
const CONDITIONS: Record<number, string> = {
  0: "clear sky",
  1: "mainly clear",
  2: "partly cloudy",
  3: "overcast",
  45: "fog",
  48: "freezing fog",
  51: "light drizzle",
  53: "moderate drizzle",
  55: "dense drizzle",
  56: "light freezing drizzle",
  57: "dense freezing drizzle",
  61: "light rain",
  63: "moderate rain",
  65: "heavy rain",
  66: "light freezing rain",
  67: "heavy freezing rain",
  71: "light snow",
  73: "moderate snow",
  75: "heavy snow",
  77: "snow grains",
  80: "light showers",
  81: "moderate showers",
  82: "violent showers",
  85: "light snow showers",
  86: "heavy snow showers",
  95: "thunderstorm",
  96: "thunderstorm with light hail",
  99: "thunderstorm with heavy hail",
};

function condition(code: number | null | undefined): string {
  return CONDITIONS[code ?? -1] ?? "conditions unknown";
}

function amount(reading: number | null | undefined, unit: string): string {
  return typeof reading === "number" ? `${reading}${unit}` : "unknown";
}

/** The forecast as the model reads it. */
export function describeForecast(place: string, { timezone, current, daily }: Forecast): string {
  const now = [
    condition(current.weather_code),
    `${amount(current.temperature_2m, "°C")} (feels like ${amount(current.apparent_temperature, "°C")})`,
    `humidity ${amount(current.relative_humidity_2m, "%")}`,
    `wind ${amount(current.wind_speed_10m, " km/h")}`,
  ];
  const days = daily.time.map((date, day) => {
    const weekday = weekdayName(date);
    const outlook = [
      condition(daily.weather_code[day]),
      `${amount(daily.temperature_2m_min[day], "°C")} to ${amount(daily.temperature_2m_max[day], "°C")}`,
      `chance of precipitation ${amount(daily.precipitation_probability_max[day], "%")}`,
    ];
    return `${date} (${weekday}): ${outlook.join(", ")}`;
  });
  return [`Place: ${place}`, `Now (${current.time}, ${timezone}): ${now.join(", ")}`, ...days].join("\n");
}
