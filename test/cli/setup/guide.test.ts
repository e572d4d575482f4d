import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { chooseProvider } from "../../../src/cli/setup/choose-provider.js";
import { Interview } from "../../../src/cli/setup/interview.js";
import { saveSettings } from "../../../src/cli/setup/save.js";
import { SETUP } from "../../../src/cli/setup/texts.js";
import { encode } from "../../support/encode.js";
import { scratchFolder } from "../../support/folder.js";
import { startOpenAiServer } from "../../support/openai-server.js";
import { startTelegramServer } from "../../support/telegram/server.js";
import { portOf, startDeadEnd, startProxy } from "./loopback.js";

import { ENTER, operator, setUp } from "./operator.js";

async function compatibleServer(flavour: "deepseek" | "ollama", models?: string[]) {
  const server = await startOpenAiServer({ flavour, models });
  onTestFinished(() => server.close());
  return server;
}

test("Discord and Claude, in Chinese, with a wrong token and a wrong key first", async () => {
  const { cwd, path, discord, claude, run } = await setUp();
  const { isReady, screen, saved } = await run([
    ...["zh-CN", ENTER, ENTER, "有 空格", "wrong", ENTER, `Bot ${discord.token}`],
    ...[ENTER, "wrong", ENTER, ENTER, ENTER, claude.apiKey, ENTER],
  ]);
  expect(isReady).toBe(true);
  expect(saved).toMatchObject({ DISCORD_TOKEN: discord.token, ANTHROPIC_API_KEY: claude.apiKey });
  expect(screen).toMatch(
    /必须填写.*重新复制.*检查未通过：Discord.*检查未通过：模型.*oauth2\/authorize.*设置完成/s,
  );
  expect(screen).not.toMatch(new RegExp(`${discord.token}|${claude.apiKey}`));
  expect(saved.ALLOW_DMS).toBeUndefined();
  expect(statSync(path).mode & 0o777).toBe(0o600);

  const again = await run(["zh-TW", ENTER, ENTER, ENTER, ENTER, ENTER]);
  expect(again.screen).toContain("設定沒有變更");
  expect(readdirSync(cwd)).toEqual([".env"]);
});

test("Telegram alone, through the proxy, with a wrong token first", async () => {
  const [{ claude, run }, telegram, proxy] = await Promise.all([
    setUp(),
    startTelegramServer(),
    startProxy(),
  ]);
  onTestFinished(() => telegram.close());
  const { TELEGRAM_TOKEN, TELEGRAM_API_URL } = telegram.env;
  const answers = ["en", "Telegram", "1:wrong", ENTER, TELEGRAM_TOKEN, ENTER, claude.apiKey, ENTER];
  const { isReady, screen, saved } = await run(answers, { TELEGRAM_API_URL, HTTPS_PROXY: proxy.url });
  expect(isReady).toBe(true);
  expect(saved.TELEGRAM_TOKEN).toBe(TELEGRAM_TOKEN);
  expect(screen).toMatch(/check of Telegram failed.*Find the bot on Telegram:\nhttps:\/\/t\.me\//s);
  expect(proxy.ports).toContain(portOf(TELEGRAM_API_URL));
  expect(telegram.violations).toEqual([]);
});

test("offers to read links, and keeps that choice on Enter", async () => {
  const { discord, claude, run } = await setUp();
  const first = await run(["zh-CN", ENTER, discord.token, ENTER, claude.apiKey, ENTER, "on"]);
  expect(first.screen).toContain("读取成员发来的链接");
  expect((await run(["en", ...Array(6).fill(ENTER)])).saved.READ_LINKS).toBe("on");
});

test("asks for the time zone and the operator, states the budgets, and keeps both on Enter", async () => {
  const { path, discord, claude, run } = await setUp();
  const access = [ENTER, discord.token, ENTER, claude.apiKey, ENTER, ENTER];
  const { screen, saved } = await run(["zh-CN", ...access, "CST", "北京", "@mei", "１２３，telegram:45"]);
  expect(saved).toMatchObject({ TIMEZONE: "Asia/Shanghai", OPERATOR_IDS: "123,telegram:45" });
  expect(screen).toMatch(/明确的时区.*告警.*复制用户 ID.*不是用户名.*\$1\.00.*\$20\.00.*Asia\/Shanghai/s);

  const again = await run(["en", ...Array(8).fill(ENTER)], { TOTAL_DAILY_USD: "off" });
  expect(again.screen).toMatch(/together any amount.*Nothing has changed/s);

  writeFileSync(path, readFileSync(path, "utf8").replace("Asia/Shanghai", "Nowhere"));
  expect((await run(["en", ...Array(8).fill(ENTER)])).isReady).toBe(true);
});

test("Ctrl-C at a late question writes nothing", async () => {
  const { cwd, discord, claude, run } = await setUp();
  await expect(run(["en", ENTER, discord.token, ENTER, claude.apiKey])).rejects.toThrow("Ctrl-C");
  expect(readdirSync(cwd)).toEqual([]);
});

test("a working proxy replaces a dead one, and a local Ollama stays clear of it", async () => {
  const [{ path, discord, run }, ollama, proxy] = await Promise.all([
    setUp(),
    compatibleServer("ollama"),
    startProxy(),
  ]);
  writeFileSync(path, `HTTPS_PROXY=${await startDeadEnd()}\nOLLAMA_API_KEY=for-another-server\n`);
  const { isReady, screen, saved } = await run([
    ...["en", ENTER, discord.token, "retry", ENTER, "socks5://a:1", proxy.url],
    ...["ollama", ollama.url, ENTER, ENTER],
  ]);
  expect(isReady).toBe(true);
  expect(screen).toMatch(/no connection to Discord.*SOCKS.*Checked Discord.*OLLAMA_CONTEXT_LENGTH/s);
  expect(screen).not.toContain("hush");
  expect(saved).toMatchObject({
    HTTPS_PROXY: proxy.url,
    NO_PROXY: new URL(ollama.url).host,
    MODEL_PRICES: "ollama/qwen3:8b=0",
  });
  expect(saved.OLLAMA_API_KEY).toBeUndefined();
  expect(new Set(proxy.ports)).toEqual(new Set([portOf(discord.url)]));
});

test("both platforms, one of them unchecked, and a model that has no price", async () => {
  const [{ path, discord, run }, server] = await Promise.all([
    setUp(),
    compatibleServer("deepseek", ["mine"]),
  ]);
  writeFileSync(path, "MODEL_PRICES=older=1/2\n");
  const { isReady, screen, saved } = await run(
    [
      ...["en", "several", "yes", "yes", "no", "no", ENTER, "123456:abcdefgh", "skip"],
      ...[
        "other",
        "中转",
        "deepseek",
        "My-Relay",
        "no address",
        server.url,
        ENTER,
        server.apiKey,
        "mine",
        "cheap",
        "$0.5 / $1.5",
      ],
    ],
    { DISCORD_TOKEN: discord.token, TELEGRAM_API_URL: await startDeadEnd() },
  );
  expect(isReady).toBe(true);
  expect(screen).toContain("The link for Telegram is printed once");
  expect(saved).toEqual({
    TELEGRAM_TOKEN: "123456:abcdefgh",
    MODEL_PROVIDER: "my-relay",
    MY_RELAY_BASE_URL: server.url,
    MY_RELAY_API_KEY: server.apiKey,
    MODEL: "mine",
    MODEL_PRICES: "older=1/2,my-relay/mine=0.5/1.5",
  });
});

test("DeepSeek needs no price; an overriding variable and a remaining fault are named", async () => {
  const [{ path, discord, run }, server] = await Promise.all([setUp(), compatibleServer("deepseek")]);
  writeFileSync(path, "MAX_STEPS=many\n");
  const answers = ["en", ENTER, discord.token, "deepseek", server.apiKey, ENTER];
  const { isReady, screen, saved } = await run(answers, {
    DISCORD_TOKEN: "stale",
    DEEPSEEK_BASE_URL: server.url,
  });
  expect(isReady).toBe(false);
  expect(saved.MODEL).toBe("deepseek-flash");
  expect(screen).toMatch(/DISCORD_TOKEN is also set in the environment.*MAX_STEPS must be/s);
});

test("the models that the key can use are listed, without those that cannot chat", async () => {
  const models = ["kimi-k3", "text-embedding-v4", "kimi-k2.6", "bad\u001b[2Jname"];
  const [{ discord, run }, server] = await Promise.all([setUp(), compatibleServer("deepseek", models)]);
  const answers = ["zh-CN", ENTER, discord.token, "moonshot", server.apiKey, "kimi-k3"];
  const { isReady, screen, saved } = await run(answers, { MOONSHOT_BASE_URL: server.url });
  expect(isReady).toBe(true);
  expect(screen).toContain("使用哪个模型？\nkimi-k3\nkimi-k2.6\n手动输入其他名称");
  expect(saved).toMatchObject({ MODEL_PROVIDER: "moonshot", MODEL: "kimi-k3" });
  expect(saved.MODEL_PRICES).toBeUndefined();
});

test("Enter at every question leaves a set-up with OPENAI_BASE_URL as it is", async () => {
  const [{ path, discord, run }, server] = await Promise.all([setUp(), compatibleServer("deepseek")]);
  const access = `OPENAI_BASE_URL=${server.url}\nOPENAI_API_KEY=${server.apiKey}`;
  writeFileSync(
    path,
    `DISCORD_TOKEN=${discord.token}\nMODEL_PROVIDER=openai\n${access}\nMODEL=deepseek-v4-flash\n`,
  );
  const { screen } = await run(["en", ...Array(8).fill(ENTER)]);
  expect(screen).toContain("Nothing has changed");
});

// These stop before the first request, which would go to the real address.
test.each([
  [{}, ["moonshot", "china", "key"], "https://api.moonshot.cn/v1", "key"],
  [{}, ["moonshot", "international", "key"], "https://api.moonshot.ai/v1", "key"],
  [{ ZAI_API_KEY: "z" }, ["zhipu", ENTER, ENTER], "https://api.z.ai/api/paas/v4", "z"],
  [{ ZAI_API_KEY: "z" }, ["zhipu", "china", ENTER, "cn"], "https://open.bigmodel.cn/api/paas/v4", "cn"],
  [
    { ZHIPU_BASE_URL: "https://api.z.ai/api/coding/paas/v4" },
    ["zhipu", ENTER, "key"],
    "https://api.z.ai/api/coding/paas/v4",
    "key",
  ],
  [
    { OPENAI_BASE_URL: "https://relay.example/v1", OPENAI_API_KEY: "old" },
    ["openai", "official", ENTER, "new"],
    "https://api.openai.com/v1",
    "new",
  ],
  [{}, ["gemini", ENTER, "key"], "https://generativelanguage.googleapis.com/v1beta/openai", "key"],
])("with %j, the answers %j lead to %s", async (before, answers, baseUrl, apiKey) => {
  const interview = new Interview(operator(answers).prompts, SETUP.en, before, {});
  await chooseProvider(interview);
  expect(answers).toEqual([]);
  expect([...interview.config.providers.values()]).toMatchObject([{ baseUrl, apiKey }]);
});

test("saving keeps the other lines, a link, and every earlier file byte for byte", () => {
  const folder = scratchFolder();
  const path = join(folder, ".env");
  const original = encode("\uFEFF# 我的设置\r\nMODEL=old # mine\r\nOTHER = 'x'\r\n", "utf-16le");
  writeFileSync(join(folder, "real"), original, { mode: 0o644 });
  symlinkSync("real", path);

  expect(saveSettings(path, { MODEL: "new" })).toBe(`${path}.backup`);
  expect(saveSettings(path, { DISCORD_TOKEN: "t" })).toBe(`${path}.backup-2`);
  expect(readFileSync(path, "utf8")).toBe("# 我的设置\nMODEL=new # mine\nOTHER = 'x'\nDISCORD_TOKEN=t\n");
  expect(readFileSync(`${path}.backup`)).toEqual(original);
  expect(lstatSync(path).isSymbolicLink()).toBe(true);
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual(
    Array(4).fill(0o600),
  );
  expect(() => saveSettings(join(folder, "absent", ".env"), { A: "a" })).toThrow("cannot be written");
});
