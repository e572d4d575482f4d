import { describe, expect, it } from "vitest";
import { ModelError } from "../../src/models/model.js";
import { BOB, startBot, type TestBot } from "../support/bot.js";
import { gate, type Seen } from "../support/scripted-model.js";

const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
const GBK = Buffer.from("c4e3bac3a3accac0bde7a3a1d5e2cac7d2bbb8f6b2e2cad4cec4bcfea1a3", "hex");

function attach(bot: TestBot, contents: Record<string, Uint8Array | string>) {
  return Object.entries(contents).map(([name, content]) => {
    bot.platform.files.set(name, Buffer.from(content));
    return { name, ref: name };
  });
}

const imagesIn = ({ history, current }: Seen) =>
  [...history.flat(), ...current]
    .flatMap((message) => (message.role === "user" ? message.content : []))
    .filter(({ type }) => type === "image").length;

describe("attachments", () => {
  it("are judged by content, read in any encoding, also from a quote, and kept for later turns", async () => {
    const bot = await startBot();
    bot.model.respondWith("OK");
    const quotes = [{ author: "Bob", text: "", files: attach(bot, { "gbk.txt": GBK }) }];
    const files = attach(bot, {
      "photo.txt": PNG,
      "message.png": Buffer.from("\uFEFF长长的粘贴", "utf16le"),
    });
    expect(await bot.ask("look", { files, quotes })).toBe("OK");
    bot.platform.files.clear();
    await bot.ask("and again");
    expect(bot.model.last.allText).toMatch(/长长的粘贴[\s\S]*你好，世界！/);
    expect(imagesIn(bot.model.last)).toBe(1);
  });

  it("are downloaded on receipt, not when their turn comes", async () => {
    const bot = await startBot();
    const hold = gate();
    bot.model.script({ text: "First.", hold }, "Second.");
    await bot.say("slow one", { member: BOB });
    await bot.say("read it", { id: "2", files: attach(bot, { "a.txt": "still here" }) });
    await expect.poll(() => bot.store.attachments.get("test:2")).toBeDefined();
    bot.platform.files.clear();
    hold.open();
    await bot.settled();
    expect(bot.model.last.asked).toContain("still here");
  });

  it("name what is left out, and the rest is still answered", async () => {
    const bot = await startBot({ settings: { CONTEXT_TOKENS: "16000" } });
    bot.model.script("OK");
    const files = [
      ...attach(bot, {
        "long.txt": "长".repeat(50_000),
        "short.txt": "all of me",
        "a.exe": Buffer.from([0x4d, 0x5a, 0, 1, 0, 0, 0, 2, 3, 0]),
      }),
      ...attach(bot, { "liar.txt": Buffer.alloc(21 * 2 ** 20, "a") }).map((file) => ({ ...file, size: 5 })),
      { name: "gone.txt", ref: "nowhere" },
      ...attach(bot, Object.fromEntries([6, 7, 8, 9, 10, 11].map((number) => [`${number}.txt`, "x"]))),
    ];
    const answer = await bot.ask("read these", { files });
    expect(answer).toMatch(
      /^OK\n\n.*long.txt` is too long.*\n.*a.exe`: I read only.*\n.*liar.txt`: it is too large.*\n.*gone.txt`: it could not.*\n.*11.txt`: .*too many files\.$/,
    );
    expect(bot.model.last.asked).toContain("all of me");
    expect(bot.model.last.tokens).toBeLessThan(16_000);
  });

  it("are named when the model cannot see them", async () => {
    const bot = await startBot();
    bot.model.can.seeImages = false;
    bot.model.script("好的");
    expect(await bot.ask("看图", { files: attach(bot, { "a.png": PNG }) })).toBe(
      "好的\n\n⚠️ 未读取 `a.png`：当前模型无法识别图片。",
    );
  });

  it("do not block the conversation when the provider rejects one", async () => {
    const bot = await startBot();
    bot.model.respondWith((request) =>
      imagesIn(request) > 0 ? { error: new ModelError("rejected") } : "OK",
    );
    expect(await bot.ask("see this", { files: attach(bot, { "a.png": PNG }) })).toContain(
      "OK\n\n⚠️ I left out `a.png`",
    );
    expect(await bot.ask("hi")).toBe("OK");
    expect(bot.model.requests).toHaveLength(3);
  });

  it("count against the window, and leave it with their turn", async () => {
    const bot = await startBot({ settings: { CONTEXT_TOKENS: "8000" } });
    bot.model.respondWith("OK");
    for (let index = 0; index < 8; index++)
      await bot.ask("another", { files: attach(bot, { "a.png": PNG }) });
    expect(Math.max(...bot.model.requests.map(imagesIn))).toBeLessThan(5);
  });
});

it("keeps no files of a turn that is refused, or that has left the window", async () => {
  const stored = (bot: TestBot) => bot.store.database.db.selectFrom("attachments").select("turn").execute();
  const penniless = await startBot({ settings: { USER_DAILY_USD: "0" } });
  await penniless.ask("look", { files: attach(penniless, { "a.png": PNG }) });
  expect(await stored(penniless)).toEqual([]);

  const bot = await startBot({ settings: { CONTEXT_TOKENS: "8000" } });
  bot.model.respondWith("OK");
  for (let index = 0; index < 8; index++) await bot.ask("another", { files: attach(bot, { "a.png": PNG }) });
  expect(await stored(bot)).toHaveLength((await bot.memory.load("test:10")).turns.length);
});
