import type Anthropic from "@anthropic-ai/sdk";
import { providerFetch } from "../provider-fetch.js";
import { type ModelSettings, NO_KEY } from "../settings.js";
import { Client } from "./library.js";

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
