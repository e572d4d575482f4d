import { expect, test } from "vitest";
import { server } from "../platforms/telegram/harness.js";
import { emptyDatabase, NO_POSTGRES } from "../support/postgres.js";
import { setStage } from "../support/stage.js";
import type { Message } from "../support/telegram/server.js";
import { translated } from "../support/translator.js";

const soon = <T>(look: () => T) => expect.poll(look, { interval: 10, timeout: 45_000 });

test.for([{ processes: 1 }, { processes: 2 }])(
  "the built program mirrors Discord and Telegram across a kill, in $processes process(es)",
  { timeout: 120_000 },
  async ({ processes }, { skip }) => {
    if (processes === 2 && NO_POSTGRES) skip();
    const telegram = await server();
    const { discord, claude, start } = await setStage({ messageContent: true });
    const { group: chat, owner } = telegram;
    claude.respondWith(({ lastUserText }) => translated(lastUserText) || "Noon.");
    discord.permit(discord.channel, discord.bot, { allow: ["ManageWebhooks"] });
    const common = {
      MIRROR_MODEL: "anthropic/claude-haiku-5-5",
      LOG_LEVEL: "debug",
      DATABASE_URL: processes === 2 ? await emptyDatabase() : undefined,
    };
    const settings = processes === 2 ? common : { ...common, ...telegram.env };
    const first = await start(settings);
    if (processes === 2) await start({ ...common, ...telegram.env, DISCORD_TOKEN: undefined });
    await telegram.waitFor(() => telegram.menus.size > 0);
    await discord.waitForConnection();

    const offered = await discord.command("mirror", { language: "en" }, { user: discord.owner });
    telegram.say(/`(\/mirror .*)`/.exec(offered.text)?.[1] ?? "", { chat, from: owner });
    await telegram.botSays(/已与 Server \/ general \(Discord, English\)/, chat);
    await soon(() => discord.botMessages()[0]?.content).toContain(
      "mirrored with `Club` (Telegram, 简体中文)",
    );
    const inTelegram = () => telegram.botMessages(chat).filter(({ text }) => text.includes("· 译文"));
    const inDiscord = () => discord.webhookMessages().map(({ content }) => content);

    const hello = discord.say("hello @everyone <:wave:1>", { files: [{ name: "a.txt", content: "A" }] });
    await soon(() => inTelegram()).toMatchObject([
      {
        text: expect.stringMatching(/^🌐 Alice · 译文\n«hello ＠everyone :wave:»\n📎 http.*a\.txt/),
        pings: [],
      },
    ]);
    const reply = telegram.say("试试 npm ci", {
      chat,
      replyTo: inTelegram()[0],
      entities: [{ type: "code", offset: 3, length: 6 }],
      extra: { document: telegram.upload("B", "b.txt") },
    });
    await soon(inDiscord).toEqual([expect.stringContaining(`/${hello.id}\n«试试 \`npm ci\`»`), "📎 `b.txt`"]);
    expect(discord.webhookMessages()).toMatchObject([
      { author: { name: "Mei 🌐 translated" } },
      { author: { name: "Mei 🌐 mirrored" }, files: [{ text: "B" }] },
    ]);
    // The name of a webhook's message cannot be edited.
    telegram.editMessage(reply, "666");
    await soon(() => inDiscord()[0]).toMatch(/666\n_\(not translated\)_$/);
    telegram.editMessage(reply, "算了");
    discord.deleteMessage(hello);
    await soon(() => [inDiscord()[0], inTelegram()]).toEqual([expect.stringContaining("«算了»"), []]);

    // Killed after Discord has taken a message, and before the bot hears so.
    discord.fail({ match: /^POST \/webhooks/, afterEffect: true, delayMs: 60_000 });
    for (const text of ["一", "一", "二"]) telegram.say(text, { chat });
    await soon(inDiscord).toHaveLength(3);
    await first.kill();
    discord.say("while you were away");
    telegram.say("三", { chat });
    const second = await start(settings);
    await discord.waitForConnection();
    discord.say("welcome back");

    await soon(() => inDiscord().slice(2)).toEqual(["«一»", "«一»", "«二»", "«三»"]);
    await soon(() => inTelegram().map(({ text }) => text.split("\n")[1])).toEqual([
      "«while you were away»",
      "«welcome back»",
    ]);

    telegram.say("凶手是管家", {
      chat,
      entities: [{ type: "spoiler", offset: 3, length: 2 }],
      extra: { photo: [telegram.upload("picture")], has_media_spoiler: true },
    });
    await soon(() => discord.webhookMessages().slice(6)).toMatchObject([
      { content: "«凶手是||管家||»" },
      { files: [{ name: "SPOILER_photo.jpg" }] },
    ]);
    discord.say("not ~~him~~ but || her ||", { files: [{ name: "SPOILER_a.txt", content: "A" }] });
    const marked = ({ text, entities }: Message) =>
      entities.map(({ type, offset, length }) => `${type} ${text.slice(offset, offset + length)}`);
    await soon(() => inTelegram().slice(2).flatMap(marked)).toEqual([
      "bold Alice",
      "strikethrough him",
      "spoiler her",
      expect.stringMatching(/^spoiler http.*SPOILER_a\.txt/),
      expect.stringMatching(/^text_link http.*SPOILER_a\.txt/),
    ]);
    expect(new Set(claude.requests.map(({ model, tools }) => `${model} ${tools.length}`))).toEqual(
      new Set(["claude-haiku-5-5 0"]),
    );

    const third = discord.addChannel({ name: "台灣" });
    discord.say("from before", { channel: third });
    discord.permit(third, discord.bot, { allow: ["ManageWebhooks"] });
    const invited = await discord.command("mirror", { language: "zh-TW" }, { user: discord.owner });
    const code = /code:(\w+)/.exec(invited.text)?.[1] ?? "";
    await discord.command("mirror", { language: "zh-TW", code }, { user: discord.owner, channel: third });
    await telegram.botSays(/已与 .*general.*台灣 \(Discord, 繁體中文\)/, chat);
    await discord.command("new", {}, { user: discord.owner, channel: third });
    discord.say("看", { channel: third, files: [{ name: "map.png", content: "P" }] });
    await soon(() => inDiscord().at(-1)).toMatch(/^«看»\n📎 http.*map\.png/);
    await soon(() => telegram.botMessages(chat).at(-1)?.file).toEqual({ name: "map.png", content: "P" });
    expect(discord.webhookMessages().at(-1)).toMatchObject({
      author: {
        name: "Alice 🌐 translated",
        avatar: expect.stringMatching(/^https:.*\/embed\/avatars\/[0-5]\.png$/),
      },
    });
    discord.say(`<@${discord.bot.id}> 幾點？`, { channel: third });
    await telegram.botSays(/^🌐 liaobot → Alice · 回答\n«Noon.»/, chat);
    await soon(() => discord.botMessages().at(-1)?.content).toBe("🌐 **liaobot → Alice** · answer\nNoon.");
    expect(first.output.stdout + second.output.stdout).not.toMatch(/webhook-secret|welcome|算了/);
    expect(inDiscord().join()).not.toContain(telegram.token);
  },
);
