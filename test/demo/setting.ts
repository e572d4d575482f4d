import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { styleText } from "node:util";
import { startAnthropicServer } from "../support/anthropic-server.js";
import { type Launch, run } from "../support/program.js";

/** Time to read a scene before the next one scrolls it away. */
const PAUSE_MS = 2000;

export interface Setting extends Launch {
  claude: Awaited<ReturnType<typeof startAnthropicServer>>;
  /** Runs a subcommand to its end, and gives what it printed. */
  liaobot(args: string[], input?: string): Promise<string>;
}

/** Gives one part of the demo a scripted model and a folder of its own. */
export async function inSetting(show: (setting: Setting) => Promise<void>) {
  const claude = await startAnthropicServer();
  const cwd = mkdtempSync(join(tmpdir(), "liaobot-demo-"));
  const env = {
    ANTHROPIC_API_KEY: claude.apiKey,
    ANTHROPIC_BASE_URL: claude.url,
    TIMEZONE: "Asia/Shanghai",
    HTTP_PORT: "off",
    KNOWLEDGE_PACE_MS: "off",
  };
  const liaobot = async (args: string[], input = "") => {
    const { code, stdout, stderr } = await run(args, { cwd, env, input });
    if (code !== 0) throw new Error(stderr);
    return stdout;
  };
  try {
    await show({ claude, cwd, env, liaobot });
    if (claude.violations.length > 0) throw new Error(claude.violations.join("\n"));
  } finally {
    await claude.close();
    rmSync(cwd, { recursive: true, force: true });
  }
}

export function styled(style: "bold" | "dim" | "cyan", text: string) {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

export async function heading(english: string, chinese: string) {
  if (process.stdout.isTTY) await sleep(PAUSE_MS);
  console.log(styled("cyan", `\n── ${english}\n   ${chinese}\n`));
}
