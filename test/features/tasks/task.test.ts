import { describe, expect, it, vi } from "vitest";
import { HOUR } from "../../../src/base/time/clock.js";
import { ModelError } from "../../../src/models/model.js";
import { BOB, channel, restart, startBot, type TestBot } from "../../support/bot.js";
import { type Cue, gate, type Line } from "../../support/scripted-model.js";

const GOAL =
  "今年一到六月的销售额依次为 120、110、98、130、142 和 155 万元。第二季度的总额是多少？比第一季度增长超过 10% 了吗？";

const json = (value: object) => JSON.stringify(value);
const plan = (...titles: string[]) => json({ plan: titles });
const done = (finding: string, next = "continue") => json({ status: "done", finding, next });
const failed = json({ status: "failed", finding: "It did not work." });
const revise = (...titles: string[]) => json({ decision: "revise", reason: "Another way.", plan: titles });
const rewrite = json({ decision: "finish", reason: "Only the result was wrong." });
const verdict = (value: string, reason = "Compared.") => json({ verdict: value, reason });
const calculate = (...expressions: string[]): Line => ({
  calls: expressions.map((expression) => ["calculate", { expression }]),
});
const report: Cue = ({ results }) => done(results.map(({ content }) => content).join("; "));

const SALES: Cue[] = [
  `\`\`\`json\n${plan("计算两个季度的总额", "计算增长率")}\n\`\`\``,
  calculate("120万 + 110万 + 98万", "130万 + 142万 + 155万"),
  report,
  calculate("round((427万 - 328万) / 328万 * 100, 2)"),
  report,
];

async function runTask(cues: Cue[], settings = {}, goal = "Find it out") {
  const bot = await startBot({ settings });
  bot.model.script(...cues);
  await bot.command("task", { goal });
  await bot.settled();
  return bot;
}

const phasesOf = (bot: TestBot) =>
  bot.model.requests.map(({ asked }) => /phase="(\w+)"/.exec(asked)?.[1]).join(" ");

describe("a task", () => {
  it("loses none of its time while it queues for the model", async () => {
    let now = Date.now();
    const bot = await startBot({ settings: { MODEL_CONCURRENCY: "1" }, now: () => now });
    const hold = gate();
    bot.model.script({ text: "Slow.", hold }, ...SALES, "Yes.", verdict("met"));
    const spend = vi.spyOn(bot.budget, "spend");
    await bot.say("hello", { member: BOB, place: channel("other") });
    await expect.poll(() => bot.model.requests.length).toBe(1);
    await bot.command("task", { goal: "Find it out" });
    await expect.poll(() => spend.mock.calls.length).toBe(2);
    now += HOUR;
    hold.open();
    await bot.settled();
    expect(phasesOf(bot)).toMatch(/plan (execute ){4}\w+ check$/);
  });

  it("plans, calculates, checks, updates one checklist, and joins the memory", async () => {
    const result = "第二季度共 427 万元，比第一季度的 328 万元增长 30.18%，超过了 10%。";
    const bot = await runTask([...SALES, result, verdict("met")], {}, GOAL);
    expect(bot.model.last.asked).toMatch(/<chat:tool_results>[\s\S]*→.*328万[\s\S]*→.*427万[\s\S]*→.*30\.18/);
    const [checklist, final] = bot.platform.posted;
    expect(bot.platform.posted).toHaveLength(2);
    expect(checklist?.versions.join()).toMatch(/正在制定计划[\s\S]*▶️ 计算两个季度的总额\n⬜ 计算增长率/);
    expect(checklist?.text).toMatch(/✅ 计算两个季度的总额\n✅ 计算增长率\n已结束。$/);
    expect(final).toMatchObject({ text: `${result}\n\n✅ **目标已达成。**`, ping: { id: "1" } });

    bot.model.script("427 万元。");
    await bot.ask("刚才的总额是多少？");
    expect(bot.model.last.history).toMatchObject([[{ role: "user" }, { content: [{ text: result }] }]]);
  });

  it("is sent back by the check when it claims a wrong total", async () => {
    const check: Cue = ({ asked }) =>
      /<chat:result>\n.*427/.test(asked) ? verdict("met") : verdict("not_met", "工具算出的是 427万。");
    const bot = await runTask(
      [...SALES, "第二季度共 417 万元。", check, rewrite, "第二季度共 427 万元。", check],
      {},
      GOAL,
    );
    expect(phasesOf(bot)).toMatch(/conclude check reflect conclude check$/);
    expect(bot.model.requests.at(-2)?.asked).toContain("工具算出的是 427万。");
    expect(bot.texts().at(-1)).toBe("第二季度共 427 万元。\n\n✅ **目标已达成。**");
  });

  it("is sent back at most twice, and then says honestly how far it got", async () => {
    const attempt = ["Half.", verdict("partly_met", "Half is missing.")];
    const bot = await runTask([plan("a"), done("x"), ...attempt, rewrite, ...attempt, rewrite, ...attempt]);
    expect(bot.texts().at(-1)).toBe("Half.\n\n🟡 **Goal partly met.** Half is missing.");
  });

  it("gets one repair for an invalid plan, and never counts an invalid verdict as met", async () => {
    const bot = await runTask(['{"plan": []}', plan("a"), done("x"), "Result.", "Looks fine", "Yes, met"]);
    expect(bot.model.requests[1]?.asked).toMatch(/invalid_reply[\s\S]*Problem: .*Too small/);
    expect(bot.texts().at(-1)).toContain("Goal partly met.** The result was not checked.");
    expect((await runTask(["No.", "Still no."])).texts().at(-1)).toContain(
      "Goal not met.** The model did not produce a usable plan.",
    );
  });

  it.each<[string, Cue[], string]>([
    [
      "changes course after a failure",
      [plan("a"), failed, revise("b"), done("x"), "Result.", verdict("met")],
      "Goal met.",
    ],
    [
      "gives up with its reason",
      [plan("a"), failed, json({ decision: "give_up", reason: "No source." })],
      "no way to go on. No source.",
    ],
    [
      "notices a plan that goes in circles",
      [plan("a"), failed, revise("b"), failed, revise("a"), failed, revise("b"), failed, revise("a")],
      "circles",
    ],
    [
      "ends when new plans bring nothing",
      [plan("a"), failed, ...["b", "c", "d", "e"].flatMap((title) => [revise(title), failed])],
      "no progress",
    ],
    [
      "reflects after items without progress",
      [plan("a", "b", "c", "d"), done("x"), done("x"), done("x"), rewrite, "R.", verdict("met")],
      "Goal met.",
    ],
    [
      "ends when the model is out of reach",
      [plan("a", "b"), done("x"), { error: new ModelError("no_credit") }],
      "- x\n\n🟡",
    ],
  ])("%s", async (_name, cues, words) => {
    const bot = await runTask(cues);
    expect(bot.texts().at(-1)).toContain(words);
    expect(bot.model.requests).toHaveLength(cues.length);
  });

  it.each([
    [{ TASK_MAX_STEPS: "2" }, "limit on steps"],
    [{ TASK_USD: "0.03", MODEL_PRICES: "claude-sonnet-5-6=0/1000" }, "limit on cost"],
  ])("writes down what it has at %j", async (settings, words) => {
    const bot = await runTask([plan("a", "b"), done("x"), "Only x."], settings);
    expect(bot.texts().at(-1)).toMatch(new RegExp(`^Only x[\\s\\S]*partly met.*${words}.*not checked`));
  });

  it("does not block chat, allows one a member, and can be stopped", async () => {
    const bot = await startBot();
    bot.model.script(plan("a"), { hold: gate() }, "Chatting.");
    await bot.command("task", { goal: "Take your time" });
    await expect.poll(() => bot.model.requests).toHaveLength(2);
    expect((await bot.command("task", { goal: "Another" })).text).toContain("already have a task");
    await bot.say("hello");
    await expect.poll(() => bot.texts()).toContain("Chatting.");
    await bot.command("stop");
    await bot.settled();
    expect(bot.texts()).toEqual([
      expect.stringContaining("Ended before"),
      "Chatting.",
      "❌ **Goal not met.**\n⏹️ Stopped.",
    ]);
  });

  it("resumes in the middle of an item, with the same checklist", async () => {
    const bot = await startBot();
    bot.model.script(plan("a"), calculate("6*7"), { hold: gate() }, report, "It is 42.", verdict("met"));
    await bot.command("task", { goal: "Multiply them" });
    await expect.poll(() => bot.model.requests).toHaveLength(3);
    const again = await restart(bot);
    await again.settled();
    expect(phasesOf(again)).toBe("plan execute execute execute conclude check");
    expect(again.texts()).toEqual([expect.stringContaining("✅ a"), "It is 42.\n\n✅ **Goal met.**"]);
  });
});
