// Sorts what a path draws into rules, which tables are made of, and shapes, which pictures are made of.
import { runsOf } from "../../base/runs.js";
import { type Box, boundsOf, height, type Matrix, pointAt, width } from "./geometry.js";

export interface Shape extends Box {
  /** How many curves and slanted lines it has. None for a box, even one with round corners. */
  bends: number;
}

/** PDF.js's codes for the steps of a path, and how many coordinates follow each. */
const [MOVE, LINE, CLOSE] = [0, 1, 4];
const COORDINATES = [2, 2, 6, 4, 0];
const MAX_RULE_THICKNESS = 2.5;
/** Double borders, and borders that do not quite meet, are this close. */
export const RULE_REACH = 3;

export function tracePath(
  path: Float32Array,
  matrix: Matrix,
  isStroked: boolean,
): { rules: Box[]; shapes: Shape[] } {
  const rules: Box[] = [];
  const shapes: Shape[] = [];
  for (const steps of runsOf(stepsOf(path, matrix), ({ code }) => code !== MOVE)) {
    const bounds = boundsOf(steps.map(({ box }) => box));
    if (thickness(bounds) <= MAX_RULE_THICKNESS) {
      rules.push(bounds);
      continue;
    }
    const sides = steps.flatMap(({ code, box }) =>
      (code === LINE || code === CLOSE) && thickness(box) < 0.5 ? box : [],
    );
    if (isStroked) for (const side of sides) rules.push(side);
    const bends = steps.length - 1 - sides.length;
    const length = (boxes: readonly Box[]): number =>
      boxes.reduce((sum, box) => sum + width(box) + height(box), 0);
    const isBox = length(sides) > 0.7 * length(steps.map(({ box }) => box));
    shapes.push({ ...bounds, bends: isBox ? 0 : bends });
  }
  return { rules, shapes };
}

/** Each step with the box between its two ends. */
function stepsOf(path: Float32Array, matrix: Matrix): { code: number; box: Box }[] {
  const steps: { code: number; box: Box }[] = [];
  let start = pointAt(matrix, 0, 0);
  let pen = start;
  for (let at = 0; at < path.length; ) {
    const code = path[at] ?? CLOSE;
    at += 1 + (COORDINATES[code] ?? 0);
    const end = code === CLOSE ? start : pointAt(matrix, path[at - 2] ?? 0, path[at - 1] ?? 0);
    if (code === MOVE) [start, pen] = [end, end];
    steps.push({ code, box: boundsOf([pen, end]) });
    pen = end;
  }
  return steps;
}

function thickness(box: Box): number {
  return Math.min(width(box), height(box));
}

export interface Rules {
  horizontal: Box[];
  vertical: Box[];
}

/** More than any table has. A map or a plan does. */
const MAX_RULES = 1000;

/** A border is drawn cell by cell or dash by dash. Joins the pieces. */
export function joinRules(pieces: readonly Box[]): Rules {
  const flipped = ({ left, top, right, bottom }: Box): Box => ({
    left: top,
    top: left,
    right: bottom,
    bottom: right,
  });
  const join = (boxes: readonly Box[]): Box[] => {
    const level = boxes.filter((box) => width(box) > height(box)).sort((one, other) => one.top - other.top);
    const rules = runsOf(level, (box, _, [first = box]) => box.top - first.top < RULE_REACH).flatMap(
      (row) => {
        let end = -Infinity;
        const touches = (box: Box, previous: Box): boolean => {
          end = Math.max(end, previous.right);
          return box.left - end < RULE_REACH;
        };
        return runsOf(
          row.sort((one, other) => one.left - other.left),
          touches,
        ).map(boundsOf);
      },
    );
    const long = rules.filter((rule) => width(rule) > RULE_REACH);
    return long.length > MAX_RULES ? [] : long;
  };
  return { horizontal: join(pieces), vertical: join(pieces.map(flipped)).map(flipped) };
}
