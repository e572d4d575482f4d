// What the core relies on, held against every platform. A new platform adds one driver here.

import { describe, expect, it } from "vitest";
import { typedForm } from "../../src/platforms/command-line.js";
import type { Outgoing } from "../../src/platforms/message.js";
import * as discordHarness from "./discord/harness.js";
import type { Driver } from "./driver.js";
import { feishuDriver } from "./feishu/driver.js";
import { qqDriver } from "./qq/driver.js";
import { recordingHost } from "./recording-host.js";
import * as telegramHarness from "./telegram/harness.js";
import { terminal } from "./terminal/harness.js";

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
  feishu: feishuDriver,
  qq: qqDriver,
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
    const { platform } = driver;
    const { place } = question;
    const keys: string[] = [];
    /** As the outbox would: where replies are limited, each key is one reply to the question. */
    const send = (message: Outgoing, key: string) => {
      if (!keys.includes(key)) keys.push(key);
      const reply = platform.limits.replies && { to: question.id, number: keys.indexOf(key) + 1 };
      return platform.send(place, message, { key, reply });
    };
    return { ...driver, ...bot, share, question, place, send };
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

  it("keeps one message for a repeated send, and for a draft and its edit", async () => {
    const { platform, place, question, shown, send } = await conversation();
    await platform.showTyping?.(place);
    const draft = { text: "One", replyTo: question.id, draft: platform.limits.drafts || !!platform.edit };
    const id = await send(draft, "a");
    const again = await send({ ...draft, text: "One two" }, "a");
    if (platform.edit) expect(again).toBe(id);
    else expect(platform.limits.drafts).toBe(false);
    await platform.edit?.(place, id, { text: "One two three" });
    await expect.poll(shown).toEqual([platform.edit ? "One two three" : "One"]);
  });

  it("takes its longest message with a ping and a draft mark, and pings nobody else", async () => {
    const { platform, question, shown, pings, send } = await conversation();
    const { id } = question.member;
    const everyone = '@everyone @_all <at id=all></at> <at user_id="all">x</at> <qqbot-at-everyone />';
    await send(
      { text: `${everyone} @alice <@${id}> <qqbot-at-user id="${id}" /> [x](tg://user?id=1) ` },
      "a",
    );
    expect(pings()).toEqual([]);
    const longest = "字".repeat(Math.min(platform.limits.messageLength, 100_000));
    await send({ text: longest, ping: { id, name: "名".repeat(200) }, draft: !!platform.edit }, "b");
    await expect.poll(() => shown().at(-1)).toContain(longest);
    expect(pings()).toHaveLength(name === "terminal" ? 0 : 1);
  });

  it("delivers a file, and on an edit too where files go with a text", async () => {
    const { platform, place, shown, send } = await conversation();
    const isAttached = platform.limits.files === "attached";
    await send({ text: isAttached ? "a" : "", file: { name: "a.md", content: "第一" } }, "a");
    const file = { name: "b.md", content: "第二" };
    if (isAttached)
      await platform.edit?.(place, await send({ text: "b", draft: true }, "b"), { text: "b", file });
    else await send({ text: "", file }, "b");
    await expect.poll(() => shown().join()).toMatch(/第一.*第二/);
  });

  it("turns commands, and the longest button or its typed form, into invocations", async () => {
    const { platform, place, question, press, say, task, invoked, send } = await conversation();
    const action = { command: "history", options: { page: "9".repeat(64 - "history?page=".length) } };
    const button = { label: "Next", ...action };
    const { buttons } = platform.limits;
    if (buttons) await send({ text: "Choose", buttons: [button] }, "a");
    await (buttons ? press?.("Next") : say(typedForm(button)));
    await expect.poll(() => invoked).toHaveLength(1);
    await task("写一首诗");
    const from = { place: { channel: place.channel }, member: { id: question.member.id } };
    await expect
      .poll(() => invoked)
      .toMatchObject([
        { ...from, ...action, ...(buttons && { pressed: true }) },
        { ...from, command: "task", options: { goal: "写一首诗" } },
      ]);
  });

  it("has a direct place and a way to show time, and downloads nothing foreign", async () => {
    const { platform, question } = await conversation();
    const direct = await platform.directPlace?.(question.member.id);
    expect([direct?.server, direct && platform.hearsEverything(direct)]).toEqual([undefined, true]);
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
