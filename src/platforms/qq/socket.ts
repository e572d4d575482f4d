// One connection to QQ's gateway, from the handshake until it closes.
import WebSocket from "ws";
import { z } from "zod";
import { MEBIBYTE } from "../../base/bytes.js";
import type { Network } from "../../base/net/network.js";
import { MINUTE, SECOND } from "../../base/time/clock.js";

export const OP = {
  dispatch: 0,
  heartbeat: 1,
  identify: 2,
  resume: 6,
  reconnect: 7,
  invalidSession: 9,
  hello: 10,
} as const;

const LOGIN_TIMEOUT_MS = 20 * SECOND;
/** After an invalid session QQ closes the socket, with a code that says why. */
const CLOSE_GRACE_MS = SECOND;
const LARGEST_FRAME = 16 * MEBIBYTE;

const frameSchema = z.object({
  op: z.number(),
  s: z.number().optional().catch(undefined),
  t: z.string().catch(""),
  d: z.unknown().optional(),
});
const helloSchema = z.object({
  heartbeat_interval: z
    .number()
    .min(10)
    .max(10 * MINUTE),
});

export type Frame = z.infer<typeof frameSchema>;

interface Listener {
  /** The answer to QQ's hello. */
  login(): object;
  lastSeq(): number | null;
  /** Throwing drops the connection. */
  dispatch(frame: Frame): void;
  sessionIsInvalid(): void;
}

export class SocketClosed extends Error {
  override readonly name = "SocketClosed";

  constructor(
    readonly code: number,
    cause?: unknown,
  ) {
    super(`WebSocket ${code}`, { cause });
  }
}

function open(url: string, network: Network): WebSocket {
  // `ws` makes its request at once, so other sockets are never affected.
  const stopProxying = network.proxyWebSockets?.();
  try {
    return new WebSocket(url, { maxPayload: LARGEST_FRAME });
  } finally {
    stopProxying?.();
  }
}

/** Resolves, with no timer left, once the socket has closed for any reason. */
export function connect(
  url: string,
  network: Network,
  listener: Listener,
  stopped: AbortSignal,
): Promise<SocketClosed> {
  stopped.throwIfAborted();
  const socket = open(url, network);
  let fault: unknown;
  let hasHeard = true;
  let heartbeat: NodeJS.Timeout | undefined;
  const drop = (error?: unknown): void => {
    fault ??= error;
    socket.terminate();
  };
  const stop = (): void => drop();
  const timeOut = (): void => drop(new DOMException("The time ran out.", "TimeoutError"));
  let deadline = setTimeout(timeOut, LOGIN_TIMEOUT_MS);
  const beat = (): void => socket.send(JSON.stringify({ op: OP.heartbeat, d: listener.lastSeq() }));
  const beatIfAlive = (): void => {
    if (hasHeard) beat();
    else timeOut();
    hasHeard = false;
  };

  function read(frame: Frame): void {
    if (frame.op === OP.hello) {
      clearInterval(heartbeat);
      heartbeat = setInterval(beatIfAlive, helloSchema.parse(frame.d).heartbeat_interval);
      socket.send(JSON.stringify(listener.login()));
    } else if (frame.op === OP.dispatch) {
      if (frame.t === "READY" || frame.t === "RESUMED") clearTimeout(deadline);
      listener.dispatch(frame);
    } else if (frame.op === OP.invalidSession) {
      clearTimeout(deadline);
      deadline = setTimeout(drop, CLOSE_GRACE_MS);
      listener.sessionIsInvalid();
    } else if (frame.op === OP.heartbeat) beat();
    else if (frame.op === OP.reconnect) drop();
  }

  stopped.addEventListener("abort", stop);
  socket.on("error", drop).on("message", (data) => {
    // Frames that were already read keep coming after a drop.
    if (fault !== undefined || stopped.aborted) return;
    hasHeard = true;
    try {
      read(frameSchema.parse(JSON.parse(String(data))));
    } catch (error) {
      drop(error);
    }
  });
  return new Promise((resolve) => {
    socket.on("close", (code) => {
      clearTimeout(deadline);
      clearInterval(heartbeat);
      stopped.removeEventListener("abort", stop);
      resolve(new SocketClosed(code, fault));
    });
  });
}
