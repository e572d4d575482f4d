import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";

export const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** Under vitest only: benchmarks measure the program as an operator starts it. */
const QUICK_START = process.env.VITEST
  ? ["--min-semi-space-size=16", "--require", fileURLToPath(new URL("quick-start.cjs", import.meta.url))]
  : [];

export interface Launch {
  cwd: string;
  /** The whole environment, but for PATH: nothing of the developer's own settings gets in. */
  env?: Record<string, string | undefined>;
  /** Written to standard input, which is then closed. */
  input?: string;
  nodeArguments?: string[];
  /** Another program to run in place of ours. */
  main?: string;
}

/** Starts the built program. It does not depend on vitest, so benchmarks use it too. */
export function launch(args: string[], { cwd, env, input, nodeArguments = [], main = MAIN }: Launch) {
  const child = spawn(process.execPath, [...QUICK_START, ...nodeArguments, main, ...args], {
    cwd,
    env: { PATH: process.env.PATH, TZ: "UTC", ...env },
  });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (chunk: string) => {
      output[stream] += chunk;
    });
  }
  child.stdin.on("error", () => {});
  if (input !== undefined) child.stdin.end(input);
  const exited = new Promise<number | null>((resolve) => child.on("close", resolve));

  return {
    child,
    output,
    exited,
    /** The structured log so far. */
    logs: (): Record<string, unknown>[] =>
      output.stdout
        .split("\n")
        .slice(0, -1)
        .filter((line) => line.startsWith("{"))
        .map((line) => JSON.parse(line)),

    /** Resolves once standard output holds `text`. Rejects if the program ends first. */
    async printed(text: string) {
      for (let waited = 0; !output.stdout.includes(text); waited += 10) {
        const hasEnded = child.exitCode !== null || child.signalCode !== null;
        if (hasEnded || waited > 25_000)
          throw new Error(`"${text}" was not printed.\n${output.stdout}\n${output.stderr}`);
        await new Promise((resolve) => setTimeout(resolve, 10));
      }
    },

    kill(signal: NodeJS.Signals = "SIGKILL") {
      child.kill(signal);
      return exited;
    },
  };
}

export type Program = ReturnType<typeof launch>;

/** What `liaobot start` logs when a platform is connected and served. */
export const READY = '"msg":"ready"';

/** Runs the built program to its end. */
export async function run(args: string[], options: Launch) {
  const program = launch(args, { input: "", ...options });
  return { code: await program.exited, ...program.output };
}
