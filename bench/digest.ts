// What a week's digest costs: the built bot with its default model and budgets, against the stand-ins.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { NO_USAGE } from "../src/models/messages.js";
import { costOf, priceOf } from "../src/models/prices.js";
import { estimateTokens } from "../src/models/tokens.js";
import { startAnthropicServer } from "../test/support/anthropic-server.js";
import { startDiscordServer } from "../test/support/discord/server.js";
import { launch, READY } from "../test/support/program.js";
import type { Row } from "./report.js";

const [MESSAGES, MOST_DOLLARS, WEEK_MS] = [2800, 0.3, 7 * 86_400_000];
const LINES = {
  en: [
    "Does anyone know when the next update is coming out?",
    "I tried that yesterday and it still crashes on startup",
    "Thanks, that fixed it for me!",
    "Let's move the meetup to Saturday afternoon, since most of us are free then",
    "Could you post the log? It should be in the data folder",
  ],
  zh: [
    "有人知道下次更新什么时候出吗？",
    "我昨天试过了，启动的时候还是会闪退",
    "谢谢，这样就好了！",
    "聚会改到周六下午吧，那时候大部分人都有空",
    "能把日志发一下吗？应该在数据文件夹里",
  ],
};
const BULLETS = {
  en: "- The meetup moves to Saturday afternoon, as most members are free then and the room is booked [1] [2]\n",
  zh: "- 聚会改到周六下午，因为大部分成员那时有空，场地也已经订好了 [1] [2]\n",
};
/** No real model is asked, so its output is assumed: all 15 bullets, after this much reasoning. */
const REASONING_TOKENS = 1000;

async function measure(name: string, languageOf: (index: number) => keyof typeof LINES): Promise<Row> {
  const cwd = mkdtempSync(join(tmpdir(), "liaobot-digest-"));
  const [discord, claude] = await Promise.all([
    startDiscordServer({ messageContent: true }),
    startAnthropicServer(),
  ]);
  const channels = ["help", "chat", "dev", "events"].map((name) => discord.addChannel({ name }));
  const users = Array.from({ length: 40 }, (_, n) =>
    discord.addUser(languageOf(n) === "en" ? `Member_${n}` : `小成员${n}`),
  );
  for (let n = 0; n < MESSAGES; n++) {
    const sentAt = Math.floor(Date.now() - (WEEK_MS * 0.99 * (MESSAGES - n)) / MESSAGES);
    discord.say(LINES[languageOf(n)][n % 5] ?? "", {
      channel: channels[n % 4],
      user: users[n % 40],
      sentAt,
      silent: true,
    });
  }
  const answerTo = (system: string) => BULLETS[system.includes("Write in English") ? "en" : "zh"].repeat(15);
  claude.respondWith(({ system }) => ({
    text: answerTo(system),
    usage: { output: REASONING_TOKENS + estimateTokens(answerTo(system)) },
  }));
  const env = {
    ...discord.env,
    ANTHROPIC_API_KEY: claude.apiKey,
    ANTHROPIC_BASE_URL: claude.url,
    HTTP_PORT: "off",
  };
  const bot = launch(["start"], { cwd, env });
  try {
    await bot.printed(READY);
    const options = {
      channels: channels.map(({ id }) => `<#${id}>`).join(" "),
      languages: "both",
      now: "on",
    };
    await discord.command("digest", options, { user: discord.owner });
    await bot.printed('"ending":"covered"');
    const posted = discord
      .botMessages()
      .map(({ content }) => content)
      .join("\n");
    const read = claude.requests.flatMap(
      ({ lastUserText }) => lastUserText.match(/^\d+ .+: /gm) ?? [],
    ).length;
    const isWhole =
      read === MESSAGES && /2,800 messages[\s\S]*2,800 条消息/.test(posted) && !posted.includes("⚠️");
    let dollars = 0;
    for (const { model, usage, allText } of claude.requests) {
      // The stand-in has no real tokenizer, so the bot's own estimate counts where it is higher.
      const input = Math.max(usage.input, estimateTokens(allText));
      const price = priceOf(`anthropic/${model}`, {});
      dollars += price ? costOf({ ...NO_USAGE, ...usage, input }, price) : Infinity;
    }
    return {
      name: `A digest of ${read} ${name} messages in both languages (${claude.requests.length} calls)`,
      unit: "$",
      reference: MOST_DOLLARS,
      measured: dollars,
      target: { text: "read whole, at most 1", isMet: isWhole && dollars <= MOST_DOLLARS },
    };
  } finally {
    await bot.kill();
    await Promise.all([discord.close(), claude.close()]);
    rmSync(cwd, { recursive: true });
  }
}

export async function digest(): Promise<Row[]> {
  return [
    await measure("English", () => "en"),
    await measure("Chinese", () => "zh"),
    await measure("mixed", (index) => (index % 3 === 0 ? "en" : "zh")),
  ];
}
