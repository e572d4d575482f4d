import { allEnded, backoffMs } from "../base/flow/async.js";
import type { Logger } from "../base/log.js";
import { MINUTE } from "../base/time/clock.js";
import type { Store } from "../store/store.js";
import type { Caps, Obstacle, Reservation, Settlement } from "../store/tables/ledger.js";

interface Batch {
  settlements: Settlement[];
  requests: [Reservation, Caps][];
}

/** `written` has an entry for each request, in their order. */
type OpenBatch = Batch & { written: Promise<(Obstacle | undefined)[]> };

const BATCH_SIZE = 64;
const SETTLEMENT_RETRIES = 20;

/**
 * Writes to the ledger. All processes take turns at it, so whatever comes in during one transaction goes
 * into the next together.
 */
export class Reservations {
  #open: OpenBatch | undefined;
  #latest: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly store: Store,
    private readonly log: Logger,
  ) {}

  async reserve(reservation: Reservation, caps: Caps): Promise<Obstacle | undefined> {
    const { requests, written } = this.#batch();
    const index = requests.push([reservation, caps]) - 1;
    return (await written)[index];
  }

  /** Never rejects: a store that is failing must not cost the result that has just been paid for. */
  async settle(settlement: Settlement, failures = 0): Promise<void> {
    const { settlements, written } = this.#batch();
    settlements.push(settlement);
    await written.catch((err: unknown) => {
      // Until it is settled, the reservation keeps the worst case out of the budget.
      this.log.warn({ turn: settlement.reservation.turn, failures, err }, "a call is not settled yet");
      if (failures >= SETTLEMENT_RETRIES) return;
      setTimeout(() => void this.settle(settlement, failures + 1), backoffMs(failures + 1, MINUTE)).unref();
    });
  }

  #batch(): OpenBatch {
    const open = this.#open;
    if (open && open.requests.length + open.settlements.length < BATCH_SIZE) return open;
    const batch: Batch = { settlements: [], requests: [] };
    const close = (): Batch => {
      if (this.#open?.written === written) this.#open = undefined;
      return batch;
    };
    const written: OpenBatch["written"] = this.#latest.then(() => this.#write(close).finally(close));
    this.#latest = written.catch(() => undefined);
    this.#open = { ...batch, written };
    return this.#open;
  }

  /** Requests join a batch until its transaction begins. */
  #write(close: () => Batch): OpenBatch["written"] {
    return this.store.transaction(async ({ ledger }) => {
      const { settlements, requests } = close();
      await ledger.settle(settlements);
      const reserving = requests.map(([reservation, caps]) => ledger.reserve(reservation, caps));
      // No statement may outlive the transaction.
      return allEnded(reserving);
    }, "ledger");
  }
}
