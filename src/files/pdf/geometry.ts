// Lengths are in points, and y grows downward. An "em" is the size of the text in question.

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Text at its place on the page. */
export interface Span extends Box {
  text: string;
  size: number;
  /** Its position in the order of drawing. */
  order: number;
  isMonospace?: boolean;
  /** A table or a picture, whose text is finished and takes lines of its own. */
  isBlock?: boolean;
}

export type Matrix = readonly [number, number, number, number, number, number];

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

/** For text that has no size of its own, such as a mark. */
export const DEFAULT_SIZE = 10;

export const width = (box: Box): number => box.right - box.left;
export const height = (box: Box): number => box.bottom - box.top;
export const area = (box: Box): number => Math.max(0, width(box)) * Math.max(0, height(box));
export const middle = (box: Box): number => (box.top + box.bottom) / 2;

/** The matrix that applies `inner` first. */
export function multiply([a, b, c, d, e, f]: Matrix, inner: Matrix): Matrix {
  const [g, h, i, j, k, l] = inner;
  return [a * g + c * h, b * g + d * h, a * i + c * j, b * i + d * j, a * k + c * l + e, b * k + d * l + f];
}

/** A box of no size, at the transformed point. */
export function pointAt([a, b, c, d, e, f]: Matrix, x: number, y: number): Box {
  const [left, top] = [a * x + c * y + e, b * x + d * y + f];
  return { left, top, right: left, bottom: top };
}

export function transformed({ left, top, right, bottom }: Box, matrix: Matrix): Box {
  return boundsOf([left, right].flatMap((x) => [pointAt(matrix, x, top), pointAt(matrix, x, bottom)]));
}

/** Turns the page so that text which runs at this angle, clockwise in degrees, runs from left to right. */
export function rotation(angle: number): Matrix {
  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  return [cos, -sin, sin, cos, 0, 0];
}

export function turned<Placed extends Box>(box: Placed, angle: number): Placed {
  return angle === 0 ? box : { ...box, ...transformed(box, rotation(angle)) };
}

export function boundsOf(boxes: readonly Box[]): Box {
  const bounds = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { left, top, right, bottom } of boxes) {
    bounds.left = Math.min(bounds.left, left);
    bounds.top = Math.min(bounds.top, top);
    bounds.right = Math.max(bounds.right, right);
    bounds.bottom = Math.max(bounds.bottom, bottom);
  }
  return bounds;
}

/** Its width or height is negative if the two do not meet. */
export function intersection(one: Box, other: Box): Box {
  return {
    left: Math.max(one.left, other.left),
    top: Math.max(one.top, other.top),
    right: Math.min(one.right, other.right),
    bottom: Math.min(one.bottom, other.bottom),
  };
}

export function isNear(one: Box, other: Box, reach = 0): boolean {
  const shared = intersection(one, other);
  return width(shared) >= -reach && height(shared) >= -reach;
}

/** Whether the two share some of their width, whatever their heights on the page. */
export function sharesWidth(one: Box, other: Box): boolean {
  return one.left < other.right && other.left < one.right;
}

export function holdsCentreOf(outer: Box, inner: Box): boolean {
  const [x, y] = [(inner.left + inner.right) / 2, middle(inner)];
  return x >= outer.left && x <= outer.right && y >= outer.top && y <= outer.bottom;
}

/** Groups boxes that come within `reach` of the bounds of a group. */
export function clusters<Member extends Box>(boxes: readonly Member[], reach: number): Member[][] {
  let groups: { bounds: Box; members: Member[] }[] = [];
  for (const box of boxes) {
    const near = groups.filter(({ bounds }) => isNear(bounds, box, reach));
    const [group = { bounds: box, members: [] }, ...others] = near;
    if (near.length === 0) groups.push(group);
    group.bounds = boundsOf([box, ...near.map(({ bounds }) => bounds)]);
    group.members.push(box);
    if (others.length === 0) continue;
    group.members = near.flatMap(({ members }) => members);
    groups = groups.filter((other) => !others.includes(other));
  }
  return groups.map(({ members }) => members);
}

export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

export function median(values: readonly number[]): number {
  return values.toSorted((one, other) => one - other)[values.length >> 1] ?? 0;
}
