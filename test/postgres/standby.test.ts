import { describe, expect, it } from "vitest";
import { NO_POSTGRES } from "../support/postgres.js";
import { READY } from "../support/program.js";
import { gate } from "../support/scripted-model.js";
import { logged, setFleet } from "./fleet.js";

describe.skipIf(NO_POSTGRES)("a standby", () => {
  it("takes over from a frozen process, which does nothing when it wakes, and hands back when killed", async () => {
    const { discord, claude, start, standBy, remind, messagesWith, idle } = await setFleet();
    const first = await start();
    const second = await standBy();
    expect(discord.identifies).toHaveLength(1);

    const [stale, stillWorking] = [gate(), gate()];
    claude.script({ text: ["Stale", " words"], hold: stale, holdAfter: 1 }, "Fresh answer.", () =>
      stillWorking.then(() => "Never heard."),
    );
    const question = discord.ask("one");
    const waiting = discord.ask("two", { user: discord.owner });
    await expect.poll(() => messagesWith("Stale")).toHaveLength(1);
    first.child.kill("SIGSTOP");
    stale.open();
    await remind(discord.channel, "stretch");
    await second.printed(READY);
    await expect.poll(() => claude.requests).toHaveLength(3);
    await expect.poll(() => messagesWith("stretch")).toHaveLength(1);
    expect((await discord.answerTo(question)).content).toBe("Fresh answer.");

    // It wakes to a finished model call, a queued turn, an overdue reminder tick and this unread message.
    const unread = discord.ask("three", { user: discord.addUser("Carol") });
    const writes: string[] = [];
    discord.onWrite(({ content }) => writes.push(content));
    first.child.kill("SIGCONT");
    await first.printed("standing by");
    expect(logged(first, "lost the lease")).toHaveLength(1);
    expect([...logged(first, "recovering a turn"), ...logged(first, "reminder"), ...writes]).toEqual([]);
    expect(claude.requests).toHaveLength(3);

    claude.respondWith(() => "Taken over.");
    await second.kill("SIGKILL");
    await Promise.all([discord.answerTo(waiting), discord.answerTo(unread)]);
    await idle();
    const answers = [question, waiting, unread].map((asked) =>
      discord.repliesTo(asked).map(({ content }) => content),
    );
    expect(answers).toEqual([["Fresh answer."], ["Taken over."], ["Taken over."]]);
    expect(messagesWith("stretch")).toHaveLength(1);
  }, 60_000);
});
