import { expect, test, vi } from "vitest";
import { runCheck } from "../../../src/cli/setup/checks.js";
import { redactor } from "../../../src/cli/setup/redact.js";

const check = { title: "Model", dependsOn: ["OPENAI_BASE_URL"] };

test("a check that hangs or throws is a failure with a fix", async () => {
  const fix = expect.stringContaining("OPENAI_BASE_URL");
  expect(await runCheck({ ...check, limitMs: 20, run: () => new Promise(() => {}) }, [])).toEqual([
    { status: "failure", detail: expect.stringContaining("no answer"), fix },
  ]);
  expect(await runCheck({ ...check, run: () => Promise.reject(new Error("Broken.")) }, [])).toEqual([
    { status: "failure", detail: "Broken.", fix },
  ]);
});

test("a wrong address stops the check, so the key does not go to the default server", async () => {
  const run = vi.fn();
  expect(await runCheck({ ...check, run }, ["OPENAI_BASE_URL"])).toMatchObject([{ detail: "Not checked." }]);
  expect(run).not.toHaveBeenCalled();
});

test("secrets and terminal commands are taken out of findings", () => {
  const redact = redactor({
    DISCORD_TOKEN: "Bot abcd.efgh",
    DATABASE_URL: "postgres://me:pass%40word@db/liaobot",
    OPENAI_API_KEY: "a",
    FEISHU_APP_SECRET: "feishu-hush",
    QQ_APP_SECRET: "tencent-hush",
  });
  expect(redact("feishu-hush tencent-hush")).toBe("[hidden] [hidden]");
  expect(redact("a abcd.efgh pass@word pass%40word\n\u001b[2J")).toBe("a [hidden] [hidden] [hidden]\n [2J");
});
