import { expect, test } from "vitest";
import { loadConfig } from "../../src/config/load.js";
import { modelPrice, modelSettings } from "../../src/config/models.js";
import { checkModel } from "../../src/models/check/check.js";
import { checkLive } from "../../src/models/check/live.js";
import { checkSpeechModel } from "../../src/models/check/transcription.js";
import { connectSpeechModel } from "../../src/models/transcription.js";
import { startBot } from "../support/bot.js";
import { ScriptedModel } from "../support/scripted-model.js";
import { startSpeechServer } from "../support/speech-server.js";
import { claude, relay } from "./harness.js";

const OFFERED = ["kimi-k3", "kimi-k3.1-pro", "kimi-embedding", "evil\u001b[2J"];
const FREE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

const configOf = (variables: Record<string, string>) => loadConfig({ variables, inFile: [] }, []).config;
const retiredKimi = () => relay("kimi-k2.6", { provider: "moonshot" }, { models: OFFERED });

test("the Kimi preset answers a new account, at a known price", async () => {
  const config = configOf({ MODEL_PROVIDER: "moonshot", MOONSHOT_API_KEY: "sk-test" });
  const { server, ask } = await relay(config.MODEL, { provider: "moonshot" }, { models: OFFERED });
  server.script("你好");
  expect((await ask()).stop).toBe("end");
  expect(modelPrice(config, `moonshot/${config.MODEL}`)?.output).toBeGreaterThan(0);
});

test("the log says what to set, and the member is told no names", async () => {
  const { model } = await retiredKimi();
  const bot = await startBot({ realModel: model, settings: { MODEL_PRICES: "kimi-k2.6=0" } });
  const notice = await bot.ask("hello there");
  expect(notice).toMatch(/retired.*MODEL/);
  expect(notice).not.toContain("kimi");
  expect(JSON.stringify(bot.logs)).toContain(
    "Set MODEL to one of: kimi-k3, kimi-k3.1-pro. Not found the model",
  );
});

test("the fallback answers for a retired model", async () => {
  const fallback = new ScriptedModel();
  fallback.script("Standing in.");
  const { model } = await retiredKimi();
  const bot = await startBot({ realModel: model, fallback, settings: { MODEL_PRICES: "kimi-k2.6=0" } });
  expect(await bot.ask("hello there")).toContain("Standing in.");
});

test("doctor fails and says what to set, with and without --live", async () => {
  const { settings } = await retiredKimi();
  const limits = { dollars: 1, outputTokens: 100, signal: new AbortController().signal };
  const expected = {
    status: "failure",
    fix: expect.stringContaining("Change MODEL. Use one of: kimi-k3, kimi-k3.1-pro."),
  };
  expect(await checkModel(settings)).toMatchObject(expected);
  expect((await checkLive(settings, FREE, limits)).findings[0]).toMatchObject(expected);
});

test.each(["FALLBACK_MODEL", "MODEL_CHOICES", "MIRROR_MODEL"])(
  "%s is named where it holds the model",
  async (name) => {
    const { server } = await claude();
    const id = "anthropic/claude-3-sonnet-20240229";
    const access = { ANTHROPIC_API_KEY: server.apiKey, ANTHROPIC_BASE_URL: server.url };
    const config = configOf({ ...access, [name]: id, MODEL_PRICES: `${id}=0` });
    const { fix } = await checkModel(modelSettings(config, id, fetch));
    expect(fix).toContain(`Change ${name}. Use one of: anthropic/claude-`);
  },
);

test("a server that lists no models leaves the setting to be named", async () => {
  const { server, ask } = await relay("gone");
  server.script({ error: { status: 404, message: "No such model." } });
  await expect(ask()).rejects.toMatchObject({ reason: "Correct MODEL. No such model." });
});

async function speech(shutdownDate: string | null) {
  const { env, script } = await startSpeechServer({ shutdownDate });
  const config = configOf({ ...env, ANTHROPIC_API_KEY: "sk-test" });
  return { script, settings: modelSettings(config, env.TRANSCRIBE_MODEL, fetch) };
}

test.each([
  ["2999-02-26", "warning", "2999-02-26"],
  ["2020-02-26", "failure", "retired"],
])("a shutdown date of %s is a %s", async (date, status, words) => {
  expect(await checkSpeechModel((await speech(date)).settings)).toEqual({
    status,
    detail: expect.stringContaining(words),
    fix: "Change TRANSCRIBE_MODEL. Use one of: speech/gpt-transcribe.",
  });
});

test("a speech model that is gone names the others", async () => {
  const model = connectSpeechModel({ ...(await speech(null)).settings, name: "whisper-1" });
  const audio = { bytes: Buffer.from("OggS"), ending: "ogg", seconds: 1 };
  await expect(model.transcribe(audio, new AbortController().signal)).rejects.toMatchObject({
    reason: expect.stringMatching(/^Set TRANSCRIBE_MODEL to one of: speech\/gpt-transcribe/),
  });
});

test("OpenRouter's speech models are found in a list of their own", async () => {
  const fetch: typeof globalThis.fetch = async (url) => {
    const { pathname, searchParams } = new URL(String(url));
    if (pathname.endsWith("/transcriptions")) return Response.json({ error: "No file." }, { status: 400 });
    const isForSpeech = searchParams.get("output_modalities") === "transcription";
    return Response.json({ data: [{ id: isForSpeech ? "openai/gpt-transcribe" : "openai/gpt-6-luna" }] });
  };
  const id = "openrouter/openai/gpt-transcribe";
  const keys = { ANTHROPIC_API_KEY: "sk-test", OPENROUTER_API_KEY: "sk-test" };
  const config = configOf({ ...keys, TRANSCRIBE_MODEL: id, MODEL_PRICES: `${id}=0.0045/min` });
  expect(await checkSpeechModel(modelSettings(config, id, fetch))).toMatchObject({ status: "ok" });
});
