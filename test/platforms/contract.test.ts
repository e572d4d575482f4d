// What the core relies on, held against every platform. A new platform adds one driver here.
import { describe, expect, it } from "vitest";
import type { Platform } from "../../src/platforms/platform.js";
import * as discordHarness from "./discord/harness.js";
import { recordingHost } from "./recording-host.js";
import * as telegramHarness from "./telegram/harness.js";
import { terminal } from "./terminal/harness.js";

/** A platform, and a member at the other end of it. */
interface Driver {
  platform: Platform;
  /** Addresses the bot. */
  say(text: string): unknown;
  task(goal: string): unknown;
  /** Presses the only button of the bot's last message. */
  press(label: string): unknown;
  /** The text and files of each message from the bot. */
  shown(): string[];
  pings(): unknown[];
}

const DRIVERS: Record<string, () => Promise<Driver>> = {
  async discord() {
    const discord = await discordHarness.server();
    const { platform } = await discordHarness.adapter(discord);
    return {
      platform,
      say: (text) => discord.ask(text),
      task: (goal) => discord.command("task", { goal }),
      press: (label) => discord.press(discord.botMessages().at(-1), label),
      shown: () =>
        discord.botMessages().map(({ content, files }) => content + files.map((file) => file.data).join()),
      pings: () => discord.botMessages().flatMap(({ pings }) => pings),
    };
  },
  async telegram() {
    const telegram = await telegramHarness.server();
    const messages = () => telegram.botMessages(telegram.group);
    return {
      platform: telegramHarness.adapter(telegram).platform,
      say: (text) => telegram.ask(text),
      task: (goal) => telegram.say(`/task ${goal}`, { chat: telegram.group }),
      press: (label) => telegram.press(messages().at(-1), label),
      shown: () => messages().map(({ text, file }) => file?.content ?? text),
      pings: () => messages().flatMap(({ pings }) => pings),
    };
  },
  async terminal() {
    const { platform, input, state } = terminal(false);
    return {
      platform,
      say: (text) => input.write(`${text}\n`),
      task: (goal) => input.write(`/task ${goal}\n`),
      press: () => input.write("/1\n"),
      shown: () => state.printed.split("\n").filter(Boolean),
      pings: () => [],
    };
  },
};

describe.each(Object.entries(DRIVERS))("%s", (name, createDriver) => {
  async function conversation() {
    const driver = await createDriver();
    const bot = recordingHost();
    const share = await driver.platform.share();
    await driver.platform.start(bot.host);
    driver.say("你好 <b>");
    await expect.poll(() => bot.received).toHaveLength(1);
    const [question] = bot.received;
    if (!question) throw new Error("Nothing was received");
    return { ...driver, ...bot, share, question, place: question.place };
  }

  it("passes on messages in order, each with its own id, in a place that it owns", async () => {
    const { say, received, question, place, share, platform } = await conversation();
    expect(question).toMatchObject({ text: "你好 <b>", addressed: true, files: [], quotes: [] });
    expect([platform.name, share.platform, place.platform]).toEqual([name, name, name]);
    expect(share.shardIds).toContain(place.route % share.shardCount);
    say("same");
    say("same");
    say("last");
    await expect.poll(() => received.slice(1).map(({ text }) => text)).toEqual(["same", "same", "last"]);
    expect(new Set(received.map(({ id }) => id)).size).toBe(4);
  });

  it("keeps one message for a draft, its repeated send and its edit", async () => {
    const { platform, place, question, shown } = await conversation();
    await platform.showTyping?.(place);
    const draft = { text: "One", replyTo: question.id, draft: true };
    const id = await platform.send(place, draft, { key: "a" });
    expect(await platform.send(place, { ...draft, text: "One two" }, { key: "a" })).toBe(id);
    await platform.edit(place, id, { text: "One two three" });
    await expect.poll(shown).toEqual(["One two three"]);
  });

  it("takes its longest message with a ping and a draft mark, and pings nobody else", async () => {
    const { platform, place, question, shown, pings } = await conversation();
    const text = `@everyone @alice <@${question.member.id}> [x](tg://user?id=1) `;
    await platform.send(place, { text }, { key: "a" });
    expect(pings()).toEqual([]);
    const longest = "字".repeat(Math.min(platform.limits.messageLength, 100_000));
    const ping = { id: question.member.id, name: "名".repeat(200) };
    await platform.send(place, { text: longest, ping, draft: true }, { key: "b" });
    await expect.poll(() => shown().at(-1)).toContain(longest);
    expect(pings()).toHaveLength(name === "terminal" ? 0 : 1);
  });

  it("delivers a file on a send and on an edit", async () => {
    const { platform, place, shown } = await conversation();
    await platform.send(place, { text: "a", file: { name: "a.md", content: "第一" } }, { key: "a" });
    const id = await platform.send(place, { text: "b", draft: true }, { key: "b" });
    await platform.edit(place, id, { text: "b", file: { name: "b.md", content: "第二" } });
    await expect.poll(() => shown().join()).toMatch(/第一.*第二/);
  });

  it("turns commands and presses of the longest button into invocations", async () => {
    const { platform, place, question, press, task, invoked } = await conversation();
    const action = { command: "history", options: { page: "9".repeat(64 - "history?page=".length) } };
    await platform.send(place, { text: "Choose", buttons: [{ label: "Next", ...action }] }, { key: "a" });
    await press("Next");
    await expect.poll(() => invoked).toHaveLength(1);
    await task("写一首诗");
    const from = { place: { channel: place.channel }, member: { id: question.member.id } };
    await expect
      .poll(() => invoked)
      .toMatchObject([
        { ...from, ...action, pressed: true },
        { ...from, command: "task", options: { goal: "写一首诗" } },
      ]);
  });

  it("has a direct place and a way to show time, and downloads nothing foreign", async () => {
    const { platform, question } = await conversation();
    const direct = await platform.directPlace(question.member.id);
    expect([direct.server, platform.hearsEverything(direct)]).toEqual([undefined, true]);
    expect(platform.formatTime(0, "Asia/Taipei", "zh-TW")).not.toBe(
      platform.formatTime(60_000, "Asia/Taipei", "zh-TW"),
    );
    const foreign = { name: "a", ref: "data:text/plain,foreign" };
    await expect(platform.download(foreign, new AbortController().signal)).rejects.toThrow();
  });

  it("stops, and can be started again", async () => {
    const { platform, host, say, received, failures } = await conversation();
    expect(platform.isConnected()).toBe(true);
    await platform.stop();
    expect(platform.isConnected()).toBe(false);
    await platform.start(host);
    say("again");
    await expect.poll(() => received.at(-1)?.text).toBe("again");
    expect(failures).toEqual([]);
  });
});
