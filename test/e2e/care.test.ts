import { expect, test } from "vitest";
import { freshDatabase, NO_POSTGRES } from "../support/postgres.js";
import { setStage } from "../support/stage.js";

test("a delegate sets the server's persona, and the operator exports and erases a member beside the bot", async () => {
  const { discord, claude, start, spawn } = await setStage({ rateLimits: false });
  const settings = { DATABASE_URL: NO_POSTGRES ? undefined : await freshDatabase() };
  const [role, user] = [discord.addRole("Helpers"), discord.addUser("Sam")];
  discord.setMember(user, { roles: [role] });
  let isHeld = false;
  claude.respondWith(async ({ system }) => {
    if (isHeld) await new Promise(() => {});
    return system.includes("A pirate") ? "Arr." : "Hello.";
  });
  await start(settings);
  await discord.command("server", { admins: role.id }, { user: discord.owner });
  expect((await discord.command("server", { persona: "A pirate" }, { user })).text).toContain("Saved");
  expect((await discord.answerTo(discord.ask("My secret is plums", { user }))).content).toBe("Arr.");

  const member = async (verb: string) => {
    const program = spawn(["member", verb, `discord:${user.id}`], settings);
    expect(await program.exited).toBe(0);
    return program.output.stdout;
  };
  expect(JSON.parse(await member("export")).exchanges).toMatchObject([
    { text: "My secret is plums", answer: "Arr." },
  ]);

  // The channel is free again only once the bot has ended the erased turn.
  isHeld = true;
  discord.ask("More plums", { user });
  await discord.waitFor(() => claude.requests.length === 2);
  isHeld = false;
  expect(await member("forget")).toContain("exchanges (2)");
  await discord.answerTo(discord.ask("What was said?"));
  expect(JSON.stringify(claude.requests.at(-1))).not.toContain("plums");
});
