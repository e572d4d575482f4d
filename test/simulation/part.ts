// What the core, and each feature, adds to the simulation.
import fc from "fast-check";
import {
  type Channel,
  DEN,
  DIRECT_CHATS,
  GENERAL,
  GROUP,
  HALL,
  LOBBY,
  type Person,
  STAFF,
} from "./world/community.js";
import type { Message } from "./world/journal.js";
import type { Row } from "./world/storage.js";
import type { World } from "./world/world.js";

export type Act = (world: World) => unknown;

export interface Action {
  /** How often it is drawn, against a remark's 10. */
  weight: number;
  /** The chance that a history begins with it. */
  opens?: number;
  acts: fc.Arbitrary<Act>;
}

export interface Violation {
  /** The same for every violation of one promise. */
  kind: string;
  detail: string;
}

/** A history that has settled. */
export interface Outcome {
  world: World;
  /** The tables, and the database's files, that hold a marker. */
  tablesWith(marker: string): string[];
  filesWith(marker: string): string[];
  textOf(table: string): string;
  rowsOf(table: string): Row[];
  /** The other channels that a feature may have passed a message on to. */
  destinationsOf(message: Message): Channel[];
}

export interface Part {
  actions?: Action[];
  /** Runs when the history has settled, which it then does again. Says whether it did anything. */
  finish?(world: World): Promise<boolean>;
  destinationsOf?(world: World, message: Message): Channel[];
  check?(outcome: Outcome): Iterable<Violation>;
}

/** An action whose values are drawn, and shrunk, by fast-check. */
export function action<Values>(
  weight: number,
  values: { [Name in keyof Values]: fc.Arbitrary<Values[Name]> },
  run: (world: World, values: Values) => unknown,
): Action {
  return { weight, acts: fc.record(values).map((drawn) => (world) => run(world, drawn as Values)) };
}

export function pick<T>(items: readonly T[], index: number): T {
  return items[index % items.length] as T;
}

/** Someone in a channel. It is resolved when the action runs, as threads come and go. */
export type Seat = (world: World) => { author: Person; channel: Channel };

/** Most of the talk is in a few channels, so that actions meet. */
const CHANNELS = [GENERAL, GENERAL, GENERAL, GENERAL, LOBBY, LOBBY, LOBBY, GROUP, GROUP, GROUP, HALL, STAFF];

export const seats: fc.Arbitrary<Seat> = fc
  .tuple(
    fc.constantFrom<Channel | "thread" | "direct">(...CHANNELS, "thread", "thread", "direct", "direct", DEN),
    fc.nat(23),
  )
  .map(([where, index]) => (world) => {
    const channel =
      where === "thread" ? world.thread() : where === "direct" ? pick(DIRECT_CHATS, index) : where;
    return { channel, author: pick(channel.people, index) };
  });

/** How far back the message lies that an action is about. */
export const recent = fc.constantFrom(0, 0, 0, 1, 1, 2, 3, 5, 8);

export function fromEnd<T>(items: readonly T[], back: number): T | undefined {
  return items.length > 0 ? pick(items.toReversed(), back) : undefined;
}
