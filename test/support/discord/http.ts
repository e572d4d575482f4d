// Everything around a route: the token, rate limits, injected faults and the file store.
import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Routes } from "./routes.js";
import { Refusal } from "./rules.js";
import type { World } from "./world.js";

export interface Fault {
  /** Tested against "POST /channels/123/messages". Default: sends and edits in channels. */
  match?: RegExp;
  /** Default: 1. */
  times?: number;
  /** An HTTP status, or "drop" to cut the connection. Without it the request succeeds. */
  status?: number | "drop";
  code?: number;
  retryAfterMs?: number;
  delayMs?: number;
  /** The request takes effect, and only its response is delayed or lost. */
  afterEffect?: boolean;
  location?: string;
}

interface Reply {
  status: number;
  body?: unknown;
  headers?: Record<string, string>;
}

const CHANNEL_WRITE = /^(?:POST|PATCH) \/channels\/(\d+)\/messages/;
const NEEDS_NO_TOKEN = /^\w+ \/(interactions|webhooks)\//;

function tooMany(retryAfterMs: number, global: boolean, headers = {}): Reply {
  return {
    status: 429,
    body: { message: "You are being rate limited.", retry_after: retryAfterMs / 1000, global },
    headers: {
      ...headers,
      "retry-after": String(Math.ceil(retryAfterMs / 1000)),
      "x-ratelimit-scope": global ? "global" : "user",
      ...(global && { "x-ratelimit-global": "true" }),
    },
  };
}

export class Http {
  readonly requests: { route: string; at: number; status: number }[] = [];
  readonly faults = new Set<Fault>();
  private readonly windows = new Map<string, { used: number; endsAt: number }>();
  private readonly handlers;
  private readonly world: World;

  constructor(world: World, routes: Routes) {
    this.world = world;
    this.handlers = Object.entries(routes.table).map(([pattern, handle]) => ({
      pattern: new RegExp(`^${pattern.replaceAll("*", "([^/]+)")}$`),
      handle,
    }));
  }

  async serve(request: IncomingMessage, response: ServerResponse) {
    const url = new URL(request.url ?? "/", this.world.origin);
    const route = `${request.method} ${decodeURIComponent(url.pathname).replace(/^\/api\/v10/, "")}`;
    const record = { route, at: Date.now(), status: 0 };
    const raw = await buffer(request).catch(() => undefined);
    if (!raw) return;
    this.requests.push(record);
    const fault = this.takeFault(route);
    const run = () => this.answer(route, url, request, raw);
    const early = fault?.afterEffect ? await run() : undefined;
    if (fault?.delayMs) await sleep(fault.delayMs, undefined, { ref: false });
    if (fault?.status === "drop") return void response.destroy();
    const { status, body, headers } = fault?.status
      ? this.faulty(fault.status, fault)
      : (early ?? (await run()));
    record.status = status;
    if (Buffer.isBuffer(body))
      return void response.writeHead(status, { "content-length": body.length }).end(body);
    const type = body === undefined ? {} : { "content-type": "application/json" };
    response.writeHead(status, { ...type, ...headers }).end(JSON.stringify(body));
  }

  private takeFault(route: string) {
    for (const fault of this.faults) {
      if (!(fault.match ?? CHANNEL_WRITE).test(route)) continue;
      fault.times = (fault.times ?? 1) - 1;
      if (fault.times <= 0) this.faults.delete(fault);
      return fault;
    }
    return undefined;
  }

  private faulty(status: number, { code = 0, retryAfterMs = 1000, location }: Fault): Reply {
    if (status === 429) return tooMany(retryAfterMs, false);
    return { status, body: { code, message: "Injected fault" }, headers: location ? { location } : {} };
  }

  private spend(key: string, limit: number, ms: number) {
    const now = Date.now();
    let window = this.windows.get(key);
    if (!window || window.endsAt <= now) {
      window = { used: 0, endsAt: now + ms };
      this.windows.set(key, window);
    }
    return { remaining: limit - ++window.used, resetMs: window.endsAt - now };
  }

  private rateLimit(route: string): Reply {
    if (!this.world.options.rateLimits) return { status: 200 };
    const webhook = /^\w+ \/webhooks\/(\d+)/.exec(route)?.[1] ?? "";
    if (this.world.webhooks.has(webhook)) return this.bucket("webhook", webhook, 2000);
    if (NEEDS_NO_TOKEN.test(route)) return { status: 200 };
    const global = this.spend("global", 50, 1000);
    if (global.remaining < 0) return tooMany(global.resetMs, true);
    const channel = CHANNEL_WRITE.exec(route)?.[1];
    return channel ? this.bucket("channel-writes", channel, 5000) : { status: 200 };
  }

  private bucket(name: string, key: string, ms: number): Reply {
    const { remaining, resetMs } = this.spend(key, 5, ms);
    const headers = {
      "x-ratelimit-bucket": name,
      "x-ratelimit-limit": "5",
      "x-ratelimit-remaining": String(Math.max(0, remaining)),
      "x-ratelimit-reset": String((Date.now() + resetMs) / 1000),
      "x-ratelimit-reset-after": String(resetMs / 1000),
    };
    return remaining < 0 ? tooMany(resetMs, false, headers) : { status: 200, headers };
  }

  private download(url: URL, request: IncomingMessage): Reply {
    if (request.headers.authorization) this.world.violations.push("The token was sent to the file store");
    const file = this.world.files.get(url.pathname.split("/")[3] ?? "");
    const fresh = Number.parseInt(url.searchParams.get("ex") ?? "0", 16) * 1000 > Date.now();
    return file && fresh ? { status: 200, body: file.data } : { status: 404 };
  }

  private async parse(type: string, raw: Buffer) {
    if (!type.startsWith("multipart/"))
      return { body: raw.length ? JSON.parse(String(raw)) : {}, uploads: [] };
    const form = await new Response(new Uint8Array(raw), { headers: { "content-type": type } }).formData();
    const uploads = [];
    for (const part of form.values()) {
      if (typeof part !== "string")
        uploads.push(this.world.addFile(part.name, Buffer.from(await part.arrayBuffer())));
    }
    return { body: JSON.parse(String(form.get("payload_json") ?? "{}")), uploads };
  }

  private async answer(route: string, url: URL, request: IncomingMessage, raw: Buffer): Promise<Reply> {
    if (route.startsWith("GET /attachments/")) return this.download(url, request);
    if (!NEEDS_NO_TOKEN.test(route) && request.headers.authorization !== `Bot ${this.world.token}`) {
      return { status: 401, body: { code: 0, message: "401: Unauthorized" } };
    }
    const limit = this.rateLimit(route);
    if (limit.status === 429) return limit;
    try {
      const handler = this.handlers.find(({ pattern }) => pattern.test(route));
      if (!handler) throw new Refusal(404, 0, "No such route", true);
      const [, first = "", second = "", third = ""] = handler.pattern.exec(route) ?? [];
      const content = await this.parse(request.headers["content-type"] ?? "", raw);
      const body = handler.handle({ ids: [first, second, third], query: url.searchParams, ...content });
      return { ...limit, status: body === undefined ? 204 : 200, body };
    } catch (error) {
      const refusal = error instanceof Refusal ? error : new Refusal(400, 50035, String(error), true);
      if (refusal.violation) this.world.violations.push(`${route}: ${refusal.message}`);
      return { ...limit, status: refusal.status, body: { code: refusal.code, message: refusal.message } };
    }
  }
}
