/** One page of a list. The first is 1. */
export interface ListPage<Row> {
  rows: Row[];
  number: number;
  hasMore: boolean;
}

/** Of a list of `count` rows. A list may shrink while it is open, so a page past its end gives the last. */
export async function readPage<Row>(
  count: number,
  wanted: number,
  size: number,
  read: (offset: number, limit: number) => Promise<Row[]>,
): Promise<ListPage<Row>> {
  const last = Math.max(1, Math.ceil(count / size));
  const number = Math.min(wanted, last);
  return { number, hasMore: number < last, rows: await read((number - 1) * size, size) };
}

export function pageOf<Row>(all: readonly Row[], wanted: number, size: number): Promise<ListPage<Row>> {
  return readPage(all.length, wanted, size, async (offset) => all.slice(offset, offset + size));
}
