import { CACHE_WRITE_FACTOR, type Price } from "./prices.js";
import { modelTexts } from "./texts.js";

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
