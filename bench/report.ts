/** The longest that the event loop stood still, and the most CPU time that such a stretch took. */
export interface Block {
  ms: number;
  cpuMs: number;
}

export interface Row {
  name: string;
  unit: string;
  reference: number;
  measured: number;
  /** The largest ratio that meets the target, if there is one. */
  limit?: number;
  /** A target that is no such ratio. */
  target?: { text: string; isMet: boolean };
  block?: Block | undefined;
}

const LONGEST_BLOCK_MS = 250;

export const HEADER =
  `| Measure | Reference | liaobot | Ratio | Target | Longest block (its CPU), at most ${LONGEST_BLOCK_MS} ms |\n` +
  "|---|---|---|---|---|---|";

const meetsTarget = ({ measured, reference, limit, target }: Row) =>
  target?.isMet ?? (limit === undefined || measured / reference <= limit);
const isBrief = ({ block }: Row) => !block || block.ms <= LONGEST_BLOCK_MS;

export const isMet = (row: Row) => meetsTarget(row) && isBrief(row);

export function format(row: Row) {
  const { name, unit, reference, measured, limit, target, block } = row;
  const figure = (value: number) => {
    if (unit === "$") return `$${value.toFixed(2)}`;
    return `${value.toFixed(value < 100 && unit ? 1 : 0)} ${unit}`.trim();
  };
  const verdict = (met: boolean) => (met ? "" : ", **missed**");
  const cells = [
    name,
    figure(reference),
    figure(measured),
    reference === 0 ? "" : (measured / reference).toFixed(2),
    `${target?.text ?? limit ?? "none"}${verdict(meetsTarget(row))}`,
    block ? `${block.ms.toFixed(0)} (${block.cpuMs.toFixed(0)}) ms${verdict(isBrief(row))}` : "",
  ];
  return `| ${cells.join(" | ")} |`;
}
