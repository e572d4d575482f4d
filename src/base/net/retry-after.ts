import { SECOND } from "../time/clock.js";

/** The milliseconds that a Retry-After header asks for, as seconds or as a date. */
export function parseRetryAfter(header: string | null | undefined): number | undefined {
  if (!header) return undefined;
  const wait = [Number(header) * SECOND, Date.parse(header) - Date.now()].find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}
