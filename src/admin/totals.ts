import { NORMAL_STATES, OPEN_STATES, TOOL_FAILED, type TurnState } from "../store/stats/slices.js";
import type { Tally } from "../store/stats/stats.js";

// A figure that has nothing to be measured on is null, never 0.

export interface Percentiles {
  p50: number | null;
  p99: number | null;
}

export const TOKEN_KINDS = ["input", "cacheRead", "cacheWrite", "output"] as const;

export type ErrorKind = TurnState | typeof TOOL_FAILED;

export interface TurnFigures {
  turns: number;
  answered: number;
  /** Turns that ended badly, had a tool fail, or both. */
  errors: number;
  answeredShare: number | null;
  stepsPerTurn: number | null;
  latencyMs: Percentiles;
  tokens: Pick<Tally, (typeof TOKEN_KINDS)[number]>;
  cacheShare: number | null;
}

/** By nearest rank: the smallest value that at least that share of the values do not exceed. */
export function percentiles(values: readonly number[]): Percentiles {
  const sorted = new Float64Array(values).sort();
  const at = (percent: number): number | null =>
    sorted[Math.ceil((percent * sorted.length) / 100) - 1] ?? null;
  return { p50: at(50), p99: at(99) };
}

export function ratio(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null;
}

/** Adds tallies up. */
export class Totals {
  cost = 0;
  #errors = 0;
  #withFailedTool = 0;
  readonly #states = new Map<TurnState, number>();
  readonly #steps = new Map<number, number>();
  readonly #kinds = new Map<string, { turns: number; dollars: number }>();
  readonly #latencies: number[] = [];
  readonly #tokens = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };

  add(tally: Tally): void {
    const { state, steps, turns } = tally;
    this.cost += tally.cost;
    const alike = this.#kinds.get(tally.kind) ?? { turns: 0, dollars: 0 };
    this.#kinds.set(tally.kind, { turns: alike.turns + turns, dollars: alike.dollars + tally.cost });
    this.#errors += isError(state) ? turns : tally.withFailedTool;
    this.#withFailedTool += tally.withFailedTool;
    this.#states.set(state, (this.#states.get(state) ?? 0) + turns);
    if (steps > 0 && hasEnded(state)) this.#steps.set(steps, (this.#steps.get(steps) ?? 0) + turns);
    for (const ms of tally.latencies) this.#latencies.push(Math.max(0, ms));
    for (const kind of TOKEN_KINDS) this.#tokens[kind] += tally[kind];
  }

  figures(): TurnFigures {
    const count = (matches: (state: TurnState) => boolean): number =>
      sum([...this.#states].map(([state, turns]) => (matches(state) ? turns : 0)));
    const answered = count((state) => state === "answered");
    const { input, cacheRead, cacheWrite } = this.#tokens;
    const steps = sum([...this.#steps].map(([length, turns]) => length * turns));
    return {
      turns: count(() => true),
      answered,
      errors: this.#errors,
      answeredShare: ratio(answered, count(hasEnded)),
      stepsPerTurn: ratio(steps, sum([...this.#steps.values()])),
      latencyMs: percentiles(this.#latencies),
      tokens: this.#tokens,
      cacheShare: ratio(cacheRead, input + cacheRead + cacheWrite),
    };
  }

  /** The most frequent first. */
  errorsByKind(): { kind: ErrorKind; turns: number }[] {
    const errors: [ErrorKind, number][] = [...this.#states].filter(([state]) => isError(state));
    if (this.#withFailedTool > 0) errors.push([TOOL_FAILED, this.#withFailedTool]);
    return errors.map(([kind, turns]) => ({ kind, turns })).sort((a, b) => b.turns - a.turns);
  }

  /** The dearest first. */
  byKind(): { kind: string; turns: number; dollars: number }[] {
    return [...this.#kinds].map(([kind, sums]) => ({ kind, ...sums })).sort((a, b) => b.dollars - a.dollars);
  }

  turnsBySteps(): { steps: number; turns: number }[] {
    return [...this.#steps].map(([steps, turns]) => ({ steps, turns })).sort((a, b) => a.steps - b.steps);
  }
}

export function isError(state: TurnState): boolean {
  return !NORMAL_STATES.includes(state);
}

function hasEnded(state: TurnState): boolean {
  return state !== "unknown" && !OPEN_STATES.some((open) => open === state);
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
