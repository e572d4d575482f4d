// The built program with default settings, among people whom its operator does not know.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { server as feishuServer } from "../platforms/feishu/harness.js";
import { server as qqServer } from "../platforms/qq/harness.js";
import { server as telegramServer } from "../platforms/telegram/harness.js";
import { emptyDatabase, NO_POSTGRES } from "../support/postgres.js";
import type { Program } from "../support/program.js";
import { setStage } from "../support/stage.js";

const codeOn = (program: Program, platform: string) =>
  new RegExp(`${platform}.*/claim (\\w+)`).exec(program.output.stdout)?.[1] ?? "";

test("on Discord, a stranger's server waits across a kill until the application's owner lets it in", async () => {
  const { discord, claude, cwd, start } = await setStage();
  mkdirSync(join(cwd, "knowledge"));
  writeFileSync(join(cwd, "knowledge", "door.md"), "# Door\n\nThe door code is quince.\n");
  claude.respondWith(
    ({ toolResults }) =>
      toolResults[0]?.content ?? { calls: [{ name: "search_knowledge", input: { query: "door code" } }] },
  );
  const settings = { DATABASE_URL: NO_POSTGRES ? undefined : await emptyDatabase() };
  const first = await start(settings);
  expect(first.output.stdout).not.toContain("/claim");
  const stranger = discord.addUser("Stranger");
  discord.setMember(stranger, { left: true });
  await first.kill();

  const guild = discord.addGuild({ name: "Lair", ownedBy: stranger });
  discord.setMember(discord.operator, { left: true }, guild);
  const there = { channel: discord.addChannel({ guild }), user: stranger };
  await start(settings);
  expect((await discord.answerTo(discord.ask("door code?", there))).content).toContain("I do not serve");
  expect(
    (await discord.answerTo(discord.say("door code?", { channel: discord.dm(stranger) }))).content,
  ).toContain("only from members");
  expect((await discord.command("mirror", { language: "en" }, there)).text).toContain("I do not serve");
  const inbox = discord.dm(discord.operator);
  const alert = await discord.waitFor(() => discord.botMessages(inbox)[0]);
  expect(alert.content).toContain(`\`Lair\` · \`discord:${guild.id}\``);
  expect(claude.requests).toEqual([]);

  const own = discord.addChannel({ guild: discord.addGuild({ ownedBy: discord.operator }) });
  await discord.answerTo(discord.ask("door code?", { channel: own }));
  await discord.command(
    "access",
    { allow: /allow:([\w:]+)/.exec(alert.content)?.[1] ?? "" },
    { channel: inbox },
  );
  await expect
    .poll(
      async () =>
        (await discord.answerTo(discord.ask("door code?", { ...there, user: discord.addUser("Friend") })))
          .content,
    )
    .toContain("quince");
  // The operator's own server has an alert too, which may or may not have come yet.
  const alerts = discord.botMessages(inbox).filter(({ interactionId }) => !interactionId);
  expect(alerts.filter(({ content }) => content.includes(guild.id))).toHaveLength(1);
});

test("on Discord, a team's members operate, but not those who are invited or may only look", async () => {
  const { discord, start } = await setStage();
  const [developer, invited, viewer] = ["Dev", "Invited", "Viewer"].map((name) => discord.addUser(name));
  discord.setTeam([
    { user: developer },
    { user: invited, isInvited: true },
    { user: viewer, role: "read_only" },
  ]);
  // More than one page of Discord's list.
  for (let n = 0; n < 210; n++) discord.addGuild();
  await start();
  const replies = [developer, invited, viewer, discord.operator].map((user) =>
    discord.command("access", {}, { user }),
  );
  expect(
    (await Promise.all(replies)).map(({ text }) => /\(211\)|Only the bot's operator/.exec(text)?.[0]),
  ).toEqual(["(211)", ...Array(3).fill("Only the bot's operator")]);
  expect(discord.commands().map(({ name }) => name)).not.toContain("claim");
});

test("on Discord, nothing of a hidden channel reaches someone who cannot see it", async () => {
  const { discord, claude, start } = await setStage({ rateLimits: false });
  const [staff, helper] = [discord.addRole("staff", ["ManageMessages"]), discord.addUser("Helper")];
  const hidden = discord.addChannel({ name: "staff" });
  discord.permit(hidden, discord.guild.everyone, { deny: ["ViewChannel"] });
  for (const who of [staff, discord.bot]) discord.permit(hidden, who, { allow: ["ViewChannel"] });
  discord.permit(discord.channel, helper, { allow: ["ManageMessages"], deny: ["ReadMessageHistory"] });
  discord.setMember(discord.user, { roles: [staff] });
  await start();

  const soon = () => new Date(Date.now() + 3000).toISOString();
  claude.respondWith("OK");
  claude.script(() => ({
    calls: [
      { name: "remember", input: { fact: "The safe opens with quince" } },
      { name: "set_reminder", input: { reminder_text: "fire Bob", remind_at_iso: "2050-01-01T09:00" } },
      { name: "set_reminder", input: { reminder_text: "my own note", remind_at_iso: soon() } },
      { name: "schedule_job", input: { goal: "sum up", run_at_iso: soon(), repeat: "daily" } },
    ],
  }));
  expect((await discord.answerTo(discord.ask("set it all up", { channel: hidden }))).content).toContain("🔒");
  discord.setMember(discord.user, { roles: [] });
  expect((await discord.command("reminders", { all: "on" }, { user: helper })).text).not.toContain(
    "fire Bob",
  );
  expect((await discord.command("reminders", { all: "on" }, { user: discord.owner })).text).toContain(
    "fire Bob",
  );

  const inbox = () => discord.botMessages(discord.dm()).map(({ content }) => content);
  await expect
    .poll(() => inbox().sort())
    .toEqual([expect.stringContaining("my own note"), expect.stringContaining("no longer see")]);
  expect(claude.requests).toHaveLength(2);

  await discord.answerTo(discord.ask("what do you know of me?"));
  expect(claude.requests.at(-1)?.allText).not.toContain("quince");
  expect((await discord.command("history", {}, { user: helper })).text).toContain("may not read");
  discord.setMember(discord.user, { roles: [staff] });
  await discord.answerTo(discord.ask("and here?", { channel: discord.addThread(hidden) }));
  expect(claude.requests.at(-1)?.allText).toContain("quince");
});

test("on Telegram, Feishu and QQ, the first group is served, a second waits, and the console's code makes the operator", async () => {
  const [telegram, feishu, qq] = [await telegramServer(), await feishuServer(), await qqServer()];
  const { claude, start } = await setStage();
  claude.respondWith("Hello.");
  const program = await start({ ...telegram.env, ...feishu.env, ...qq.env, DISCORD_TOKEN: undefined });
  await expect.poll(() => program.logs().filter(({ msg }) => msg === "ready")).toHaveLength(3);

  async function onTelegram() {
    const { owner } = telegram;
    telegram.addBotTo(telegram.group);
    expect((await telegram.answerTo(telegram.ask("hello"))).text).toBe("Hello.");
    const before = telegram.botMessages(telegram.group).length;
    await telegram.answerTo(telegram.say("hello"));
    telegram.say("/trace", { chat: telegram.group });
    await telegram.botSays(/your own answers/);
    const [stranger, lair] = [telegram.addUser("Stranger"), telegram.addGroup("Lair")];
    lair.administrators.delete(owner);
    expect(
      (await telegram.answerTo(telegram.ask("這是什麼？", { chat: lair, from: stranger }))).text,
    ).toMatch(/還沒有.*\/claim/s);
    telegram.say(`/start ${/\?start=(\S+)/.exec(program.output.stdout)?.[1]}`, { from: owner });
    await telegram.botSays(/now my operator/, telegram.dm(owner));
    const alert = await telegram.botSays(new RegExp(`Lair · telegram:${lair.id}`), telegram.dm(owner));
    telegram.say(/\/access \S+/.exec(alert.text)?.[0] ?? "", { from: owner });
    await telegram.botSays(/I now serve Lair/, telegram.dm(owner));
    expect((await telegram.answerTo(telegram.ask("hello", { chat: lair, from: stranger }))).text).toBe(
      "Hello.",
    );
    expect(telegram.botMessages(telegram.group)).toHaveLength(before);
  }

  async function onFeishu() {
    const admin = feishu.addUser("Admin");
    expect((await feishu.answerTo(feishu.ask("hello"))).text).toBe("Hello.");
    expect((await feishu.answerTo(feishu.say("你好", { from: admin }))).text).toMatch(/才能私信我.*\/claim/s);
    feishu.say(`/认领 ${codeOn(program, "Feishu")}`, { from: admin });
    await feishu.botSays(/你现在是机器人维护者/, feishu.dm(admin));
    const [lair, own] = [
      feishu.addGroup("Lair"),
      Object.assign(feishu.addGroup("Own"), { managers: [admin] }),
    ];
    expect((await feishu.answerTo(feishu.ask("hello", { chat: own }))).text).toBe("Hello.");
    expect((await feishu.answerTo(feishu.ask("hello there", { chat: lair }))).text).toContain(
      "I do not serve",
    );
    await feishu.botSays(new RegExp(`allow:feishu:${lair.id}`), feishu.dm(admin));
  }

  async function onQq() {
    expect((await qq.answerTo(qq.ask("hello"))).text).toBe("Hello.");
    expect((await qq.answerTo(qq.say("你好", { from: qq.owner }))).text).toContain("/claim");
    await qq.answerTo(qq.say(`/claim ${codeOn(program, "QQ")}`, { from: qq.owner }));
    expect((await qq.answerTo(qq.say("hello", { from: qq.owner }))).text).toBe("Hello.");
    const second = qq.addGroup();
    expect((await qq.answerTo(qq.ask("你好", { chat: second }))).text).toContain("还没有");
    expect((await qq.answerTo(qq.ask("hello", { chat: second, from: qq.owner }))).text).toBe("Hello.");
  }

  await Promise.all([onTelegram(), onFeishu(), onQq()]);
  expect(JSON.stringify(program.logs())).not.toContain(codeOn(program, "QQ"));
});
