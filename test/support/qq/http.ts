import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { type Body, createMessages } from "./messages.js";
import { isAuthorized, mistake, Refusal, type World } from "./world.js";

export interface Fault {
  path: RegExp;
  /** Without a status, the connection is cut. */
  status?: number;
  code?: number;
  /** The request takes effect, and only its answer fails. */
  afterEffect?: boolean;
  times?: number;
  when?: (body: Body) => boolean;
}

export function createHttp(world: World) {
  const { posts, recall, putPart } = createMessages(world);
  const requests: { path: string; body: Body; code?: number }[] = [];
  const faults = new Set<Fault>();

  const addressesGivenAt: number[] = [];

  function giveAddress() {
    if (addressesGivenAt.filter((at) => world.now() - at < 60_000).length >= 2) throw new Refusal(100017);
    addressesGivenAt.push(world.now());
    return { url: `${world.url.replace("http", "ws")}${world.rules.socketPath}` };
  }

  function grantToken({ appId, clientSecret }: Body) {
    if (appId !== world.appId) throw new Refusal(100007, 200);
    if (clientSecret !== world.appSecret) throw new Refusal(100016, 200);
    const [access_token, expiresAt] = [...world.tokens].find(([, end]) => end - world.now() > 60_000) ?? [
      `token${randomBytes(12).toString("hex")}`,
      world.now() + world.rules.tokenSeconds * 1000,
    ];
    world.tokens.set(access_token, expiresAt);
    return { access_token, expires_in: String(Math.floor((expiresAt - world.now()) / 1000)) };
  }

  function route({ method, headers }: IncomingMessage, path: string, body: Body, bytes: Buffer) {
    if (method === "POST" && path === "/app/getAppAccessToken") return grantToken(body);
    const [, upload, part] = /^\/cos\/(.+)\/(\d+)$/.exec(path) ?? [];
    if (upload && headers.authorization) throw mistake("The token went to the file store");
    if (upload && method === "PUT") return putPart(upload, Number(part), bytes);

    if (!isAuthorized(world, headers.authorization)) throw new Refusal(11244, 401);
    if (!world.rules.addressIsListed) throw new Refusal(11298, 401);
    if (path === "/gateway") return giveAddress();
    if (path === "/users/@me") return { id: "11586990140073229091", username: world.bot.name };
    const [, kind, id = "", action = "", message] =
      /^\/v2\/(\w+)\/([^/]+)\/(\w+)(?:\/(.+))?$/.exec(path) ?? [];
    const post = posts[action];
    if (!post || method !== (message ? "DELETE" : "POST")) throw mistake("No such route");
    const chat = world.chats.get(id);
    if (!chat || chat.kind !== kind) throw new Refusal(11255);
    if (!chat.hasBot) throw new Refusal(kind === "groups" ? 40054003 : 40054004);
    return message ? recall(chat, decodeURIComponent(message)) : post(chat, body);
  }

  function serveFile({ headers }: IncomingMessage, response: ServerResponse, path: string) {
    if (headers.authorization) world.violations.push("The token went to the file store");
    const file = world.files.get(path);
    if (file && "redirect" in file) response.writeHead(302, { location: file.redirect }).end();
    else response.writeHead(file ? 200 : 404).end(file);
  }

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const path = new URL(request.url ?? "", world.url).pathname;
    if (path.startsWith("/download/")) return serveFile(request, response, path);
    const bytes = await buffer(request).catch(() => undefined);
    if (!bytes) return;
    const isJson = request.headers["content-type"]?.startsWith("application/json") && bytes.length > 0;
    const record: (typeof requests)[number] = { path, body: isJson ? JSON.parse(String(bytes)) : {} };
    requests.push(record);
    const fault = [...faults].find((one) => one.path.test(path) && (one.when?.(record.body) ?? true));
    if (fault?.times !== undefined && --fault.times === 0) faults.delete(fault);
    const answer = (status: number, json: unknown) =>
      void response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(json));

    try {
      const result = fault && !fault.afterEffect ? undefined : route(request, path, record.body, bytes);
      if (!fault) return answer(200, result);
      if (!fault.status) return void request.socket.destroy();
      throw new Refusal(fault.code ?? 0, fault.status);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.mistake) world.violations.push(`${path}: ${error.mistake}`);
      const { code, status } = error;
      record.code = code;
      // The old codes come beside a new one. The words repeat the request, so that a client which logs them is caught.
      const newCode = code === 100017 ? 40023001 : code && code < 20_000 ? 40023002 : code;
      const err_code = status === 200 ? undefined : newCode;
      answer(status, { code, err_code, message: `refused: ${bytes}` });
    }
  }
  return { serve, requests, faults };
}
