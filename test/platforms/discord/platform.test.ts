import { expect, test } from "vitest";
import { SetupError } from "../../../src/base/errors.js";
import { backoffMs } from "../../../src/platforms/discord/gateway.js";
import { checkDiscord } from "../../../src/platforms/discord/setup.js";
import { adapter, connected, server } from "./harness.js";

test("it announces the invite link, stops, and starts again", async () => {
  const { discord, platform, host, announced, caughtUp } = await connected();
  expect(announced.join()).toMatch(new RegExp(`client_id=${discord.bot.id}&.*permissions=274878008320$`));
  expect(platform.formatTime(1999, "UTC", "en")).toBe("<t:1:F> (<t:1:R>)");
  await platform.stop();
  expect(platform.isConnected()).toBe(false);
  await platform.start(host);
  discord.ask("hi");
  expect([platform.isConnected(), (await caughtUp()).length]).toEqual([true, 1]);
});

test("a bad token, wrong shards and used-up logins are explained without a login", async () => {
  const discord = await server({ loginsRemaining: 0 });
  const cases = [
    [{ token: "wrong" }, "Reset Token"],
    [{ token: "令牌" }, "Reset Token"],
    [{ shardIds: [1] }, "SHARD_IDS"],
    [{}, "no more logins"],
  ] as const;
  for (const [options, fix] of cases) {
    const { platform, host } = await adapter(discord, options);
    await expect(platform.start(host)).rejects.toMatchObject({
      name: "SetupError",
      message: expect.stringContaining(fix),
    });
  }
  expect(discord.identifies).toEqual([]);
});

test("an unreachable Discord points at HTTPS_PROXY, and a later attempt works", async () => {
  const { discord, platform } = await adapter(await server({ shards: 3 }));
  const mend = discord.fail({ match: /GET/, status: "drop", times: 99 });
  await expect(platform.share()).rejects.toThrow("HTTPS_PROXY");
  mend();
  expect(await platform.share()).toEqual({ platform: "discord", shardIds: [0, 1, 2], shardCount: 3 });
});

test("final close codes end it with the fix, and neither they nor stop leave it reconnecting", async () => {
  const refused = await adapter(await server());
  refused.discord.refuseLogins(4014);
  await expect(refused.platform.start(refused.host)).rejects.toThrow("Message Content");
  const [revoked, stopped, witness] = [await connected(), await connected(), await connected()];
  revoked.discord.disconnect(4004);
  stopped.discord.disconnect(1006);
  await stopped.discord.waitFor(() => !stopped.platform.isConnected());
  await stopped.platform.stop();
  // Cut off last, so by the time it is back the others would be too.
  witness.discord.disconnect(1006);
  await witness.discord.waitFor(() => witness.discord.resumes() === 1);
  expect(revoked.failures).toEqual([expect.any(SetupError)]);
  for (const { discord } of [refused, revoked, stopped]) {
    expect([discord.identifies.length, discord.resumes()]).toEqual([1, 0]);
  }
});

test("a token that is reset while running is reported once", async () => {
  const { discord, platform, place, failures } = await connected();
  discord.fail({ status: 401 });
  await expect(platform.send(place, { text: "hi" }, { key: "k" })).rejects.toMatchObject({
    kind: "unavailable",
  });
  expect(failures).toEqual([expect.any(SetupError)]);
});

test("a resumed session replays what was missed; a lost one tells the host", async () => {
  const { discord, received, reconnects } = await connected();
  discord.disconnect(1006);
  discord.ask("while away");
  await expect.poll(() => received).toMatchObject([{ text: "while away" }]);
  expect([discord.resumes(), reconnects.length]).toEqual([1, 0]);
  discord.invalidateSessions();
  await expect.poll(() => reconnects).toHaveLength(1);
});

test("connections that never last stay under 1,000 logins a day", () => {
  let logins = 0;
  for (let elapsed = 0; elapsed < 86_400_000 && logins < 2000; logins++) elapsed += backoffMs(logins);
  expect(logins).toBeLessThan(1000);
});

test("each process hears its own shards; shard 0 has the DMs and registers, which may fail", async () => {
  const discord = await server();
  const channel = discord.addChannel({ guild: discord.addGuild() });
  const zero = await adapter(discord, { shardIds: [0], shardCount: 2 });
  const one = await adapter(discord, { shardIds: [1], shardCount: 2 });
  discord.fail({ match: /^PUT/, status: 500, times: 2 });
  for (const { platform, host } of [one, zero]) await platform.start(host);
  discord.ask("zero");
  discord.ask("one", { channel });
  expect(await zero.caughtUp()).toMatchObject([{ text: "zero" }]);
  await expect
    .poll(() => one.received.map(({ text, place }) => [text, place.route % 2]))
    .toEqual([["one", 1]]);
  await expect.poll(() => zero.logs.join()).toContain("Could not register");
  expect([discord.commands(), zero.failures]).toEqual([[], []]);
});

test("the check names each fault with its fix, without a login", async () => {
  const discord = await server({ messageContent: true });
  discord.addGuild({ name: "Quiet", permissions: ["ViewChannel", "AttachFiles", "ReadMessageHistory"] });
  const access = { token: discord.token, apiUrl: discord.url, network: { fetch } };
  const { findings, inviteUrl = "missing" } = await checkDiscord(access);
  expect(findings.filter(({ status }) => status !== "ok")).toEqual([
    {
      status: "failure",
      detail: expect.stringMatching(/Quiet.*Send Messages/),
      fix: expect.stringContaining(inviteUrl),
    },
  ]);
  expect(await checkDiscord({ ...access, token: "wrong" })).toMatchObject({
    findings: [{ status: "failure", fix: expect.stringContaining("Reset Token") }],
  });
  expect(discord.identifies).toEqual([]);
});

test("edits and deletions reach the host, also of messages that are not for the bot", async () => {
  const { discord, caughtUp, edited, deleted, place } = await connected({ messageContent: true });
  const [first, second, third] = [discord.say("one"), discord.say("two"), discord.say("three")];
  discord.addPreview(first, { title: "A page" }, { partial: true });
  discord.addPreview(second, { title: "A page" });
  discord.editMessage(first, `${discord.bot.mention} uno`);
  discord.deleteMessage(first);
  discord.deleteMessage([second, third]);
  await caughtUp();
  expect(edited).toMatchObject([
    { id: second.id, addressed: false, editedAt: undefined },
    { id: first.id, text: "uno", addressed: true, editedAt: first.editedAt },
  ]);
  expect(deleted).toMatchObject([
    [{ channel: place.channel, server: place.server }, [first.id]],
    [{ channel: place.channel }, [second.id, third.id]],
  ]);
});

test("the Entry Point command of an application with Activities is kept beside the bot's own", async () => {
  const { discord, platform, host } = await adapter(await server());
  const launch = { type: 4, name: "launch", description: "Launch an activity", handler: 2 };
  discord.commands().push(launch);
  await platform.start(host);
  await expect.poll(() => discord.commands()).toHaveLength(host.commands.length + 1);
  expect(discord.commands()).toContainEqual(launch);
});

test("without Message Content, the check warns of what will not work", async () => {
  const { token, env } = await server();
  const { findings } = await checkDiscord({ token, apiUrl: env.DISCORD_API_URL, network: { fetch } });
  expect(findings).toContainEqual({
    status: "warning",
    detail: expect.stringMatching(/Message Content intent is off.*Mirrors.*will not work/),
    fix: expect.stringContaining("Turn it on"),
  });
});
