import { describe, expect, it } from "vitest";
import { endLeases, NO_POSTGRES, SERVER_PROGRAMS, startCluster } from "../support/postgres.js";
import { gate } from "../support/scripted-model.js";
import { setFleet, timesReady } from "./fleet.js";

describe.skipIf(NO_POSTGRES || !SERVER_PROGRAMS)("a bot and its standby", () => {
  it("answer everything once through a database crash and a lost lock", async () => {
    const cluster = await startCluster();
    const { discord, claude, start, standBy, remind, messagesWith, idle, url } = await setFleet(cluster.url);
    const bots = [await start(), await standBy()];
    const shifts = () => bots.reduce((sum, bot) => sum + timesReady(bot), 0);
    let hold = gate();
    claude.respondWith(() => hold.then(() => "Done."));
    const questions = [discord.ask("running"), discord.ask("waiting", { user: discord.owner })];
    await expect.poll(() => claude.requests).toHaveLength(1);

    await cluster.crash();
    await discord.waitForDisconnection();
    questions.push(discord.ask("asked during the outage", { user: discord.addUser("Carol") }));
    hold.open();
    await cluster.start();
    await remind(discord.channel, "stretch");
    await Promise.all(questions.map((question) => discord.answerTo(question)));
    await idle();
    expect(shifts()).toBe(2);

    hold = gate();
    const calls = claude.requests.length;
    questions.push(discord.ask("cut off by the lost lock"));
    await expect.poll(() => claude.requests).toHaveLength(calls + 1);
    await endLeases(url);
    await expect.poll(() => claude.requests[calls]?.aborted).toBe(true);
    hold.open();
    await idle();

    for (const question of questions)
      expect(discord.repliesTo(question).map(({ content }) => content)).toEqual(["Done."]);
    expect(messagesWith("stretch")).toHaveLength(1);
    expect(discord.connectedShards()).toEqual([0]);
    expect(await Promise.all(bots.map((bot) => bot.kill("SIGTERM")))).toEqual([0, 0]);
    expect(shifts()).toBe(3);
  }, 60_000);
});
