import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import type { Gateway } from "./gateway.js";
import { type Call, ROUTES } from "./routes.js";
import { newId, Refusal, type World } from "./world.js";

export interface Fault {
  /** The call's name. By default any but those for a token or the socket. */
  call?: string;
  when?(call: Call): boolean;
  times?: number;
  code?: number;
  status?: number;
  /** The call takes effect, and its answer is lost. */
  losesAnswer?: boolean;
  /** The call waits for this, and then goes on. */
  until?: Promise<unknown>;
}

const OPEN: Record<string, string> = {
  "POST auth/v3/tenant_access_token/internal": "token",
  "POST /callback/ws/endpoint": "endpoint",
};

async function bodyOf({ headers }: IncomingMessage, raw: Buffer) {
  const type = headers["content-type"] ?? "";
  if (type.startsWith("application/json")) return JSON.parse(raw.toString());
  if (!type.startsWith("multipart/")) return {};
  const body: Record<string, unknown> = {};
  for (const [name, value] of await new Response(raw, { headers: { "content-type": type } }).formData())
    body[name] = typeof value === "string" ? value : Buffer.from(await value.arrayBuffer());
  return body;
}

export function createHttp(world: World, gateway: Gateway) {
  const calls: Call[] = [];
  const faults = new Set<Fault>();

  function answer(call: Call, request: IncomingMessage): object {
    const { name, body } = call;
    if (name === "token") {
      if (body.app_id !== world.appId) throw new Refusal(10014, "app id not exists", 200);
      if (body.app_secret !== world.appSecret) throw new Refusal(10014, "app secret invalid", 200);
      const token = newId("t-");
      world.tokens.add(token);
      return { tenant_access_token: token, expire: 7200 };
    }
    if (name === "endpoint") {
      if (body.AppID !== world.appId || body.AppSecret !== world.appSecret)
        throw new Refusal(514, "auth failed", 200);
      return { data: gateway.endpoint(request.headers.host ?? "") };
    }
    const [, scopes, serve] = ROUTES[name] ?? [];
    if (!serve) throw world.violation(99991201, `no route for ${request.method} ${request.url}`);
    if (!world.tokens.has(request.headers.authorization?.replace("Bearer ", "") ?? ""))
      throw new Refusal(99991663, "Invalid access token for authorization.");
    if (scopes && !scopes.some((scope) => world.has(scope)))
      throw new Refusal(99991672, `Access denied: [${scopes}]`);
    return serve(world, call);
  }

  function faultFor(call: Call) {
    const fault = [...faults].find(
      ({ call: name, when }) => (name ? name === call.name : call.name in ROUTES) && (when?.(call) ?? true),
    );
    if (fault?.times !== undefined && --fault.times === 0) faults.delete(fault);
    return fault;
  }

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const url = new URL(request.url ?? "", "http://feishu");
    const line = `${request.method} ${url.pathname.replace("/open-apis/", "")}`;
    const [name = OPEN[line] ?? "unknown", route] =
      Object.entries(ROUTES).find(([, [shape]]) => shape.test(line)) ?? [];
    const raw = await buffer(request).catch(() => undefined);
    if (!raw) return;
    const ids = route?.[0].exec(line)?.slice(1) ?? [];
    const call = { name, ids, query: url.searchParams, body: await bodyOf(request, raw), bytes: raw.length };
    calls.push(call);
    const fault = faultFor(call);
    await fault?.until;
    const json = (status: number, body: object) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    try {
      // Feishu's words may quote the request.
      if (fault?.code) throw new Refusal(fault.code, `refused: ${raw}`, fault.status);
      if (fault?.status) return void response.writeHead(fault.status).end("<html>Bad gateway</html>");
      const result = answer(call, request);
      if (fault?.losesAnswer) response.destroy();
      else if (Buffer.isBuffer(result)) response.end(result);
      else json(200, { code: 0, msg: "ok", ...result });
    } catch (error) {
      const { status, code, message } =
        error instanceof Refusal ? error : world.violation(230001, String(error));
      json(status, { code, msg: message });
    }
  }

  /** Returns the way to mend it. */
  function fail(fault: Fault) {
    faults.add(fault);
    return () => void faults.delete(fault);
  }

  return { serve, calls, fail };
}
