import type { Clock } from "./clock.js";
import { overlaps, type Span } from "./journal.js";
import type { StorageFault } from "./storage.js";

export type Outage =
  /** Every request fails. */
  | "down"
  /** Requests take effect, but their responses are lost. */
  | "loses responses"
  /** The first write takes effect and loses its response, and then every request fails. */
  | "breaks down"
  | "fails reads"
  /** Requests fail, and no event reaches the bot. */
  | "disconnected";

interface Kinds {
  database: StorageFault;
  discord: Outage;
  telegram: Outage;
  model: "unavailable" | "rejected" | "breaks off";
  search: "refuses" | "loses responses";
  sites: "are down" | "break off" | "fail some pages" | "are empty";
  clock: "fast" | "slow";
}

/** What is broken, and when. */
export class Faults {
  readonly #spans: (Span & { part: keyof Kinds; kind: string })[] = [];

  constructor(private readonly clock: Clock) {}

  /** Replaces any fault that the part has now. */
  begin<Part extends keyof Kinds>(part: Part, kind: Kinds[Part], ms: number): void {
    this.end(part);
    this.#spans.push({ part, kind, from: this.clock.moment(), until: this.clock.elapsed + ms });
  }

  /** Changes the kind of the fault that a part has now, for the time that it has left. */
  worsen<Part extends keyof Kinds>(part: Part, kind: Kinds[Part]): void {
    const span = this.#spans.findLast((one) => one.part === part);
    if (span) span.kind = kind;
  }

  /** Without a part, ends them all. */
  end(part?: keyof Kinds): void {
    for (const span of this.#spans)
      if (!part || span.part === part) span.until = Math.min(span.until, this.clock.elapsed);
  }

  now<Part extends keyof Kinds>(part: Part): Kinds[Part] | undefined {
    const span = this.#spans.findLast((one) => one.part === part);
    return span && span.until > this.clock.elapsed ? (span.kind as Kinds[Part]) : undefined;
  }

  /** Without a part, those of all parts. */
  during(from: number, until: number, part?: keyof Kinds): (Span & { kind: string })[] {
    return this.#spans.filter((span) => (!part || span.part === part) && overlaps(span, from, until));
  }

  /** When the last fault that ends by itself does. */
  get lastEnd(): number {
    return Math.max(0, ...this.#spans.map(({ until }) => until).filter(Number.isFinite));
  }
}
