import { expect, onTestFinished, test } from "vitest";
import { type ModelServer, startAnthropicServer } from "../support/anthropic-server.js";
import { startOpenAiServer } from "../support/openai-server.js";

// Other tests prove little unless the stand-ins really refuse, and really count.

async function post(server: Pick<ModelServer, "url" | "apiKey" | "close">, path: string, fields: object) {
  onTestFinished(() => server.close());
  const response = await fetch(server.url + path, {
    method: "POST",
    headers: { authorization: `Bearer ${server.apiKey}`, "anthropic-version": "2026-10-21" },
    body: JSON.stringify({
      model: "claude-sonnet-5-6",
      max_tokens: 100,
      stream: true,
      messages: [HI],
      ...fields,
    }),
  });
  return { status: response.status, text: await response.text() };
}

const HI = { role: "user", content: "hi" };
const tools = [{ name: "t", input_schema: { type: "object" } }];
const USE = { type: "tool_use", id: "a", name: "t", input: {} };
const RESULT = { type: "tool_result", tool_use_id: "a", content: "1" };
const TEXT = { type: "text", text: "word" };
const MARKED = { ...TEXT, cache_control: { type: "ephemeral" } };
const says = (...content: object[]) => ({ role: "assistant", content });
const asks = (...content: object[]) => ({ role: "user", content });

test.each([
  ["No reply is scripted", {}],
  ["temperature", { temperature: 0 }],
  ["tool_choice", { tools, tool_choice: { type: "any" } }],
  ["non-whitespace", { system: " " }],
  ["lone surrogate", { system: "a\ud83d" }],
  ["prefill", { messages: [HI, says(TEXT)] }],
  ["exactly one tool_result", { tools, messages: [HI, says(USE), HI] }],
  ["exactly one tool_result", { tools, messages: [asks(RESULT)] }],
  ["must come first", { tools, messages: [HI, says(USE), asks(TEXT, RESULT)] }],
  ["must be unique", { tools, messages: [HI, says(USE), asks(RESULT), says(USE), asks(RESULT)] }],
  ["requires tools", { messages: [HI, says(USE), asks(RESULT)] }],
  ["maximum of 4", { messages: [asks(...Array(5).fill(MARKED))] }],
])("Anthropic's stand-in refuses: %s", async (words, fields) => {
  const server = await startAnthropicServer();
  expect((await post(server, "/v1/messages", fields)).status).toBe(400);
  expect(server.violations).toEqual([expect.stringContaining(words)]);
});

test("a signature holds only after the same prefix", async () => {
  const server = await startAnthropicServer();
  server.respondWith(() => "word");
  const signature = /"signature":"([^"]+)"/.exec((await post(server, "/v1/messages", {})).text)?.[1];
  const messages = [HI, says({ type: "thinking", thinking: "", signature }, TEXT), HI];
  expect((await post(server, "/v1/messages", { messages })).status).toBe(200);
  expect((await post(server, "/v1/messages", { messages, system: "New." })).text).toContain(
    "different conversation",
  );
});

test.each([
  ["hits 19 blocks later", { added: 19 }, true],
  ["misses 20 blocks later", { added: 20 }, false],
  ["misses after five minutes", { wait: 300_000 }, false],
  ["misses below the minimum", { cacheMinimum: 1024 }, false],
  ["misses under another tool_choice", { change: { tool_choice: { type: "none" } } }, false],
])("the cache %s", async (_name, given, hits) => {
  const { added, wait, cacheMinimum, change } = { added: 1, wait: 0, cacheMinimum: 1, change: {}, ...given };
  let time = 0;
  const server = await startAnthropicServer({ cacheMinimum, now: () => time });
  server.script("a", "b");
  await post(server, "/v1/messages", { tools, messages: [asks(MARKED)] });
  time += wait;
  await post(server, "/v1/messages", {
    tools,
    messages: [asks(...Array(added).fill(TEXT), MARKED)],
    ...change,
  });
  expect(server.requests.map(({ usage }) => usage.cacheRead > 0)).toEqual([false, hits]);
});

test.each([
  ["reasoning_content", [HI, { role: "assistant", content: "a" }, HI]],
  ["must answer a tool call", [HI, { role: "tool", tool_call_id: "a", content: "1" }]],
  ["must alternate", [HI, HI]],
])("DeepSeek's stand-in refuses: %s", async (words, messages) => {
  const server = await startOpenAiServer();
  expect((await post(server, "/chat/completions", { model: "deepseek-flash", messages })).status).toBe(400);
  expect(server.violations).toEqual([expect.stringContaining(words)]);
});
