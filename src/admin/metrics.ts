import { Counter, Gauge, Histogram, Registry } from "prom-client";
import { exchangesOf, type ToolResult } from "../agent/step.js";
import { TOOL_NAME } from "../agent/tool.js";
import { SECOND } from "../base/time/clock.js";
import { localDay } from "../base/time/wall-clock.js";
import type { Activity } from "../conversation/bot.js";
import type { Status } from "../conversation/supervisor.js";
import { Stats } from "../store/stats/stats.js";
import type { Health, Observed } from "./health.js";

/** Each label is a series that Prometheus stores. Later tools count as "(other)". */
const MAX_TOOL_LABELS = 100;
const SECONDS = [0.01, 0.05, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120, 300, 1800];

/** Counts from now on. The function it returns gives the Prometheus text. */
export function startMetrics(
  services: Observed,
  statuses: () => Status[],
  checkHealth: () => Promise<Health>,
): () => Promise<string> {
  const { config, store, now } = services;
  const metrics = new Metrics();
  countTurns(services.activity, metrics);
  countSteps(services.activity, metrics);
  countTools(services.activity, metrics);

  const storeUp = metrics.gauge("store_up", "1 if the database answers and is not known to refuse writes.");
  const connected = metrics.gauge("platform_connected", "1 if the gateway is connected.", ["platform"]);
  const standby = metrics.gauge("platform_standby", "1 if another process serves this share.", ["platform"]);
  const open = metrics.gauge("open_turns", "Turns that are running or waiting.", ["platform"]);
  const spent = metrics.gauge("spent_today_dollars", "Today's spending by all processes.");
  const memory = metrics.gauge("resident_memory_bytes", "The process's resident memory.");
  metrics.gauge("daily_budget_dollars", "TOTAL_DAILY_USD.").set(config.TOTAL_DAILY_USD);

  return async () => {
    const health = await checkHealth();
    storeUp.set(Number(health.store));
    if (health.store) {
      const [today = 0] = await new Stats(store.database.db).spentOn([localDay(now(), config.TIMEZONE)]);
      spent.set(today);
    }
    for (const { platform, ...status } of statuses()) {
      connected.set({ platform }, Number(status.connected));
      standby.set({ platform }, Number(status.role === "standby"));
      open.set({ platform }, status.turns);
    }
    memory.set(process.memoryUsage.rss());
    return metrics.registry.metrics();
  };
}

function countTurns(activity: Activity, metrics: Metrics): void {
  const turns = metrics.counter("turns_total", "Turns that ended.", ["platform", "kind", "ending"]);
  const duration = metrics.histogram("turn_duration_seconds", "From receipt to delivery.", ["kind"], SECONDS);
  const length = metrics.histogram("turn_steps", "Steps in a turn.", ["kind"], [1, 2, 3, 4, 6, 10, 20, 40]);
  activity.on("turn", ({ request, kind, status, ending = "unknown", steps }, ms) => {
    turns.inc({ platform: request.place.platform, kind, ending });
    if (status === "delivered" && ms > 0) duration.observe({ kind }, ms / SECOND);
    if (steps.length > 0) length.observe({ kind }, steps.length);
  });
}

function countSteps(activity: Activity, metrics: Metrics): void {
  const duration = metrics.histogram(
    "model_call_duration_seconds",
    "A step's model call.",
    ["model"],
    SECONDS,
  );
  const tokens = metrics.counter("tokens_total", "Tokens used by steps.", ["model", "type"]);
  const cost = metrics.counter("cost_dollars_total", "The cost of steps.", ["model"]);
  activity.on("step", (_turn, _index, { model, usage, ...step }) => {
    duration.observe({ model }, Math.max(0, step.ms) / SECOND);
    const { input, cacheRead: cache_read, cacheWrite: cache_write, output } = usage;
    // A counter throws on a negative number, and these come from the provider.
    for (const [type, count] of Object.entries({ input, cache_read, cache_write, output })) {
      tokens.inc({ model, type }, Math.max(0, count));
    }
    cost.inc({ model }, Math.max(0, step.cost));
  });
}

function countTools(activity: Activity, metrics: Metrics): void {
  const calls = metrics.counter("tool_calls_total", "Tool calls.", ["tool", "result"]);
  const duration = metrics.histogram("tool_call_duration_seconds", "A tool call.", ["tool"], SECONDS);
  const labels = new Set<string>();
  // The model chooses the name. One that it made up must not use up a label, or carry what was said.
  const labelOf = (name: string, { isError, content }: ToolResult): string => {
    const reachedTool = !isError || !/^(Unknown tool|Not run)/.test(content);
    if (reachedTool && TOOL_NAME.test(name) && labels.size < MAX_TOOL_LABELS) labels.add(name);
    return labels.has(name) ? name : "(other)";
  };
  activity.on("step", (_turn, _index, step) => {
    for (const { call, result } of exchangesOf(step)) {
      if (!result) continue;
      const tool = labelOf(call.name, result);
      calls.inc({ tool, result: result.isError ? "error" : "ok" });
      duration.observe({ tool }, Math.max(0, result.ms) / SECOND);
    }
  });
}

/** Makes metrics under the program's prefix, in one registry. */
class Metrics {
  readonly registry = new Registry();
  readonly #registers = [this.registry];

  counter(name: string, help: string, labelNames: string[]): Counter {
    return new Counter({ name: `liaobot_${name}`, help, labelNames, registers: this.#registers });
  }

  gauge(name: string, help: string, labelNames: string[] = []): Gauge {
    return new Gauge({ name: `liaobot_${name}`, help, labelNames, registers: this.#registers });
  }

  histogram(name: string, help: string, labelNames: string[], buckets: number[]): Histogram {
    return new Histogram({ name: `liaobot_${name}`, help, labelNames, buckets, registers: this.#registers });
  }
}
