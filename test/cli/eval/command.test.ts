import { readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { DesksTable } from "../../../src/features/helpdesk/desks-table.js";
import { TaughtTable } from "../../../src/features/helpdesk/taught-table.js";
import { type Responder, startAnthropicServer } from "../../support/anthropic-server.js";
import { startBot } from "../../support/bot.js";
import { scratchFolder } from "../../support/folder.js";
import { countPrompt } from "../../support/model-server/anthropic-cache.js";
import { DATABASES } from "../../support/postgres.js";
import { launch } from "../../support/program.js";

const PLACE = { platform: "discord", server: "1", channel: "2", parents: [], route: 0 };

async function setUp(csv: string, respond: Responder, settings: Record<string, string | undefined> = {}) {
  const [cwd, temporary, claude] = [scratchFolder(), scratchFolder(), await startAnthropicServer()];
  onTestFinished(async () => {
    await claude.close();
    expect(claude.violations).toEqual([]);
    expect(readdirSync(temporary)).toEqual([]);
  });
  claude.respondWith(respond);
  writeFileSync(join(cwd, "q.csv"), `question,source,words,uncovered\n${csv}`);
  const env = {
    ANTHROPIC_API_KEY: claude.apiKey,
    ANTHROPIC_BASE_URL: claude.url,
    KNOWLEDGE_DIR: resolve("examples/knowledge"),
    TMPDIR: temporary,
    ...settings,
  };
  const start = (...args: string[]) => launch(["eval", ...args], { cwd, env });
  const run = async (...args: string[]) => {
    const { exited, output } = start(...args);
    return { code: await exited, ...output };
  };
  return { claude, start, run };
}

describe.each(DATABASES)("on $name", ({ skip, fresh }) => {
  it.skipIf(skip)("judges beside a running bot, and leaves it nothing but the total spent", async () => {
    const data = await fresh();
    const settings = {
      DATA_DIR: data.DATA_DIR,
      ...(data.DATABASE_URL && { DATABASE_URL: data.DATABASE_URL }),
    };
    const { store } = await startBot({ settings });
    await store.of(DesksTable).put({ place: PLACE, role: "9", language: "en", since: 0 });
    await store.channels.update("discord:2", { persona: "A pirate" });
    for (const [id, channel, answer] of [
      ["open", null, "Eighty yuan."],
      ["secret", "3", "Staff pay nothing."],
    ] as const) {
      const taught = {
        server: "discord:1",
        id,
        channel,
        updated_at: 0,
        question: "Locker price?",
        answer,
        wordings: [],
      };
      await store.of(TaughtTable).put(taught, PLACE);
    }
    const replies = {
      "Borrowing tools?": "Two, for seven days [1].",
      "Opening hours?": "Until nine [1].",
      "Locker price?": "Eighty yuan [1].",
      "LangGraph?": "A library.",
      "Parking?": "[unknown] Not covered.",
      "Wifi?": "It is hunter2.",
    };
    const { claude, run } = await setUp(
      "Borrowing tools?,handbook.md,two;7|seven\nOpening hours?,,22:00\nLocker price?,locker price\nLangGraph?,langgraph\nParking?,,,yes\nWifi?,,,yes\n发票？,常见问题",
      ({ allText, toolResults }) =>
        Object.entries(replies).find(([question]) => allText.includes(`>\n${question}\n<`))?.[1] ??
        (toolResults.length > 0
          ? "已转给工作人员。"
          : { calls: [{ name: "ask_staff", input: { question: "Invoice?" } }] }),
      { ...settings, USER_DAILY_USD: "0.0001", GUILD_DAILY_USD: "0.0001", USER_MESSAGES_PER_MINUTE: "1" },
    );

    const { code, stdout, stderr } = await run("q.csv", "--json", "--in", "discord:2");
    const { results, totals } = JSON.parse(stdout);
    expect(results).toMatchObject([
      { line: 2, verdict: "right", answer: "Two, for seven days.", cited: [{ file: "club-handbook.md" }] },
      { verdict: "wrong", missing: { words: ["22:00"] } },
      { verdict: "right", cited: [{ taught: "open" }] },
      { verdict: "wrongly_silent", outcome: "uncited" },
      { verdict: "right" },
      { verdict: "wrongly_answered" },
      { verdict: "wrongly_silent", outcome: "unknown" },
    ]);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^This spends at most \$2\.00/m)]);
    expect(claude.requests).toHaveLength(8);
    for (const { system, allText } of claude.requests) {
      expect(system).toMatch(/A pirate[\s\S]*help desk/);
      expect(allText).not.toContain("Staff pay nothing");
      expect(allText.match(/<chat:message /g)).toHaveLength(1);
    }

    const { db } = store.database;
    for (const table of ["turns", "reservations", "help_questions", "help_posts", "help_askers"])
      expect(await db.selectFrom(table).selectAll().execute()).toEqual([]);
    expect(results[0].dollars).toBeGreaterThan(0);
    expect(await db.selectFrom("spending").select(["scope", "amount"]).execute()).toEqual([
      { scope: "total", amount: expect.closeTo(totals.dollars, 9) },
    ]);
  });
});

it.each([
  ["cap", ["--max-usd", "0.3"], {}],
  ["total_budget", [], { TOTAL_DAILY_USD: "0.3" }],
])("stays within the %s when every answer is as long as it may be", async (cause, args, settings) => {
  const longest = { text: "Two [1].", usage: { output: 8192 } };
  const { claude, run } = await setUp("Borrowing tools?,,two\n".repeat(8), () => longest, settings);
  const { code, stdout } = await run("q.csv", "--json", ...args);
  const { results, totals } = JSON.parse(stdout);
  expect([code, claude.requests.length]).toEqual([3, 3]);
  expect(totals).toMatchObject({ right: 3, unasked: 5, wrongly_silent: 0 });
  expect(totals.dollars).toBeLessThanOrEqual(0.3);
  expect(results.at(-1)).toMatchObject({ verdict: "unasked", cause });
});

it("gives up on a model that keeps failing, and judges none of that", async () => {
  const { claude, run } = await setUp("Parking?,,,yes\n".repeat(30), () => ({ error: { status: 401 } }));
  const { code, stdout } = await run("q.csv");
  expect(stdout).toMatch(/bad_key[\s\S]*failures in a row[\s\S]*Right 0 .* Unasked 30/);
  expect(code).toBe(3);
  expect(claude.requests.length).toBeLessThan(20);
});

it("reports what it has when it is stopped", async () => {
  const { claude, start } = await setUp("Parking?,,,yes\nWifi?,,,yes", ({ allText }) => ({
    text: "[unknown] No idea.",
    hold: allText.includes("Wifi?") ? new Promise(() => {}) : undefined,
  }));
  const program = start("q.csv");
  await program.printed("Right, line 2");
  await expect.poll(() => claude.requests.length).toBe(2);
  expect(await program.kill("SIGINT")).toBe(3);
  expect(program.output.stdout).toContain("Unasked, line 3: the run was stopped.");
});

it("runs the example in the operator's language, with the short prompt cached and no passage", async () => {
  const { claude, run } = await setUp("", () => "[unknown] 文档里没有写。", { LANG: "zh_CN.UTF-8" });
  const { stdout } = await run(resolve("examples/eval.csv"));
  expect(stdout).toContain("正确 2 · 答错 0 · 该答未答 7 · 不该答却答了 0 · 未提问 0");
  for (const { body, usage } of claude.requests.slice(4)) {
    const preamble = countPrompt({ ...body, messages: [] });
    expect(preamble).toBeLessThan(1500);
    expect(usage.cacheRead).toBeGreaterThanOrEqual(preamble);
    const passages = body.messages[0]?.content.at(-1);
    expect(passages).toEqual({ type: "text", text: expect.stringContaining("passages found") });
  }
});

it.each([
  ["Hello?,,,", [], {}, /Line 2/],
  ["Hello?,,hi", ["--max-usd", "off"], {}, /--max-usd/],
  ["Hello?,,hi", ["--in", "123"], {}, /--in takes/],
  ["Hello?,,hi", [], { KNOWLEDGE_DIR: undefined }, /No source is open/],
])("spends nothing on %s %j %j", async (csv, args, settings, error) => {
  const { claude, run } = await setUp(csv, () => "", settings);
  expect(await run("q.csv", "--json", ...args)).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringMatching(error),
  });
  expect(claude.requests).toEqual([]);
});
