/**
 * How many of the oldest turns leave the window, given each turn's size and the room there is.
 *
 * Nothing leaves while everything fits, and then half goes at once. A window that slid on every turn
 * would change the start of every prompt, and the prompt cache would never hit.
 *
 * @param incoming room to keep free for the next request
 */
export function turnsToDrop(sizes: readonly number[], room: number, incoming: number): number {
  const free = room - incoming;
  if (sizes.reduce((sum, size) => sum + size, 0) <= free) return 0;

  const target = Math.min(room / 2, free);
  let kept = 0;
  let total = 0;
  for (const size of sizes.toReversed()) {
    total += size;
    // The latest turn stays if it fits at all: the next question is most likely about it.
    if (kept === 0 ? total > free : total >= target) break;
    kept++;
  }
  return sizes.length - kept;
}
