/** The first items whose sizes fit the room together, and at least one. */
export function firstThatFit<Item>(
  items: readonly Item[],
  room: number,
  sizeOf: (item: Item) => number,
): Item[] {
  let left = room;
  return items.filter((item, index) => {
    left -= sizeOf(item);
    return left >= 0 || index === 0;
  });
}
