import type Anthropic from "@anthropic-ai/sdk";
import { describe, expect, test } from "vitest";
import { Client } from "../../src/models/anthropic/client.js";
import { connectModel } from "../../src/models/connect.js";
import { addUsage, type Message, NO_USAGE, promptTokens, textOf } from "../../src/models/messages.js";
import { asker, claude, replaying, step, TOOLS, user } from "./harness.js";

const CALLS = { calls: [{ name: "calculate" }] };
const PAGE = { title: "Tides", url: "https://example.com/tides" };

function typesSent(server: Awaited<ReturnType<typeof claude>>["server"]): string[] {
  return (
    server.requests.at(-1)?.body.messages.flatMap(({ content }) => content.map(({ type }) => type)) ?? []
  );
}

describe("thinking", () => {
  test("goes back within the running turn, also after storage, and is stripped from finished ones", async () => {
    const { server, ask } = await claude();
    server.script(CALLS, { ...CALLS, thinking: "再算一次" }, "done", "hello");
    const current = [user("hi")];
    for (let n = 0; n < 3; n++) current.push(...JSON.parse(JSON.stringify(step(await ask({ current })))));
    expect(typesSent(server).filter((type) => type === "thinking")).toHaveLength(2);
    await ask({ history: [current] });
    expect(typesSent(server)).not.toContain("thinking");
  });

  test.each([
    ["tools", { tools: TOOLS.slice(0, 1) }],
    ["system prompt", { system: "Be kind." }],
    ["history", { history: [] }],
  ])("is left out once the %s changed, and newer thinking is kept", async (_what, change) => {
    const { server, ask } = await claude();
    server.script(CALLS, CALLS, "done");
    const before = { history: [[user("earlier")]], current: [user("hi")] };
    before.current.push(...step(await ask(before)));
    before.current.push(...step(await ask({ ...before, ...change })));
    expect(typesSent(server)).not.toContain("thinking");
    await ask({ ...before, ...change });
    expect(typesSent(server).filter((type) => type === "thinking")).toHaveLength(1);
  });

  test("is dropped for one more request if the API refuses it anyway", async () => {
    const { server, ask } = await claude();
    const refused = { error: { status: 400, message: "The block is bound to a different conversation." } };
    server.script(CALLS, refused, "done", refused, refused);
    const current = [user("hi"), ...step(await ask())];
    expect(textOf((await ask({ current })).content)).toBe("done");
    expect(typesSent(server)).not.toContain("thinking");
    await expect(ask({ current })).rejects.toMatchObject({ kind: "rejected" });
    expect(server.requests).toHaveLength(5);
  });
});

describe("web search", () => {
  const PAUSE = { search: { query: "tides" }, stop: "paused" } as const;

  test("continues a paused search, cites its pages and replays it within the turn only", async () => {
    const { server, ask } = await claude();
    server.script(
      PAUSE,
      { search: { query: "tides", results: [PAGE, PAGE] }, text: "High at six.", ...CALLS },
      "a",
      "b",
    );
    const paused = await ask({ maxSearches: 3 });
    expect(paused).toMatchObject({ stop: "paused", usage: { searches: 1 } });
    expect(server.requests[0]?.body.tools?.at(-1)).toMatchObject({ name: "web_search", max_uses: 3 });

    const current = [user("hi"), ...step(paused)];
    const found = await ask({ current, maxSearches: 3 });
    expect(typesSent(server)).toEqual(["text", "thinking", "server_tool_use"]);
    expect(found.sources).toEqual([PAGE]);

    current.push(...step(found));
    await ask({ current, maxSearches: 3 });
    expect(JSON.stringify(server.requests[2]?.body)).toMatch(/encrypted_content.*encrypted_index/);
    await ask({ history: [current], maxSearches: 3 });
    expect(JSON.stringify(server.requests[3]?.body)).not.toContain("encrypted");
  });

  test.each([
    ["search is switched off", [], 0],
    ["a notice follows", [user("Answer now.")], 3],
  ])("drops a paused search when %s", async (_when, more, maxSearches) => {
    const { server, ask } = await claude();
    server.script({ ...PAUSE, text: "Searching." }, "done");
    await ask({ current: [user("hi"), ...step(await ask({ maxSearches: 3 })), ...more], maxSearches });
    expect(typesSent(server)).toEqual(["text", "text", "text"]);
  });
});

test("reads at least 90% of its input from the cache over 150 turns with tools and trims", async () => {
  let time = 0;
  const { server, ask } = await claude({}, { now: () => time, record: false });
  const system = "You are a helpful assistant in a group chat. ".repeat(120);
  let history: Message[][] = [];
  let total = NO_USAGE;
  let trims = 0;
  for (let turn = 0; turn < 150; turn++) {
    time += 60_000;
    const batches = turn % 10 === 3 ? [12, 12] : turn % 3 === 0 ? [1] : [];
    server.script(
      ...batches.map((length) => ({ calls: Array.from({ length }, () => ({ name: "calculate" })) })),
    );
    server.script({ text: "这是回答。".repeat(60), chunkSize: 300 });
    const current = [user(`Question ${turn}: ${"请解释一下。".repeat(10)}`)];
    let size = 0;
    for (let n = 0; n <= batches.length; n++) {
      const response = await ask({ system, history, current });
      current.push(...step(response));
      total = addUsage(total, response.usage);
      size = promptTokens(response.usage);
    }
    history.push(current);
    if (size > 32_000) {
      history = [
        [user(`Summary ${++trims}: ${"要点。".repeat(200)}`)],
        ...history.slice(-Math.floor(history.length * 0.4)),
      ];
    }
  }
  expect(trims).toBeGreaterThanOrEqual(3);
  expect(total.cacheRead / promptTokens(total)).toBeGreaterThan(0.9);
});

test("a step with more blocks than the cache looks back over loses nothing that was cached", async () => {
  const { server, ask } = await claude({}, { cacheMinimum: 1 });
  server.script({ calls: Array.from({ length: 30 }, () => ({ name: "calculate" })) }, "done", "hello");
  const current = [user("hi")];
  const first = await ask({ current });
  current.push(...step(first));
  const second = await ask({ current });
  const nextTurn = await ask({ history: [[...current, ...step(second)]] });
  expect([second.usage.cacheRead, nextTurn.usage.cacheRead]).toEqual(
    Array(2).fill(promptTokens(first.usage)),
  );
});

test("reports the prompt's usage as soon as the request is accepted", async () => {
  const { server, ask, accepted } = await claude();
  server.script({ text: "Half", stop: "context_full" });
  const { stop, usage } = await ask();
  expect(stop).toBe("context_full");
  expect(accepted).toEqual([{ ...usage, output: 1 }]);
});

test("a prompt beyond the context is too long", async () => {
  const { ask } = await claude({}, { contextTokens: 500 });
  await expect(ask({ current: [user("字".repeat(600))] })).rejects.toMatchObject({ kind: "too_long" });
});

test("leaves out the oldest images that would pass the size of a request", async () => {
  const { server, ask } = await claude();
  server.script("ok");
  const sized = (base64: string): Message[] => [
    { role: "user", content: [{ type: "image", mediaType: "image/png", base64 }] },
  ];
  const large = sized("A".repeat(9_000_000));
  await ask({ history: [large, large, large, large], current: sized("A".repeat(10_500_000)) });
  expect(typesSent(server)).toEqual(["text", "text", "image", "image", "text"]);
});

test.each([
  ["claude-sonnet-5-6", { effort: "low" }],
  ["claude-haiku-4-5", undefined],
])("sends %s an effort only if it takes one", async (name, sent) => {
  const { server, ask } = await claude({ name, effort: "low" });
  server.script("ok");
  await ask();
  expect(server.requests[0]?.body.output_config).toEqual(sent);
});

test.each([
  ["billing_error", "no_credit"],
  ["invalid_request_error", "rejected"],
  ["api_error", "unavailable"],
])("takes %s in mid-stream for %s", async (type, kind) => {
  const { ask } = await claude({ fetch: replaying({ type: "error", error: { type, message: "No." } }) });
  await expect(ask()).rejects.toMatchObject({ kind });
});

test("Anthropic's own host gets the headers that its SDK sends, and no others", async () => {
  const { server, settings } = await claude({}, { takesOneCredential: true });
  const toStandIn: typeof fetch = (_url, init) => fetch(`${server.url}/v1/messages`, init);
  server.respondWith(() => "ok");
  const model = await connectModel({ ...settings, baseUrl: "https://api.anthropic.com", fetch: toStandIn });
  await asker(model).ask();
  const sdk = new Client({ apiKey: server.apiKey, baseURL: server.url, timeout: 90_000 });
  for await (const _ of await sdk.messages.create(
    server.requests[0]?.body as Anthropic.MessageCreateParamsStreaming,
  ));
  expect(server.requests[0]?.headers).toEqual({
    ...server.requests[1]?.headers,
    "content-length": expect.any(String),
  });
});
