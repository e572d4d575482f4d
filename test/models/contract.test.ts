import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { callsOf, type ImageBlock, type Message, promptTokens, textOf } from "../../src/models/messages.js";
import { claude, deepseek, gpt, ollama, step, TOOLS, user } from "./harness.js";

const never = new Promise(() => {});
const CALL = { name: "calculate", input: { text: "（3＋4）×2" } };
const image = (base64: string): ImageBlock => ({ type: "image", mediaType: "image/png", base64 });

const words = fc.oneof(
  fc.constantFrom("", " \n", "\u3000", "\0", "\ud83d", "好\udc00", "hello"),
  fc.string({ unit: "binary", maxLength: 5 }),
);
const callId = fc.constantFrom("", "a", "call_1", "functions.calculate:0", "x".repeat(80));
const text = fc.record({ type: fc.constant("text" as const), text: words });
const call = fc.record({
  type: fc.constant("tool_call" as const),
  id: callId,
  name: fc.constantFrom("calculate", "", "计算 x"),
  arguments: fc.constantFrom("", "{", "[]", "null", '{"a":"\\ud83d"}', '{"\\udc00":1}', "[".repeat(9000)),
});
const opaque = fc.record({
  type: fc.constant("opaque" as const),
  model: fc.constantFrom(
    "anthropic/claude-sonnet-5-6",
    "openai/deepseek-flash",
    "openai/qwen3-vl:8b",
    "openai/gpt-6-astra",
  ),
  data: fc.constantFrom<unknown>(
    null,
    7,
    { reasoning: "\ud83d" },
    { type: "reasoning", id: "rs_1", summary: [] },
    { type: "reasoning", id: "rs_2", summary: [], encrypted_content: "\ud83d" },
    { phase: "commentary" },
    { prefix: "old", block: { type: "thinking" } },
  ),
});
const few = <T>(item: fc.Arbitrary<T>) => fc.array(item, { maxLength: 4 });
const message: fc.Arbitrary<Message> = fc.oneof(
  few(fc.oneof(text, fc.constantFrom(image(""), image("AAAA")))).map((content) => ({
    role: "user" as const,
    content,
  })),
  few(fc.oneof(text, call, opaque)).map((content) => ({ role: "assistant" as const, content })),
  few(fc.record({ callId, content: words, isError: fc.boolean() })).map((answers) => ({
    role: "tool" as const,
    answers,
  })),
);

describe.each([
  ["Claude", claude],
  ["DeepSeek", deepseek],
  ["Ollama", ollama],
  ["Responses", gpt],
])("%s", (_name, start) => {
  test("streams text and reports the usage that the server counted", async () => {
    const { server, ask, shown, accepted } = await start();
    server.script({ text: ["你好", "，world", " 👨‍👩‍👧"] });
    const response = await ask();
    expect(shown).toEqual(["你好", "，world", " 👨‍👩‍👧"]);
    expect(textOf(response.content)).toBe("你好，world 👨‍👩‍👧");
    expect(response).toMatchObject({ stop: "end", usage: server.requests[0]?.usage });
    expect(promptTokens(response.usage)).toBeGreaterThan(0);
    expect(accepted).toHaveLength(1);
    expect(server.requests[0]).toMatchObject({ system: "Be brief.", lastUserText: "hi", maxTokens: 1000 });
  });

  test("runs parallel calls and sends their results back in order", async () => {
    const { server, ask } = await start();
    server.script({ text: "One moment.", calls: [CALL, { name: "get_weather" }] }, "14");
    const first = await ask();
    expect(first.stop).toBe("tool_calls");
    expect(callsOf(first.content).map((each) => JSON.parse(each.arguments))).toEqual([CALL.input, {}]);
    await ask({ current: [user("hi"), ...step(first)] });
    expect(server.requests[1]?.toolResults).toMatchObject([
      { name: "calculate", content: "42", isError: false },
      { name: "get_weather", content: "42", isError: false },
    ]);
  });

  test("hands over malformed arguments as written, and survives them in the next request", async () => {
    const { server, ask } = await start();
    server.script({ calls: [{ name: "calculate", arguments: '{"text": ' }] }, "Sorry.");
    const first = await ask();
    expect(callsOf(first.content)[0]?.arguments.trim()).toBe('{"text":');
    expect((await ask({ current: [user("hi"), ...step(first)] })).stop).toBe("end");
  });

  test.each([
    ["max_tokens", "Half"],
    ["refusal", ""],
    ["malformed", ""],
  ] as const)("returns no call to run after %s", async (stop, kept) => {
    const { server, ask } = await start();
    server.script({ text: "Half", calls: [CALL], stop });
    const response = await ask();
    expect([response.stop, textOf(response.content), callsOf(response.content)]).toEqual([stop, kept, []]);
    expect(response.usage.output).toBeGreaterThan(0);
  });

  test("a response of reasoning alone has no text, and does not block the next request", async () => {
    const { server, ask } = await start();
    server.script({ thinking: "Hmm." }, "Hello.");
    const first = await ask();
    expect([first.stop, textOf(first.content)]).toEqual(["end", ""]);
    expect(textOf((await ask({ current: [user("hi"), ...step(first)] })).content)).toBe("Hello.");
  });

  test.each([
    [{ status: 401 }, "bad_key"],
    [{ status: 403 }, "bad_key"],
    [{ status: 402 }, "no_credit"],
    [{ status: 429, code: "enforced_spend_limit_reached" }, "no_credit"],
    [{ status: 429, code: "insufficient_quota" }, "no_credit"],
    [{ status: 400, message: "You have reached your specified API usage limits." }, "no_credit"],
    [{ status: 400, message: "Your credit balance is too low" }, "no_credit"],
    [{ status: 404 }, "unknown_model"],
    [{ status: 413 }, "too_long"],
    [{ status: 400, message: "prompt is too long: 9 tokens > 8 maximum" }, "too_long"],
    [{ status: 400, code: "context_length_exceeded" }, "too_long"],
    [{ status: 400, message: "Could not process image" }, "rejected"],
    [{ status: 403, message: "Your input was flagged" }, "filtered"],
    [{ status: 408 }, "unavailable"],
    [{ status: 429 }, "unavailable"],
    [{ status: 500 }, "unavailable"],
    [{ status: 529 }, "unavailable"],
  ])("takes %j for %s, in one unbilled attempt", async (error, kind) => {
    const { server, ask, accepted } = await start();
    server.script({ error });
    await expect(ask()).rejects.toMatchObject({
      name: "ModelError",
      kind,
      status: error.status,
      retryAfterMs: undefined,
    });
    expect([server.requests.length, accepted.length]).toEqual([1, 0]);
  });

  test("reads retry-after as seconds or as a date", async () => {
    const { server, ask } = await start();
    server.script(
      { error: { status: 429, retryAfter: 7 } },
      { error: { status: 503, retryAfter: new Date(Date.now() + 3_600_000).toUTCString() } },
    );
    await expect(ask()).rejects.toMatchObject({ retryAfterMs: 7000 });
    await expect(ask()).rejects.toMatchObject({ retryAfterMs: expect.closeTo(3_600_000, -5) });
  });

  test.each(["error", "reset", "end"] as const)(
    "a stream broken off by %s is worth a retry",
    async (breakOff) => {
      const { server, ask, accepted } = await start();
      server.script({ text: "Half an ans", breakOff });
      await expect(ask()).rejects.toMatchObject({ kind: "unavailable" });
      expect(accepted).toHaveLength(1);
    },
  );

  test("gives up on a server that stalls, before or during the stream, or is gone", async () => {
    const { server, ask } = await start({ stallMs: 100 });
    server.script({ text: "Half", hold: never }, () => never.then(() => ""));
    await expect(ask()).rejects.toMatchObject({ kind: "unavailable" });
    await expect(ask()).rejects.toMatchObject({ kind: "unavailable" });
    await server.close();
    await expect(ask()).rejects.toMatchObject({ kind: "unavailable" });
  });

  test("an abort rejects with its reason and hangs up", async () => {
    const { server, ask, shown } = await start();
    server.script({ text: "Half", hold: never });
    const stop = new AbortController();
    const pending = ask({}, stop.signal);
    await expect.poll(() => shown).toEqual(["Half"]);
    stop.abort("stopped");
    await expect(pending).rejects.toBe("stopped");
    await expect.poll(() => server.requests[0]?.aborted).toBe(true);
    await expect(ask({}, stop.signal)).rejects.toBe("stopped");
    expect(server.requests).toHaveLength(1);
  });

  test("names a model that does not exist", async () => {
    const { ask } = await start({ name: "deepseek-claude-9" });
    await expect(ask()).rejects.toMatchObject({ kind: "unknown_model" });
  });

  test("takes no key from the environment", async () => {
    for (const provider of ["ANTHROPIC", "OPENAI"]) {
      vi.stubEnv(`${provider}_API_KEY`, "from-env");
      vi.stubEnv(`${provider}_CUSTOM_HEADERS`, "authorization: Bearer from-env");
    }
    const sent: string[] = [];
    const { ask } = await start({
      apiKey: undefined,
      fetch: async (_url, init) => {
        sent.push(...new Headers(init?.headers).values());
        return new Response("{}", { status: 401 });
      },
    }).finally(() => vi.unstubAllEnvs());
    await expect(ask()).rejects.toMatchObject({ kind: "bad_key" });
    expect(sent.join()).not.toContain("from-env");
  });

  test("keeps the newest 20 images, and notes the others", async () => {
    const { server, ask } = await start();
    server.script("ok");
    const turns = Array.from({ length: 25 }, (_, n): Message[] => [
      { role: "user", content: [image(`pic${n}=`)] },
    ]);
    await ask({ history: turns });
    expect(server.requests[0]?.images).toBe(20);
    expect(server.requests[0]?.allText.match(/left out/g)).toHaveLength(5);
    expect(JSON.stringify(server.requests[0]?.body)).toMatch(/^(?!.*pic4=).*pic5=.*pic24=/);
  });

  test("sends no image to a model that cannot see", async () => {
    const { server, ask } = await start({ seesImages: false });
    server.script("ok");
    await ask({ current: [{ role: "user", content: [image("AAAA")] }] });
    expect(server.requests[0]).toMatchObject({
      images: 0,
      lastUserText: expect.stringContaining("cannot see"),
    });
  });

  test("sends a valid request whatever is stored", async () => {
    const { server, ask } = await start({ effort: "xhigh" });
    server.respondWith(() => "ok");
    const request = fc.record({
      system: words,
      history: few(few(message)),
      current: few(message),
      tools: fc.constantFrom(TOOLS, [], [{ name: "odd", description: "\ud83d", inputSchema: { anyOf: [] } }]),
      toolChoice: fc.constantFrom("auto" as const, "none" as const),
      maxSearches: fc.constantFrom(0, 3),
    });
    await fc.assert(
      fc.asyncProperty(request, async (each) => {
        expect((await ask(each)).stop).toBe("end");
      }),
      { numRuns: 80 },
    );
  });
});

test("a conversation survives a change of provider between turns and between steps", async () => {
  const models = [await claude(), await deepseek(), await ollama(), await gpt()];
  const history: Message[][] = [];
  for (const opener of models) {
    for (const closer of models) {
      const current = [user(`turn ${history.length}`)];
      for (const { server, ask } of [opener, closer, opener]) {
        server.script({ calls: [{ ...CALL, id: "functions.calculate:0" }, CALL], thinking: "Mine alone." });
        current.push(...step(await ask({ history, current })));
      }
      closer.server.script("done");
      history.push([...current, ...step(await closer.ask({ history, current }))]);
    }
  }
  expect(models[3]?.server.requests.at(-1)?.allText).toMatch(/turn 0.*turn 15/s);
});
