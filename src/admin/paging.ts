/** One page of a list. The first is 1. */
export interface ListPage<Row> {
  rows: Row[];
  number: number;
  hasMore: boolean;
}

export function pageOf<Row>(all: readonly Row[], wanted: number, size: number): ListPage<Row> {
  const { offset, ...position } = locate(all.length, wanted, size);
  return { ...position, rows: all.slice(offset, offset + size) };
}

/** For a list of `count` rows that is too long to read whole. */
export async function readPage<Row>(
  count: number,
  wanted: number,
  size: number,
  read: (offset: number, limit: number) => Promise<Row[]>,
): Promise<ListPage<Row>> {
  const { offset, ...position } = locate(count, wanted, size);
  return { ...position, rows: await read(offset, size) };
}

/** A list may shrink while it is open, so a page past its end gives the last. */
function locate(
  count: number,
  wanted: number,
  size: number,
): Omit<ListPage<never>, "rows"> & { offset: number } {
  const last = Math.max(1, Math.ceil(count / size));
  const number = Math.min(wanted, last);
  return { number, offset: (number - 1) * size, hasMore: number < last };
}
