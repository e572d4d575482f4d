import { LRUCache } from "lru-cache";
import { HOUR, MINUTE } from "../base/time/clock.js";
import type { Message } from "./messages.js";
import type { ModelRequest } from "./model.js";
import type { Quirks } from "./quirks.js";

// Writing to the prompt cache costs extra, so its lifetime is chosen from the gaps between recent calls.

/** `write` is what a token costs on a miss, where plain input costs 1. */
const TERMS = {
  none: { ms: 0, write: 1 },
  "5m": { ms: 5 * MINUTE, write: 1.25 },
  "1h": { ms: HOUR, write: 2 },
};

export type Lifetime = keyof typeof TERMS;

/** The tools and the system prompt are shared with other conversations, and so have a lifetime of their own. */
export interface CachePlan {
  preamble: Lifetime;
  messages: Lifetime;
}

const READ = 0.1;
/** The part of a prompt that is new, and has to be written even on a hit. */
const GROWTH = 0.02;
/** Calls less than an hour apart form a run. Only the latest runs predict the next call. */
const RUNS_JUDGED = 3;
const MAX_CALLS_JUDGED = 50;
const MAX_PREAMBLES = 200;

/** The lifetime that would have been cheapest for the recent calls, of which the last is about to be made. */
export function cheapestLifetime(calledAt: readonly number[], choices: readonly Lifetime[]): Lifetime {
  // Nothing is known yet, and a first question is often followed up.
  if (calledAt.length === 1) return "5m";
  const gaps = calledAt.map((time, index) => time - (calledAt[index - 1] ?? -Infinity));
  const runStarts = gaps.flatMap((gap, index) => (gap >= HOUR ? index : []));
  const judged = gaps.slice(runStarts.at(-RUNS_JUDGED) ?? 0).slice(-MAX_CALLS_JUDGED);
  const costOf = (lifetime: Lifetime): number => {
    const { ms, write } = TERMS[lifetime];
    return judged.reduce((sum, gap) => sum + (Math.max(0, gap) < ms ? READ + GROWTH * write : write), 0);
  };
  return choices.toSorted((a, b) => costOf(a) - costOf(b))[0] ?? "none";
}

/** Chooses the lifetimes for one model's requests. */
export class CachePlanner {
  /** When each preamble was sent. */
  readonly #sentAt = new LRUCache<string, number[]>({ max: MAX_PREAMBLES });

  /** Once for each request, however often it is then tried. */
  note({ system, tools, calledAt }: ModelRequest): void {
    const now = calledAt?.at(-1);
    if (now === undefined) return;
    const key = keyOf(system, tools);
    const earlier = this.#sentAt.get(key) ?? [];
    this.#sentAt.set(key, [...earlier.slice(-MAX_CALLS_JUDGED), now]);
  }

  plan({ system, tools, calledAt }: ModelRequest, quirks: Quirks): CachePlan {
    if (!quirks.cacheMarks || calledAt?.length === 0) return { preamble: "none", messages: "none" };
    if (!calledAt) return { preamble: "5m", messages: "5m" };
    const choices: Lifetime[] = quirks.hourCache ? ["none", "5m", "1h"] : ["none", "5m"];
    const messages = cheapestLifetime(calledAt, choices);
    const sentAt = this.#sentAt.get(keyOf(system, tools)) ?? [];
    // After a restart there are no times for the preamble yet, so the conversation's lifetime is used.
    const shared = sentAt.length > 1 ? cheapestLifetime(sentAt, choices) : messages;
    // The provider wants the longer lifetime first.
    return { preamble: TERMS[shared].ms > TERMS[messages].ms ? shared : messages, messages };
  }
}

function keyOf(system: string, tools: ModelRequest["tools"]): string {
  return `${tools.length} ${system}`;
}

/** What to spread into a block to cache the prompt up to there. */
export function cacheMark(lifetime: Lifetime): { cache_control?: { type: "ephemeral"; ttl?: "1h" } } {
  if (lifetime === "none") return {};
  return { cache_control: { type: "ephemeral", ...(lifetime === "1h" && { ttl: lifetime }) } };
}

export const BREAKPOINT = { prompt_cache_breakpoint: { mode: "explicit" } } as const;

/**
 * The messages that open the latest turns, ending with this one. What follows an opening may be gone by the
 * next turn, so a cache that matches only at marks is written at this opening and read at an earlier one.
 */
export function turnOpenings({ history, current }: ModelRequest): Message[] {
  return [...history.slice(-2), current].flatMap((turn) => turn[0] ?? []);
}

/** Marks the end of a message's content. */
export function withMark<Part>(parts: readonly Part[], mark: object): Part[] {
  return parts.map((part, index) => (index === parts.length - 1 ? { ...part, ...mark } : part));
}
