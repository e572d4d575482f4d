export interface Row {
  name: string;
  unit: string;
  reference: number;
  measured: number;
  /** The largest ratio that meets the target, if there is one. */
  limit?: number;
}

export const HEADER = "| Measure | Reference | liaobot | Ratio | Target |\n|---|---|---|---|---|";

export const isMet = ({ measured, reference, limit = Infinity }: Row) => measured / reference <= limit;

export function format(row: Row) {
  const figure = (value: number) => `${value.toFixed(value < 100 ? 1 : 0)} ${row.unit}`;
  const ratio = (row.measured / row.reference).toFixed(2);
  return `| ${row.name} | ${figure(row.reference)} | ${figure(row.measured)} | ${ratio} | ${row.limit ?? "none"}${isMet(row) ? "" : ", **missed**"} |`;
}
