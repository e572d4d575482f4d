import { expect, test } from "vitest";
import { server } from "../platforms/telegram/harness.js";
import { gate } from "../support/scripted-model.js";
import { setStage } from "../support/stage.js";

test("the built program takes messages as people send, edit and delete them", async () => {
  const telegram = await server();
  const { discord, claude, start } = await setStage({ messageContent: true, rateLimits: false });
  let hold = gate();
  claude.respondWith(() => hold.then(() => "好的"));
  const asked = () => JSON.stringify(claude.requests.at(-1));
  const hears = (text: string) => expect.poll(asked, { timeout: 15_000 }).toContain(text);
  const bot = await start(telegram.env);

  // A comment and a forward, sent in one action. Only the comment mentions the bot.
  const forward_origin = { type: "hidden_user", sender_user_name: "老王", date: 1 };
  telegram.ask("帮我总结下面这条");
  const forward = telegram.say("周六上午九点在东门集合", { chat: telegram.group, extra: { forward_origin } });
  await hears("东门集合");
  expect(asked()).toContain("帮我总结下面这条");
  hold.open();
  await telegram.answerTo(forward);
  expect(telegram.botMessages(telegram.group)).toHaveLength(1);

  // A paste that the client cuts in two, in the middle of a number. A kill loses neither half.
  hold = gate();
  const paste = `${"文".repeat(4093)}123456${"字".repeat(1394)}一共多少字？`;
  telegram.say(paste.slice(0, 4096));
  const rest = telegram.say(paste.slice(4096));
  await hears(paste);
  await bot.kill();
  hold.open();
  await start(telegram.env);
  await telegram.answerTo(rest);
  expect(asked()).toContain(paste);
  expect(telegram.botMessages()).toHaveLength(1);

  const onTelegram = telegram.say("忘了叫你", { chat: telegram.group });
  for (const text of ["@liao_bot 忘了叫你", "@liao_bot 忘了叫你。"]) telegram.editMessage(onTelegram, text);
  await telegram.answerTo(onTelegram);
  const onDiscord = discord.say("我的密码是 tulip-86");
  for (const end of ["", "。"])
    discord.editMessage(onDiscord, `${discord.bot.mention} 我的密码是 tulip-86${end}`);
  const answer = await discord.answerTo(onDiscord);

  await discord.command("retry");
  await discord.waitFor(() => discord.repliesTo(onDiscord).some((reply) => reply !== answer));
  discord.deleteMessage([discord.say("闲聊", { user: discord.owner }), onDiscord]);
  await discord.answerTo(discord.ask("我的密码是什么？"));
  expect(asked()).not.toContain("tulip-86");
  expect(discord.repliesTo(onDiscord)).toHaveLength(2);
  expect(telegram.repliesTo(onTelegram)).toHaveLength(1);
}, 60_000);
