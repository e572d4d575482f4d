import { expect, onTestFinished } from "vitest";
import { startAnthropicServer } from "./anthropic-server.js";
import { type DiscordOptions, startDiscordServer } from "./discord/server.js";
import { scratchFolder } from "./folder.js";
import { launch, type Program, READY } from "./program.js";

/** The stand-ins for Discord and Claude, and a folder, for one test of the built program. */
export async function setStage(discordOptions?: DiscordOptions) {
  const cwd = scratchFolder();
  const [discord, claude] = await Promise.all([startDiscordServer(discordOptions), startAnthropicServer()]);
  const env = {
    ...discord.env,
    ANTHROPIC_API_KEY: claude.apiKey,
    ANTHROPIC_BASE_URL: claude.url,
    HTTP_PORT: "off",
  };
  const programs: Program[] = [];
  onTestFinished(async () => {
    await Promise.all(programs.map((program) => program.kill()));
    await Promise.all([discord.close(), claude.close()]);
    expect([...discord.violations, ...claude.violations]).toEqual([]);
  });

  /** Runs a subcommand, which is killed after the test. */
  const spawn = (args: string[], settings: Record<string, string | undefined> = {}, input?: string) => {
    const program = launch(args, { cwd, env: { ...env, ...settings }, input });
    programs.push(program);
    return program;
  };

  /** Runs `liaobot start` until it is ready. */
  const start = async (settings: Record<string, string | undefined> = {}) => {
    const program = spawn(["start"], settings);
    await program.printed(READY);
    return program;
  };

  return { cwd, env, discord, claude, spawn, start };
}
