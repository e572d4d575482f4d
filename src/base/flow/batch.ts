/** The first items whose sizes add up to at most `limit`, and at least one item. */
export function firstThatFit<Item>(
  items: readonly Item[],
  limit: number,
  sizeOf: (item: Item) => number,
): Item[] {
  let left = limit;
  return items.filter((item, index) => {
    left -= sizeOf(item);
    return left >= 0 || index === 0;
  });
}

/** The last items whose sizes add up to at most `limit`, if any. Those before them are not measured. */
export function lastThatFit<Item>(
  items: readonly Item[],
  limit: number,
  sizeOf: (item: Item) => number,
): Item[] {
  let left = limit;
  const lastLeftOut = items.findLastIndex((item) => {
    left -= sizeOf(item);
    return left < 0;
  });
  return items.slice(lastLeftOut + 1);
}
