import { NO_USAGE, promptTokens, type Usage } from "./messages.js";
import { modelTexts } from "./texts.js";

/** Dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** Every rate is multiplied by `factor` when the prompt has more tokens than `above`. */
  longPrompt?: { above: number; factor: number };
  /** Set on a model that bills sound by its length instead: dollars per minute. */
  minute?: number;
}

const MILLION = 1_000_000;
const CACHE_WRITE_FACTOR = 1.25;
const HOUR_CACHE_WRITE_FACTOR = 2;
const DOLLARS_PER_SEARCH = 0.01;
const YUAN_PER_DOLLAR = 7;

/** No provider caps the size of a search's results, so this is an allowance. */
const TOKENS_PER_SEARCH = 15_000;

function dollars(input: number, output: number, cacheRead: number): Price {
  return { input, output, cacheRead, cacheWrite: input * CACHE_WRITE_FACTOR };
}

/** DeepSeek bills in yuan, and nothing extra for writing to its cache. */
function yuan(input: number, output: number, cacheRead: number): Price {
  return {
    input: input / YUAN_PER_DOLLAR,
    output: output / YUAN_PER_DOLLAR,
    cacheRead: cacheRead / YUAN_PER_DOLLAR,
    cacheWrite: input / YUAN_PER_DOLLAR,
  };
}

// List prices of December 2026: input, output, cache read. DeepSeek's are those of its peak hours.
const PRICES: Record<string, Price> = {
  "claude-sonnet-5-6": dollars(2, 10, 0.1),
  "claude-sonnet-5-5": dollars(2, 10, 0.1),
  "claude-sonnet-5": dollars(2, 10, 0.2),
  "claude-sonnet-4-6": dollars(3, 15, 0.3),
  "claude-opus-5-6": dollars(4, 20, 0.2),
  "claude-opus-5-5": dollars(4, 20, 0.2),
  "claude-opus-5": dollars(5, 25, 0.5),
  "claude-opus-4-5": dollars(5, 25, 0.5),
  "claude-fable-5-2": dollars(8, 40, 0.2),
  "claude-fable-5-1": dollars(10, 50, 0.25),
  "claude-haiku-5-5": { ...dollars(0.1, 0.5, 0.01), longPrompt: { above: 100_000, factor: 5 } },
  "claude-haiku-4-5": dollars(1, 5, 0.1),
  "deepseek-flash": yuan(2, 8, 0.04),
  "deepseek-v4-flash": yuan(2, 8, 0.04),
  "deepseek-v4-pro": yuan(9, 27, 0.3),
};

/** `modelId` is "provider/name". The operator's prices win, and a dated name falls back to its alias. */
export function priceOf(modelId: string, overrides: Record<string, Price>): Price | undefined {
  const keys = [modelId, undated(modelId)].flatMap((id) => [id, id.slice(id.indexOf("/") + 1)]);
  for (const table of [overrides, PRICES]) {
    const key = keys.find((candidate) => Object.hasOwn(table, candidate));
    if (key !== undefined) return table[key];
  }
  return undefined;
}

export function undated(name: string): string {
  return name.replace(/-(\d{8}|\d{4}-\d\d-\d\d|latest)$/, "");
}

function hourWriteRate({ input, cacheWrite }: Price): number {
  return Math.max(input * HOUR_CACHE_WRITE_FACTOR, cacheWrite);
}

/** In dollars. */
export function costOf(usage: Usage, price: Price): number {
  const { longPrompt } = price;
  const { hourCacheWrite = 0 } = usage;
  const factor = longPrompt && promptTokens(usage) > longPrompt.above ? longPrompt.factor : 1;
  const tokens =
    usage.input * price.input +
    usage.cacheRead * price.cacheRead +
    (usage.cacheWrite - hourCacheWrite) * price.cacheWrite +
    hourCacheWrite * hourWriteRate(price) +
    usage.output * price.output;
  return (tokens * factor) / MILLION + usage.searches * DOLLARS_PER_SEARCH;
}

/** The most that a call within these bounds can cost, however the cache treats its prompt. */
export function worstCaseCost(
  bounds: { inputTokens: number; outputTokens: number; searches: number; cachesForAnHour?: boolean },
  price: Price,
): number {
  const { inputTokens, outputTokens, searches } = bounds;
  // Each search is followed by another call to the model. That one may write as much again, and reads the
  // prompt again, with all output and results so far.
  const calls = searches + 1;
  const lastPrompt = inputTokens + searches * (outputTokens + TOKENS_PER_SEARCH);
  const allPrompts = (calls * (inputTokens + lastPrompt)) / 2;
  const uncached = { ...NO_USAGE, input: allPrompts, output: calls * outputTokens, searches };
  const cached = { ...uncached, input: lastPrompt, cacheRead: allPrompts - lastPrompt };
  const dearest = Math.max(
    price.input,
    price.cacheRead,
    bounds.cachesForAnHour ? hourWriteRate(price) : price.cacheWrite,
  );
  // The same tokens summed in another order can round slightly higher.
  return Math.max(costOf(uncached, price), costOf(cached, { ...price, input: dearest })) * (1 + 1e-12);
}

/** Reads MODEL_PRICES: `name=0`, `name=input/output[/cache read[/cache write]]` or `name=price/min`, separated by commas. */
export function parsePrices(text: string): Record<string, Price> {
  const entries = text
    .normalize("NFKC")
    .split(/[,\n]/)
    .map((entry) => entry.trim())
    .filter((entry) => entry !== "")
    .map(parseEntry);
  const twice = entries.find(([name], index) => entries.findIndex(([other]) => other === name) < index);
  if (twice) throw new Error(modelTexts().twoPrices(twice[0]));
  return Object.fromEntries(entries);
}

function parseEntry(entry: string): [string, Price] {
  const [name = "", list = "", ...extra] = entry.split("=").map((part) => part.trim());
  const minute = /^(\d{0,6}\.?\d{1,9})\s*\/\s*min(ute)?$/i.exec(list)?.[1];
  const rates = (minute ? "0" : list)
    .split("/")
    .map((rate) => (/^\s*\d{0,6}\.?\d{1,9}\s*$/.test(rate) ? Number(rate) : Number.NaN));
  const [input = 0, output = 0, cacheRead = input, cacheWrite = input * CACHE_WRITE_FACTOR] = rates;
  const isComplete = rates.length <= 4 && (rates.length > 1 || input === 0);
  if (!/^\S+$/.test(name) || extra.length > 0 || !isComplete || rates.some(Number.isNaN)) {
    throw new Error(modelTexts().notAPrice(entry));
  }
  return [name, { input, output, cacheRead, cacheWrite, ...(minute && { minute: Number(minute) }) }];
}
