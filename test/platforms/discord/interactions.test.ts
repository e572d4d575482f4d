import { expect, test } from "vitest";
import { connected } from "./harness.js";

const buttons = [{ label: "Next", command: "history", options: { page: "2" } }];

test("a quick command is answered directly, with no ping", async () => {
  const { discord, script, invoked } = await connected();
  const file = { name: "h.md", content: "历史" };
  script.reply = async () => ({
    private: true,
    messages: [{ text: discord.owner.mention, file }, { text: "two" }],
  });
  const reply = await discord.command("settings", { mode: "on" }, { locale: "zh-TW" });
  await expect
    .poll(() => reply.messages)
    .toMatchObject([{ pings: [], files: [{ text: "历史" }] }, { content: "two" }]);
  expect([reply.private, reply.deferred]).toEqual([true, false]);
  await discord.command("reset", {}, { user: discord.owner });
  await discord.command("reset", {}, { channel: discord.dm() });
  expect(invoked).toMatchObject([
    { options: { mode: "on" }, locale: "zh-TW", may: { manageMessages: false, manageServer: false } },
    { may: { manageMessages: true, manageServer: true } },
    { may: { manageMessages: true, manageServer: true }, member: { name: "Alice" } },
  ]);
});

test("slow replies are deferred and reach the audience that they name", async () => {
  const { discord, script } = await connected();
  script.reply = async () => ({ private: false, messages: [{ text: "page 1", buttons }] });
  const [page] = (await discord.command("reset")).messages;
  const acknowledged = () =>
    discord.requests.filter(({ route, status }) => route.endsWith("/callback") && status > 0).length;
  script.reply = async ({ member, pressed }) => {
    await discord.waitFor(() => acknowledged() === 1 + 6, "all six to be deferred");
    const secret = member.id === discord.user.id;
    return { private: secret, replaces: pressed, messages: [{ text: secret ? "secret" : "open" }] };
  };
  const replies = await Promise.all(
    [{}, { user: discord.owner }].flatMap((by) => [
      discord.command("reset", {}, by),
      discord.command("settings", { mode: "on" }, by),
      discord.press(page, "Next", by),
    ]),
  );
  await expect
    .poll(() => replies.map((reply) => [reply.deferred, reply.text, reply.private]))
    .toEqual([...Array(3).fill([true, "secret", true]), ...Array(3).fill([true, "open", false])]);
  expect(discord.botMessages().map(({ content }) => content)).toEqual(["open", "open", "open"]);
});

test("a press can replace the private message that held the button", async () => {
  const { discord, script, invoked } = await connected();
  script.reply = async ({ options: { page = "1" } }) => ({
    private: true,
    replaces: true,
    messages: [{ text: `page ${page}`, buttons }],
  });
  const history = await discord.command("reset");
  expect((await discord.press(history.messages[0], "Next")).replaced).toBe(true);
  expect([history.text, history.private]).toEqual(["page 2", true]);
  expect(invoked[1]).toMatchObject({ command: "history", pressed: true });
});

test("the message menu passes its target with raw mentions, and options are completed", async () => {
  const { discord, invoked } = await connected();
  await discord.messageCommand("繁Translate", discord.say(`你好 ${discord.owner.mention}`));
  expect(invoked).toMatchObject([
    { command: "translate", target: { text: `你好 ${discord.owner.mention}` } },
  ]);
  const choices = await discord.autocomplete("settings", "zone", "上海", { locale: "zh-CN" });
  expect([choices.length, choices[0]?.name]).toEqual([25, "settings zone 上海 zh-CN"]);
  expect(discord.commands()[0]?.description_localizations).toEqual({
    "zh-CN": "简Reset",
    "zh-TW": "繁Reset",
  });
});
