import { expect, test, vi } from "vitest";
import { mirrorData } from "../../../src/features/mirror/data.js";
import { join } from "../../../src/features/mirror/membership.js";
import { MirroredMessages } from "../../../src/features/mirror/messages-table.js";
import { avatarOf } from "../../../src/platforms/discord/places.js";
import { channel, GENERAL } from "../../support/bot.js";
import { mirrored, soon } from "./harness.js";

test("a picture is linked on its own platform, and downloaded once for all the others", async () => {
  const bot = await mirrored({ settings: { ALLOWED_GUILDS: "test:*,discord:*,telegram:*" } });
  Object.assign(bot.platform, { linkTo: ({ ref }: { ref: string }) => `https://files.test/${ref}` });
  bot.platform.files.set("a", Buffer.from("A"));
  const download = vi.spyOn(bot.platform, "download");
  for (const platform of ["discord", "telegram"]) {
    const guest = { place: { ...channel("1"), platform }, locale: "en", name: platform } as const;
    await join(bot.store, guest, { place: GENERAL, locale: "en", name: "10" }, Date.now());
  }
  const files = [
    { name: "a.png", ref: "a" },
    { name: "huge.png", ref: "b", size: 9e6 },
    { name: "notes.pdf", ref: "c" },
  ];
  const { id } = await bot.chat("", { files });
  const messages = bot.store.of(MirroredMessages);
  const rows = async () =>
    (await messages.of([`test:${id}`])).sort((a, b) => a.target.localeCompare(b.target));
  const links = (...refs: string[]) => refs.map((ref) => `📎 https://files.test/${ref}`).join("\n");
  const carried = { content: { carried: [0], shown: links("b", "c") } };
  await soon(rows).toMatchObject([
    carried,
    carried,
    { content: { carried: [], shown: links("a", "b", "c") } },
  ]);
  expect(download).toHaveBeenCalledOnce();

  const stored = () => bot.store.database.db.selectFrom("crossing_files").selectAll().execute();
  expect(await stored()).toHaveLength(2);
  await bot.command("forget");
  expect(await stored()).toEqual([]);
  expect(JSON.stringify(await mirrorData.export?.("test:1", bot.store))).not.toContain(".png");
});

test("a member's avatar on Discord is the one that they have in the server, or else their own", () => {
  const user = { id: "7", username: "mei", global_name: null, discriminator: "0", avatar: "own" };
  expect([avatarOf(user, "9", { roles: [], avatar: "here" }), avatarOf(user, "9", { roles: [] })]).toEqual([
    "https://cdn.discordapp.com/guilds/9/users/7/avatars/here.png",
    "https://cdn.discordapp.com/avatars/7/own.png",
  ]);
});
