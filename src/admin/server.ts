import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { SECOND } from "../base/time/clock.js";
import type { Status } from "../conversation/supervisor.js";
import type { Observed } from "./health.js";
import { healthCheck } from "./health.js";

const MAX_CONNECTIONS = 256;
const REQUEST_TIMEOUT_MS = 15 * SECOND;

const FIXES: Record<string, string> = {
  EADDRINUSE: "The port is in use. Set HTTP_PORT to a free port, or to off.",
  EACCES: "This user may not open the port. Set HTTP_PORT to a port above 1023, or to off.",
};
const HOST_FIX = "Set HTTP_HOST to an address of this machine, such as 127.0.0.1.";

/** Serves /healthz and, given ADMIN_TOKEN, the rest. Failing to listen never stops the bot. */
export async function startAdmin(
  services: Observed,
  statuses: () => Status[],
): Promise<{ close(): Promise<void> }> {
  const { config, log } = services;
  const { HTTP_HOST: host, HTTP_PORT: port, ADMIN_TOKEN: token } = config;
  if (port === "off") return { close: async (): Promise<void> => undefined };
  const checkHealth = healthCheck(services.store, statuses);
  const guarded: RequestListener = token
    ? (await import("./routes.js")).guardedRoutes(services, token, statuses, checkHealth)
    : explainOff;

  const server = createServer({ requestTimeout: REQUEST_TIMEOUT_MS }, async (request, response) => {
    if (request.url?.split("?")[0] !== "/healthz") return guarded(request, response);
    if (request.method !== "GET" && request.method !== "HEAD") {
      return void response.writeHead(405, { allow: "GET, HEAD" }).end();
    }
    const health = await checkHealth();
    response.writeHead(health.ok ? 200 : 503, {
      "content-type": "application/json",
      "cache-control": "no-store",
    });
    response.end(`${JSON.stringify(health)}\n`);
  });
  server.maxConnections = MAX_CONNECTIONS;

  try {
    await once(server.listen(port, host), "listening");
    server.on("error", (err) => log.error({ err }, "the HTTP server failed"));
    const bound = server.address() as AddressInfo;
    const url = `http://${bound.family === "IPv6" ? `[${bound.address}]` : bound.address}:${bound.port}`;
    log.info({ url, dashboard: token ? "on" : "off until ADMIN_TOKEN is set" }, "listening");
  } catch (error) {
    const { code = "" } = error as NodeJS.ErrnoException;
    const fix = FIXES[code] ?? HOST_FIX;
    log.error({ host, port, code, fix }, "cannot listen, so the bot runs without /healthz and the dashboard");
  }

  return {
    close: (): Promise<void> =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function explainOff(_request: IncomingMessage, response: ServerResponse): void {
  response.writeHead(404, { "content-type": "text/plain; charset=utf-8" });
  response.end(
    "The dashboard and /metrics are off. Set ADMIN_TOKEN and restart liaobot.\n" +
      "仪表盘和 /metrics 未启用。请设置 ADMIN_TOKEN 后重启 liaobot。\n" +
      "儀表板和 /metrics 尚未啟用。請設定 ADMIN_TOKEN 後重新啟動 liaobot。\n",
  );
}
