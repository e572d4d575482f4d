/** Small amounts keep four decimals, since a whole answer often costs less than a cent. */
export function formatDollars(amount: number): string {
  const exact = amount.toFixed(4);
  return `$${amount >= 1 || exact.endsWith("00") ? amount.toFixed(2) : exact}`;
}

export function formatDuration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}
