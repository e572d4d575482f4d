/** A moment as programs read it, in UTC. */
export function isoTime(epochMs: number): string {
  return new Date(epochMs).toISOString();
}
