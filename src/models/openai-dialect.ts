import type { ModelSettings } from "./settings.js";

/** "generic" is what Ollama, Qwen, OpenRouter and most other servers agree on. */
export type Dialect = "openai" | "deepseek" | "generic";

export function baseUrlOf(settings: ModelSettings): string {
  return settings.baseUrl || "https://api.openai.com/v1";
}

export function dialectOf(settings: ModelSettings): Dialect {
  const { hostname } = new URL(baseUrlOf(settings));
  // Names count too, as relays pass requests on unchanged. Ollama's names have a ":" and a tag.
  if (hostname === "api.deepseek.com" || /^deepseek-(?!r1|coder)[^:]+$/.test(settings.name))
    return "deepseek";
  if (hostname === "api.openai.com" || /^(gpt-\d|o\d)[^:]*$/.test(settings.name)) return "openai";
  return "generic";
}
