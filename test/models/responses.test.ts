import { expect, test } from "vitest";
import { callsOf, type Message, promptTokens, textOf } from "../../src/models/messages.js";
import type { ResponsesServer } from "../support/responses-server.js";
import { deepseek, gpt, replaying, step, user } from "./harness.js";

const CALL = { name: "calculate", input: { text: "1+1" } };
const CREATED = { type: "response.created", response: { status: "in_progress" } };
const USAGE = { input_tokens: 50, output_tokens: 7 };

const said = (delta: string) => ({ type: "response.output_text.delta", delta });
const message = (...content: object[]) => ({ type: "message", role: "assistant", content });
const ended = (status: string, fields: object = {}) => ({
  type: `response.${status}`,
  response: { output: [], usage: USAGE, ...fields },
});
const lastInput = (server: ResponsesServer) => server.requests.at(-1)?.body.input ?? [];
const shapeOf = (server: ResponsesServer) =>
  lastInput(server).map(
    (item) => ("phase" in item && item.phase) || ("role" in item ? item.role : item.type),
  );

test("reasoning goes back within its turn, and the label of a text on every turn", async () => {
  const { server, ask } = await gpt();
  server.script({ text: "One moment.", calls: [{ ...CALL, id: "call_own" }] }, "2", "Welcome.");
  const current = [user("hi"), ...step(await ask())];
  const turn = [...current, ...step(await ask({ current }))];
  expect(shapeOf(server)).toEqual([
    "user",
    "reasoning",
    "commentary",
    "function_call",
    "function_call_output",
  ]);
  expect(lastInput(server).at(-1)).toMatchObject({ call_id: "call_own" });

  await ask({ history: [turn] });
  expect(shapeOf(server).join(" ")).toBe(
    "user commentary function_call function_call_output final_answer user",
  );
});

test("reasoning whose call was cut off is not sent back alone", async () => {
  const { server, ask } = await gpt();
  server.script({ calls: [CALL], stop: "max_tokens" }, "ok");
  await ask({ current: [user("hi"), ...step(await ask())] });
  expect(shapeOf(server)).toEqual(["user"]);
});

test("reasoning that another account encrypted costs one free refusal, and is sent again next time", async () => {
  const [before, { server, ask }] = [await gpt(), await gpt()];
  before.server.script({ calls: [CALL] });
  server.script("ok", { calls: [CALL] }, "ok");
  await ask({ current: [user("hi"), ...step(await before.ask())] });
  await ask({ current: [user("hi"), ...step(await ask())] });
  expect(server.requests.map(({ status }) => status)).toEqual([400, 200, 200, 200]);
  expect(shapeOf(server)).toContain("reasoning");
});

test("a turn goes on under another model, or under the same name on another protocol", async () => {
  const models = ["deepseek-flash"];
  const [first, other] = [await gpt({ name: "gpt-5.6" }), await gpt()];
  const [responses, chat] = [await gpt({ name: models[0] }, { models }), await deepseek()];
  const current = [user("hi")];
  for (const { server, ask } of [first, other, responses, chat, responses, first]) {
    server.script({ calls: [CALL] });
    current.push(...step(await ask({ current })));
    expect(server.requests.map(({ status }) => status)).not.toContain(400);
  }
  expect(shapeOf(first.server).filter((shape) => shape === "reasoning")).toHaveLength(1);
});

test.each([
  ["gpt-6-astra", { effort: "max" }],
  ["gpt-5", { effort: "high" }],
  ["gpt-4.1", undefined],
])("%s is asked for the nearest effort that it takes, and is refused no more", async (name, reasoning) => {
  const { server, ask } = await gpt({ name, effort: "max" });
  server.respondWith(() => "ok");
  await ask();
  const asked = server.requests.length;
  await ask();
  expect(server.requests.slice(asked).map(({ body }) => body.reasoning)).toEqual([reasoning]);
});

test("tells cache writes and reads from other input", async () => {
  const { server, ask } = await gpt();
  server.respondWith(() => "ok");
  const history: Message[][] = [[user("字".repeat(2000))]];
  const first = await ask({ history });
  const second = await ask({ history, current: [user("again")] });
  expect(first.usage).toMatchObject({ input: 0, cacheRead: 0, cacheWrite: promptTokens(first.usage) });
  expect(second.usage.cacheRead).toBeGreaterThan(2000);
  expect(second.usage).toEqual(server.requests[1]?.usage);
});

test("estimates the usage that a server leaves out, and raises a limit that is too low", async () => {
  const { server, ask } = await gpt();
  server.script({ text: "字".repeat(100), usage: false });
  const { usage } = await ask({ maxOutputTokens: 5 });
  expect(usage.input).toBeGreaterThan(0);
  expect(usage.output).toBeGreaterThanOrEqual(100);
});

test.each([
  ["a refusal", [{ type: "response.refusal.delta", delta: "No." }, ended("completed")], "refusal", ""],
  [
    "a refusal in the last event",
    [ended("completed", { output: [message({ type: "refusal" })] })],
    "refusal",
    "",
  ],
  ["text in the last event", [ended("completed", { output: [message({ text: "Hi" })] })], "end", "Hi"],
  ["thinking as text", [said("<think>Hm.</th"), said("ink>Hi"), ended("completed")], "end", "Hi"],
  [
    "two messages",
    [said("One"), { type: "response.output_item.added", item: message() }, said("Two"), ended("completed")],
    "end",
    "One\n\nTwo",
  ],
  [
    "a cut that is called complete",
    [said("Ha"), ended("completed", { usage: { ...USAGE, output_tokens: 1000 } })],
    "max_tokens",
    "Ha",
  ],
])("reads %s", async (_name, events, stop, text) => {
  const response = await (await gpt({ fetch: replaying(CREATED, ...events) })).ask();
  expect([response.stop, textOf(response.content)]).toEqual([stop, text]);
});

test("takes calls one by one where the last event lists none", async () => {
  const item = { type: "function_call", call_id: "same", name: "calculate", arguments: "" };
  const done = { type: "response.output_item.done", item };
  const { content } = await (await gpt({ fetch: replaying(done, done, ended("completed")) })).ask();
  expect(new Set(callsOf(content).map(({ id }) => id)).size).toBe(2);
  expect(callsOf(content).map((call) => call.arguments)).toEqual(["{}", "{}"]);
});

test.each([
  [{ type: "error", code: "context_length_exceeded", message: "Too much." }, "too_long"],
  [{ type: "error", error: { code: "insufficient_quota", message: "Pay." } }, "no_credit"],
  [{ type: "error", code: "rate_limit_exceeded", message: "Wait." }, "unavailable"],
])("a refusal that follows the opening event is free: %j", async (event, kind) => {
  const { ask, accepted } = await gpt({ fetch: replaying(CREATED, event) });
  await expect(ask()).rejects.toMatchObject({ kind });
  expect(accepted).toEqual([]);
});

test.each([
  [ended("failed", { error: { code: "server_error", message: "Oops." } }), "unavailable"],
  [ended("failed", { error: { code: "image_parse_error", message: "Bad." } }), "rejected"],
  [ended("failed", { error: { code: "invalid_prompt", message: "Your prompt was flagged." } }), "refusal"],
  [ended("incomplete", { incomplete_details: null }), "unavailable"],
  [{ type: "error", code: null, message: "Oops." }, "unavailable"],
  [CREATED, "unavailable"],
])("half an answer that ends in %j is no answer, and is billed", async (event, kind) => {
  const { ask, accepted } = await gpt({ fetch: replaying(CREATED, said("Half"), event) });
  await expect(ask()).rejects.toMatchObject({ kind });
  expect(accepted).toHaveLength(1);
});

test("a stream that breaks while the model reasons in silence is billed", async () => {
  const { ask, accepted } = await gpt({ fetch: replaying(CREATED) });
  await expect(ask()).rejects.toMatchObject({ kind: "unavailable" });
  expect(accepted).toHaveLength(1);
});
