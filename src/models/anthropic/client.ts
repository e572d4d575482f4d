import { createRequire } from "node:module";
import type Anthropic from "@anthropic-ai/sdk";
import { providerFetch } from "../provider-fetch.js";
import { type ModelSettings, NO_KEY } from "../settings.js";

// The SDK is 300 files, which `require` loads faster than `import`.
export const Client: typeof Anthropic = createRequire(import.meta.url)("@anthropic-ai/sdk").Anthropic;

/** Every option that the SDK would otherwise read from the environment is given. */
export function createClient(settings: ModelSettings, timeout: number): Anthropic {
  return new Client({
    apiKey: settings.apiKey || NO_KEY,
    baseURL: settings.baseUrl,
    webhookKey: null,
    openTelemetry: false,
    logLevel: "off",
    maxRetries: 0,
    timeout,
    streamIdleTimeout: timeout,
    fetch: providerFetch(settings),
  });
}
