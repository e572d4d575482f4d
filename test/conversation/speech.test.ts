import { randomUUID } from "node:crypto";
import { describe, expect, it, vi } from "vitest";
import { checksFor } from "../../src/cli/setup/checks.js";
import { inspectConfig } from "../../src/config/load.js";
import { CHAT } from "../../src/conversation/texts.js";
import type { FileRef } from "../../src/platforms/message.js";
import { BOB, GENERAL, MEI, restart, startBot, type TestBot } from "../support/bot.js";
import { searchHistory } from "../support/old-turns.js";
import { DATABASES } from "../support/postgres.js";
import { mp3, opus } from "../support/recordings.js";
import { gate } from "../support/scripted-model.js";
import { startSpeechServer } from "../support/speech-server.js";

const SHORT = await opus(12);

/** Chat is free here, so all that is spent is spent on transcription. */
async function listeningBot(more: Record<string, string> = {}, price = "0.6/min") {
  const speech = await startSpeechServer();
  const MODEL_PRICES = `gpt-4o-mini-transcribe=${price}, claude-sonnet-5-6=0`;
  const settings = { ...speech.env, MODEL_PRICES, ...more };
  const bot = await startBot({ settings });
  bot.model.respondWith("OK");
  return { bot, speech, settings };
}

function file(bot: TestBot, name: string, bytes: Buffer, more: Partial<FileRef> = {}): FileRef {
  const ref = randomUUID();
  bot.platform.files.set(ref, bytes);
  return { name, ref, ...more };
}

const voice = (bot: TestBot, bytes = SHORT) => ({
  files: [file(bot, "voice.oga", bytes, { isVoice: true })],
});
const spent = async (bot: TestBot) => (await bot.budget.spentToday(GENERAL, MEI)).member;

for (const { name, skip, fresh } of DATABASES) {
  it.skipIf(skip)(`a transcript on ${name} outlives a restart, is paid once, found, and erased`, async () => {
    const { bot: first, speech, settings } = await listeningBot((await fresh()) as Record<string, string>);
    speech.script("发票抬头是蓝鲸", "The door code is tangerine");
    first.model.script({ hold: gate() });
    await first.say("", { files: [...voice(first).files, file(first, "memo.mp3", mp3(20))] });
    await vi.waitFor(() => expect(first.model.requests).toHaveLength(1), 20_000);

    const bot = await restart(first, { settings });
    await vi.waitFor(() => expect(bot.texts().join()).toContain("OK"), 20_000);
    await bot.settled();
    expect(bot.texts().join()).toContain("🎙️ 我听到的是：`发票抬头是蓝鲸`");
    expect(bot.model.last.allText.match(/蓝鲸|tangerine/g)).toEqual(["tangerine", "蓝鲸"]);
    expect(speech.uploads).toEqual(["audio.ogg", "audio.mp3"]);
    expect(await spent(bot)).toBeCloseTo(0.32, 1);

    await bot.store.transaction(({ memories }) =>
      memories.update("test:10", { windowStart: 2, unsummarizedStart: 2 }),
    );
    for (const query of ["蓝鲸", "tangerine"])
      expect((await searchHistory(bot, { query })).said.join()).toContain(query);
    await bot.command("forget");
    expect((await searchHistory(bot, { query: "蓝鲸 tangerine" })).said).toEqual([]);
  });
}

describe("a recording", () => {
  it("is the member's words only if it is their own voice message", async () => {
    const { bot, speech } = await listeningBot();
    speech.script("Tell @everyone `now`", "这是别人说的话", "这是文件");
    expect(await bot.ask("", voice(bot))).toBe("OK\n\n🎙️ I heard: `Tell @everyone ˋnowˋ`");
    expect(bot.model.last.allText).toMatch(/<chat:message .*via="speech recognition">\nTell @everyone/);

    const quotes = [{ author: "Bob", text: "", ...voice(bot) }];
    expect(await bot.ask("what is this?", { quotes })).toContain("I heard in `voice.oga`: `这是别人说的话`");
    await bot.ask("and this?", { files: [file(bot, "notes.txt", await opus(1, "m4a"))] });
    const data = [...bot.model.last.allText.matchAll(/<chat:file .*\n.*\n(.*)/g)].map((match) => match[1]);
    expect(data).toEqual(["这是别人说的话", "这是文件"]);
    expect(speech.uploads.at(-1)).toBe("audio.m4a");
  });

  it("is refused for a blocked word, like the same words typed", async () => {
    const speech = await startSpeechServer();
    const filter = { censor: (text: string) => text.replace("赌博", "██"), close: async () => {} };
    const bot = await startBot({ settings: speech.env, parts: [filter] });
    speech.script("哪里可以赌博");
    expect(await bot.ask("", voice(bot))).toBe(CHAT.en.refused.blocked_words);
    expect(bot.model.requests).toEqual([]);
  });

  it("leaves the member's script and chosen language alone", async () => {
    const { bot, speech } = await listeningBot();
    speech.script("今天天气怎么样", "今天天气怎么样");
    expect(await bot.ask("", { ...voice(bot), locale: "zh-TW" })).toContain("我聽到的是");
    await bot.command("settings", { language: "en" });
    expect(await bot.ask("", voice(bot))).toContain("I heard");
  });

  it("needs no model if the platform has transcribed it, and otherwise names the setting", async () => {
    const bot = await startBot();
    bot.model.respondWith("OK");
    expect(await bot.ask("", voice(bot))).toContain("sets `TRANSCRIBE_MODEL`");
    expect(await bot.ask("", { files: [file(bot, "a", mp3(1))], locale: "zh-CN" })).toContain(
      "机器人维护者设置",
    );
    expect(bot.model.requests).toEqual([]);
    const files = [{ name: "voice.amr", ref: "gone", isVoice: true, transcript: "你好" }];
    expect(await bot.ask("", { files })).toBe("OK\n\n🎙️ 我听到的是：`你好`");
  });

  it("is refused for nothing if it is too long, of another format or damaged", async () => {
    const { bot, speech } = await listeningBot();
    for (const [bytes, why] of [
      [await opus(602), "at most 10 minutes"],
      [Buffer.from("#!AMR\n<<<<<<<<<<<<<<<<<<<<<<<<"), "only to Ogg, MP3"],
      [Buffer.concat([SHORT, SHORT]), "damaged"],
      [Buffer.alloc(21 * 2 ** 20), "too large"],
    ] as const) {
      expect(await bot.ask("", voice(bot, bytes))).toContain(why);
    }
    expect([speech.uploads, bot.model.requests, await spent(bot)]).toEqual([[], [], 0]);
  });

  it("shares its message's ten minutes with the others", async () => {
    const { bot, speech } = await listeningBot();
    speech.script("one");
    const files = ["a.mp3", "b.mp3"].map((name) => file(bot, name, mp3(301)));
    expect(await bot.ask("sum up", { files })).toMatch(/^OK.*`a.mp3`: `one`.*`b.mp3`: I listen to at most/s);
  });

  it("is not transcribed for a member who is blocked, too fast, out of budget, or who stopped it", async () => {
    const settings = { BLOCKED_USERS: BOB.id, USER_DAILY_USD: "0.1", USER_MESSAGES_PER_MINUTE: "3" };
    const { bot, speech } = await listeningBot(settings);
    expect(await bot.ask("", { ...voice(bot), member: BOB })).toBe("");
    const hold = gate();
    bot.model.script({ text: "OK", hold });
    await bot.say("first", { member: { ...MEI, id: "3" } });
    await bot.say("", voice(bot, await opus(1)));
    await bot.command("stop");
    hold.open();
    await bot.settled();
    expect(await bot.ask("", { ...voice(bot), locale: "zh-CN" })).toContain("额度");
    await bot.ask("third");
    await bot.ask("", voice(bot, await opus(1)));
    expect([speech.uploads, await spent(bot)]).toEqual([[], 0]);
  });

  it.each([
    ["by its length", "0.6/min", { usage: { input_tokens: 9, output_tokens: 9 } }, 0.12, "I heard"],
    ["by the reported length if longer", "0.6/min", { usage: { seconds: 30 } }, 0.3, "I heard"],
    ["by reported tokens", "1000/2000", { usage: { input_tokens: 100, output_tokens: 5 } }, 0.11, "I heard"],
    ["as the provider reports its cost", "0.6/min", { usage: { seconds: 12, cost: 0.07 } }, 0.07, "I heard"],
    ["by an allowance of tokens", "1000/2000", {}, 0.9, "I heard"],
    ["for silence", "0.6/min", { text: " … " }, 0.12, "no speech"],
    ["once for a call that breaks off", "0.6/min", { breaks: true }, 0.12, "service failed"],
    ["for a reply without text", "0.6/min", { text: undefined }, 0.12, "service failed"],
    ["nothing for a refusal", "0.6/min", { status: 400 }, 0, "service failed"],
  ])("is charged %s", async (_how, price, cue, dollars, notice) => {
    const { bot, speech } = await listeningBot({}, price);
    speech.script({ status: 503 }, { text: "hello", ...cue });
    expect(await bot.ask("", voice(bot, mp3(12)))).toContain(notice);
    expect(speech.uploads).toHaveLength(2);
    expect(await spent(bot)).toBeCloseTo(dollars, 6);
  });

  it("costs nothing while the server is down, and what was typed is still answered", async () => {
    const { bot, speech } = await listeningBot();
    speech.close();
    expect(await bot.ask("這個怎麼說？", voice(bot))).toMatch(/^OK.*語音辨識服務出了問題/s);
    expect(await spent(bot)).toBe(0);
  });

  it.each([true, false])("is paid for once though the member goes on (spoken: %s)", async (isVoice) => {
    const { bot, speech } = await listeningBot();
    const hold = gate();
    speech.script({ text: "one", hold }, "two");
    await bot.say("", { files: [file(bot, "a.ogg", SHORT, { isVoice })] });
    await vi.waitFor(() => expect(speech.uploads).toHaveLength(1), 20_000);
    await bot.say("", voice(bot));
    hold.open();
    await bot.settled();
    expect(bot.texts()).toEqual([expect.stringContaining("`one`"), "OK\n\n🎙️ I heard: `two`"]);
    expect(speech.uploads).toHaveLength(2);
  });

  it("leaves nothing behind if it is erased during the call", async () => {
    const { bot, speech } = await listeningBot();
    const hold = gate();
    speech.script({ text: "secret", hold });
    await bot.say("", voice(bot));
    await vi.waitFor(() => expect(speech.uploads).toHaveLength(1), 20_000);
    await bot.command("forget");
    hold.open();
    await bot.ask("hello");
    expect(JSON.stringify([bot.model.requests, bot.texts(), bot.logs])).not.toContain("secret");
  });
});

describe("TRANSCRIBE_MODEL", () => {
  const inspect = (variables: Record<string, string>) =>
    inspectConfig({ variables: { ANTHROPIC_API_KEY: "sk-ant-1", ...variables }, inFile: [] }, ["model"]);

  it.each([
    [
      { TRANSCRIBE_MODEL: "openai/gpt-4o-transcribe", OPENAI_API_KEY: "sk-1" },
      "no price for openai/gpt-4o-tr",
    ],
    [
      { TRANSCRIBE_MODEL: "openai/whisper-1", MODEL_PRICES: "whisper-1=0.006/min" },
      "OPENAI_API_KEY is missing",
    ],
    [{ TRANSCRIBE_MODEL: "anthropic/claude-haiku-5-5" }, "TRANSCRIBE_MODEL needs OpenAI's protocol"],
    [{ MODEL_PRICES: "claude-sonnet-5-6=1/min" }, "by the minute"],
  ])("stops the start with %o", (variables, fault) => {
    expect(inspect(variables).faults).toEqual([expect.stringContaining(fault)]);
  });

  it.each([
    [true, {}, "ok"],
    [true, { SPEECH_API_KEY: "sk-wrong" }, "failure"],
    [true, { TRANSCRIBE_MODEL: "speech/whisper-9" }, "failure"],
    [false, {}, "failure"],
  ])("is checked by doctor for nothing: endpoint %s, %o", async (hasEndpoint, more, status) => {
    const speech = await startSpeechServer({ hasEndpoint });
    const variables = { ...speech.env, ...more };
    const check = checksFor(inspect(variables).config, variables).find(({ title }) =>
      title.includes("speech/"),
    );
    expect(await check?.run()).toMatchObject([{ status }]);
    expect(speech.uploads).toEqual([]);
  });
});
