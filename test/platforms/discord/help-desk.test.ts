import { expect, test } from "vitest";
import { help } from "../../../src/features/help/feature.js";
import { startBot } from "../../support/bot.js";
import { setStage } from "../../support/stage.js";
import { RICH_COMMANDS } from "../recording-host.js";
import { adapter, connected, placeIn, readAll, server } from "./harness.js";

const votes = [{ label: "👍", command: "feedback", options: { vote: "up" } }];

async function withCommands() {
  const bot = await adapter(await server({ messageContent: true }));
  await bot.platform.start({ ...bot.host, commands: RICH_COMMANDS });
  return { ...bot, place: placeIn(bot.discord.channel) };
}

test("an option takes a file or a role", async () => {
  const { discord, platform, invoked } = await withCommands();
  const staff = discord.addRole("Staff");
  await discord.command("knowledge", { file: discord.upload("faq.md", "# FAQ"), here: "on" });
  await discord.command("helpdesk", { staff: staff.id });
  expect(invoked.map(({ options }) => options)).toEqual([{ here: "on" }, { staff: staff.id }]);
  expect(invoked).toMatchObject([{ files: [{ name: "faq.md" }] }, { role: { id: staff.id, name: "Staff" } }]);
  expect(await readAll(await platform.download(invoked[0].files[0], AbortSignal.timeout(5000)))).toBe(
    "# FAQ",
  );
});

test("a command with options and a menu entry is in both places, and gets the question that was answered", async () => {
  const { discord, invoked } = await withCommands();
  const question = discord.say("Where?");
  const answer = discord.say(`${discord.user.mention} https://x.io`, {
    user: discord.owner,
    replyTo: question,
    bareReference: true,
    embeds: [{ type: "link", title: "A preview" }],
  });
  await discord.command("teach", { question: "Q", answer: "A" });
  await discord.messageCommand("Teach", answer);
  expect(invoked).toMatchObject([
    { command: "teach", options: { question: "Q", answer: "A" } },
    {
      command: "teach",
      target: { id: answer.id, text: "@Alice https://x.io", isOwn: false },
      targetRepliesTo: { id: question.id, text: "Where?", authorId: discord.user.id },
    },
  ]);
});

test("help shows such a command both ways", async () => {
  const { discord, platform } = await adapter(await server());
  await startBot({ platform, features: [help, { name: "rich", commands: RICH_COMMANDS }] });
  expect((await discord.command("help")).text).toContain("- `/teach` **Teach** ·");
});

test("only the staff's role is pinged, where Discord allows it, and not by an edit", async () => {
  const { discord, platform, place } = await connected();
  const [staff, other] = [discord.addRole("Staff"), discord.addRole("Other")];
  const text = `${other.mention} @everyone`;
  const ping = (role: string) => platform.send(place, { text, pingStaff: { role } }, { key: role });
  await expect.poll(() => platform.mayPingRole(place, staff.id)).toBe(false);
  discord.setMentionable(staff, true);
  await expect.poll(() => platform.mayPingRole(place, staff.id)).toBe(true);
  await expect.poll(() => platform.mayPingRole(place, other.id)).toBe(false);
  discord.permit(discord.channel, discord.bot, { allow: ["MentionEveryone"] });
  await expect.poll(() => platform.mayPingRole(place, other.id)).toBe(true);
  expect([
    await platform.mayPingRole(place, discord.guild.id),
    await platform.mayPingRole(place, "1"),
  ]).toEqual([false, undefined]);

  const id = await ping(staff.id);
  await ping(discord.guild.id);
  const [first, second] = discord.botMessages();
  expect([first.pings, second.pings, second.content]).toEqual([[staff.id], [], text]);
  first.pings = [];
  await platform.edit(place, id, { text: "Closed", pingStaff: { role: staff.id } });
  expect(first).toMatchObject({ content: `${staff.mention} Closed`, pings: [] });
});

test("a staff ping, an answer with buttons and its draft are found again when the nonce is forgotten", async () => {
  const { discord, platform, place } = await connected({ nonceWindowMs: 0 });
  const maybeSentSince = Date.now() - 70_000;
  const ping = { text: "Help", pingStaff: { role: discord.addRole("Staff").id } };
  const answer = () => ({ text: "Answer", buttons: votes, replyTo: discord.say("?").id });
  const [whole, drafted] = [answer(), answer()];
  const draft = { text: "An", replyTo: drafted.replyTo, draft: true };
  for (const [key, first, again] of [
    ["a", ping, ping],
    ["b", whole, whole],
    ["c", draft, drafted],
  ]) {
    const id = await platform.send(place, first, { key });
    expect(await platform.send(place, again, { key, maybeSentSince })).toBe(id);
  }
  expect(discord.botMessages().map(({ buttons }) => buttons.length)).toEqual([0, 1, 1]);
});

test("a press names the answer, and its private reply leaves that as it is", async () => {
  const { discord, platform, place, invoked, script } = await withCommands();
  script.reply = async () => ({ private: true, messages: [{ text: "Thanks" }] });
  const id = await platform.send(place, { text: "Answer", buttons: votes }, { key: "a" });
  expect((await discord.press(discord.botMessages()[0], "👍")).private).toBe(true);
  expect(invoked).toMatchObject([{ target: { id, isOwn: true } }]);
  expect(discord.botMessages()).toMatchObject([{ content: "Answer" }]);
});

test("a post's messages name its title and say which opens it, and their authors' rights cost no request", async () => {
  const { discord, platform, caughtUp } = await connected({ messageContent: true });
  const [moderator, forum] = [discord.addUser("Mod"), discord.addChannel({ type: "forum" })];
  discord.setMember(moderator, { roles: [discord.addRole("Mods", ["ManageMessages"])] });
  const { channel } = discord.post(forum, "No sound", "Why?");
  discord.say("Which version?", { channel, user: moderator });
  const received = await caughtUp();
  const inPost = { names: { thread: "No sound" } };
  expect(received).toMatchObject([
    { ...inPost, opensPost: true },
    { ...inPost, opensPost: false },
  ]);
  const rights = received.map(({ place, member }) => platform.isModerator(place, member.id));
  expect(await Promise.all(rights)).toEqual([false, true]);
  expect(discord.requests.filter(({ route }) => route.includes("/members/"))).toEqual([]);
});

test("the built program answers once a post that was made while it was dead or cut off", async () => {
  const { discord, claude, start } = await setStage({ messageContent: true, rateLimits: false });
  claude.respondWith(() => ({ text: "Try again." }));
  const forum = discord.addChannel({ type: "forum" });
  const first = await start();
  const old = discord.post(forum, "Old", "Before the setting");
  await discord.command("settings", { answer_posts: "on" }, { channel: old.channel, user: discord.owner });
  await first.kill();
  const whileDead = discord.post(forum, "No sound", "Why?");
  await start();
  await discord.answerTo(whileDead);
  expect(claude.requests.at(-1).allText).toContain("No sound");

  discord.disconnect(4000, { resumable: false });
  const whileCutOff = discord.post(forum, "No picture", "Why?");
  await discord.answerTo(whileCutOff, 20_000);
  await discord.answerTo(discord.post(forum, "Live", "Why?"));
  expect([old, whileDead, whileCutOff].map(({ channel }) => discord.botMessages(channel).length)).toEqual([
    0, 1, 1,
  ]);
  expect([claude.requests.length, discord.resumes()]).toEqual([3, 0]);
});
