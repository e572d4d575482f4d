import { describe, expect, it } from "vitest";
import type { Limits } from "../../src/agent/guards.js";
import { type Agent, runAgent, type ToolTurn } from "../../src/agent/loop.js";
import { NOT_KEPT, type Step } from "../../src/agent/step.js";
import { abortable } from "../../src/base/flow/async.js";
import { NO_USAGE } from "../../src/models/messages.js";
import { type Cue, gate, type Line, ScriptedModel } from "../support/scripted-model.js";

const NEVER = new Promise<never>(() => {});

function setUp(
  cues: Cue[],
  limits: Partial<Limits> = {},
  tool = async ({ call }: ToolTurn) => call.arguments,
) {
  const model = new ScriptedModel();
  model.script(...cues);
  const stop = new AbortController();
  const saves: Step[][] = [];
  const ran: string[] = [];
  const agent: Agent = {
    limits: { steps: 10, tokens: Infinity, dollars: Infinity, ms: Infinity, ...limits },
    signal: stop.signal,
    async callModel({ guard, signal, onDraft }) {
      const request = { system: "", tools: [], history: [], current: [], maxOutputTokens: 1, maxSearches: 0 };
      const listener = { signal, onAccepted() {}, onText: onDraft };
      const response = await model.generate({ ...request, toolChoice: guard ? "none" : "auto" }, listener);
      return { ...response, model: model.id, estimatedTokens: 1, cost: 0.01, startedAt: 0, ms: 0 };
    },
    async callTool(turn) {
      ran.push(turn.call.name);
      return { content: await abortable(tool(turn), turn.signal), isError: false, startedAt: 0, ms: 0 };
    },
    checkpoint: async (steps) => void saves.push(structuredClone([...steps])),
    emit() {},
  };
  return { agent, model, saves, ran, stop };
}

const call = (...names: string[]): Line => ({ calls: names.map((name) => [name, { name }]) });

describe("the loop", () => {
  it("runs a step's calls at once, saves each result as it comes, and keeps call order", async () => {
    const secondIsDone = gate();
    const { agent, saves } = setUp([call("a", "b"), "Done."], {}, async ({ call }) => {
      if (call.name === "a") await secondIsDone;
      else setImmediate(secondIsDone.open);
      return call.name;
    });
    expect(await runAgent(agent, [])).toEqual({ kind: "answered", text: "Done." });
    expect(saves.slice(0, 3).map(([step]) => step?.results)).toMatchObject([
      ["waiting", "waiting"],
      ["waiting", { content: "b" }],
      [{ content: "a" }, { content: "b" }],
    ]);
  });

  it("resumes from any checkpoint without repeating finished work", async () => {
    const first = setUp([call("a", "b"), "Done."]);
    await runAgent(first.agent, []);
    const work = [];
    for (const saved of first.saves) {
      const { agent, model, ran } = setUp(["Done."]);
      expect(await runAgent(agent, saved)).toEqual({ kind: "answered", text: "Done." });
      work.push([ran.join(""), model.requests.length]);
    }
    expect(work).toEqual([
      ["ab", 1],
      ["b", 1],
      ["", 1],
      ["", 0],
    ]);
  });

  it("takes it for no repetition that the model reads again what a crash has lost", async () => {
    const first = setUp([call("a"), call("b"), "Done."], {}, async () => NOT_KEPT);
    await runAgent(first.agent, []);
    const { agent } = setUp([call("a"), call("b"), "Done."]);
    expect(await runAgent(agent, first.saves.at(-2) ?? [])).toEqual({ kind: "answered", text: "Done." });
  });

  it.each<[string, Line[]]>([
    ["the same call", [call("a"), call("a"), call("a")]],
    ["the same batch", [call("a", "b"), call("b", "a"), call("a", "b")]],
    ["A B A B", [call("a"), call("b"), call("a"), call("b")]],
    ["A B C A B", [call("a"), call("b"), call("c"), call("a"), call("b")]],
    ["a repeat among fresh calls", [call("a", "x"), call("a", "y"), call("a", "z")]],
    [
      "keys in another order",
      ['{"x":1,"y":2}', '{"y":2,"x":1}', '{ "x": 1, "y": 2 }'].map((json) => ({ calls: [["a", json]] })),
    ],
  ])("stops %s with an answer in text", async (_name, lines) => {
    const { agent, model } = setUp([...lines, "What I know."]);
    expect(await runAgent(agent, [])).toEqual({
      kind: "cut_short",
      reason: "repetition",
      text: "What I know.",
    });
    expect(model.requests.map(({ toolChoice }) => toolChoice)).toEqual([...lines.map(() => "auto"), "none"]);
  });

  it("allows looking again at something that changes", async () => {
    let looks = 0;
    const lines = [call("list"), call("cancel1"), call("list"), call("cancel2"), call("list")];
    const { agent } = setUp([...lines, "Done."], {}, async () => String(looks++));
    expect(await runAgent(agent, [])).toEqual({ kind: "answered", text: "Done." });
  });

  it.each<[string, Partial<Limits>]>([
    ["steps", { steps: 2 }],
    ["tokens", { tokens: 30 }],
    ["cost", { dollars: 0.02 }],
  ])("closes at the limit on %s, and runs no call of the closing step", async (reason, limits) => {
    const { agent, ran } = setUp([call("a"), call("b"), { ...call("c"), text: "So far." }], limits);
    expect(await runAgent(agent, [])).toEqual({ kind: "cut_short", reason, text: "So far." });
    expect(ran).toEqual(["a", "b"]);
  });

  it("closes with one more call when a tool outlasts the deadline", async () => {
    const { agent } = setUp([call("slow"), "Without it."], { ms: 50 }, () => NEVER);
    expect(await runAgent(agent, [])).toEqual({ kind: "cut_short", reason: "deadline", text: "Without it." });
  });

  it("keeps the text that had streamed when the deadline comes", async () => {
    const { agent } = setUp([{ text: "Half of", hold: NEVER }], { ms: 50 });
    expect(await runAgent(agent, [])).toEqual({ kind: "cut_short", reason: "deadline", text: "Half of" });
  });

  it.each<[string, Line[], object]>([
    [
      "max_tokens",
      [{ ...call("cut"), text: "Long", stop: "max_tokens" }],
      { kind: "cut_short", reason: "max_tokens", text: "Long" },
    ],
    ["context_full", [{ text: "Long", stop: "context_full" }], { kind: "cut_short", reason: "context_full" }],
    ["paused", [{ text: "One ", stop: "paused" }, { text: "two." }], { kind: "answered", text: "One two." }],
    ["refusal", [{ ...call("bad"), text: "Well", stop: "refusal" }], { kind: "failed", reason: "refusal" }],
    [
      "malformed once",
      [{ ...call("bad"), stop: "malformed" }, { text: "Fine." }],
      { kind: "answered", text: "Fine." },
    ],
    [
      "malformed twice",
      [{ stop: "malformed" }, { stop: "malformed" }],
      { kind: "failed", reason: "malformed" },
    ],
    ["no text", [{ text: " \n", usage: NO_USAGE }], { kind: "cut_short", reason: "empty", text: "" }],
  ])("handles the stop reason %s, and runs no tool", async (_name, lines, outcome) => {
    const { agent, ran } = setUp(lines);
    expect(await runAgent(agent, [])).toMatchObject(outcome);
    expect(ran).toEqual([]);
  });

  it("returns when it is aborted, and leaves the call unfinished", async () => {
    const { agent, stop, saves } = setUp([call("slow")], {}, () => {
      stop.abort();
      return NEVER;
    });
    expect(await runAgent(agent, [])).toEqual({ kind: "aborted", text: "" });
    expect(saves.at(-1)?.[0]?.results).toEqual(["waiting"]);
  });
});
