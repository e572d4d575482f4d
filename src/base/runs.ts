/** Cuts a list before each item that does not go on from the run before it. */
export function runsOf<Item>(
  items: readonly Item[],
  goesOn: (item: Item, previous: Item, run: readonly Item[]) => boolean,
): [Item, ...Item[]][] {
  const runs: [Item, ...Item[]][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && goesOn(item, run.at(-1) as Item, run)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}
