import http from "node:http";
import https from "node:https";
import { isIPv6 } from "node:net";
import { unescape as percentDecode } from "node:querystring";
import { HttpsProxyAgent } from "https-proxy-agent";
import { Agent, type Dispatcher, errors, fetch, Pool, ProxyAgent } from "undici";
import { parseNoProxy } from "./no-proxy.js";

export interface ProxiedNetwork {
  fetch: typeof globalThis.fetch;
  /** For libraries that call undici themselves. */
  dispatcher: Dispatcher;
  /** Sends this process's WebSockets through the proxy until the returned function is called. */
  proxyWebSockets(): () => void;
}

function basicAuthorization({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {};
  const credentials = Buffer.from(`${percentDecode(username)}:${percentDecode(password)}`);
  return { "proxy-authorization": `Basic ${credentials.toString("base64")}` };
}

/**
 * discord.js opens its socket with `ws` and offers no way to pass an agent, and `ws` ignores the global
 * one. So the request function that `ws` calls is wrapped, for WebSocket upgrades only.
 */
function proxyUpgrades(
  module: typeof http | typeof https,
  agent: http.Agent,
  isDirect: (target: URL) => boolean,
): () => void {
  const original = module.request;
  const scheme = module === https ? "https" : "http";
  module.request = (...args: unknown[]): http.ClientRequest => {
    const options = args[0] as http.RequestOptions & { host: string; headers?: { Upgrade?: string } };
    if (options.headers?.Upgrade === "websocket") {
      const host = isIPv6(options.host) ? `[${options.host}]` : options.host;
      if (!isDirect(new URL(`${scheme}://${host}:${options.port}`))) args[0] = { ...options, agent };
    }
    return Reflect.apply(original, module, args);
  };
  return () => {
    module.request = original;
  };
}

/** When a proxy hangs up instead of answering, undici takes it for a stale socket and redials without end. */
function proxyPool(origin: URL, options: object): Dispatcher {
  const pool = new Pool(origin, options);
  const connect = pool.connect.bind(pool);
  return Object.assign(pool, {
    connect: (request: Dispatcher.ConnectOptions): Promise<Dispatcher.ConnectData> =>
      connect(request).catch((cause: unknown) => {
        throw cause instanceof errors.SocketError ? new Error("The proxy hung up", { cause }) : cause;
      }),
  });
}

export function createProxiedNetwork(proxyUrl: string, noProxy: string): ProxiedNetwork {
  const proxy = new URL(proxyUrl);
  const headers = basicAuthorization(proxy);
  const isDirect = parseNoProxy(noProxy);
  const tunnel = new ProxyAgent({
    uri: proxy.origin,
    token: headers["proxy-authorization"],
    clientFactory: proxyPool,
  });
  // Chosen for each request, so that a redirect obeys NO_PROXY too.
  const dispatcher: Dispatcher = new Agent().compose(
    (direct) => (request, handler) =>
      isDirect(new URL(request.origin ?? "")) ? direct(request, handler) : tunnel.dispatch(request, handler),
  );
  // A dispatcher needs the `fetch` of its own undici: the one built into Node 26 refuses it.
  const proxiedFetch: typeof fetch = (url, init) => fetch(url, { ...init, dispatcher });

  // Platforms start and stop in any order, so the last to stop undoes it.
  const users = new Set<() => void>();
  let undo: (() => void)[] = [];

  return {
    dispatcher,
    fetch: proxiedFetch as typeof globalThis.fetch,
    proxyWebSockets(): () => void {
      if (users.size === 0) {
        const agent = new HttpsProxyAgent(proxy.origin, { headers });
        undo = [http, https].map((module) => proxyUpgrades(module, agent, isDirect));
      }
      const stop = (): void => {
        if (users.delete(stop) && users.size === 0) for (const restore of undo) restore();
      };
      users.add(stop);
      return stop;
    },
  };
}
