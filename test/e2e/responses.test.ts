import { expect, onTestFinished, test } from "vitest";
import { PNG } from "../support/picture.js";
import { startResponsesServer } from "../support/responses-server.js";
import { setStage } from "../support/stage.js";

const CALCULATE = { calls: [{ name: "calculate", input: { expression: "6 * 7" } }] };

test.each(["gpt-5.6", "gpt-6-astra"])(
  "%s sees a picture, uses a tool, and resumes after a kill",
  async (MODEL) => {
    const [{ discord, start }, openai] = await Promise.all([setStage(), startResponsesServer()]);
    onTestFinished(() => openai.close());
    const settings = {
      MODEL,
      MODEL_PROVIDER: "openai",
      MODEL_PRICES: `${MODEL}=1/5`,
      MODEL_EFFORT: "high",
      OPENAI_API_KEY: openai.apiKey,
      OPENAI_BASE_URL: openai.url,
      OPENAI_PROTOCOL: "responses",
    };
    const first = await start(settings);
    openai.script(CALCULATE, { hold: new Promise(() => {}) }, "是 42。", "你叫小岚。");
    const question = discord.ask("我叫小岚。图里的算式等于几？", {
      files: [{ name: "a.png", content: PNG }],
    });
    await expect.poll(() => openai.requests[1]?.status).toBe(200);
    await first.kill();

    await start(settings);
    expect((await discord.answerTo(question)).content).toContain("是 42。");
    expect(openai.requests[2]).toMatchObject({
      images: 1,
      toolResults: [{ content: expect.stringContaining("42") }],
    });
    expect(openai.requests[2]?.body.input.map(({ type }) => type)).toContain("reasoning");

    expect((await discord.answerTo(discord.ask("我叫什么？"))).content).toBe("你叫小岚。");
    expect(openai.requests[3]?.allText).toContain("我叫小岚");
    expect(openai.requests[3]?.usage.cacheRead).toBeGreaterThan(0);
    expect([openai.requests.length, openai.violations]).toEqual([4, []]);
  },
);
