import { type ChildProcess, fork } from "node:child_process";
import { Limiter } from "../base/flow/limiter.js";
import { SECOND } from "../base/time/clock.js";
import type { PagesRequest } from "./pages.js";
import type { Pages, Parsed, ParseReply, ParseRequest, RecordingRequest } from "./parser-process.js";
import { type Inspection, type Recording, type Refused, refused } from "./problem.js";

/** Who a file is parsed for. */
export interface Requester {
  /** Senders take turns in the queue for a parser. */
  sender?: string | undefined;
  /** Kills the parser, and rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
}

type ResultOf<Request> = Request extends RecordingRequest
  ? Recording | Refused
  : Request extends PagesRequest
    ? Pages | Refused
    : Inspection;

const CONCURRENCY = 2;
const IDLE_MS = SECOND;
/** The path leads to the compiled file from both src/ and dist/. */
const PROGRAM = new URL("../../dist/files/parser-process.js", import.meta.url);

/** No sender gets both processes. The queue is short, as each caller reads only a few files at once. */
const slots = new Limiter({ concurrency: CONCURRENCY, perMinute: Infinity, shareFactor: 1 });
/** Processes between two documents, each with the timer that will end it. */
const idle = new Map<ChildProcess, NodeJS.Timeout>();

/**
 * Parses in another process. A thread would not do: its limits do not cover buffers, which is where a
 * compression bomb unpacks, and its crash can kill the bot.
 */
export function parseInIsolation<Request extends ParseRequest>(
  request: Request,
  timeoutMs: number,
  { sender = "", signal = new AbortController().signal }: Requester = {},
): Promise<ResultOf<Request>> {
  const parsed = slots.run(sender, signal, () => ask(takeProcess(), request, timeoutMs, signal));
  return parsed as Promise<ResultOf<Request>>;
}

function takeProcess(): ChildProcess {
  for (const [child, timer] of idle) {
    idle.delete(child);
    clearTimeout(timer);
    if (child.connected) return child;
  }
  const child = fork(PROGRAM, [String(process.pid)], {
    env: {},
    execArgv: [],
    serialization: "advanced",
    stdio: "ignore",
  });
  // Only a running request's timer keeps the bot alive.
  child.unref();
  child.channel?.unref();
  return child;
}

function keepIdle(child: ChildProcess): void {
  const retire = (): void => {
    idle.delete(child);
    child.kill("SIGKILL");
  };
  idle.set(child, setTimeout(retire, IDLE_MS).unref());
}

function ask(
  child: ChildProcess,
  request: ParseRequest,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<Parsed> {
  return new Promise((resolve) => {
    const finish = ({ extraction, isReusable }: ParseReply): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", onError);
      child.off("message", finish).off("exit", onExit).off("error", onError);
      if (isReusable) keepIdle(child);
      else child.on("error", () => undefined).kill("SIGKILL");
      resolve(extraction);
    };
    const onError = (): void => finish({ extraction: refused("unreadable"), isReusable: false });
    const onLimit = (): void => finish({ extraction: refused("too_large"), isReusable: false });
    const onExit = (_code: number | null, killedBy: string | null): void =>
      killedBy ? onLimit() : onError();
    const timer = setTimeout(onLimit, timeoutMs);
    signal.addEventListener("abort", onError);
    child.on("message", finish).on("exit", onExit).on("error", onError);
    // A process that could not be started has no channel, and reports that as an error event.
    if (child.connected) child.send(request);
  });
}
