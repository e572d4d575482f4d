import { mkdirSync, readdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { afterEach, expect, test } from "vitest";
import { findLauncher } from "../../src/base/command-line.js";
import { StartError } from "../../src/base/errors.js";
import type { Locale } from "../../src/base/locale/catalogue.js";
import { setOperatorLocale } from "../../src/base/locale/operator.js";
import { createLogger } from "../../src/base/log.js";
import { netTexts } from "../../src/base/net/texts.js";
import { scratchFolder } from "../support/folder.js";
import { run } from "../support/program.js";
import { setStage } from "../support/stage.js";
import { startDeadEnd } from "./setup/loopback.js";

afterEach(() => setOperatorLocale("en"));

test("a hint names the command that works where the operator is", () => {
  const home = realpathSync(scratchFolder());
  const place = (...parts: string[]) => {
    mkdirSync(dirname(join(home, ...parts)), { recursive: true });
    return join(home, ...parts);
  };
  const root = place("my bot");
  const main = place("my bot/dist/cli/main.js");
  writeFileSync(main, "");
  symlinkSync(main, place("bin/liaobot"));
  symlinkSync(main, place("project/node_modules/.bin/liaobot"));
  writeFileSync(place("other/liaobot"), "");
  const from = (cwd: string, ...path: string[]) =>
    findLauncher({ root, cwd: place(cwd), path: path.map((folder) => place(folder)).join(delimiter) });

  expect(from("my bot", "bin")).toBe("liaobot");
  expect(from("project", "project/node_modules/.bin")).toBe("npx liaobot");
  writeFileSync(place("my bot/scripts/ensure-built.mjs"), "");
  expect(from("my bot")).toBe("npm run liaobot --");
  expect(from(".", "other")).toBe(`node "${main}"`);
});

test("the log is plain on a terminal, and JSON elsewhere", () => {
  const logTo = (isTTY: boolean) => {
    const lines: string[] = [];
    const log = createLogger("info", { isTTY, write: (line) => void lines.push(line) });
    log.warn({ file: "a\u001b[2J.md", why: "too large", shards: [0] }, "skipped");
    return lines.join("");
  };
  expect(logTo(true)).toMatch(
    /^\d\d:\d\d:\d\d warn {2}skipped {2}file=a \[2J.md why="too large" shards=\[0]\n$/,
  );
  expect(JSON.parse(logTo(false))).toMatchObject({ level: "warn", msg: "skipped", shards: [0] });
});

// `init` chooses its next question by the setting that a fix names.
test("every translation names the settings and the values that its English names", async () => {
  const files = readdirSync("src", { recursive: true, encoding: "utf8" })
    .map((file) => resolve("src", file))
    .filter((file) => file.endsWith("texts.ts") && readFileSync(file, "utf8").includes("operatorCatalogue("));
  expect(files.length).toBeGreaterThan(10);
  for (const file of files) {
    const texts = Object.values<() => object>(await import(file)).find((one) => typeof one === "function");
    const namesIn = (locale: Locale) => {
      setOperatorLocale(locale);
      return Object.entries(texts?.() ?? {}).map(([key, entry]) => {
        const text = JSON.stringify(
          typeof entry === "function" ? entry("<A_A>", "<B_B>", "<C_C>", "<D_D>") : entry,
        );
        return [key, new Set(text.match(/[A-Z]+(_[A-Z]+)+|liaobot (doctor|init|chat|restore|search)/g))];
      });
    };
    expect(namesIn("zh-CN"), file).toEqual(namesIn("en"));
    expect(namesIn("zh-TW"), file).toEqual(namesIn("en"));
  }
});

test("a failed start is in English for the log, and in the operator's language for the operator", () => {
  setOperatorLocale("zh-CN");
  const error = new StartError(() => netTexts().timedOut);
  expect([error.message, error.forOperator, netTexts().timedOut]).toEqual(["timed out", "超时", "超时"]);
});

test("--help is in the operator's language, also when .env cannot be read", async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, ".env"), "BOT_LANGUAGE=zh-TW\n");
  expect((await run(["restore", "--help"], { cwd })).stdout).toMatch(/^用法：.*參數：.*再覆蓋.*顯示說明/s);
  writeFileSync(join(cwd, ".env"), Buffer.from([1, 0, 0, 0, 2]));
  expect(await run(["--help"], { cwd, env: { LANG: "zh_CN.UTF-8" } })).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/命令：.*搜索知识库/s),
  });
});

test("doctor and start speak BOT_LANGUAGE, or else the shell's language", async () => {
  const { cwd, spawn } = await setStage();
  mkdirSync(join(cwd, "knowledge"));
  writeFileSync(join(cwd, "knowledge", "a.odt"), "x");
  writeFileSync(join(cwd, "broken.json"), '{"mcpServers": {"a": {"command": 1}}}');
  const doctor = spawn(["doctor"], { LANG: "zh_CN.UTF-8", MAX_STEPS: "x", MCP_CONFIG: "broken.json" });
  const start = spawn(["start"], {
    LANG: "zh_CN.UTF-8",
    BOT_LANGUAGE: "zh-tw",
    DISCORD_API_URL: await startDeadEnd(),
  });
  expect(await Promise.all([doctor.exited, start.exited])).toEqual([2, 1]);
  for (const words of [
    "MAX_STEPS 的值应为",
    "可以写入",
    "权限齐全",
    "密钥有效",
    "请转换格式",
    "请改正 broken.json",
  ])
    expect(doctor.output.stdout).toContain(words);
  expect(doctor.output.stdout).not.toMatch(/\b[a-z]+ [a-z]+ [a-z]+\b/);
  expect(start.output.stderr).toContain("無法連線到 Discord");
});
