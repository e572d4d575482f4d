import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { defineTool } from "../../src/agent/tool.js";
import { DAY, HOUR, MINUTE } from "../../src/base/time/clock.js";
import { Reminders } from "../../src/features/reminders/table.js";
import type { Quote } from "../../src/platforms/message.js";
import { BOB, GENERAL, MEI, restart, startBot, type TestBot } from "../support/bot.js";
import { MemoryPlatform } from "../support/memory-platform.js";
import { gate, type Line, type Seen } from "../support/scripted-model.js";

vi.mock("../../src/base/flow/async.js", async (real) =>
  (await import("../support/quick-ticks.js")).withQuickTicks(await real()),
);

const DEFAULT_BUDGETS = { USER_DAILY_USD: undefined, TOTAL_DAILY_USD: undefined };
const FRIDAY = Date.parse("2030-03-15T09:00:00Z");

const readPage = defineTool({
  name: "read_page",
  description: "Reads a page.",
  input: z.object({ page: z.number() }),
  run: ({ page }) => `finding-${page} ${"The lockers are by the door. ".repeat(750)}`,
});

/** Reads on for as long as it may, and then names the findings that it can see. */
function reader({ toolChoice, current, allText }: Seen): Line {
  const page = current.filter(({ role }) => role === "tool").length + 1;
  if (toolChoice === "auto") return { calls: [["read_page", { page }]] };
  return { text: `I found ${allText.match(/finding-\d+/g)?.join(", ")}.` };
}

/** With much reasoning, and the prompt at the price of writing it to the cache. */
function dearly(seen: Seen): Line {
  return { ...reader(seen), usage: { input: 0, cacheWrite: seen.tokens, output: seen.maxOutputTokens / 2 } };
}

async function spent(bot: TestBot) {
  return (await bot.budget.spentToday(GENERAL, MEI)).member;
}

describe("a turn that runs short of budget", () => {
  it.each([
    ["USER_DAILY_USD", "0.5", "your daily budget"],
    ["USER_DAILY_USD", "0.2", "your daily budget"],
    ["GUILD_DAILY_USD", "0.4", "this server's daily budget"],
    ["TOTAL_DAILY_USD", "0.3", "my daily budget"],
  ])("answers from all its steps within %s=%s", async (name, cap, whose) => {
    const bot = await startBot({ tools: [readPage], settings: { [name]: cap } });
    bot.model.respondWith(dearly);
    const answer = await bot.ask("Read it all");
    const pages = bot.model.requests
      .filter(({ toolChoice, tools }) => toolChoice === "auto" && tools.length > 0)
      .map((_, index) => `finding-${index + 1}`);
    expect(answer).toContain(`I found ${pages.join(", ")}.`);
    expect(answer).toMatch(new RegExp(`I stopped early.*${whose}.*It resets`, "s"));
    expect(await spent(bot)).toBeLessThanOrEqual(Number(cap));
  });

  it("shortens the closing call of another limit too, and keeps the conversation's memory", async () => {
    const bot = await startBot({ tools: [readPage], settings: { USER_DAILY_USD: "0.3", MAX_STEPS: "1" } });
    bot.model.respondWith("Noted.");
    await bot.ask(`The password is swordfish. ${"Some words. ".repeat(1500)}`, { member: BOB });
    bot.model.script((seen) => ({ ...reader(seen), usage: { output: 8192, input: 0, cacheWrite: 55_000 } }));
    bot.model.script(reader);
    expect(await bot.ask("Read it all")).toMatch(/I found finding-1\..*limit on steps/s);
    expect(bot.model.last.allText).not.toContain("swordfish");
    await bot.ask("And now?", { member: BOB });
    expect(bot.model.last.allText).toContain("swordfish");
  });

  it("reserves for each step by what the provider counted, and never less than that costs", async () => {
    const bot = await startBot({ tools: [readPage], settings: DEFAULT_BUDGETS });
    const worstCases = vi.spyOn(bot.budget, "spend");
    bot.model.respondWith((seen) => (seen.current.length > 16 ? "Done." : reader(seen)));
    expect(await bot.ask("Read it all")).toBe("Done.");
    const dearest = bot.model.requests.map(
      ({ tokens, maxOutputTokens }) => tokens * 2.5e-6 + maxOutputTokens * 1e-5,
    );
    for (const [at, [{ worstCase }]] of worstCases.mock.calls.slice(0, 9).entries()) {
      expect(worstCase).toBeGreaterThan(dearest[at] as number);
      expect(worstCase).toBeLessThan((dearest[at] as number) + 0.1);
    }
  });

  it("lists the tools' results if not even the shortest closing call fits", async () => {
    const bot = await startBot({ tools: [readPage], settings: { TOTAL_DAILY_USD: "0.3" } });
    bot.model.script((seen) => ({ ...reader(seen), usage: { input: 145_000 } }));
    expect(await bot.ask("Read it all")).toMatch(/finding-1.*I stopped early/s);
    expect(bot.model.requests).toHaveLength(1);
  });

  it("answers after a restart in its closing call, within the cap", async () => {
    const options = { tools: [readPage], settings: { USER_DAILY_USD: "0.5" } };
    const first = await startBot(options);
    const closing = gate();
    first.model.respondWith((seen) => {
      if (seen.toolChoice === "auto") return dearly(seen);
      closing.open();
      return { hold: gate() };
    });
    await first.say("Read it all");
    await closing;
    first.model.respondWith(dearly);
    const bot = await restart(first, options);
    await expect.poll(() => bot.texts().join()).toMatch(/I found finding-1, finding-2.*I stopped early/s);
    expect(await spent(bot)).toBeLessThanOrEqual(0.5);
  });
});

describe("a weekly summary of 2,800 messages, at the default settings", () => {
  const week: Quote[] = Array.from({ length: 2800 }, (_, index) => ({
    id: String(index),
    author: `Member ${index % 40}`,
    authorId: String(100 + (index % 40)),
    text: `Message ${index}, on whether the lockers by the door should stay open on weekends too`,
    files: [],
    sentAt: FRIDAY - (2800 - index) * 3 * MINUTE,
  }));

  it.each([
    ["a prompt cache", true, /limit on (steps|tokens)/],
    ["no cache", false, /your daily budget/],
  ])("is posted week after week by a model with %s", async (_, isCached, why) => {
    let now = FRIDAY - HOUR;
    const platform = Object.assign(new MemoryPlatform(), {
      hears: true,
      isModerator: async () => true,
      recentMessages: async (_: unknown, count: number, { before = "2800" } = {}) =>
        week.slice(0, Number(before)).slice(-count),
    });
    const bot = await startBot({ platform, now: () => now, settings: DEFAULT_BUDGETS });
    const job = { goal: "Sum up this week's discussion", run_at_iso: "2030-03-15T09:00", repeat: "weekly" };
    bot.model.script({ calls: [["schedule_job", job]] }, "OK");
    await bot.ask("sum up this week's discussion every Friday");

    let cacheRead = 0;
    bot.model.respondWith(({ toolChoice, results, tokens }) => {
      if (toolChoice === "none") return "The lockers stay open.";
      const before = /before: "(\d+)"/.exec(results[0]?.content ?? "")?.[1];
      if (!before) cacheRead = 0;
      const usage = isCached ? { input: 0, cacheRead, cacheWrite: tokens - cacheRead } : { output: 2000 };
      cacheRead = tokens;
      return { calls: [["read_recent_messages", { since: "2030-03-08", before }]], usage };
    });
    for (const weeks of [0, 1, 2]) {
      now = FRIDAY + weeks * 7 * DAY;
      const due = () => bot.store.of(Reminders).due(bot.bot.share, now);
      await expect.poll(due, { interval: 5, timeout: 20_000 }).toEqual([]);
      expect(bot.texts().at(-1)).toMatch(/^The lockers stay open\./);
      expect(bot.texts().at(-1)).toMatch(why);
      expect(await spent(bot)).toBeLessThanOrEqual(1);
    }
  });
});
