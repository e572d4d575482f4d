// The whole bot in this process, with buttons under an answer.
import { expect, test } from "vitest";
import { verbatim } from "../../src/conversation/commands/command.js";
import { placeAt as feishuPlace } from "../../src/platforms/feishu/places.js";
import { placeAt as telegramPlace } from "../../src/platforms/telegram/places.js";
import { startBot } from "../support/bot.js";
import { MemoryPlatform } from "../support/memory-platform.js";
import * as feishu from "./feishu/harness.js";
import * as telegram from "./telegram/harness.js";

const buttons = ["Thanks", "long"].map((label) => ({ label, command: "vote", options: { label } }));

test.each([
  ["Telegram", telegram, telegramPlace],
  ["Feishu", feishu, feishuPlace],
])(
  "on %s a draft gains buttons, and after a restart a press gets a toast or nothing",
  async (_, harness, placeAt) => {
    const service = await harness.server();
    const targets: unknown[] = [];
    const vote = {
      ...{ name: "vote", description: verbatim("Vote"), options: [], usuallyPrivate: true, readsReply: true },
      async run({ target, options }) {
        targets.push(target?.id);
        return { text: options.label === "long" ? "x".repeat(300) : "Thanks", isQuiet: true };
      },
    };
    const start = () =>
      startBot({
        platform: harness.adapter(service).platform,
        features: [{ name: "votes", commands: [vote] }],
      });
    const [first, place] = [await start(), placeAt(`${service.group.id}`)];
    const id = await first.bot.outbox.put({ place, key: "a", message: { text: "An", draft: true } });
    await first.bot.outbox.put({ place, key: "a", message: { text: "Answer", buttons }, replacing: id });
    await first.stop();

    await start();
    const [answer] = service.botMessages(service.group);
    service.dm().open = true;
    expect(await service.press(answer, "long")).toBeFalsy();
    expect(await service.press(answer, "Thanks")).toBe("Thanks");
    expect(targets).toEqual([id, id]);
    expect(service.botMessages(service.group)).toMatchObject([{ text: "Answer" }]);
    expect(service.botMessages(service.dm())).toEqual([]);
  },
);

test("staff are pinged where buttons are typed, and not again when an edited message is gone", async () => {
  const platform = new MemoryPlatform();
  platform.limits = { ...platform.limits, buttons: false };
  const { outbox } = (await startBot({ platform })).bot;
  const place = await platform.directPlace("1");
  const envelope = { place, key: "a", message: { text: "Help", buttons, pingStaff: { role: "7" } } };
  const id = await outbox.put(envelope);
  await platform.delete(place, id);
  await outbox.put({ ...envelope, replacing: id });
  expect(platform.posted.map(({ pingStaff }) => pingStaff)).toEqual([{ role: "7" }, undefined]);
});
