import { describe, expect, it } from "vitest";
import { HOUR, MINUTE, SECOND } from "../../src/base/time/clock.js";
import { FEATURES } from "../../src/features/list.js";
import { cheapestLifetime } from "../../src/models/cache.js";
import { addUsage, NO_USAGE, promptTokens } from "../../src/models/messages.js";
import type { Model } from "../../src/models/model.js";
import { channel, MEI, startBot } from "../support/bot.js";
import * as models from "./harness.js";

const NIGHT = 14 * HOUR;
const FILL = 57;
const QUESTION = "周末去哪里玩比较好？What would you suggest for a small group?";
const ANSWER = "可以去青城山走走，早点出发。It is about an hour by train. ".repeat(6);

/** The whole bot and the real SDK, on a clock that the cache shares. */
async function startOnClock(settings: Record<string, string> = {}, features = FEATURES) {
  let time = Date.UTC(2031, 0, 6);
  const now = () => time;
  const { server: claude, model: realModel } = await models.claude({}, { now });
  const bot = await startBot({ realModel, now, settings, features });
  claude.respondWith(({ lastUserText, toolResults }) => {
    if (lastUserText.includes("算") && toolResults.length === 0 && !lastUserText.includes("<chat:answer"))
      return { calls: [{ name: "calculate", input: { expression: "6*7" } }] };
    return { text: ANSWER, chunkSize: 1000 };
  });

  /** Asks once after each gap, and returns what the provider counted. */
  async function play(gaps: number[], question = (_turn: number) => QUESTION, place = channel("10")) {
    const first = claude.requests.length;
    for (const [turn, gap] of gaps.entries()) {
      time += gap;
      await bot.ask(question(turn), { place });
    }
    expect(claude.violations).toEqual([]);
    const calls = claude.requests.slice(first).map(({ usage }) => usage);
    const usage = calls.reduce(addUsage, NO_USAGE);
    const hourWrites = calls.reduce((sum, { hourCacheWrite = 0 }) => sum + hourCacheWrite, 0);
    const { input, cacheRead, cacheWrite, output } = usage;
    const dollars = (input * 2 + cacheRead * 0.1 + cacheWrite * 2.5 + hourWrites * 1.5 + output * 10) / 1e6;
    return { calls, usage, hourWrites, dollars, cents: (dollars * 100) / gaps.length };
  }
  return { bot, claude, play, now };
}

const times = (count: number, gap: (turn: number) => number) =>
  Array.from({ length: count }, (_, turn) => gap(turn));
const slow = (turn: number) => (turn % 10 === 0 ? NIGHT : (2 + ((turn * 7) % 24)) * MINUTE);
const oneInFourWithATool = (turn: number) => (turn % 4 === 0 ? `算一下。${QUESTION}` : QUESTION);

/** Fills the window until the 40 turns that follow have prompts of about 20,000 tokens. */
async function withFullWindow(gap: (turn: number) => number) {
  const rig = await startOnClock();
  await rig.play(times(10, gap), () => QUESTION.repeat(FILL));
  const played = await rig.play(times(40, gap), oneInFourWithATool);
  const prompt = promptTokens(played.usage) / played.calls.length;
  expect(prompt).toBeGreaterThan(19_500);
  expect(prompt).toBeLessThan(22_000);
  return { ...rig, ...played };
}

describe("the cost of an answer", () => {
  it("is at most 1.5 cents in a slow channel, which forgets nothing for it", async () => {
    const { cents, calls, claude } = await withFullWindow(slow);
    console.info(`Slow: ${cents.toFixed(2)} cents an answer of ${calls.at(-1)?.output} tokens`);
    expect(cents).toBeLessThanOrEqual(1.5);
    expect(claude.requests.at(-1)?.allText.split(QUESTION)).toHaveLength(10 * FILL + 40 + 1);
  });

  it("includes no hour's cache in a busy channel", async () => {
    const { cents, usage, hourWrites } = await withFullWindow(() => 30 * SECOND);
    console.info(`Busy: ${cents.toFixed(2)} cents an answer`);
    expect(hourWrites).toBe(0);
    expect(usage.cacheRead / promptTokens(usage)).toBeGreaterThan(0.95);
  });

  it("includes no cache at all in a channel that speaks twice a day", async () => {
    const { play } = await startOnClock();
    await play(
      times(10, () => 12 * HOUR),
      () => QUESTION.repeat(FILL),
    );
    const { cents, usage } = await play(times(40, () => 12 * HOUR));
    console.info(`Twice a day: ${cents.toFixed(2)} cents an answer`);
    expect(usage.cacheWrite).toBe(0);
  });

  it("is charged as the provider counts it", async () => {
    const { bot, play } = await startOnClock({ TIMEZONE: "UTC" });
    const { dollars, hourWrites } = await play(
      times(8, () => 20 * MINUTE),
      oneInFourWithATool,
    );
    expect(hourWrites).toBeGreaterThan(0);
    expect((await bot.budget.spentToday(channel("10"), MEI)).total).toBeCloseTo(dollars, 9);
  });

  it("is lowered in a quiet channel by the preamble that a busy one keeps cached", async () => {
    const { play } = await startOnClock();
    await play(
      times(3, () => 12 * HOUR),
      undefined,
      channel("11"),
    );
    await play([12 * HOUR, ...times(5, () => MINUTE)]);
    const { usage } = await play([MINUTE], undefined, channel("11"));
    expect(usage.cacheRead).toBeGreaterThan(1000);
    expect(usage.cacheWrite).toBe(0);
  });

  it("grows by no more than its own size for context that changes on every turn", async () => {
    let turns = 0;
    const context = async () => [{ about: "the room", text: `${++turns} ${ANSWER}`, maxTokens: 500 }];
    const gaps = times(5, () => 20 * MINUTE);
    const long = () => QUESTION.repeat(FILL);
    const plain = await (await startOnClock()).play(gaps, long);
    const told = await (
      await startOnClock({}, [
        ...FEATURES,
        { name: "notes", open: () => ({ serve: (_bot, on) => on("context", context) }) },
      ])
    ).play(gaps, long);
    expect(told.usage.cacheRead).toBe(plain.usage.cacheRead);
    expect(told.usage.cacheWrite).toBe(plain.usage.cacheWrite);
    expect(told.usage.input).toBeGreaterThan(plain.usage.input);
  });

  it("falls back to five minutes where a relay refuses an hour", async () => {
    const { claude, play } = await startOnClock();
    await play(times(5, () => 20 * MINUTE));
    claude.script({
      error: { status: 400, message: "a ttl='1h' cache_control block must not come after a ttl='5m' one" },
    });
    await play([20 * MINUTE]);
    expect((await play(times(3, () => 20 * MINUTE))).hourWrites).toBe(0);
  });
});

describe("context that changes on every turn", () => {
  async function converse(realModel: Model) {
    let turns = 0;
    const context = async () => [{ about: "facts", text: `Fact ${++turns}`, maxTokens: 500 }];
    const settings = { MODEL_PRICES: `${realModel.id}=0` };
    const bot = await startBot({
      realModel,
      settings,
      parts: [{ serve: (_bot, on) => on("context", context) }],
    });
    for (let turn = 0; turn < 6; turn++) await bot.ask(QUESTION.repeat(FILL));
  }

  it.each(["gpt-5.6", "gpt-6-astra", "gpt-5"])(
    "leaves %s's cache of the conversation usable",
    async (name) => {
      const { server, model } = await models.gpt({ name });
      server.respondWith(() => "ok");
      await converse(model);
      const [before = NO_USAGE, last = NO_USAGE] = server.requests.slice(-2).map(({ usage }) => usage);
      expect(last.cacheRead / promptTokens(before)).toBeGreaterThan(0.98);
    },
  );

  it.each([
    ["relay", "gpt-6-luna", "prompt_cache_breakpoint"],
    ["openrouter", "openai/gpt-5.6", "prompt_cache_breakpoint"],
    ["openrouter", "anthropic/claude-sonnet-5-6", "cache_control"],
  ])("comes after a mark that the next turn repeats, for %s/%s", async (provider, name, mark) => {
    const { server, model } = await models.relay(name, { provider });
    server.respondWith(() => "ok");
    await converse(model);
    const [before = [], last = []] = server.requests.slice(-2).map(({ body }) => {
      const parts = body.messages.flatMap(({ content }) => content as object[]);
      const texts = parts.map((part) => Object(part).text ?? part);
      return parts.flatMap((part, at) => (mark in Object(part) ? texts.slice(0, at + 1).join() : []));
    });
    expect(before.at(-1)?.split(QUESTION)).toHaveLength(5 * FILL + 1);
    expect(last).toContain(before.at(-1));
  });

  it("gets no breakpoint where a relay refuses them", async () => {
    const { server, ask } = await models.relay("gpt-6-luna");
    server.script({ error: { status: 400, message: "Unknown parameter: 'prompt_cache_breakpoint'." } }, "ok");
    await ask();
    expect(server.requests[1]?.body.messages.at(-1)?.content).toBe("hi");
  });
});

it.each([
  ["a first question", [], "5m"],
  ["back-to-back turns", [1, 1, 1], "5m"],
  ["one pause in a lively hour", [1, 1, 20, 1, 1], "1h"],
  ["the morning after a slow evening", [10, 20, 10, 900], "1h"],
  ["the morning after a busy evening", [1, 1, 1, 900], "5m"],
  ["a lone question every half day", [720, 720], "none"],
  ["a busy channel that has gone quiet", [1, 1, 1, 1, 720, 720, 720], "none"],
  ["a quiet channel that wakes up", [720, 720, 720, 1], "5m"],
  ["a clock that was set back", [1, -30, 1], "5m"],
])("the cache's lifetime for %s", (_name, minutesApart, lifetime) => {
  const calledAt = [0];
  for (const gap of minutesApart) calledAt.push((calledAt.at(-1) ?? 0) + gap * MINUTE);
  expect(cheapestLifetime(calledAt, ["none", "5m", "1h"])).toBe(lifetime);
});
