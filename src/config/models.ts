import { parseNoProxy } from "../base/net/no-proxy.js";
import type { ModelSettings } from "../models/settings.js";
import type { Settings } from "./schema.js";

type ModelConfig = Pick<Settings, "MODEL_PROVIDER" | "MODEL" | "MODEL_CHOICES" | "FALLBACK_MODEL">;

export function mainModelId(config: ModelConfig): string {
  return `${config.MODEL_PROVIDER}/${config.MODEL}`;
}

/** Every model that the settings name, as "provider/name", the main one first. */
export function modelIds(config: ModelConfig): string[] {
  const fallback = config.FALLBACK_MODEL ? [config.FALLBACK_MODEL] : [];
  return [...new Set([mainModelId(config), ...config.MODEL_CHOICES, ...fallback])];
}

export function modelSettings(config: Settings, id: string, fetch: typeof globalThis.fetch): ModelSettings {
  const isAnthropic = id.startsWith("anthropic/");
  return {
    provider: isAnthropic ? "anthropic" : "openai",
    protocol: isAnthropic ? "anthropic" : config.OPENAI_BASE_URL ? "openai" : "responses",
    name: id.slice(id.indexOf("/") + 1),
    apiKey: isAnthropic ? config.ANTHROPIC_API_KEY : config.OPENAI_API_KEY,
    baseUrl: isAnthropic
      ? (config.ANTHROPIC_BASE_URL ?? "https://api.anthropic.com")
      : (config.OPENAI_BASE_URL ?? "https://api.openai.com/v1"),
    effort: config.MODEL_EFFORT,
    seesImages: config.MODEL_IMAGES === "auto" ? undefined : config.MODEL_IMAGES === "on",
    fetch,
  };
}

/** The host of a model server on this machine that NO_PROXY does not name yet. */
export function localHostToExempt(baseUrl: string | undefined, noProxy = ""): string | undefined {
  if (baseUrl === undefined) return undefined;
  const url = new URL(baseUrl);
  const isLocal = /^(localhost|127(\.\d+){3}|\[::1\]|host\.docker\.internal)$/.test(url.hostname);
  return isLocal && !parseNoProxy(noProxy)(url) ? url.host : undefined;
}
