import { expect, it, vi } from "vitest";
import { DAY, HOUR } from "../../../src/base/time/clock.js";
import { gate } from "../../support/scripted-model.js";
import { echo, finished, SOON, startOnDiscord } from "./harness.js";

vi.mock("../../../src/base/flow/async.js", async (real) =>
  (await import("../../support/quick-ticks.js")).withQuickTicks(await real()),
);

it("sums up channels and a forum's posts, with links, at the server's cost", async () => {
  const { bot, discord, digest, posts } = await startOnDiscord({ settings: { USER_DAILY_USD: "0.001" } });
  const [news, forum] = [
    discord.addChannel({ name: "公告" }),
    discord.addChannel({ name: "help", type: "forum" }),
  ];
  const [blocked, forgotten] = [discord.addUser("Blocked"), discord.addUser("Forgotten")];
  const ago = (ms: number) => ({ sentAt: Date.now() - ms, silent: true });
  discord.say("stale1", { channel: news, ...ago(8 * DAY) });
  const first = discord.say("release1 ||spoiler1||", { channel: news, ...ago(6 * DAY) });
  discord.say("archived1", { channel: discord.addThread(forum, { archived: true }), ...ago(DAY) });
  discord.say("open1", { channel: discord.addThread(forum, { name: "Crash on start" }), ...ago(HOUR) });
  discord.say("private1", { channel: discord.addThread(news, { type: "privateThread" }), ...ago(HOUR) });
  discord.say("blocked1", { channel: news, user: blocked, ...ago(HOUR) });
  discord.say("forgotten1", { channel: news, user: forgotten, ...ago(HOUR) });
  discord.say("bot1", { channel: news, user: discord.bot, ...ago(HOUR) });
  await discord.command("block", { member: blocked.id }, { user: discord.owner });
  await discord.command("forget", {}, { user: forgotten });
  bot.model.script((seen) => `${echo(seen)} [99] [here](https://evil.example) @everyone`);

  expect(await digest({ channels: `#公告<#${forum.id}>`, languages: "both", now: "on" })).toContain(
    "#公告 #help",
  );
  await finished(bot);

  const link = `[1](<https://discord.com/channels/${discord.guild.id}/${news.id}/${first.id}>)`;
  const [english, chinese] = posts();
  expect(english).toMatch(/^📰 \*\*Digest\*\* · #公告 #help · .* · 3 messages\n\n/);
  expect(english).toContain(`About release1 archived1 open1 ${link} [here] (\`https://evil.example\`)`);
  expect(chinese).toContain(`关于 release1 archived1 open1 ${link}`);
  expect(bot.model.requests[0]?.asked).toContain('name="Crash on start"');
  expect(discord.botMessages().flatMap(({ pings }) => pings)).toEqual([]);
  const place = { platform: "discord", channel: news.id, parents: [], server: discord.guild.id, route: 0 };
  const spent = await bot.budget.spentToday(place, { ...discord.owner, roles: [] });
  expect([spent.member, spent.server > 0]).toEqual([0, true]);
});

it("draws only on what everyone in its channel can read, also when that changes during a run", async () => {
  const { bot, discord, digest, posts } = await startOnDiscord();
  const [open, closing, staff] = ["open", "closing", "staff"].map((name) => discord.addChannel({ name }));
  if (!open || !closing || !staff) throw new Error("No channels");
  const foreign = discord.addChannel({ guild: discord.addGuild() });
  discord.permit(staff, discord.guild.everyone, { deny: ["ViewChannel"] });
  discord.permit(staff, discord.bot, { allow: ["ViewChannel"] });
  for (const channel of [open, closing])
    discord.say(`${channel.name}1`, { channel, sentAt: Date.now() - HOUR });
  for (const channels of [`<#${staff.id}>`, `<#${foreign.id}>`, "<#1>", "daily"])
    expect(await digest({ channels })).toContain("I cannot sum up");

  const hold = gate();
  bot.model.script((seen) => ({ text: echo(seen), hold }));
  await digest({ channels: "#open, #closing", now: "on" });
  await expect.poll(() => bot.model.requests, SOON).toHaveLength(1);
  discord.permit(closing, discord.guild.everyone, { deny: ["ReadMessageHistory"] });
  await expect.poll(() => digest({}), SOON).toContain("I left out 1 channel");
  hold.open();
  await finished(bot);

  expect(posts()).toEqual([
    expect.stringMatching(/#open · .*\n⚠️ I left out 1 channel.*\n\n- About open1 \[1\]/),
  ]);
  expect(posts()[0]).not.toContain("closing");
});

it("reads past a page of history and of archived posts, and a deletion reaches the run", async () => {
  const { bot, discord, digest, posts } = await startOnDiscord();
  const forum = discord.addChannel({ name: "help", type: "forum" });
  const sentAt = Date.now() - DAY;
  const old = discord.say("deleted1", { sentAt, silent: true });
  for (let n = 1; n <= 1100; n++) discord.say("hi", { sentAt: sentAt + n, silent: true });
  // A hundred posts were archived later, and had their last message before the period.
  discord.say("post1", { channel: discord.addThread(forum, { archived: true }), sentAt, silent: true });
  for (let n = 1; n <= 100; n++) discord.addThread(forum, { archived: true, createdAt: sentAt + n });
  const hold = gate();
  bot.model.script((seen) => ({ text: echo(seen), hold }));

  await digest({ channels: "#general #help", now: "on" });
  await expect.poll(() => bot.model.last?.asked, SOON).toContain("deleted1");
  const erased = new Promise((resolve) => bot.activity.once("erased", resolve));
  discord.deleteMessage(old);
  await erased;
  hold.open();
  await finished(bot);

  expect(posts()).toEqual([expect.stringMatching(/1,101 messages\n\n- About post1 \[1\]/)]);
});

it("a job that needs another channel is refused, with a pointer", async () => {
  const { bot, discord } = await startOnDiscord();
  discord.addChannel({ name: "公告" });
  const schedule = async (goal: string, more = {}) => {
    bot.model.script({ calls: [["schedule_job", { goal, run_at_iso: "2050-01-01T09:00", ...more }]] }, "OK");
    return (await discord.answerTo(discord.ask("Every week, please", { user: discord.owner }))).content;
  };
  expect(await schedule("总结#公告里的消息")).toContain("`/digest`");
  expect(await schedule("Sum up the whole server", { reads_other_channels: true })).toContain("`/digest`");
  expect(await schedule("Tell people to read #公告", { reads_other_channels: false })).toContain(
    "Job scheduled",
  );
  expect(await schedule("Sum up #general")).toContain("Job scheduled");
});

it("`now` is a boolean, and False runs nothing", async () => {
  const { bot, discord, digest } = await startOnDiscord();
  expect(await digest({ now: "false" })).not.toBe(await digest({ now: "true" }));
  await finished(bot);
  const { options } = discord.commands().find(({ name }) => name === "digest") ?? {};
  expect(options).toContainEqual(expect.objectContaining({ name: "now", type: 5 }));
});

it("reads a mirror's copy of a question, but not that of the answer", async () => {
  const { bot, discord, digest, posts } = await startOnDiscord();
  const other = discord.addChannel({ name: "other" });
  const mirror = (options: Record<string, string>, channel = discord.channel) =>
    discord.command("mirror", { language: "en", ...options }, { user: discord.owner, channel });
  await mirror({ code: /code:(\w+)/.exec((await mirror({})).text)?.[1] ?? "" }, other);
  bot.model.script("It is answer1.");
  discord.ask("What is question1?", { channel: other });
  await expect.poll(() => posts().at(-1), SOON).toContain("answer1");
  await digest({ now: "on" });
  await finished(bot);
  expect(posts().at(-1)).toMatch(/1 message\n\n- About question1 \[1\]/);
});

it("leaves out what a member put into an old message while they were blocked", async () => {
  const { bot, discord, digest, posts } = await startOnDiscord();
  const [user, sentAt] = [discord.addUser("Blocked"), Date.now() - HOUR];
  discord.say("kept1", { user, sentAt, silent: true });
  const changed = discord.say("harmless1", { user, sentAt: sentAt + 1, silent: true });
  await discord.command("block", { member: user.id }, { user: discord.owner });
  discord.editMessage(changed, "abuse1");
  await discord.command("unblock", { member: user.id }, { user: discord.owner });
  await digest({ now: "on" });
  await finished(bot);
  expect(posts()).toEqual([expect.stringContaining("About kept1 [1]")]);
});
