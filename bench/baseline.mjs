// The barest bot on discord.js and the SDK: history in memory, no streaming, no storage, one send an answer.
import Anthropic from "@anthropic-ai/sdk";
import { Client, Events, GatewayIntentBits } from "discord.js";

const claude = new Anthropic();
const histories = new Map();
const client = new Client({
  intents: [GatewayIntentBits.Guilds, GatewayIntentBits.GuildMessages],
  rest: { api: process.env.DISCORD_API_URL },
});

client.on(Events.MessageCreate, async (message) => {
  if (message.author.bot || !message.mentions.has(client.user)) return;
  const messages = histories.get(message.channelId) ?? [];
  histories.set(message.channelId, messages);
  messages.push({ role: "user", content: message.content });
  const { content } = await claude.messages.create({
    model: "claude-sonnet-5-6",
    max_tokens: 8192,
    messages,
  });
  const text = content.find((block) => block.type === "text").text;
  messages.push({ role: "assistant", content: text });
  await message.reply(text);
});

client.once(Events.ClientReady, () => console.log(JSON.stringify({ msg: "ready" })));
await client.login(process.env.DISCORD_TOKEN);
