import { describe, expect, it } from "vitest";
import { MirroredMessages } from "../../src/features/mirror/messages-table.js";
import { Reminders } from "../../src/features/reminders/table.js";
import type { StoreSettings } from "../../src/store/settings.js";
import { withFile } from "../../src/store/sqlite/file.js";
import { DEFAULT_ACCESS, startBot } from "../support/bot.js";
import { MemoryPlatform } from "../support/memory-platform.js";
import { ScriptedModel } from "../support/scripted-model.js";
import { translated } from "../support/translator.js";
import { fixture, rowsOf } from "./fixture.js";
import { open } from "./samples.js";

const { unpack, sources } = fixture("format-2");
/** The bots here live just after the fixture was made, so nothing in it ever grows old. */
const SOON_AFTER = Date.parse("2027-01-01T10:50:00Z");
const ROWS = {
  ...{ turns: 8, reminders: 3, reservations: 1, spending: 10, keyv: 6, blocks: 1, acts: 3 },
  ...{ place_names: 4, scenes: 3, facts: 1, mirrors: 2, crossings: 4 },
};

const SERVER = { platform: "discord", parents: [], server: "1209167511552000000", route: 288288000000 };
const GENERAL = { ...SERVER, channel: "1588508864184057860" };
const ALICE = { id: "1588508864184057858", name: "Alice", roles: [] };
const SPAMMER = { id: "1588508871213711367", name: "Spammer", roles: [] };
const group = (id: string) => ({ platform: "telegram", channel: id, parents: [], server: id, route: 0 });
const [MIRRORED, WITH_A_PERSONA, WITH_A_TURN] = ["-1000000000503", "-1000000000504", "-1000000000505"].map(
  group,
);

/** Starts a bot with the default access as "discord" or "telegram". */
function serve(name: string, settings: StoreSettings) {
  const model = new ScriptedModel();
  model.respondWith(({ asked }) => (asked.includes('<chat:message id="1"') && translated(asked)) || "OK");
  return startBot({
    settings: { ...DEFAULT_ACCESS, ...settings, TIMEZONE: "Asia/Shanghai" } as Record<string, string>,
    model,
    platform: Object.assign(new MemoryPlatform(), { name }),
    now: () => SOON_AFTER,
  });
}

describe.each(sources.filter(({ skip }) => !skip))("format 2: $name", ({ install }) => {
  // New columns, tables and rows pass. A migration that rewrites a value says here what it becomes.
  it("keeps every stored value", async () => {
    const { database } = await open(await install());
    await withFile(unpack().backup, "atRest", async (original) => {
      for (const [table, count] of Object.entries(ROWS)) {
        const [stored, kept] = [await rowsOf(original.db, table), await rowsOf(database.db, table)];
        expect(stored, table).toHaveLength(count);
        for (const { partner: _group, ...row } of stored)
          expect(kept, table).toContainEqual(expect.objectContaining(row));
      }
      const groups = (await rowsOf(database.db, "mirrors")).map(({ group_id }) => group_id);
      expect(groups).toEqual(Array(2).fill("discord:1588508871209517062"));
    });
  });

  it("goes on with the memory, the fact, the block, the reminders and the mirror, in every group that it knows", async () => {
    const settings = await install();
    const discord = await serve("discord", settings);
    expect(await discord.ask("hi", { place: GENERAL, member: SPAMMER })).toBe("");
    expect(await discord.ask("hi", { place: GENERAL, member: ALICE })).toBe("OK");
    // The mirror's translation is asked for at about the same time.
    expect(discord.model.requests.map(({ allText }) => allText)).toContainEqual(
      expect.stringMatching(/picnic.*The product is 42.*对花生过敏/s),
    );
    // The release had it ring on 除夕.
    await expect
      .poll(() => discord.store.of(Reminders).pending(`discord:${ALICE.id}`))
      .toMatchObject([
        { text: "打卡", dueAt: Date.parse("2027-02-09T09:00+08:00") },
        { text: "喝水", repeat: "hourly" },
      ]);
    expect(await discord.store.of(Reminders).pending("discord:1588508864184057857")).toMatchObject([
      { text: "播报成都天气", job: { failures: 0 } },
    ]);
    await expect
      .poll(() => discord.store.of(MirroredMessages).lineTo(`telegram:${MIRRORED.channel}`))
      .toMatchObject([{ state: "ready" }]);
    await discord.stop();

    const telegram = await serve("telegram", settings);
    await expect.poll(() => telegram.texts(MIRRORED)).toEqual(["🌐 **Alice** · 译文\n«still on its way»"]);
    const answers = [];
    for (const place of [group("-1"), WITH_A_PERSONA, WITH_A_TURN])
      answers.push(await telegram.ask("hi", { place }));
    expect(answers.map((text) => text.endsWith("OK"))).toEqual([false, true, true]);
  });
});
