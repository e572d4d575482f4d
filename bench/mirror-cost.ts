// What 1,000 mirrored messages cost in two channels and in six: the built bot against the stand-ins, priced by
// its own token estimate and price table.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { NO_USAGE } from "../src/models/messages.js";
import { costOf, priceOf } from "../src/models/prices.js";
import { estimateTokens } from "../src/models/tokens.js";
import { startAnthropicServer } from "../test/support/anthropic-server.js";
import { startDiscordServer } from "../test/support/discord/server.js";
import { launch, READY } from "../test/support/program.js";
import { translated } from "../test/support/translator.js";

const MODELS = ["anthropic/claude-sonnet-5-6", "anthropic/claude-haiku-5-5", "deepseek/deepseek-flash"];
const MESSAGES = 60;
const EN = "Does anyone know when the next update is coming out? I can't wait to try it.";
const ZH = "有人知道下次更新什么时候出吗？我已经等不及想试试了。";

const answerTo = (request: string) => translated(request).replaceAll(`«${EN}»`, ZH).replaceAll(`«${ZH}»`, EN);

/** Half the channels are English and half Chinese. They speak in turn, `atOnce` messages at a time. */
async function measure(places: number, atOnce: number) {
  const cwd = mkdtempSync(join(tmpdir(), "liaobot-mirror-"));
  const [discord, claude] = await Promise.all([
    startDiscordServer({ messageContent: true }),
    startAnthropicServer(),
  ]);
  const channels = Array.from({ length: places }, (_, n) => discord.addChannel({ name: `place-${n}` }));
  for (const channel of channels) discord.permit(channel, discord.bot, { allow: ["ManageWebhooks"] });
  const users = Array.from({ length: 30 }, (_, n) => discord.addUser(n % 2 ? `小梅${n}` : `Alice${n}`));
  claude.respondWith(({ lastUserText }) => answerTo(lastUserText));
  const keys = { ANTHROPIC_API_KEY: claude.apiKey, ANTHROPIC_BASE_URL: claude.url };
  const bot = launch(["start"], { cwd, env: { ...discord.env, ...keys, HTTP_PORT: "off" } });
  try {
    await bot.printed(READY);
    const user = discord.owner;
    for (const [n, channel] of channels.slice(1).entries()) {
      const { text } = await discord.command("mirror", { language: "en" }, { user, channel: channels[0] });
      const code = /code:(\w+)/.exec(text)?.[1] ?? "";
      await discord.command("mirror", { language: n % 2 ? "en" : "zh-CN", code }, { user, channel });
    }
    const copies = () => channels.flatMap((channel) => discord.webhookMessages(channel)).length;
    for (let n = 0; n < MESSAGES; n++) {
      discord.say(n % 2 ? ZH : EN, { channel: channels[n % places], user: users[n % users.length] });
      if ((n + 1) % atOnce === 0)
        await discord.waitFor(() => copies() === (n + 1) * (places - 1), "every copy", 60_000);
    }

    const per1000 = (figure: (request: (typeof claude.requests)[number]) => number) =>
      Math.round((1000 / MESSAGES) * claude.requests.reduce((sum, request) => sum + figure(request), 0));
    const input = per1000(({ system, lastUserText }) => estimateTokens(system + lastUserText));
    const output = per1000(({ lastUserText }) => estimateTokens(answerTo(lastUserText)));
    const calls = per1000(() => 1);
    const costs = MODELS.map((id) => {
      const price = priceOf(id, {});
      // Call by call, as a single prompt of the whole size would pay the price of a long one.
      const call = { ...NO_USAGE, input: input / calls, output: output / calls };
      return [id, price && (calls * costOf(call, price)).toFixed(3)];
    });
    return { places, atOnce, calls, input, output, ...Object.fromEntries(costs) };
  } finally {
    await bot.kill();
    await Promise.all([discord.close(), claude.close()]);
    rmSync(cwd, { recursive: true });
  }
}

const rows = [];
for (const atOnce of [1, 6]) for (const places of [2, 6]) rows.push(await measure(places, atOnce));
console.table(rows);
