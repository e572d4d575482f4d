import { describe, expect, test } from "vitest";
import { connectModel } from "../../src/models/connect.js";
import { callsOf, textOf } from "../../src/models/messages.js";
import { asker, deepseek, ollama, replaying, step, user } from "./harness.js";

const CALLS = { calls: [{ name: "calculate", input: { text: "1+1" } }] };
const delta = (fields: object, finish_reason?: string) => ({ choices: [{ delta: fields, finish_reason }] });

describe("DeepSeek", () => {
  test("gets its whole reasoning back in every later request, also after a restart", async () => {
    const { server, ask, settings } = await deepseek();
    const thinking = "先算一下，再回答。This spans many chunks.";
    server.script({ ...CALLS, thinking }, { text: "2", thinking: false }, "hello");
    const turn = [user("hi"), ...step(await ask())];
    turn.push(...step(await ask({ current: turn })));
    await asker(await connectModel(settings)).ask({ history: [JSON.parse(JSON.stringify(turn))] });
    const sent = server.requests[2]?.body.messages.filter((message) => message.role === "assistant");
    expect(sent?.map((message) => message.reasoning_content)).toEqual([thinking, ""]);
  });

  test("never shows leaked markup, and reports the response as malformed", async () => {
    const { server, ask, shown } = await deepseek();
    server.script({ text: ["好的<", "｜DS", "ML｜function", "_calls>\n<｜DSML｜invoke"] });
    expect(await ask()).toMatchObject({ stop: "malformed", content: [] });
    expect(shown).toEqual(["好的"]);
  });

  test("counts cache hits apart from other input", async () => {
    const { server, ask } = await deepseek();
    server.script("a", "b");
    const first = await ask();
    expect((await ask()).usage).toMatchObject({ input: 0, cacheRead: first.usage.input });
  });

  test("is asked for text with its tools still in the prompt", async () => {
    const { server, ask } = await deepseek();
    server.script("ok");
    await ask({ toolChoice: "none" });
    expect(server.requests[0]).toMatchObject({ toolChoice: "none", tools: ["calculate", "get_weather"] });
  });

  test("a stream that it ends for lack of resources is worth a retry", async () => {
    const { ask } = await deepseek({
      fetch: replaying(delta({ content: "Ha" }, "insufficient_system_resource")),
    });
    await expect(ask()).rejects.toMatchObject({ kind: "unavailable" });
  });
});

describe("Ollama", () => {
  test("is offered no tools when text is wanted, and calls that come anyway are dropped", async () => {
    const { server, ask } = await ollama();
    server.script(CALLS, { ...CALLS, text: "It is 42." }, CALLS);
    const request = { current: [user("hi"), ...step(await ask())], toolChoice: "none" as const };
    const answer = await ask(request);
    expect([answer.stop, callsOf(answer.content)]).toEqual(["end", []]);
    expect(server.requests[1]).toMatchObject({ tools: [], allText: expect.stringContaining("42") });
    expect((await ask(request)).stop).toBe("malformed");
  });

  test.each(["", "same"])("calls with the id %j get ids of their own", async (id) => {
    const { server, ask } = await ollama();
    server.script({ calls: [1, 2, 3].map((n) => ({ name: "calculate", input: { n }, id })) });
    const calls = callsOf((await ask()).content);
    expect(calls.map((call) => call.arguments)).toEqual(['{"n":1}', '{"n":2}', '{"n":3}']);
    expect(new Set(calls.map((call) => call.id).filter(Boolean)).size).toBe(3);
  });

  test.each([false, { input: 0, output: 0 }] as const)("usage of %j is estimated", async (usage) => {
    const { server, ask } = await ollama();
    server.script({ text: "字".repeat(100), thinking: "想".repeat(400), usage });
    const response = await ask({ current: [user("问".repeat(1000))] });
    expect(response.usage.input).toBeGreaterThan(600);
    expect(response.usage.output).toBeGreaterThan(300);
  });

  test("inline reasoning is neither shown nor stored", async () => {
    const { server, ask, shown } = await ollama();
    server.script({ text: "<think>\nA secret.\n</think>\n\nHello", chunkSize: 3 });
    expect([textOf((await ask()).content), shown.join("")]).toEqual(["Hello", "Hello"]);
  });
});

test("OpenAI gets its own token limit, and OpenRouter its signed reasoning in one piece", async () => {
  const piece = { type: "reasoning.text", index: 0 };
  const respond = replaying(
    delta({ reasoning_details: [{ ...piece, text: "Let me " }] }),
    delta({ reasoning_details: [{ ...piece, text: "see.", signature: "sig" }] }),
    delta({ tool_calls: [{ id: "a", function: { name: "calculate" } }] }, "tool_calls"),
    { usage: { prompt_tokens: 100, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 60 } } },
  );
  const bodies: Record<string, unknown>[] = [];
  const fetch: typeof respond = (url, init) => {
    bodies.push(JSON.parse(String(init?.body)));
    return respond(url, init);
  };
  await (await deepseek({ name: "gpt-5", fetch })).ask();
  expect([bodies[0]?.max_completion_tokens, bodies[0]?.max_tokens]).toEqual([1000, undefined]);

  const { ask } = await deepseek({ name: "google/gemini-3-pro", fetch });
  const first = await ask();
  expect(first.usage).toMatchObject({ input: 40, cacheRead: 60, output: 5 });
  await ask({ current: [user("hi"), ...step(first)] });
  expect(bodies[2]?.messages).toContainEqual(
    expect.objectContaining({ reasoning_details: [{ ...piece, text: "Let me see.", signature: "sig" }] }),
  );
});
