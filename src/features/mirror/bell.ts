import { EventEmitter } from "node:events";
import type { Services } from "../../conversation/bot.js";

type Bell = EventEmitter<{ ring: [] }>;

const bells = new WeakMap<object, Bell>();

/** Tells this process's platforms at once that there is work. Other processes find it on their next look. */
export function bellOf({ store }: Pick<Services, "store">): Bell {
  const bell = bells.get(store) ?? new EventEmitter();
  bells.set(store, bell);
  return bell;
}

export function ring(services: Pick<Services, "store">): void {
  bellOf(services).emit("ring");
}
