import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { NO_USAGE, type Usage } from "../../../src/models/messages.js";
import type {
  HttpError,
  ModelServer,
  RecordedRequest,
  Reply,
  RequestView,
  Responder,
  ScriptedCall,
  ServerOptions,
} from "./types.js";

/** The server-sent events of one reply. */
export interface Events {
  opening: string;
  /** Sent with the first chunk, after `firstTokenMs`. */
  beforeText: string;
  chunk(text: string): string;
  closing: string;
  overload: string;
  /** The reply as one JSON body, in place of all the above, if the request did not ask for a stream. */
  whole?: string | undefined;
}

/** What sets one provider's API apart. */
export interface Protocol<Body> {
  apiKey: string;
  basePath: string;
  chatPath: string;
  schema: z.ZodType<Body>;
  authorize(headers: IncomingHttpHeaders): void;
  get(path: string): unknown;
  view(body: Body): RequestView;
  /** Throws a Refusal for what the real service refuses. */
  validate(body: Body): void;
  /** Counts the prompt and updates the cache. */
  accept(body: Body): Usage;
  events(request: RecordedRequest<Body>, reply: Reply): Events;
  errorBody(error: HttpError): unknown;
}

export class Refusal extends Error {
  readonly error: HttpError;

  constructor(error: HttpError) {
    super(error.message);
    this.error = error;
  }
}

/** A refusal that a correct client never earns. */
export class Violation extends Refusal {
  constructor(message: string, status = 400) {
    super({ status, message });
  }
}

export function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Violation(message);
}

export const IMAGE_TOKENS = 1500;
const MAX_BODY_BYTES = 32_000_000;
const MAX_VIOLATIONS = 1000;

/** Four ASCII characters, or one Chinese character, to a token. */
export function countTokens(text: string): number {
  const wide = (Buffer.byteLength(text) - text.length) / 2;
  return Math.ceil(wide + (text.length - wide) / 4);
}

export function argumentsOf(call: ScriptedCall): string {
  return call.arguments ?? JSON.stringify(call.input ?? {});
}

export function cut(text: string, size: number): string[] {
  return text.match(new RegExp(`.{1,${size}}`, "gsu")) ?? [];
}

function chunksOf({ text = "", chunkSize = 16 }: Reply): string[] {
  return typeof text === "string" ? cut(text, chunkSize) : text;
}

function now(): number {
  return performance.timeOrigin + performance.now();
}

export async function startModelServer<Body>(
  protocol: Protocol<Body>,
  options: ServerOptions,
): Promise<ModelServer<Body>> {
  const requests: RecordedRequest<Body>[] = [];
  const violations: string[] = [];
  const script: (Reply | string | Responder<Body>)[] = [];
  let standing: Responder<Body> | undefined;

  async function chat(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const arrivedAt = now();
    const body = await readBody(incoming, protocol.schema);
    const request: RecordedRequest<Body> = {
      ...protocol.view(body),
      body,
      headers: incoming.headers,
      usage: NO_USAGE,
      arrivedAt,
      aborted: false,
    };
    if (options.record !== false) requests.push(request);
    response.on("close", () => {
      request.aborted = !response.writableEnded;
    });
    try {
      protocol.authorize(incoming.headers);
      protocol.validate(body);
      const next = script.shift() ?? standing;
      demand(next !== undefined, `No reply is scripted for: ${request.lastUserText.slice(-200)}`);
      const given = typeof next === "function" ? await next(request) : next;
      const reply = { ...options.defaults, ...(typeof given === "string" ? { text: given } : given) };
      if (reply.breakOff === "close") return void incoming.socket.end();
      if (reply.breakOff === "drop") return void incoming.socket.resetAndDestroy();
      if (reply.error) throw new Refusal(reply.error);
      const written = [reply.thinking || "", ...chunksOf(reply), ...(reply.calls ?? []).map(argumentsOf)];
      // The limit holds for each call to the model, and a server-side search is followed by another.
      const limit = request.maxTokens * (reply.search ? 2 : 1);
      const output = Math.min(limit, 1 + countTokens(written.join("")));
      request.usage = { ...protocol.accept(body), output, searches: reply.search ? 1 : 0, ...reply.usage };
      await stream(response, request, reply, protocol.events(request, reply));
    } catch (error) {
      request.status = error instanceof Refusal ? error.error.status : 500;
      throw error;
    }
  }

  async function route(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = decodeURIComponent(incoming.url?.split("?")[0] ?? "");
    if (incoming.method === "POST" && path === protocol.chatPath) return chat(incoming, response);
    protocol.authorize(incoming.headers);
    const found = incoming.method === "GET" ? protocol.get(path) : undefined;
    if (!found) throw new Refusal({ status: 404, message: `Not found: ${path}` });
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(found));
  }

  const server = createServer({ keepAliveTimeout: 60_000 }, (incoming, response) => {
    route(incoming, response).catch((thrown: unknown) => {
      // A client that dies in mid-request has broken no rule.
      if (incoming.readableAborted && !(thrown instanceof Refusal)) return;
      const refusal = thrown instanceof Refusal ? thrown : new Violation(`The script failed: ${thrown}`, 500);
      if (refusal instanceof Violation && violations.length < MAX_VIOLATIONS)
        violations.push(refusal.message);
      if (response.headersSent) return void response.destroy();
      const { status, retryAfter, body = protocol.errorBody(refusal.error) } = refusal.error;
      response.writeHead(status, {
        "content-type": typeof body === "string" ? "text/html" : "application/json",
        ...(retryAfter !== undefined && { "retry-after": String(retryAfter) }),
      });
      response.end(typeof body === "string" ? body : JSON.stringify(body));
    });
  });
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${protocol.basePath}`,
    apiKey: protocol.apiKey,
    requests,
    violations,
    script: (...replies) => void script.push(...replies),
    respondWith(responder) {
      standing = responder;
    },
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

async function readBody<Body>(incoming: IncomingMessage, schema: z.ZodType<Body>): Promise<Body> {
  const parts: Buffer[] = [];
  for await (const part of incoming) parts.push(part);
  const bytes = Buffer.concat(parts);
  if (bytes.length > MAX_BODY_BYTES) throw new Violation("Request exceeds the maximum size", 413);
  const text = bytes.toString();
  // JSON.stringify escapes a surrogate only when it stands alone.
  demand(!/(?<!\\)(\\\\)*\\ud[89a-f]/i.test(text), "The request body is not valid JSON: lone surrogate");
  const parsed = schema.safeParse(JSON.parse(text));
  if (!parsed.success) throw new Violation(z.prettifyError(parsed.error));
  return parsed.data;
}

async function stream(response: ServerResponse, request: RecordedRequest, reply: Reply, events: Events) {
  const pause = (ms: number) => sleep(ms, undefined, { ref: false });
  const chunks = chunksOf(reply);
  const holdAfter = Math.min(reply.holdAfter ?? chunks.length, chunks.length);
  request.status = 200;
  if (events.whole !== undefined) {
    await pause((reply.firstTokenMs ?? 0) + (reply.chunkMs ?? 0) * (chunks.length - 1));
    request.lastTokenAt = now();
    request.firstTokenAt = request.lastTokenAt;
    return void response.writeHead(200, { "content-type": "application/json" }).end(events.whole);
  }
  response.writeHead(200, { "content-type": "text/event-stream" }).write(events.opening);
  if (reply.firstTokenMs) await pause(reply.firstTokenMs);
  response.write(events.beforeText);
  for (const [index, chunk] of chunks.entries()) {
    if (reply.hold && index === holdAfter) await reply.hold;
    if (reply.chunkMs && index > 0) await pause(reply.chunkMs);
    if (request.aborted) return;
    response.write(events.chunk(chunk));
    request.lastTokenAt = now();
    request.firstTokenAt ??= request.lastTokenAt;
  }
  if (reply.hold && holdAfter === chunks.length) await reply.hold;
  if (reply.breakOff === "reset") return void response.write(": \n\n", () => response.destroy());
  if (reply.breakOff) return void response.end(reply.breakOff === "error" ? events.overload : "");
  if (chunks.length === 0 || reply.calls?.length) request.lastTokenAt = now();
  request.firstTokenAt ??= request.lastTokenAt;
  response.end(reply.closing ?? events.closing);
}
