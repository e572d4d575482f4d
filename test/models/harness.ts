import { expect, onTestFinished } from "vitest";
import { connectModel } from "../../src/models/connect.js";
import { callsOf, type Message, type Usage } from "../../src/models/messages.js";
import type { Model, ModelRequest, ModelResponse } from "../../src/models/model.js";
import type { ModelSettings } from "../../src/models/settings.js";
import {
  type AnthropicServerOptions,
  type ModelServer,
  startAnthropicServer,
} from "../support/anthropic-server.js";
import { startOpenAiServer } from "../support/openai-server.js";
import { startRelayServer } from "../support/relay-server.js";
import { startResponsesServer } from "../support/responses-server.js";

export const TOOLS = ["calculate", "get_weather"].map((name) => ({
  name,
  description: `The ${name} tool.`,
  inputSchema: { type: "object", properties: { text: { type: "string" } } },
}));

export function user(text: string): Message {
  return { role: "user", content: [{ type: "text", text }] };
}

/** The response as it would be stored, with a result for each of its calls. */
export function step({ content }: ModelResponse, result = "42"): Message[] {
  const answers = callsOf(content).map(({ id }) => ({ callId: id, content: result, isError: false }));
  return [
    { role: "assistant", content },
    ...(answers.length > 0 ? [{ role: "tool" as const, answers }] : []),
  ];
}

export function asker(model: Model) {
  const shown: string[] = [];
  const accepted: (Usage | undefined)[] = [];
  const ask = (request: Partial<ModelRequest> = {}, signal = new AbortController().signal) =>
    model.generate(
      {
        system: "Be brief.",
        tools: TOOLS,
        toolChoice: "auto",
        history: [],
        current: [user("hi")],
        maxOutputTokens: 1000,
        maxSearches: 0,
        ...request,
      },
      {
        signal,
        onAccepted: (usage) => accepted.push(usage),
        onText: (delta) => shown.push(delta),
        onRetract: () => shown.splice(0),
      },
    );
  return { ask, shown, accepted };
}

async function attach<Server extends Pick<ModelServer, "url" | "apiKey" | "close" | "violations">>(
  server: Server,
  given: Partial<ModelSettings> & Pick<ModelSettings, "provider" | "protocol" | "name">,
) {
  onTestFinished(async () => {
    await server.close();
    expect(server.violations).toEqual([]);
  });
  const settings = { apiKey: server.apiKey, baseUrl: server.url, ...given };
  const model = await connectModel(settings);
  return { server, settings, model, ...asker(model) };
}

type Settings = Partial<ModelSettings>;

export async function claude(settings: Settings = {}, options: AnthropicServerOptions = {}) {
  const server = await startAnthropicServer(options);
  return attach(server, {
    provider: "anthropic",
    protocol: "anthropic",
    name: "claude-sonnet-5-6",
    ...settings,
  });
}

export async function deepseek(settings: Settings = {}, options: AnthropicServerOptions = {}) {
  const server = await startOpenAiServer(options);
  return attach(server, { provider: "openai", protocol: "openai", name: "deepseek-flash", ...settings });
}

export async function ollama(settings: Settings = {}, options: AnthropicServerOptions = {}) {
  const server = await startOpenAiServer({ ...options, flavour: "ollama" });
  return attach(server, {
    provider: "openai",
    protocol: "openai",
    name: "qwen3-vl:8b",
    apiKey: undefined,
    ...settings,
  });
}

export async function gpt(settings: Settings = {}, options: AnthropicServerOptions = {}) {
  const server = await startResponsesServer(options);
  return attach(server, { provider: "openai", protocol: "responses", name: "gpt-6-astra", ...settings });
}

export async function relay(name: string, settings: Settings = {}, options: AnthropicServerOptions = {}) {
  return attach(await startRelayServer(options), {
    provider: "relay",
    protocol: "openai",
    name,
    ...settings,
  });
}

/** Another company's model on Anthropic's protocol. */
export function imitator(name: string, options: AnthropicServerOptions = {}) {
  return claude({ name }, { ...options, models: [name] });
}

/** A fetch that answers every request with these server-sent events, for what no stand-in sends. */
export function replaying(...events: ({ type?: string } & Record<string, unknown>)[]): typeof fetch {
  const body = events.map(
    (each) => `${each.type ? `event: ${each.type}\n` : ""}data: ${JSON.stringify(each)}\n\n`,
  );
  return async () => new Response(body.join(""), { headers: { "content-type": "text/event-stream" } });
}
