import { expect, test } from "vitest";
import type { Aliases } from "../../../src/platforms/platform.js";
import type { Channel } from "../../support/discord/server.js";
import { adapter, server } from "./harness.js";

async function setUp() {
  const discord = await server({ messageContent: true });
  discord.permit(discord.channel, discord.bot, { allow: ["ManageWebhooks"] });
  const [closed, full] = [discord.addChannel(), discord.addChannel()];
  discord.permit(closed, discord.bot, { allow: ["ManageWebhooks"], deny: ["SendMessages"] });
  discord.permit(full, discord.bot, { allow: ["ManageWebhooks"] });
  const { platform, host, logs, received } = await adapter(discord);
  await platform.start(host);
  const at = ({ id, parent }: Channel = discord.channel) => ({
    platform: "discord",
    channel: id,
    parents: parent ? [parent.id] : [],
    server: discord.guild.id,
    route: 0,
  });
  return { discord, platform, aliases: platform.aliases as Aliases, at, closed, full, logs, received };
}

test("posts under any name, pings nobody, links to what it answers, and serves threads with one webhook", async () => {
  const { discord, aliases, at } = await setUp();
  const question = discord.say("hi");
  const text = `@everyone ${discord.user.mention}`;
  await aliases.send(
    at(),
    `Clyde of DISCORD @#: \`\`\` ${"x".repeat(90)}`,
    { text, replyTo: question.id },
    { key: "a" },
  );
  expect(discord.webhookMessages()).toMatchObject([
    { content: expect.stringContaining(`/${discord.channel.id}/${question.id}\n${text}`), pings: [] },
  ]);

  const thread = discord.addThread(discord.channel, { archived: true });
  const id = (await aliases.send(at(thread), "Mei", { text: "one" }, { key: "b" })) ?? "";
  await aliases.edit(at(thread), id, { text });
  expect(discord.webhookMessages(thread)).toMatchObject([{ content: text, pings: [] }]);
  await aliases.delete(at(thread), id);
  expect([thread.messages, discord.webhooks.size]).toEqual([[], 1]);
});

test("declines where it may not post or make a webhook, and replaces one that was deleted", async () => {
  const { discord, aliases, at, closed, full, logs } = await setUp();
  const send = (channel?: Channel) => aliases.send(at(channel), "Mei", { text: "hi" }, { key: "a" });
  for (let n = 0; n < 15; n++) discord.addWebhook(full);
  for (const channel of [closed, full, discord.addChannel()]) expect(await send(channel)).toBeUndefined();

  const id = (await send()) ?? "";
  discord.webhooks.clear();
  await expect(send()).rejects.toMatchObject({ kind: "unavailable" });
  await send();
  expect(discord.webhookMessages()).toHaveLength(2);
  await expect(aliases.edit(at(), id, { text: "new" })).rejects.toMatchObject({ kind: "message_gone" });
  expect(logs.join()).not.toContain("webhook-secret");
});

test("a send whose answer was lost is found again, and is not mistaken for an earlier one that reads the same", async () => {
  const { discord, aliases, at } = await setUp();
  const since = Date.now();
  const send = (more = {}) => aliases.send(at(), "Mei", { text: "ok" }, { key: "a", ...more });
  const otherIds = [await send()];
  discord.fail({ match: /^POST \/webhooks/, status: 502, afterEffect: true });
  await expect(send()).rejects.toMatchObject({ kind: "unavailable" });
  expect(await send({ maybeSentSince: since, otherIds })).toBe(discord.webhookMessages()[1]?.id);
  expect(discord.webhookMessages()).toHaveLength(2);
});

test("lists what the bot has sent since a time, under any name, and posts nothing for that", async () => {
  const { discord, platform, aliases, at } = await setUp();
  const since = Date.now();
  discord.say("too early", { user: discord.bot, sentAt: since - 60_000 });
  const { id: replyTo } = discord.say("a member's");
  discord.say("another webhook's", { user: discord.addUser("Mei", { bot: true }), webhook: true });
  discord.fail({ match: /^POST \/webhooks/, status: 502, afterEffect: true });
  await expect(aliases.send(at(), "Mei", { text: "你好\nthere", replyTo }, { key: "a" })).rejects.toThrow();
  const id = await platform.send(at(), { text: "plain", replyTo }, { key: "b" });

  discord.requests.length = 0;
  expect(await platform.sentSince?.(at(), since)).toEqual([
    { id: discord.webhookMessages().at(-1)?.id, text: "你好\nthere", isAliased: true },
    { id, text: "plain", isAliased: false },
  ]);
  expect(discord.requests.filter(({ route }) => !route.startsWith("GET"))).toEqual([]);
  discord.fail({ match: /^GET/, status: 503, times: 2 });
  await expect(platform.sentSince?.(at(), since)).rejects.toMatchObject({ kind: "unavailable" });
});

test("posts nothing through a webhook that a moderator has moved", async () => {
  const { discord, aliases, at, full, received } = await setUp();
  const send = (text: string) => aliases.send(at(), "Mei", { text }, { key: text });
  await send("one");
  discord.moveWebhooks(full);
  // Events come in order, so the move has been heard once this has.
  discord.ask("hi");
  await expect.poll(() => received).toHaveLength(1);
  await send("two");
  expect(discord.webhookMessages().map(({ content }) => content)).toEqual(["one", "two"]);
  expect(discord.requests.filter(({ route }) => route.startsWith("DELETE"))).toEqual([]);
});

test.for(["channel", "thread"])(
  "takes back what a moved webhook posted before Discord told: %s",
  async (kind) => {
    const { discord, aliases, at, full } = await setUp();
    const home = kind === "thread" ? discord.addThread(discord.channel) : discord.channel;
    const send = (text: string) => aliases.send(at(home), "Mei", { text }, { key: text });
    await send("one");
    discord.moveWebhooks(full, { isTold: false });
    await expect(send("two")).rejects.toMatchObject({ kind: "unavailable" });
    await send("two");
    expect(discord.webhookMessages(home).map(({ content }) => content)).toEqual(["one", "two"]);
    expect(full.messages).toEqual([]);
  },
);
