import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { vi } from "vitest";
import { freePort } from "../support/free-port.js";
import { GO_TEMPLATES, tinyModel } from "./tiny-model.js";

export interface RealServer {
  /** The name that an operator would give it. */
  provider: string;
  /** Without `/v1`. */
  url: string;
  stop(): Promise<void>;
}

/** The bot's instructions and tools take nearly half of this. Each digit is a token. */
export const CONTEXT_TOKENS = 12_288;

const INSTALLED = process.env.MODEL_SERVERS ?? "";
const LLAMA_SERVER = join(INSTALLED, "llama.cpp/bin/llama-server");
const OLLAMA = join(INSTALLED, "ollama/bin/ollama");

/** Serves the model as `tiny`. */
export async function startLlamaCpp(moreFlags = ""): Promise<RealServer> {
  const [home, port] = [homeWithModel(), await freePort()];
  const flags = `--model tiny.gguf --alias tiny --host 127.0.0.1 --port ${port} --ctx-size ${CONTEXT_TOKENS}`;
  const frugal = "--parallel 1 --threads 1 --offline";
  const server = await serve(LLAMA_SERVER, `${flags} ${frugal} ${moreFlags}`.trim().split(" "), {
    home,
    port,
    readyPath: "/health",
  });
  return { ...server, provider: "local" };
}

/** Serves the model as `tiny`, and as `no-tools` with a template that has no place for them. */
export async function startOllama(): Promise<RealServer> {
  const [home, port] = [homeWithModel(), await freePort()];
  const env = {
    OLLAMA_HOST: `127.0.0.1:${port}`,
    OLLAMA_NO_CLOUD: "1",
    OLLAMA_CONTEXT_LENGTH: String(CONTEXT_TOKENS),
  };
  const server = await serve(OLLAMA, ["serve"], { home, port, readyPath: "/api/version", env });
  const templates = { tiny: GO_TEMPLATES.withTools, "no-tools": GO_TEMPLATES.withoutTools };
  try {
    for (const [name, template] of Object.entries(templates)) {
      const modelfile = `FROM ./tiny.gguf\nPARAMETER num_thread 1\nTEMPLATE """${template}"""\n`;
      writeFileSync(join(home, "Modelfile"), modelfile);
      await promisify(execFile)(OLLAMA, ["create", name], {
        cwd: home,
        env: { HOME: home, ...env },
      });
    }
  } catch (error) {
    await server.stop();
    throw error;
  }
  return { ...server, provider: "ollama" };
}

function homeWithModel(): string {
  const home = mkdtempSync(join(tmpdir(), "liaobot-server-"));
  writeFileSync(join(home, "tiny.gguf"), tinyModel());
  return home;
}

interface Launch {
  home: string;
  port: number;
  readyPath: string;
  env?: Record<string, string>;
}

async function serve(program: string, args: string[], { home, port, readyPath, env }: Launch) {
  const child = spawn(program, args, {
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home, ...env },
    stdio: ["ignore", "ignore", "pipe"],
  });
  let log = "";
  child.stderr.on("data", (chunk) => {
    log = `${log}${chunk}`.slice(-4000);
  });
  await once(child, "spawn");
  const exited = once(child, "exit");
  const url = `http://127.0.0.1:${port}`;
  const stop = async () => {
    child.kill();
    await exited;
    rmSync(home, { recursive: true, force: true });
  };
  const isReady = () =>
    fetch(url + readyPath).then(
      ({ ok }) => ok,
      () => false,
    );
  await vi.waitUntil(isReady, { timeout: 60_000, interval: 50 }).catch(async () => {
    await stop();
    throw new Error(`${program} did not start:\n${log}`);
  });
  return { url, stop };
}
