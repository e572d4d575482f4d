import { PassThrough, Readable } from "node:stream";
import { describe, expect, test, vi } from "vitest";
import { createLogger } from "../../src/base/log.js";
import { connectModel } from "../../src/models/connect.js";
import { type Message, textOf } from "../../src/models/messages.js";
import type { RecordedRequest } from "../support/openai-server.js";
import { choice, type RelayBody, sse } from "../support/relay-server.js";
import { asker, claude, imitator, relay, step, user } from "./harness.js";

const CALL = { name: "calculate" };
const PICTURE: Message = {
  role: "user",
  content: [{ type: "image", mediaType: "image/png", base64: "AAAA" }],
};
const EFFORT_WITH_TOOLS = "Function tools with reasoning_effort are not supported in /v1/chat/completions.";

type Seen = RecordedRequest<RelayBody>;
const hasTools = ({ tools }: Seen) => tools.length > 0;
const hasImages = ({ images }: Seen) => images > 0;
const has = (field: string) => (seen: Seen) => JSON.stringify(seen.body).includes(`"${field}"`);
const answersIn = ({ body }: Seen) => body.messages.filter((message) => message.role === "assistant");
const callsIn = (seen: Seen) => answersIn(seen).flatMap((message) => message.tool_calls ?? []);

/** A finished turn with a call, by the given model. */
function turnBy(model: string, id = "toolu_1"): Message[] {
  return [
    user("before"),
    { role: "assistant", model, content: [{ type: "tool_call", id, name: "calculate", arguments: "{}" }] },
    { role: "tool", answers: [{ callId: id, content: "1", isError: false }] },
    { role: "assistant", model, content: [{ type: "text", text: "One." }] },
  ];
}

describe("a refusal that says what is wanted", () => {
  test.each<[number, string, (seen: Seen) => boolean, string?]>([
    [400, "registry.ollama.ai/library/x:14b does not support tools", hasTools],
    [404, "No endpoints found that support tool use.", hasTools],
    [400, '"auto" tool choice requires --enable-auto-tool-choice to be set', hasTools],
    [400, "该模型不支持工具调用", hasTools],
    [404, "No endpoints found that support image input", hasImages],
    [500, "image input is not supported - hint: you may need to provide the mmproj", hasImages],
    [400, "Failed to deserialize: unknown variant `image_url`, expected `text`", hasImages],
    [400, "当前模型不支持图片输入", hasImages],
    [400, '"x:14b" does not support thinking', has("reasoning_effort")],
    [400, "Unrecognized request argument supplied: reasoning_effort", has("reasoning_effort")],
    [
      400,
      "reasoning_effort 'medium' is unsupported. Use 'low' or 'high'.",
      ({ body }) => body.reasoning_effort !== "high",
    ],
    [400, EFFORT_WITH_TOOLS, (seen) => !hasTools(seen) || seen.body.reasoning_effort !== "none"],
    [400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.", has("max_tokens")],
    [400, "Unknown field: max_completion_tokens", has("max_completion_tokens"), "gpt-4o"],
    [400, "Range of max_tokens should be [1, 512]", ({ maxTokens }) => maxTokens !== 512],
    [422, "stream_options: Extra inputs are not permitted", has("stream_options")],
    [
      400,
      "Developer instruction is not enabled",
      (seen) => seen.system !== "" || !seen.allText.includes("Be brief."),
    ],
    [400, "The reasoning_content must be passed back.", (seen) => !has("reasoning_content")(seen)],
    [400, "property 'reasoning_content' is unsupported", has("reasoning_content"), "deepseek-flash"],
    [400, "Function call is missing a thought_signature", (seen) => !has("thought_signature")(seen)],
    [400, "tool_use.id: String should match pattern", (seen) => callsIn(seen)[0]?.id === "a.b:0"],
  ])("%i %s: is met once, remembered and logged", async (status, message, isRefused, name = "unknown") => {
    const logs: unknown[] = [];
    const log = createLogger("info", { write: (line) => void logs.push(JSON.parse(line)) });
    const { server, ask } = await relay(name, { effort: "medium", log });
    server.respondWith((seen) => (isRefused(seen) ? { error: { status, message } } : "ok"));
    const request = { history: [turnBy(`relay/${name}`, "a.b:0")], current: [PICTURE] };
    await ask(request);
    await ask(request);
    expect(server.requests.map((seen) => seen.status)).toEqual([status, 200, 200]);
    expect(logs).toMatchObject([{ level: "warn", model: `relay/${name}`, remembered: true }]);
  });

  test("is not remembered unless meeting it helped", async () => {
    const { server, ask, model } = await relay("unknown");
    server.respondWith(() => ({ error: { status: 400, message: "Bad input: it does not support tools" } }));
    await expect(ask()).rejects.toMatchObject({ kind: "rejected" });
    expect([server.requests.length, model.can.useTools]).toEqual([2, true]);
  });

  test("about one image's format does not make the model blind", async () => {
    const { server, ask, model } = await relay("unknown");
    server.script({ error: { status: 400, message: "The model does not support image/gif" } });
    await expect(ask({ current: [PICTURE] })).rejects.toMatchObject({ kind: "rejected" });
    expect(model.can.seeImages).toBe(true);
  });

  test("leaves a model that cannot have tools and reasoning together with its reasoning", async () => {
    const { server, ask, model } = await relay("gpt-6-astra", { effort: "high" });
    server.respondWith((seen) => {
      if (seen.body.reasoning_effort === "none")
        return {
          error: { status: 400, message: "'reasoning_effort' does not support 'none' with this model." },
        };
      return hasTools(seen) ? { error: { status: 400, message: EFFORT_WITH_TOOLS } } : "ok";
    });
    await ask();
    await ask();
    expect(server.requests.map(({ body }) => body.reasoning_effort)).toEqual([
      "high",
      "none",
      undefined,
      "high",
      "high",
    ]);
    expect(model.can.useTools).toBe(false);
  });

  test("for reasoning that is not empty is met too", async () => {
    const { server, ask } = await relay("kimi-k2.6");
    const message = "thinking is enabled but reasoning_content is missing in assistant tool call message";
    server.respondWith((seen) =>
      answersIn(seen).some((each) => each.tool_calls && !each.reasoning_content)
        ? { error: { status: 400, message } }
        : "ok",
    );
    expect((await ask({ history: [turnBy("anthropic/claude")] })).stop).toBe("end");
  });

  test.each([
    ["output_config: Extra inputs are not permitted", "output_config"],
    ["cache_control is not supported", "cache_control"],
    ["Input tag 'web_search_20250305' does not match", "web_search"],
  ])("is met on Anthropic's protocol: %s", async (message, field) => {
    const { server, ask } = await claude({ effort: "low" });
    server.respondWith(({ body }) =>
      JSON.stringify(body).includes(field) ? { error: { status: 400, message } } : "ok",
    );
    await ask({ maxSearches: 1 });
    await ask({ maxSearches: 1 });
    expect(server.requests.map(({ status }) => status)).toEqual([400, 200, 200]);
  });
});

describe("the table", () => {
  test.each([
    ["kimi-k3", undefined, "high"],
    ["kimi-k3", "medium", "high"],
    ["glm-5.3", "xhigh", "max"],
    ["qwen3.8-max", "max", "xhigh"],
    ["deepseek-flash", "medium", "high"],
    ["gpt-5.4", "xhigh", "xhigh"],
    ["unknown", "max", "high"],
    ["unknown", undefined, undefined],
  ] as const)("gives %s, for the effort %s, %s", async (name, effort, sent) => {
    const { server, ask } = await relay(name, { effort });
    server.script("ok");
    await ask();
    expect(server.requests[0]?.body.reasoning_effort).toBe(sent);
  });

  test.each([
    ["kimi-k2.5", undefined, true],
    ["glm-5.3-flash", undefined, true],
    ["glm-5.3", undefined, false],
    ["deepseek-ai/DeepSeek-V4-Pro", undefined, false],
    ["MiniMax-M2.7", undefined, false],
    ["MiniMax-M2.7", true, true],
  ])("takes %s, with MODEL_IMAGES %s, to see: %s", async (name, seesImages, sees) => {
    expect((await relay(name, { seesImages })).model.can.seeImages).toBe(sees);
  });

  test.each([
    ["anthropic/claude-sonnet-5-6", 3],
    ["qwen/qwen3-max", 0],
  ])("marks OpenRouter's cache for %s in %i places", async (name, marks) => {
    const { server, ask } = await relay(name, { provider: "openrouter" });
    server.script("ok");
    await ask({ history: [turnBy("other")] });
    expect(JSON.stringify(server.requests[0]?.body).split("cache_control").length - 1).toBe(marks);
  });

  test("knows a provider by its host, under any name", async () => {
    const { server, settings } = await relay("gemini-3.8-flash");
    const baseUrl = "https://generativelanguage.googleapis.com/v1beta/openai";
    const toStandIn: typeof fetch = (_url, init) => fetch(`${server.url}/chat/completions`, init);
    server.script("ok");
    await asker(await connectModel({ ...settings, baseUrl, fetch: toStandIn })).ask({
      current: turnBy("other").slice(0, 3),
    });
    expect(callsIn(server.requests[0] as Seen)).toMatchObject([
      { extra_content: { google: { thought_signature: "skip_thought_signature_validator" } } },
    ]);
  });

  test("gives Kimi ids of its own shape, also for other models' calls and for ids that it repeats", async () => {
    const { server, ask } = await relay("moonshotai/Kimi-K2.6");
    const own = turnBy("relay/moonshotai/Kimi-K2.6", "functions.calculate:0");
    server.script("ok");
    await ask({ history: [own, turnBy("anthropic/claude"), own] });
    expect(callsIn(server.requests[0] as Seen).map(({ id }) => id)).toEqual(
      [0, 1, 2].map((n) => `functions.calculate:${n}`),
    );
  });
});

describe("thinking that came as text goes back within its turn only", () => {
  test.each([
    ["chat completions", relay],
    ["Messages", imitator],
  ])("on %s", async (_name, start) => {
    const { server, ask } = await start("MiniMax-M2.7");
    server.script({ text: "<think>先算。</think>稍等", calls: [CALL], thinking: false }, "2", "hello");
    const first = await ask();
    const current = [user("hi"), ...step(first)];
    await ask({ current });
    await ask({ history: [current] });
    expect(textOf(first.content)).toBe("稍等");
    expect(server.requests.map(({ allText }) => allText.includes("<think>先算。</think>"))).toEqual([
      false,
      true,
      false,
    ]);
  });
});

test("another model's calls get empty thinking where thinking is demanded", async () => {
  const { server, ask } = await imitator("deepseek-v4-pro");
  server.script("ok");
  await ask({ history: [turnBy("anthropic/claude")] });
  expect(server.requests[0]?.body.messages[1]?.content).toMatchObject([
    { type: "thinking" },
    { type: "tool_use" },
  ]);
});

describe("the end of a stream", () => {
  const usage = { prompt_tokens: 10, completion_tokens: 5 };
  const outcome = async (closing: string, text = "Half") => {
    const { server, ask } = await relay("any");
    server.script({ text, closing });
    return ask().then(
      ({ stop }) => stop,
      ({ kind }) => kind,
    );
  };

  test.each([
    ["insufficient_system_resource", "unavailable"],
    ["aborted", "unavailable"],
    ["network_error", "unavailable"],
    ["error", "unavailable"],
    ["a_reason_of_next_year", "unavailable"],
    ["sensitive", "refusal"],
    ["content_filter", "refusal"],
    ["model_context_window_exceeded", "context_full"],
    ["function_call_filter: MALFORMED_FUNCTION_CALL", "malformed"],
    ["tool_calls", "malformed"],
    ["length", "max_tokens"],
    ["STOP", "end"],
  ])("with the reason %s and no call is %s", async (reason, expected) => {
    expect(await outcome(sse(choice({}, reason), "[DONE]"))).toBe(expected);
  });

  test("is an overflow if the context was full before any text", async () => {
    expect(await outcome(sse(choice({}, "model_context_window_exceeded")), "")).toBe("too_long");
  });

  test.each([
    ["[DONE]", ["[DONE]"], "end"],
    ["closing usage", [{ choices: [], usage }], "end"],
    [
      "usage on every chunk",
      [
        { ...choice({ content: "a" }), usage },
        { ...choice({}), usage },
      ],
      "unavailable",
    ],
    ["all its tokens spent", [{ usage: { ...usage, completion_tokens: 1000 } }, "[DONE]"], "max_tokens"],
    [
      "half a call",
      [choice({ tool_calls: [{ function: { ...CALL, arguments: '{"a' } }] }), "[DONE]"],
      "unavailable",
    ],
  ])("with no reason but %s", async (_what, chunks, expected) => {
    expect(await outcome(sse(...chunks))).toBe(expected);
  });

  test.each([
    ["network_error", "unavailable"],
    ["sensitive", "refusal"],
    [null, "end"],
  ])("with the reason %s on Anthropic's protocol is %s", async (stop_reason, expected) => {
    const { server, ask } = await imitator("glm-5");
    const events = [{ type: "message_delta", delta: { stop_reason } }, { type: "message_stop" }];
    server.script({
      text: "Half",
      closing: events.map((each) => `event: ${each.type}\n${sse(each)}`).join(""),
    });
    expect(
      await ask().then(
        ({ stop }) => stop,
        ({ kind }) => kind,
      ),
    ).toBe(expected);
  });

  test("is awaited for as long as keep-alive comments come", async ({ onTestFinished }) => {
    const body = new PassThrough();
    const { ask } = await relay("deepseek-flash", { fetch: async () => new Response(Readable.toWeb(body)) });
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    const pending = ask();
    for (let minute = 0; minute < 9; minute++) {
      body.write(": keep-alive\n\n");
      await vi.advanceTimersByTimeAsync(60_000);
    }
    body.end(sse(choice({ content: "Late." }, "stop")));
    expect(textOf((await pending).content)).toBe("Late.");
  });
});

test.each([
  [{ total_tokens: 400 }, { input: 100, output: 300 }],
  [
    { total_tokens: 0, cached_tokens: 60 },
    { input: 40, cacheRead: 60, output: 5 },
  ],
  [{ prompt_cache_hit_tokens: 70 }, { input: 30, cacheRead: 70 }],
  [{ prompt_tokens_details: { cached_tokens: 10, cache_write_tokens: 80 } }, { input: 10, cacheWrite: 80 }],
  [{ cost: 0.25 }, { dollars: 0.25 }],
  [{ cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 5 } }, { dollars: 5.25 }],
])("usage with %j counts as %j, however often it comes", async (more, counted) => {
  const { server, ask } = await relay("any");
  const usage = { prompt_tokens: 100, completion_tokens: 5, ...more };
  server.script({ closing: sse({ ...choice({ content: "a" }), usage }, { ...choice({}, "stop"), usage }) });
  expect((await ask()).usage).toMatchObject(counted);
});
