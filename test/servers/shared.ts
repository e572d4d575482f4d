import { expect, onTestFinished, test } from "vitest";
import { startDiscordServer } from "../support/discord/server.js";
import { scratchFolder } from "../support/folder.js";
import { PNG } from "../support/picture.js";
import { launch, READY, run } from "../support/program.js";
import type { RealServer } from "./servers.js";
import { AFTER_TOOL, ANSWER, CUES } from "./tiny-model.js";

export const PROTOCOLS = ["openai", "anthropic", "responses"] as const;

export type Settings = Record<string, string>;

/** A dollar for a million tokens of any kind, so that the cost counts them. */
export function settingsFor(server: RealServer, protocol: string, model = "tiny"): Settings {
  const prefix = server.provider.toUpperCase();
  return {
    MODEL_PROVIDER: server.provider,
    [`${prefix}_BASE_URL`]: protocol === "anthropic" ? server.url : `${server.url}/v1`,
    [`${prefix}_PROTOCOL`]: protocol,
    MODEL: model,
    MODEL_PRICES: `${model}=1/1/1/1`,
    MAX_OUTPUT_TOKENS: "200",
    BOT_LANGUAGE: "en",
  };
}

/** The built program, in a folder of its own. */
export function installBot(env: Settings) {
  const cwd = scratchFolder();
  const command = (args: string[], input = "") => run(args, { cwd, env, input });
  return {
    command,
    /** What `liaobot chat` prints for these lines. */
    async chat(...lines: string[]) {
      const { code, stdout, stderr } = await command(["chat"], lines.join("\n"));
      expect([code, stderr]).toEqual([0, ""]);
      return stdout.trim();
    },
  };
}

/** The tokens of each model call in a printed trace. */
export function usageIn(printed: string) {
  const count = (figure = "0") => Number(figure.replaceAll(",", ""));
  return [...printed.matchAll(/Step \d+.*? ([\d,]+) tokens in(?: \(([\d,]+) cached\))?, ([\d,]+) out/g)].map(
    ([, input, cached, output]) => ({ input: count(input), cached: count(cached), output: count(output) }),
  );
}

/** What must hold on every server and protocol. */
export function behavesAsAnyServer(settings: () => Settings, { reportsCache }: { reportsCache: boolean }) {
  test("answers, runs a tool, hides thinking, marks a cut-off answer, and charges what was counted", async () => {
    const bot = installBot({ ...settings(), MODEL_EFFORT: "high" });
    const printed = await bot.chat("/trace full", "你好", `What is ${CUES.call}`, CUES.think, CUES.ramble);
    const answers = printed.split("\n").filter((line) => line.includes(ANSWER) || line.includes(AFTER_TOOL));
    expect(answers).toEqual([ANSWER, AFTER_TOOL, ANSWER]);
    expect(printed).toMatch(/✓ `calculate`.*42/);
    expect(printed).not.toMatch(/think>|tool_call>/);
    expect(printed).toMatch(/and on;\s+⚠️ The answer reached the length limit/);

    // The model's tokens are known: a byte each for the answer, and one to end. No estimate would match.
    const usage = usageIn(printed);
    expect(usage.map(({ output }) => output)).toEqual([15, 3, 2, 18, 200]);
    const [first, second] = usage;
    expect(second?.input).toBeGreaterThan(first?.input ?? Infinity);
    if (reportsCache) expect(second?.cached).toBeGreaterThan(0.95 * (first?.input ?? Infinity));
    else expect(second?.cached).toBe(0);

    const { cost } = JSON.parse((await bot.command(["stats", "--json"])).stdout);
    const tokens = usage.reduce((sum, { input, output }) => sum + input + output, 0);
    expect(cost.dollars * 1e6).toBeCloseTo(tokens, 0);
  });

  test("passes doctor --live, which finds the context too small for the default window", async () => {
    const { stdout } = await installBot(settings()).command(["doctor", "--live"]);
    expect(stdout).toMatch(/✓.*(has tiny|tiny is available)/);
    expect(stdout).toMatch(/Tools: the model called the tool.*Follow-up: the server took.*Usage: reported/s);
    expect(stdout).toContain("Images: the server takes none");
    expect(stdout).toContain(reportsCache ? "tokens were read from it" : "no reads were reported");
    expect(stdout).toContain("Context: 12,288 tokens, fewer than");
  });

  test("streams a draft to Discord, frees the server on /stop, and names a picture that was not seen", async () => {
    const discord = await startDiscordServer();
    const env = { ...settings(), ...discord.env, HTTP_PORT: "off", MAX_OUTPUT_TOKENS: "100000" };
    const bot = launch(["start"], { cwd: scratchFolder(), env });
    onTestFinished(async () => {
      await bot.kill();
      await discord.close();
    });
    await bot.printed(READY);

    const question = discord.ask(CUES.ramble);
    await expect.poll(() => discord.repliesTo(question)[0]?.content).toContain("and on");
    await discord.command("stop");
    await expect
      .poll(() =>
        discord
          .botMessages()
          .map(({ content }) => content)
          .join(),
      )
      .toContain("Stopped");
    // Both servers run one request at a time.
    const next = discord.ask("Hello", {
      channel: discord.addChannel(),
      files: [{ name: "dot.png", content: PNG }],
    });
    expect((await discord.answerTo(next, 30_000)).content).toMatch(new RegExp(`^${ANSWER}.*dot\\.png`, "s"));
    expect(discord.violations).toEqual([]);
  });
}
