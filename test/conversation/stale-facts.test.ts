import { describe, expect, it, vi } from "vitest";
import { BOB, channel, MEI, restart, startBot } from "../support/bot.js";
import { MemoryPlatform } from "../support/memory-platform.js";
import { gate } from "../support/scripted-model.js";

function platformWithLookUps() {
  return Object.assign(new MemoryPlatform(), {
    rolesOf: vi.fn(async (_place: unknown, _member: { id: string }): Promise<string[] | undefined> => []),
    parentsOf: vi.fn(async () => ["10"]),
  });
}

describe("a turn that has waited", () => {
  it("is dropped after a restart if its member is blocked, and leaves no draft open", async () => {
    const bot = await startBot();
    bot.model.script({ text: "Half", hold: gate() });
    for (let n = 0; n < 10; n++) await bot.sayApart("hi");
    await bot.sayApart("hi", { member: BOB });
    await expect.poll(() => bot.texts()).toEqual(["Half"]);
    bot.model.script("For Bob");
    const again = await restart(bot, { settings: { BLOCKED_USERS: MEI.id } });
    await again.settled();
    expect(again.texts()).toEqual([expect.stringContaining("no longer answer"), "For Bob"]);
    expect(await again.store.turns.unfinished(again.bot.share)).toEqual([]);
  });

  it("goes by the member's roles as they are when it starts, and outlasts a look-up that fails", async () => {
    const platform = platformWithLookUps();
    const bot = await startBot({ platform, settings: { BLOCKED_ROLES: "7" } });
    const hold = gate();
    bot.model.script({ text: "first", hold }, "for Bob");
    for (const member of [MEI, MEI, BOB]) await bot.sayApart("hi", { member });
    platform.rolesOf.mockImplementation(async (_, { id }) => (id === MEI.id ? ["7"] : []));
    platform.rolesOf.mockRejectedValueOnce(new Error("502"));
    hold.open();
    await bot.settled();
    expect(bot.texts()).toEqual(["first", "for Bob"]);
    expect(platform.rolesOf).toHaveBeenCalledTimes(3);
  });

  it("costs no look-up that no list needs", async () => {
    const platform = platformWithLookUps();
    const bot = await startBot({ platform });
    bot.model.respondWith("OK");
    await Promise.all([bot.ask("one", { parentsUnknown: true }), bot.ask("two", { member: BOB })]);
    expect([bot.texts(), platform.rolesOf.mock.calls, platform.parentsOf.mock.calls]).toEqual([
      ["OK", "OK"],
      [],
      [],
    ]);
  });
});

it.each([
  ["10", ""],
  ["11", "OK"],
])("waits to learn a thread's parent while channel %s is blocked", async (blocked, answer) => {
  const platform = platformWithLookUps();
  platform.parentsOf.mockRejectedValueOnce(new Error("502"));
  const bot = await startBot({ platform, settings: { BLOCKED_CHANNELS: blocked } });
  bot.model.respondWith("OK");
  expect(await bot.ask("hi", { place: channel("55"), parentsUnknown: true })).toBe(answer);
});
