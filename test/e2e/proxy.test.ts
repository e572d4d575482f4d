import { expect, onTestFinished, test } from "vitest";
import { portOf, startProxy } from "../cli/setup/loopback.js";
import { startOpenMeteoServer } from "../support/open-meteo-server.js";
import { startOpenAiServer } from "../support/openai-server.js";
import { setStage } from "../support/stage.js";

test("the built program sends everything through the proxy, but for what NO_PROXY names", async () => {
  const [{ discord, claude, start }, deepseek, forecast, geocoding, { proxy, ports, url }] =
    await Promise.all([
      setStage(),
      startOpenAiServer(),
      startOpenMeteoServer(),
      startOpenMeteoServer(),
      startProxy(),
    ]);
  onTestFinished(
    async () => void (await Promise.all([deepseek, forecast, geocoding].map((each) => each.close()))),
  );

  // Discord has one port for everything, so what went through is told from the bytes.
  let carried = "";
  proxy.server.on("connect", (_, socket) => {
    socket.pause().on("data", (chunk: Buffer) => {
      carried += chunk.toString("latin1");
    });
  });

  const program = await start({
    HTTPS_PROXY: url,
    NO_PROXY: new URL(geocoding.url).host,
    OPENAI_BASE_URL: deepseek.url,
    OPENAI_API_KEY: deepseek.apiKey,
    MODEL_CHOICES: "openai/deepseek-flash",
    OPEN_METEO_URL: forecast.url,
    OPEN_METEO_GEOCODING_URL: geocoding.url,
  });

  claude.script({ calls: [{ name: "get_weather", input: { city: "北京" } }] }, "北京晴。");
  const question = discord.ask("天气如何？", { files: [{ name: "plan.txt", content: "明天去长城" }] });
  expect((await discord.answerTo(question)).content).toContain("北京晴。");
  expect(claude.requests[0]?.allText).toContain("明天去长城");
  expect(claude.requests[1]?.toolResults).toMatchObject([{ isError: false }]);

  await discord.command("model", { name: "openai/deepseek-flash" }, { user: discord.owner });
  deepseek.script("From DeepSeek.");
  expect((await discord.answerTo(discord.ask("And you?"))).content).toBe("From DeepSeek.");

  expect(new Set(ports)).toEqual(
    new Set([discord, claude, deepseek, forecast].map((each) => portOf(each.url))),
  );
  expect(geocoding.requests).not.toEqual([]);
  for (const request of [
    /upgrade: websocket/i,
    /GET \/api\/v10\/gateway\/bot/,
    /POST \/api\/v10\/channels\/\d+\/messages/,
    /POST \/api\/v10\/interactions\//,
    /GET \/attachments\/\S+plan\.txt/,
    /POST \/v1\/messages/,
    /POST \S*\/chat\/completions/,
    /GET \/v1\/forecast/,
  ])
    expect(carried).toMatch(request);

  expect(await program.kill("SIGTERM")).toBe(0);
  expect(program.output.stdout + program.output.stderr).not.toContain("hush");
  expect(deepseek.violations).toEqual([]);
});
