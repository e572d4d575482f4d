import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { createMethods, type Params } from "./methods.js";
import { mistake, Refusal, type World } from "./world.js";

export interface Fault {
  method: string;
  /** Without a status, the connection is cut. */
  status?: number;
  description?: string;
  retryAfter?: number;
  times?: number;
  when?: (params: Params) => boolean;
}

/** Reads grammY's forms, whose unquoted file names the standard parser refuses. */
function readForm(body: string, boundary: string) {
  const params: Record<string, unknown> = {};
  for (const part of body.split(`--${boundary}`).slice(1, -1)) {
    const [, name = "", filename, content = ""] =
      /name="([^"]+)"(?:;filename=([^\r]+))?.*?\r\n\r\n(.*)\r\n$/s.exec(part) ?? [];
    if (filename) params.document = { name: filename, content };
    else params[name] = /^(\{|-?\d+$)/.test(content) ? JSON.parse(content) : content;
  }
  return params;
}

export function createHttp(world: World) {
  const methods: Record<string, (params: Params, hungUp: AbortSignal) => unknown> = createMethods(world);
  const requests: { method: string; params: Params; at: number; status?: number }[] = [];
  const faults = new Set<Fault>();
  const heldUntil = new Map<number | undefined, number>();

  function takeFault(method: string, params: Params) {
    const fault = [...faults].find((one) => one.method === method && (one.when?.(params) ?? true));
    if (fault?.times !== undefined && --fault.times === 0) faults.delete(fault);
    return fault;
  }

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const [, isFile, token, method = ""] = /^(\/file)?\/bot([^/]*)\/(.*)$/.exec(request.url ?? "") ?? [];
    if (isFile) {
      const isServed = token === world.token && !world.options.ownServer;
      const file = isServed ? world.files.get(method.replace("documents/", "")) : undefined;
      return void response.writeHead(file ? 200 : 404).end(file);
    }
    const body = await buffer(request).then(String, () => undefined);
    if (body === undefined) return;
    const boundary = /boundary=(.+)/.exec(request.headers["content-type"] ?? "")?.[1];
    const params: Params = boundary ? readForm(body, boundary) : JSON.parse(body || "{}");
    const record: (typeof requests)[number] = { method, params, at: Date.now() };
    requests.push(record);
    const hungUp = new AbortController();
    response.on("close", () => hungUp.abort());
    const answer = (status: number, json: object) => {
      record.status = status;
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(json));
    };

    try {
      if (token !== world.token) throw new Refusal(401, "Unauthorized");
      const isWrite = /^(send(?!ChatAction)|edit)/.test(method);
      if (isWrite && Date.now() + 20 < (heldUntil.get(params.chat_id) ?? 0))
        throw mistake("retry_after was ignored");
      const fault = takeFault(method, params);
      if (fault && !fault.status) return void request.socket.destroy();
      if (fault?.status) throw new Refusal(fault.status, fault.description ?? "Failed", fault);
      const run = methods[method];
      if (!run) throw new Refusal(404, "Not Found", { mistake: true });
      answer(200, { ok: true, result: await run(params, hungUp.signal) });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { mistake: isMistake, retryAfter } = error.more;
      if (isMistake) world.violations.push(`${method}: ${error.message}`);
      if (retryAfter) heldUntil.set(params.chat_id, Date.now() + retryAfter * 1000);
      const parameters = retryAfter ? { retry_after: retryAfter } : undefined;
      answer(error.status, { ok: false, error_code: error.status, description: error.message, parameters });
    }
  }
  return { serve, requests, faults };
}
