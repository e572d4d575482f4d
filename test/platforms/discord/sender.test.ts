import { expect, test } from "vitest";
import type { Outgoing } from "../../../src/platforms/message.js";
import { connected, placeIn, readAll } from "./harness.js";

const file = { name: "answer.md", content: "# 全文" };
const snooze = (id: string) => [{ label: "Snooze", command: "reminders", options: { snooze: id } }];

test("a full-length draft fits, pings only the named member, and an edit replaces everything", async () => {
  const { discord, platform, place } = await connected();
  const loud = `@everyone ${discord.guild.botRole.mention} ${discord.owner.mention} `;
  const question = discord.say("q", { user: discord.owner });
  const button = { label: "长".repeat(90), command: "history", options: { page: "2" } };
  const text = loud.padEnd(platform.limits.messageLength, "字");
  const draft = {
    text,
    ping: discord.user,
    replyTo: question.id,
    draft: true,
    file,
    buttons: Array(15).fill(button),
  };
  const id = await platform.send(place, draft, { key: "k".repeat(99) });
  const [sent] = discord.repliesTo(question);
  expect(sent).toMatchObject({
    id,
    content: expect.stringMatching(new RegExp(`^${discord.user.mention} ${text} \\p{Cf}*▌$`, "u")),
    files: [{ text: file.content }],
  });
  await platform.edit(place, id, { text: loud });
  expect(sent).toMatchObject({
    content: loud.trim(),
    files: [],
    buttons: [],
    pings: [discord.user.id],
    flags: 4,
  });
});

test("one key leaves one message with the later text, also when a response is lost", async () => {
  const { discord, platform, place } = await connected();
  discord.fail({ status: "drop", afterEffect: true });
  await platform.send(place, { text: "Hel", draft: true }, { key: "k" }).catch(() => {});
  const id = await platform.send(place, { text: "Hello" }, { key: "k" });
  expect(discord.botMessages()).toMatchObject([{ id, content: "Hello" }]);
});

test("once the nonce is forgotten, the earlier message is found in history", async () => {
  const { discord, platform, place } = await connected({ nonceWindowMs: 0 });
  const maybeSentSince = Date.now() - 600_000;
  const { id: replyTo } = discord.say("q", { sentAt: maybeSentSince });
  for (let n = 0; n < 150; n++) discord.say("chatter", { sentAt: maybeSentSince + n, silent: true });
  const twice = async (key: string, first: Outgoing, second: Outgoing) => {
    const id = await platform.send(place, first, { key });
    expect(await platform.send(place, second, { key, maybeSentSince })).toBe(id);
  };
  await twice("0", { text: "Broken attempt", replyTo, draft: true }, { text: "Again", replyTo, draft: true });
  await platform.send(place, { text: "Part one", replyTo }, { key: "0", maybeSentSince });
  await twice("1", { text: "Part two" }, { text: "Part two" });
  await twice("r", { text: "Tea", buttons: snooze("r") }, { text: "Tea\nLate", buttons: snooze("r") });
  expect(discord.botMessages().map(({ content }) => content)).toEqual(["Part one", "Part two", "Tea\nLate"]);
});

test.each<[string, Outgoing, Outgoing]>([
  ["a mirrored reply", { text: "🌐 **Bob** · translated\nI know" }, { text: "The answer" }],
  ["one that ends like a draft", { text: "🌐 **Bob** · translated\nI know ▌" }, { text: "The answer" }],
  ["a notice that it begins with", { text: "Sorry" }, { text: "Sorry, it is 42" }],
  ["the answer's draft", { text: "The ans", draft: true }, { text: "🌐 **Bob** · translated\nI know" }],
  ["another reminder", { text: "Tea", buttons: snooze("a") }, { text: "Tea", buttons: snooze("b") }],
])("%s is not taken for a message's earlier attempt", async (_, other, message) => {
  const { discord, platform, place } = await connected();
  for (const replyTo of [discord.say("q").id, undefined]) {
    const channel = replyTo ? discord.channel : discord.addChannel();
    const where = { ...place, channel: channel.id };
    await platform.send(where, { ...other, replyTo }, { key: `other ${replyTo}` });
    await platform.send(
      where,
      { ...message, replyTo },
      { key: `own ${replyTo}`, maybeSentSince: Date.now() - 90_000 },
    );
    expect(discord.botMessages(channel)).toMatchObject([
      { content: expect.stringContaining(other.text) },
      { content: message.text },
    ]);
  }
});

test("a reply survives a deleted question and a missing Read Message History", async () => {
  const { discord, platform, place, logs } = await connected();
  const question = discord.say("q");
  discord.deleteMessage(question);
  await platform.send(place, { text: "a", replyTo: question.id }, { key: "a" });
  discord.permit(discord.channel, discord.bot, { deny: ["ReadMessageHistory"] });
  await platform.send(place, { text: "b", replyTo: discord.say("q").id }, { key: "b" });
  expect(discord.botMessages()).toMatchObject([{ content: "a" }, { content: "b" }]);
  expect(logs.join()).toContain("Read Message History");
});

test("each refusal has its kind, and a missing permission is named", async () => {
  const { discord, platform, place, logs, caughtUp } = await connected();
  const [deleted, hidden, noFiles, noThreads] = [0, 1, 2, 3].map(() => discord.addChannel());
  if (!deleted || !hidden || !noFiles || !noThreads) throw new Error("Four channels were made");
  const [locked, muted] = [discord.addThread(undefined, { locked: true }), discord.addThread(noThreads)];
  discord.deleteChannel(deleted);
  discord.permit(hidden, discord.bot, { deny: ["ViewChannel"] });
  discord.permit(noFiles, discord.bot, { deny: ["AttachFiles"] });
  discord.permit(noThreads, discord.bot, { deny: ["SendMessagesInThreads"] });
  discord.user.closedDms = true;
  discord.autoMod(/rude/);
  await caughtUp();
  const kind = (to = place, text = "hi") =>
    platform.send(to, { text, file }, { key: "k" }).catch((error) => error.kind);

  for (const channel of [deleted, hidden, locked, muted])
    expect(await kind(placeIn(channel))).toBe("unreachable");
  expect(await kind(await platform.directPlace(discord.user.id))).toBe("unreachable");
  await expect(platform.directPlace("1")).rejects.toMatchObject({ kind: "unreachable" });
  expect([await kind(placeIn(noFiles)), await kind(place, "rude")]).toEqual(["blocked", "blocked"]);
  await expect(platform.edit(place, "1", { text: "x" })).rejects.toMatchObject({ kind: "message_gone" });
  expect(logs.join()).toMatch(/View Channels.*Send Messages in Threads.*Attach Files/s);
  discord.fail({ status: 502, times: 2 });
  expect(await kind()).toBe("unavailable");
  discord.fail({ status: 429, retryAfterMs: 60_000 });
  expect(await kind()).toBe("unavailable");
});

test("a short 429 is waited out", async () => {
  const { discord, platform, place } = await connected();
  discord.fail({ status: 429, retryAfterMs: 100 });
  await platform.send(place, { text: "hi" }, { key: "k" });
  expect(discord.botMessages()).toHaveLength(1);
});

test("stop drops a send that waits on the channel's rate limit", async () => {
  const { discord, platform, place } = await connected({ rateLimits: true });
  for (const key of "abcde") await platform.send(place, { text: key }, { key });
  const sixth = platform.send(place, { text: "f" }, { key: "f" }).catch((error) => error.kind);
  await platform.stop();
  expect(await sixth).toBe("unavailable");
  expect(discord.botMessages()).toHaveLength(5);
});

test("downloads come only from Discord's own store", async () => {
  const { discord, platform, caughtUp } = await connected();
  const { discord: elsewhere } = await connected();
  discord.ask("fresh", { files: [file] });
  discord.options.linkLifetimeMs = -1000;
  discord.ask("expired", { files: [file] });
  const [fresh = "", expired = ""] = (await caughtUp()).map(({ files }) => files[0]?.ref);
  const get = (ref: string) => platform.download({ name: "f", ref }, AbortSignal.timeout(5000)).then(readAll);
  expect(await get(fresh)).toBe(file.content);
  await expect(get(expired)).rejects.toThrow("404");
  await expect(get(`${elsewhere.url}/stolen`)).rejects.toThrow("does not lead");
  discord.fail({ match: /attachments/, status: 302, location: `${elsewhere.url}/stolen` });
  await expect(get(fresh)).rejects.toThrow("does not lead");
  expect(elsewhere.requests.filter(({ route }) => route.includes("stolen"))).toEqual([]);
});

test("a full message arrives although the code in its spoiler would make it too long", async () => {
  const { discord, platform, place } = await connected();
  const text = `||\`${"a || ".repeat(60)}b\`|| `.padEnd(platform.limits.messageLength, "字");
  await platform.send(place, { text }, { key: "a" });
  expect(discord.botMessages().map(({ content }) => content)).toEqual([text.replace(/^.*\|\|/, "▒▒▒")]);
});
