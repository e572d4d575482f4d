import { expect, test } from "vitest";
import { connected, placeIn } from "./harness.js";

test("a mention arrives with its member, place, files and readable names", async () => {
  const { discord, caughtUp } = await connected();
  const [bob, role] = [discord.addUser("Bob"), discord.addRole("mods")];
  discord.setMember(discord.user, { roles: [role], nick: "小爱" });
  discord.setMember(bob, { nick: "$& 鲍勃" });
  const asked = discord.ask(`问问 ${bob.mention} 和 ${role.mention}`, {
    files: [{ name: "a.txt", content: "abc" }],
  });
  expect(await caughtUp()).toMatchObject([
    {
      id: asked.id,
      text: "问问 @$& 鲍勃 和 @mods",
      member: { id: discord.user.id, name: "小爱", roles: [role.id] },
      place: {
        channel: discord.channel.id,
        server: discord.guild.id,
        route: Number(BigInt(discord.guild.id) >> 22n),
      },
      files: [{ name: "a.txt", size: 3 }],
      sentAt: asked.sentAt,
      addressed: true,
      withheld: false,
      locale: undefined,
    },
  ]);
});

test.each([false, true])(
  "bots, webhooks, system messages and @everyone never address it (intent %s)",
  async (on) => {
    const { discord, platform, place, caughtUp } = await connected({ messageContent: on });
    discord.ask("hi", { user: discord.addUser("Other", { bot: true }) });
    discord.ask("hi", { webhook: true });
    discord.ask("hi", { type: 7 });
    discord.say("@everyone 今晚开会");
    expect(await caughtUp()).toMatchObject(on ? [{ text: "@everyone 今晚开会", addressed: false }] : []);
    expect(platform.hearsEverything(place)).toBe(on);
    expect(platform.hearsEverything(placeIn(discord.dm()))).toBe(true);
  },
);

test.each([false, true])("its managed role and replies address it (intent %s)", async (on) => {
  const { discord, caughtUp } = await connected({ messageContent: on });
  const answer = discord.say("earlier answer", { user: discord.bot });
  discord.say(`${discord.guild.botRole.mention} 你好`);
  discord.say("quiet", { replyTo: answer, pingsReply: false });
  discord.say("loud", { replyTo: answer });
  expect(await caughtUp()).toMatchObject([
    { addressed: true, withheld: !on, text: on ? "你好" : "" },
    { addressed: true, withheld: !on, text: on ? "quiet" : "" },
    { addressed: true, withheld: false, text: "loud", quotes: [{ text: "earlier answer" }] },
  ]);
});

test("DMs, forum posts and threads that it has never seen have their place", async () => {
  const { discord, received } = await connected();
  const category = discord.addChannel({ type: "category", guild: discord.addGuild({ locale: "zh-TW" }) });
  const forum = discord.addChannel({ type: "forum", parent: category });
  discord.say("dm", { channel: discord.dm() });
  discord.ask("post", { channel: discord.addThread(forum) });
  discord.ask("old", { channel: discord.addThread(forum, { archived: true }) });
  const inForum = { place: { parents: [forum.id, category.id] }, locale: "zh-TW" };
  await expect
    .poll(() => received)
    .toMatchObject([{ addressed: true, place: { route: 0 } }, inForum, inForum]);
});

test("replied-to and forwarded messages become quotes without a request", async () => {
  const { discord, caughtUp } = await connected({ messageContent: true });
  const source = discord.say("news", {
    user: discord.addUser("Feed", { bot: true }),
    embeds: [{ title: "Title", description: "Body", fields: [{ name: "k", value: "v" }] }],
    files: [{ name: "a.png", content: "png" }],
  });
  discord.ask("what?", { replyTo: source });
  discord.say("", { channel: discord.dm(), forward: source });
  const quotes = [{ text: "news\n[Embedded:] Title\nBody\nk: v", files: [{ name: "a.png" }] }];
  expect(await caughtUp()).toMatchObject([{ quotes }, { quotes }]);
  expect(discord.requests.filter(({ route }) => route.startsWith("GET /channels"))).toEqual([]);
});

test("a quote that Discord hides says so, and a deleted one is left out", async () => {
  const { discord, caughtUp } = await connected();
  const source = discord.say("secret");
  discord.ask("hidden", { replyTo: source });
  discord.deleteMessage(source);
  discord.ask("deleted", { replyTo: source });
  expect(await caughtUp()).toMatchObject([
    { quotes: [{ text: expect.stringContaining("hides") }] },
    { quotes: [] },
  ]);
});

test("fetching a reference keeps the channel's order and holds up no other channel", async () => {
  const { discord, received } = await connected({ messageContent: true });
  const source = discord.say("source", { silent: true });
  discord.fail({ match: /^GET \/channels/, delayMs: 150 });
  discord.ask("first", { replyTo: source, bareReference: true });
  discord.ask("second");
  discord.say("elsewhere", { channel: discord.dm() });
  await expect
    .poll(() => received)
    .toMatchObject([
      { text: "elsewhere" },
      { text: "first", quotes: [{ text: "source" }] },
      { text: "second" },
    ]);
});

test("a message that cannot be stored is logged without its text", async () => {
  const { discord, host, logs } = await connected();
  host.receive = () => Promise.reject(new Error("disk full"));
  discord.ask("private words");
  await expect.poll(() => logs.join()).toContain("could not be accepted");
  expect(logs.join()).not.toContain("private words");
});

test("components, polls, embeds' pictures and previews are read", async () => {
  const { discord, caughtUp } = await connected({ messageContent: true });
  const user = discord.addUser("Stats", { bot: true });
  const url = "https://cdn.discordapp.com/attachments/1/2/chart.png?ex=1";
  const components = [{ type: 17, components: [{ type: 10, content: "今晚十点维护" }] }];
  const answers = ["爬山", "看电影"].map((text) => ({ poll_media: { text } }));
  for (const fields of [
    { extra: { components } },
    { extra: { poll: { question: { text: "周六去哪？" }, answers } } },
    { embeds: [{ title: "本周活跃度", image: { url } }] },
  ])
    discord.ask("?", { replyTo: discord.say("", { user, ...fields }) });
  discord.ask("https://x.org", {
    embeds: [{ type: "article", title: "标题", description: "摘要", image: { url } }],
  });
  expect((await caughtUp()).map(({ quotes }) => quotes)).toMatchObject([
    [{ text: "今晚十点维护" }],
    [{ text: "[Poll: 周六去哪？ (爬山 / 看电影)]" }],
    [{ text: "[Embedded:] 本周活跃度", files: [{ name: "chart.png", ref: url }] }],
    [{ text: "标题\n摘要", files: [] }],
  ]);
});

test("a member has one name and their id everywhere, and mentions read as names", async () => {
  const { discord, platform, place, caughtUp } = await connected({ messageContent: true });
  const [wang, li] = [discord.addUser("wang1987"), discord.addUser("li")];
  discord.setMember(wang, { nick: "老王" });
  discord.setMember(li, { nick: "小李" });
  discord.say("早", { user: li, silent: true });
  const said = discord.say("周五发布", { user: wang });
  const text = `你可以问 ${discord.bot.mention} 这个问题，见 <#${discord.channel.id}>`;
  discord.say(text, { replyTo: said, pingsReply: false });
  expect((await caughtUp())[1]).toMatchObject({
    text: "你可以问 @liaobot 这个问题，见 #general",
    quotes: [{ author: "老王", authorId: wang.id }],
    repliesTo: { id: said.id, authorId: wang.id },
  });
  const recent = await platform.recentMessages?.(place, 10);
  expect(recent?.map(({ author }) => author)).toEqual(["小李", "老王", "Alice"]);
});

test("deleted threads and channels are reported, but not a category or a server that removes the bot", async () => {
  const { discord, deletedPlaces, caughtUp } = await connected();
  const category = discord.addChannel({ type: "category" });
  const channel = discord.addChannel({ parent: category });
  const [open, archived] = [discord.addThread(channel), discord.addThread(channel, { archived: true })];
  const elsewhere = discord.addGuild();
  discord.addChannel({ guild: elsewhere });
  for (const place of [open, archived, channel, category]) discord.deleteChannel(place);
  discord.removeBot(elsewhere);
  await caughtUp();
  const server = discord.guild.id;
  expect(deletedPlaces).toMatchObject([
    { channel: open.id, parents: [channel.id, category.id], server },
    { channel: archived.id, parents: [channel.id, category.id], server },
    { channel: channel.id, parents: [category.id], server },
  ]);
});

test("marks arrive in the neutral form, and whatever Discord hides stays hidden", async () => {
  const { discord, caughtUp } = await connected();
  const url = "https://cdn.discordapp.com/attachments/1/2/end.png";
  const container = {
    type: 17,
    spoiler: true,
    components: [
      { type: 10, content: "the ||butler|| did it" },
      { type: 12, items: [{ media: { url } }] },
    ],
  };
  const attachments = [{ id: "5", filename: "end.png", size: 1, url, proxy_url: url, flags: 8 }];
  discord.ask("it was || the butler || on ~~Friday\nor~~ `a || b || c`", { extra: { attachments } });
  discord.ask("and this?", {
    replyTo: discord.say("", { user: discord.bot, extra: { components: [container] } }),
  });
  expect(await caughtUp()).toMatchObject([
    {
      text: "it was ||the butler|| on ~~Friday~~\n~~or~~ `a || b || c`",
      files: [{ name: "SPOILER_end.png" }],
    },
    { quotes: [{ text: "||the butler did it||", files: [{ name: "SPOILER_end.png" }] }] },
  ]);
});
