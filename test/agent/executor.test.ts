import { afterEach, describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { type Execution, ToolExecutor } from "../../src/agent/executor.js";
import { defineTool, type Tool, type ToolContext } from "../../src/agent/tool.js";
import { Limiter } from "../../src/base/flow/limiter.js";
import { createLogger } from "../../src/base/log.js";
import { BOB, channel, MEI, startBot } from "../support/bot.js";
import { gate } from "../support/scripted-model.js";
import { toolContext } from "../support/tool-context.js";

function tool(run: (context: ToolContext) => string | Promise<string>, timeoutMs?: number) {
  const input = z.object({ n: z.number().optional() });
  return defineTool({
    name: "t",
    description: "A test.",
    input,
    timeoutMs,
    run: (_input, context) => run(context),
  });
}

function executorFor(one: Tool, rate = { concurrency: 8, perMinute: Infinity }) {
  const executor = new ToolExecutor(new Limiter(rate), createLogger("silent"), Date.now);
  return (json = "{}", more: Partial<Execution> = {}) =>
    executor.execute({
      call: { type: "tool_call", id: "1", name: "t", arguments: json },
      tools: [one],
      context: toolContext(),
      step: 0,
      position: 0,
      callsInStep: 1,
      wasStarted: false,
      markStarted: async () => {},
      approve: async () => "approved",
      signal: new AbortController().signal,
      maxTokens: 100,
      ...more,
    });
}

afterEach(() => void vi.useRealTimers());

describe("the executor", () => {
  it.each<[string, string, Partial<Execution>, RegExp]>([
    ["an unknown tool", "{}", { tools: [] }, /Unknown tool "t"/],
    ["malformed JSON", '{"n":', {}, /not valid JSON/],
    ["a wrong type", '{"n":"x"}', {}, /Invalid arguments[\s\S]*at n/],
    ["too many calls", "{}", { position: 32 }, /at most 32/],
    ["a call cut off by a crash", "{}", { wasStarted: true }, /outcome is unknown/],
  ])("answers %s with an error, and runs nothing", async (_name, json, more, words) => {
    const run = vi.fn(() => "ran");
    expect(await executorFor(tool(run))(json, more)).toMatchObject({
      isError: true,
      content: expect.stringMatching(words),
    });
    expect(run).not.toHaveBeenCalled();
  });

  it("times out a tool that ignores its signal, and aborts the signal", async () => {
    let given: AbortSignal | undefined;
    const execute = executorFor(
      tool(({ signal }) => {
        given = signal;
        return new Promise(() => {});
      }, 20),
    );
    expect(await execute()).toMatchObject({ isError: true, content: expect.stringContaining("timed out") });
    expect(given?.aborted).toBe(true);
  });

  it("caps a long result, and says so", async () => {
    const { content } = await executorFor(tool(() => "字".repeat(1000)))();
    expect(content).toMatch(/^字{90}\n\[Cut: 910 more characters\.\]$/);
  });

  it("runs no more calls at once than the limit", async () => {
    const release = gate();
    let [running, most] = [0, 0];
    const slow = tool(async () => {
      most = Math.max(most, ++running);
      await release;
      return String(running--);
    });
    const execute = executorFor(slow, { concurrency: 3, perMinute: Infinity });
    const all = Promise.all(Array.from({ length: 7 }, () => execute()));
    await expect.poll(() => running).toBe(3);
    release.open();
    expect(await all).toHaveLength(7);
    expect(most).toBe(3);
  });

  it("holds back a call beyond the rate, which can still be aborted", async () => {
    const run = vi.fn(() => "ok");
    const execute = executorFor(tool(run), { concurrency: 8, perMinute: 2 });
    await Promise.all([execute(), execute()]);
    await expect(execute("{}", { signal: AbortSignal.timeout(50) })).rejects.toThrow();
    expect(run).toHaveBeenCalledTimes(2);
  });

  it("refuses after five failures running, does not count bad arguments, and tries again later", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const run = vi.fn((): string => {
      throw new Error("It is down.");
    });
    const execute = executorFor(tool(run));
    for (let index = 0; index < 6; index++) await execute('{"n":"bad"}');
    for (let index = 0; index < 5; index++)
      expect((await execute()).content).toBe("The tool failed. It is down.");
    expect((await execute()).content).toContain("temporarily unavailable");
    expect(run).toHaveBeenCalledTimes(5);

    vi.setSystemTime(Date.now() + 31_000);
    run.mockReturnValue("up");
    expect(await execute()).toMatchObject({ isError: false, content: "up" });
  });
});

describe("a guarded tool", () => {
  async function askForIt() {
    const run = vi.fn(() => "written");
    const guarded = defineTool({
      name: "t",
      description: "Writes.",
      input: z.object({}),
      run,
      isOpenTo: ({ id }) => id === MEI.id,
      mayApprove: ({ id }) => id === "9",
    });
    const bot = await startBot({ tools: [guarded] });
    bot.model.script({ calls: [["t", { n: 1 }]] }, ({ results }) => results[0]?.content ?? "");
    return { bot, run };
  }

  it("is neither offered to nor run for someone it is closed to", async () => {
    const { bot, run } = await askForIt();
    expect(await bot.ask("do it", { member: BOB })).toContain("Unknown tool");
    expect(bot.model.last.tools.map(({ name }) => name)).not.toContain("t");
    expect(run).not.toHaveBeenCalled();
  });

  it.each([
    [0, "written", 1],
    [1, "Not run: approval was denied. Do not ask again.", 0],
  ])("waits for button %i from someone allowed", async (index, answer, runs) => {
    const { bot, run } = await askForIt();
    await bot.say("do it");
    await expect.poll(() => bot.platform.posted[0]?.text).toContain('`{"n":1}`');
    const buttons = bot.platform.posted[0]?.buttons ?? [];
    const press = (which: number, id: string) =>
      bot.command(buttons[which]?.command ?? "", buttons[which]?.options, { member: { ...MEI, id } });
    expect((await press(0, MEI.id)).text).toContain("not allowed");
    expect(run).not.toHaveBeenCalled();

    await press(index, "9");
    await bot.settled();
    expect(bot.platform.posted).toMatchObject([{ buttons: undefined }, { text: answer }]);
    expect((await press(0, "9")).text).toContain("no longer waiting");
    expect(run).toHaveBeenCalledTimes(runs);
  });
});

it("overlaps one member's calls to a hung service, and still runs another member's", async () => {
  const hung = gate();
  const run = vi.fn(() => hung.then(() => "late"));
  const bot = await startBot({ tools: [tool(run)] });
  const calls = Array.from({ length: 32 }, (_, n): [string, unknown] => ["t", { n }]);
  bot.model.script({ calls }, { calls: [["calculate", { expression: "6*7" }]] }, "It is 42.", "Done.");
  await bot.say("hang");
  await expect.poll(() => run).toHaveBeenCalledTimes(12);
  expect(await bot.ask("6*7?", { member: BOB, place: channel("11") })).toBe("It is 42.");
  hung.open();
  await bot.settled();
  expect(run).toHaveBeenCalledTimes(32);
});
