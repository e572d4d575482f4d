import { z } from "zod";
import { fieldTexts } from "./field-texts.js";

// The kinds of value that settings take. Each error says what would be right.

export type Field<T> = z.ZodType<T, string>;

/** A field from a function that returns undefined for what it cannot read. `expected` is worded only then. */
export function field<T>(expected: () => string, read: (text: string) => T | undefined): Field<T> {
  return z.string().transform((text, context) => {
    const value = read(text);
    if (value !== undefined) return value;
    context.addIssue({ code: "custom", message: fieldTexts().mustBe(expected()) });
    return z.NEVER;
  });
}

function readNumber(text: string, min: number, max: number): number | undefined {
  // Chinese keyboards type full-width digits.
  const digits = text.normalize("NFKC");
  const value = /^(\d+|\d*\.\d+)$/.test(digits) ? Number(digits) : Number.NaN;
  return value >= min && value <= max ? value : undefined;
}

function readInteger(text: string, min: number, max: number): number | undefined {
  // "32.000" is thirty-two to some and thirty-two thousand to others.
  if (/[.．]/.test(text)) return undefined;
  return readNumber(/^\d{1,3}([,_]\d{3})+$/.test(text) ? text.replace(/[,_]/g, "") : text, min, max);
}

const isOff = (text: string): boolean => text.toLowerCase() === "off";

export function integer(min: number, max: number): Field<number> {
  return field(
    () => fieldTexts().integer(min, max),
    (text) => readInteger(text, min, max),
  );
}

/** "off" reads as Infinity. */
export function limit(min = 1): Field<number> {
  return field(
    () => fieldTexts().limit(min),
    (text) => (isOff(text) ? Number.POSITIVE_INFINITY : readInteger(text, min, Number.MAX_SAFE_INTEGER)),
  );
}

/** "off" reads as 0. */
export function countOrOff(max: number): Field<number> {
  return field(
    () => fieldTexts().countOrOff(max),
    (text) => (isOff(text) ? 0 : readInteger(text, 0, max)),
  );
}

/** More than 0, with or without a fraction. "off" reads as Infinity. */
export const hours: Field<number> = field(
  () => fieldTexts().hours,
  (text) =>
    isOff(text) ? Number.POSITIVE_INFINITY : readNumber(text, Number.MIN_VALUE, Number.MAX_SAFE_INTEGER),
);

export function readDollars(text: string): number | undefined {
  return isOff(text)
    ? Number.POSITIVE_INFINITY
    : readNumber(text.replace(/^\$/, ""), 0, Number.MAX_SAFE_INTEGER);
}

export const dollars: Field<number> = field(() => fieldTexts().dollars, readDollars);

export const port: Field<number | "off"> = field(
  () => fieldTexts().port,
  (text) => (isOff(text) ? "off" : readInteger(text, 0, 65_535)),
);

export function readOnOff(text: string): boolean | undefined {
  if (/^(on|true|yes|1)$/i.test(text)) return true;
  return /^(off|false|no|0)$/i.test(text) ? false : undefined;
}

export const onOff: Field<boolean> = field(() => fieldTexts().onOff, readOnOff);

export function oneOf<const Value extends string>(values: readonly Value[]): Field<Value> {
  return field(
    () => fieldTexts().oneOf(values.join(", ")),
    (text) => values.find((value) => value.toLowerCase() === text.toLowerCase()),
  );
}

export function url(example: string, protocol = /^https?:$/): Field<string> {
  return field(
    () => fieldTexts().url(example),
    (text) =>
      URL.canParse(text) && protocol.test(new URL(text).protocol) ? text.replace(/\/+$/, "") : undefined,
  );
}

/** A service's address, without the `endpoint` that its documentation shows after it. */
export function origin(fallback: string, endpoint: RegExp): z.ZodPrefault<Field<string>> {
  const address = field(
    () => fieldTexts().url(fallback),
    (text) => {
      const typed = text.normalize("NFKC");
      if (!/^https?:/i.test(typed) || !URL.canParse(typed)) return undefined;
      const parsed = new URL(typed);
      return parsed.origin + parsed.pathname.replace(endpoint, "").replace(/\/+$/, "");
    },
  );
  return address.prefault(fallback);
}

export const proxy: Field<string> = field(
  () => fieldTexts().proxy,
  (text) => {
    const address = (text.includes("://") ? text : `http://${text}`).replace(/\/+$/, "");
    return /^https?:\/\/[^/?#]+$/i.test(address) && URL.canParse(address) ? address : undefined;
  },
);

/** It goes into a header or an address, where anything else would fail obscurely. */
export const secret: Field<string> = field(
  () => fieldTexts().secret,
  (text) => (/^[!-~]+$/.test(text) ? text : undefined),
);

export const appId: Field<string> = field(
  () => fieldTexts().appId,
  (text) => /^[\w-]+$/.exec(text.normalize("NFKC"))?.[0],
);

/** With any other, Feishu's SDK neither connects nor fails. */
export const feishuAppId: Field<string> = field(
  () => fieldTexts().feishuAppId,
  (text) => /^cli_[\da-fA-F]{16}$/.exec(text.normalize("NFKC"))?.[0],
);

function splitList(text: string): string[] {
  return text
    .split(/[,，、\n]/)
    .map((item) => item.trim())
    .filter(Boolean);
}

export function listOf<T>(expected: () => string, read: (item: string) => T | undefined): Field<T[]> {
  return field(
    () => fieldTexts().list(expected()),
    (text) => {
      const items = splitList(text).map(read);
      return items.includes(undefined) ? undefined : (items as T[]);
    },
  );
}

export const dmPolicy: Field<boolean | "members"> = field(
  () => fieldTexts().dmPolicy,
  (text) => (/^members$/i.test(text) ? "members" : readOnOff(text)),
);

/** Spelled as in a parsed URL, so that the two can be compared. */
export const hosts: Field<string[]> = listOf(
  () => fieldTexts().hosts,
  (item) => {
    const [, host, port] = /^(\[[\da-f:.]+\]|[^\s:/\\?#@*]+)(?::(\d+))?$/i.exec(item.normalize("NFKC")) ?? [];
    if (host === undefined || !URL.canParse(`http://${host}:${port ?? 80}`)) return undefined;
    const name = new URL(`http://${host}`).hostname.replace(/\.+$/, "");
    return port === undefined ? name : `${name}:${Number(port)}`;
  },
);

export const shardIds: Field<number[]> = listOf(
  () => fieldTexts().shardIds,
  (item) => readInteger(item, 0, 4095),
);

/** It becomes part of its settings' names. No key is this short, so a message may repeat it. */
export function readProviderName(text: string): string | undefined {
  return /^[a-z][\w-]{0,23}$/i.test(text) ? text.toLowerCase() : undefined;
}

export function readModelId(text: string): string | undefined {
  const [, prefix = "", name] = /^([^/]+)\/(\S+)$/.exec(text) ?? [];
  const provider = readProviderName(prefix);
  return provider && `${provider}/${name}`;
}
