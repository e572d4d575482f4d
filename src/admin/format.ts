import { formatDollars, formatDuration } from "../base/text/figures.js";

// Figures that may be missing, as the dashboard and `liaobot stats` write them.

const NONE = "–";

/** Rounded down, so that only a perfect record reads 100%. */
export function percent(share: number | null): string {
  return share === null ? NONE : `${Math.floor(share * 1000 + 1e-9) / 10}%`;
}

export function duration(ms: number | null): string {
  return ms === null ? NONE : formatDuration(Math.max(0, ms));
}

/** Whether a difference between two sums would show as more than $0.00. */
export function isWorthShowing(amount: number): boolean {
  return amount >= 0.00005;
}

export function dollars(amount: number | null): string {
  return amount === null ? NONE : formatDollars(amount);
}

export function decimal(value: number | null): string {
  return value === null ? NONE : value.toFixed(2);
}
