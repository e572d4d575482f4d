import { readFile } from "node:fs/promises";
import type { RequestListener } from "node:http";
import { createRequire } from "node:module";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import type { Status } from "../conversation/supervisor.js";
import { dashboard } from "./dashboard.js";
import type { Health, Observed } from "./health.js";
import { requireToken } from "./login.js";
import { startMetrics } from "./metrics.js";
import { problemPage } from "./pages/layout.js";
import { type AdminEnv, readView } from "./view.js";

const SHORT_TOKEN_LENGTH = 16;

const HEADERS = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
  "cache-control": "no-store",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "x-frame-options": "DENY",
};

const ASSETS = [
  ["dashboard.css", "text/css", "../../assets/dashboard.css"],
  ["dashboard.js", "text/javascript", "../../assets/dashboard.js"],
  ["charts.js", "text/javascript", "../../assets/charts.js"],
  ["icon.svg", "image/svg+xml", "../../assets/icon.svg"],
  ["uplot.css", "text/css", "uplot/dist/uPlot.min.css"],
  ["uplot.js", "text/javascript", "uplot/dist/uPlot.esm.js"],
] as const;

/** Everything that exists only with ADMIN_TOKEN. */
export function guardedRoutes(
  services: Observed,
  token: string,
  statuses: () => Status[],
  checkHealth: () => Promise<Health>,
): RequestListener {
  const { config, log, now } = services;
  if (token.length < SHORT_TOKEN_LENGTH) {
    log.warn("ADMIN_TOKEN is short enough to guess. Use 16 or more random characters.");
  }
  const metrics = startMetrics(services, statuses, checkHealth);
  const { resolve } = createRequire(import.meta.url);
  const app = new Hono<AdminEnv>();

  app.use(async (c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
    c.set("view", readView(c, config, now()));
    await next();
  });
  for (const [name, type, path] of ASSETS) {
    const headers = { "content-type": `${type}; charset=utf-8` };
    app.get(`/assets/${name}`, async (c) => c.body(await readFile(resolve(path), "utf8"), 200, headers));
  }
  // Links are relative, so with a trailing slash they would all lead astray.
  for (const page of ["turns", "questions", "moderation", "community"])
    app.get(`/${page}/`, (c) => c.redirect(`../${page}`));
  requireToken(app, token, services);
  app.get("/metrics", async (c) =>
    c.body(await metrics(), 200, { "content-type": "text/plain; version=0.0.4; charset=utf-8" }),
  );
  app.route("/", dashboard(services, statuses));

  app.notFound((c) => c.html(problemPage(c.var.view, "notFound"), 404));
  app.onError((err, c) => {
    if (err instanceof HTTPException) return c.html(problemPage(c.var.view, "badRequest"), err.status);
    log.error({ err }, "the dashboard could not answer");
    return c.html(problemPage(c.var.view, "failed"), 500);
  });
  // Left to itself it would replace the global Request and Response, under the model SDKs' feet.
  return getRequestListener(app.fetch, { overrideGlobalObjects: false });
}
