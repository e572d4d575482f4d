import { once } from "node:events";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { portOf, startDeadEnd, startProxy } from "../cli/setup/loopback.js";
import { encode } from "../support/encode.js";
import { scratchFolder } from "../support/folder.js";
import { run } from "../support/program.js";
import { setStage } from "../support/stage.js";

test("every subcommand has --help, and a wrong call exits 2", async () => {
  const cwd = scratchFolder();
  const { stdout } = await run(["--help"], { cwd });
  const names = [...stdout.matchAll(/^ {2}(?!help)([a-z][a-z-]+)/gm)].map(([, name = ""]) => name);
  expect(names).toEqual(
    expect.arrayContaining(["start", "chat", "search", "init", "doctor", "stats", "backup", "restore"]),
  );
  for (const name of names) {
    const help = { code: 0, stdout: expect.stringContaining(`Usage: liaobot ${name}`) };
    expect(await run([name, "--help"], { cwd })).toMatchObject(help);
  }
  for (const args of [[], ["strat"], ["start", "--fast"], ["doctor", "extra"], ["restore"]])
    expect(await run(args, { cwd })).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringMatching(/help/),
    });
});

test("without a terminal, init gives advice and start names every fault", async () => {
  const cwd = scratchFolder();
  const [init, start] = await Promise.all([
    run(["init"], { cwd }),
    run(["start"], { cwd, env: { MAX_STEPS: "x" } }),
  ]);
  expect(init).toMatchObject({ code: 2, stderr: expect.stringContaining(".env.example") });
  expect(start).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/MAX_STEPS.*DISCORD_TOKEN.*ANTHROPIC_API_KEY/s),
  });
  expect(readdirSync(cwd)).toEqual([]);
});

test("doctor passes beside a running bot, with a .env from PowerShell and a proxy", async () => {
  const [{ cwd, discord, start, spawn }, proxy] = await Promise.all([setStage(), startProxy()]);
  writeFileSync(
    join(cwd, ".env"),
    encode(`\uFEFFexport DISCORD_TOKEN = "Bot ${discord.token}"\r\n`, "utf-16le"),
  );
  mkdirSync(join(cwd, "knowledge"));
  writeFileSync(join(cwd, "knowledge", "a.md"), "如何开发票");
  const bot = await start({ DISCORD_TOKEN: undefined });
  const doctor = spawn(["doctor"], { DISCORD_TOKEN: undefined, HTTPS_PROXY: proxy.url });
  expect(await doctor.exited, doctor.output.stdout).toBe(0);
  expect(doctor.output.stdout).toMatch(
    /in order.*proxy .* reaches.*Message Content.*1 of 1 servers.*key works.*1 file.*0 failure/s,
  );
  expect(proxy.ports).toContain(portOf(discord.url));
  expect(discord.identifies).toHaveLength(1);
  expect(await bot.kill("SIGTERM")).toBe(0);
});

test("doctor gives each failure its fix, prints no secret, and exits 1, or 2 for wrong settings", async () => {
  const [{ cwd, discord, spawn }, deadEnd] = await Promise.all([setStage(), startDeadEnd()]);
  discord.addGuild({ name: "Quiet", permissions: ["ViewChannel"] });
  writeFileSync(join(cwd, "mcp.json"), JSON.stringify({ mcpServers: { notes: { command: "./absent" } } }));
  writeFileSync(join(cwd, "tool.mjs"), 'throw new Error("refused " + process.env.ANTHROPIC_API_KEY);');
  const failing = spawn(["doctor"], {
    ANTHROPIC_API_KEY: "wrong-hush-key",
    TELEGRAM_TOKEN: "123456:hush-hush",
    TELEGRAM_API_URL: deadEnd,
    FALLBACK_MODEL: "openai/deepseek-flash",
    OPENAI_BASE_URL: deadEnd,
    TOOL_MODULES: "tool.mjs",
    DATA_DIR: "tool.mjs",
  });
  const unset = spawn(["doctor"], {
    DISCORD_TOKEN: "a hush",
    ANTHROPIC_API_KEY: undefined,
    ANTHROPIC_BASE_URL: undefined,
  });

  expect([await failing.exited, await unset.exited]).toEqual([1, 2]);
  const sections = failing.output.stdout.split(/\n(?=\S)/);
  expect(
    sections.filter((section) => /✗.*Fix: /s.test(section)).map((section) => section.split("\n")[0]),
  ).toEqual([
    "Storage",
    "Discord",
    "Telegram",
    "Model anthropic/claude-sonnet-5-6",
    "Model openai/deepseek-flash",
    "MCP servers",
    "Own tools",
  ]);
  expect(failing.output.stdout).toContain('In "Quiet" the bot lacks: Send Messages');
  expect(unset.output.stdout).toMatch(/ANTHROPIC_API_KEY is missing.*Storage.*Correct DISCORD_TOKEN first/s);
  expect(JSON.stringify([failing.output, unset.output])).not.toContain("hush");
});

test("health follows /healthz on HTTP_PORT, and passes when that is off", async () => {
  const statuses = [200, 503];
  const server = createServer((request, reply) =>
    reply.writeHead((request.url === "/healthz" && statuses.shift()) || 404).end(),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const port = (server.address() as AddressInfo).port;
  const cwd = scratchFolder();
  const codes = [];
  for (const HTTP_PORT of [port, port, portOf(await startDeadEnd()), "off"].map(String))
    codes.push((await run(["health"], { cwd, env: { HTTP_HOST: "0.0.0.0", HTTP_PORT } })).code);
  expect(codes).toEqual([0, 1, 1, 0]);
});
