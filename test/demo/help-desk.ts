// The help desk's whole loop. Every line of the bot's is read back from the stand-in for Discord.
import { setTimeout as sleep } from "node:timers/promises";
import {
  type DiscordServer,
  type Interaction,
  type Message,
  startDiscordServer,
} from "../support/discord/server.js";
import { docsPage, startDocsSite } from "../support/docs-site.js";
import type { RecordedRequest } from "../support/model-server/types.js";
import { launch, READY } from "../support/program.js";
import { heading, type Setting, styled } from "./setting.js";

const PAGES = {
  "/": docsPage("Lantern Makers' Club", "The workshop is open from 18:00 to 22:00."),
  "/lockers/": docsPage(
    "Lockers",
    'They are by the entrance.</p><h2 id="fees">Fees</h2><p>A locker costs five yuan a day.',
  ),
};
const NAME_WIDTH = 9;

export async function showHelpDesk(setting: Setting) {
  const [site, discord] = await Promise.all([
    startDocsSite(PAGES),
    startDiscordServer({ messageContent: true, rateLimits: false }),
  ]);
  let bot: ReturnType<typeof launch> | undefined;
  try {
    await heading("1. The operator adds a docs site, which is in English", "维护者添加一个英文文档网站");
    const add = ["knowledge", "add", `${site.url}/`, "--name", "club"];
    console.log(`$ liaobot ${add.join(" ")}`);
    process.stdout.write(await setting.liaobot(add));
    bot = launch(["start"], { cwd: setting.cwd, env: { ...setting.env, ...discord.env } });
    await bot.printed(READY);
    await play(discord, setting);
    if (discord.violations.length > 0) throw new Error(discord.violations.join("\n"));
  } finally {
    await bot?.kill();
    await Promise.all([site.close(), discord.close()]);
  }
}

async function play(discord: DiscordServer, { claude }: Setting) {
  const { show, showReply } = transcript(discord);
  const [mei, sam, bob] = [
    discord.addUser("Mei", { locale: "zh-CN" }),
    discord.addUser("Sam"),
    discord.addUser("Bob"),
  ];
  const support = discord.addRole("Support");
  discord.setMentionable(support, true);
  discord.setMember(sam, { roles: [support] });
  const ask = async (text: string, user = mei) =>
    show(await discord.answerTo(show(discord.ask(text, { user }))));
  const botSays = async (isIt: (message: Message) => boolean) =>
    show(await discord.waitFor(() => discord.botMessages().find(isIt), "the bot's message"));

  await heading("2. A manager makes the channel a help desk", "服务器管理员把频道设为答疑台");
  const options = { staff: support.id, language: "en" };
  say(discord.owner.name, "/helpdesk staff:@Support language:English");
  showReply(await discord.command("helpdesk", options, { user: discord.owner }));

  await heading(
    "3. A Chinese question is answered, with a link to what was found",
    "中文提问，回答附上检索到的出处",
  );
  claude.script(
    { calls: [{ name: "search_knowledge", input: { query: "locker fees" } }] },
    (request) => `储物柜每天五元${citation(request, "five yuan")}。`,
  );
  await ask("储物柜多少钱？");

  await heading(
    "4. The docs do not cover the next, so staff are pinged in English",
    "文档里没有答案，于是用英文呼叫工作人员",
  );
  claude.script(
    { calls: [{ name: "ask_staff", input: { question: "Can a locker be rented by the month?" } }] },
    "[unknown] 文档里没有写能否按月租。",
  );
  await ask("能按月租吗？");
  const call = await botSays(({ pings }) => pings.includes(support.id));

  await heading("5. Sam replies in English, and Mei gets it in Chinese", "Sam 用英文回复，Mei 收到中文译文");
  claude.script("可以，在前台办理，每月 80 元。");
  // The stand-in shows the call before the bot has heard its id. No person replies that fast.
  await sleep(1000);
  const reply = show(
    discord.say("Yes, for 80 yuan a month at the front desk.", { user: sam, replyTo: call }),
  );
  await botSays(({ replyTo }) => replyTo === reply);

  await heading("6. Sam teaches the bot that reply", "Sam 把这条回复教给机器人");
  claude.script("Can I rent a locker by the month?\nIs there long-term storage?\n储物柜可以包月吗？");
  say(sam.name, styled("dim", "(chooses Teach, which is /teach, in the reply's menu)"));
  showReply(await discord.messageCommand("Teach", reply, { user: sam }));

  await heading(
    "7. The next asker uses other words, gets Sam's answer, and votes",
    "下一位换了种问法，得到 Sam 的答案，并作出评价",
  );
  claude.script(
    (request) => `Yes: a locker is 80 yuan a month, at the front desk ${citation(request, "80 yuan")}.`,
  );
  const answer = await ask("Do you have any long-term storage?", bob);
  say(bob.name, styled("dim", "(presses 👍)"));
  showReply(await discord.press(answer, "👍", { user: bob }));

  await heading(
    "8. Staff see how it is going, and what still needs them",
    "工作人员查看整体情况和待处理的问题",
  );
  claude.script("[unknown] The documents do not say.");
  await ask("Is there parking?", bob);
  say(sam.name, "/questions");
  showReply(await discord.command("questions", {}, { user: sam }));
}

/** The script can cite only what the bot's search has really put before it. */
function citation({ toolResults, lastUserText }: RecordedRequest, words: string) {
  const passages = (toolResults[0]?.content ?? lastUserText).split(/(?=\[\d+\] )/);
  const number = /^\[\d+\]/.exec(passages.find((passage) => passage.includes(words)) ?? "")?.[0];
  if (!number) throw new Error(`The search did not find "${words}"`);
  return number;
}

function say(name: string, text: string) {
  console.log(styled("bold", name.padEnd(NAME_WIDTH)) + text.replaceAll("\n", `\n${" ".repeat(NAME_WIDTH)}`));
}

/** Prints messages about as Discord shows them, with each link's address beside it. */
function transcript({ bot, guild }: DiscordServer) {
  function show(message: Message) {
    const names = new Map([bot, ...guild.roles].map(({ mention, name }) => [mention, `@${name}`]));
    const text = message.content
      .replace(/<@&?\d+>/g, (mention) => names.get(mention) ?? mention)
      .replace(/\[(.*?)\]\(<(.*?)>\)/g, "$1 <$2>")
      .replace(/\*\*(.*?)\*\*/g, (_, words) => styled("bold", words))
      .replace(/\n+/g, "\n");
    const buttons = message.buttons.map(({ label }) => `[${label}]`).join(" ");
    say(message.author.name, buttons ? `${text}\n${styled("dim", buttons)}` : text);
    return message;
  }
  return { show, showReply: ({ messages }: Interaction) => messages.forEach(show) };
}
