import { randomUUID } from "node:crypto";
import type { BudgetFault, Failure } from "../agent/outcome.js";
import { abortable, type OffTheClock } from "../base/flow/async.js";
import type { Limiter, Release } from "../base/flow/limiter.js";
import { isListed } from "../base/id-list.js";
import type { Logger } from "../base/log.js";
import type { Member, Place } from "../base/place.js";
import { type Clock, MINUTE } from "../base/time/clock.js";
import { localDay, nextMidnight } from "../base/time/wall-clock.js";
import type { Config } from "../config/schema.js";
import { NO_USAGE, type Usage } from "../models/messages.js";
import type { Store } from "../store/store.js";
import { type Amounts, accountOf, type Reservation, SCOPES } from "../store/tables/ledger.js";
import { Cashier } from "./cashier.js";
import { type AnyPayer, accountsOf, askerOf, type Payer } from "./payer.js";
import { WaitingRoom } from "./waiting-room.js";

export interface Bill {
  dollars: number;
  /** Added to the turn's counts of tokens. */
  usage?: Usage;
}

export interface Queueing {
  /** Set on new work, which is refused rather than wait longer. Work that is under way goes first. */
  patienceMs?: number | undefined;
  /** Keeps the wait from counting against the caller's deadline. */
  offTheClock?: OffTheClock | undefined;
}

/** Anything that costs money. */
export interface PaidWork<T> extends Queueing {
  payer: AnyPayer;
  /** In dollars. */
  worstCase: number;
  /** The provider's slots and rate. */
  limiter: Limiter;
  signal: AbortSignal;
  run(): Promise<T>;
  /** Asked once if `run` was called, however it ended. There is no result if it failed. */
  bill(result: T | undefined): Bill;
}

export class OverBudgetError extends Error {
  override readonly name = "OverBudgetError";
  readonly kind: BudgetFault;

  constructor(kind: BudgetFault) {
    super(`The call does not fit: ${kind}`);
    this.kind = kind;
  }
}

type BudgetSettings = Pick<Config, "USER_DAILY_USD" | "GUILD_DAILY_USD" | "TOTAL_DAILY_USD" | "TIMEZONE"> &
  Partial<Pick<Config, "ROLE_DAILY_USD">>;

/** Leave to go ahead: a slot, and the money. */
interface Grant {
  reservation: Reservation;
  releaseSlot: Release;
}

const FREE: Bill = { dollars: 0 };
const LONGEST_WAIT_MS = 5 * MINUTE;

/** Daily caps. Work reserves its worst case first, so that calls side by side cannot overshoot. */
export class Budget {
  readonly #caps: Amounts;
  readonly #ownCaps: Config["ROLE_DAILY_USD"];
  readonly #cashier: Cashier;
  readonly #timeZone: string;
  readonly #waitingRoom = new WaitingRoom();

  constructor(
    private readonly store: Store,
    settings: BudgetSettings,
    log: Logger,
    private readonly now: Clock,
  ) {
    this.#ownCaps = settings.ROLE_DAILY_USD ?? [];
    this.#caps = {
      member: settings.USER_DAILY_USD,
      server: settings.GUILD_DAILY_USD,
      total: settings.TOTAL_DAILY_USD,
    };
    this.#cashier = new Cashier(store, log);
    this.#timeZone = settings.TIMEZONE;
  }

  /**
   * The one way to spend: take a slot, reserve, run, settle. Throws OverBudgetError if what has been spent
   * leaves no room, and OverloadedError if the wait would be too long.
   */
  async spend<T>(work: PaidWork<T>): Promise<T> {
    const granting = this.#grant(work);
    const { reservation, releaseSlot } = await (work.offTheClock?.(granting) ?? granting);
    // In a burst the first reservations wait behind its arrivals, which says nothing of the calls to come.
    const startedAt = performance.now();
    let hasRun = false;
    let result: T | undefined;
    try {
      work.signal.throwIfAborted();
      hasRun = true;
      result = await abortable(work.run(), work.signal);
      return result;
    } finally {
      releaseSlot(performance.now() - startedAt);
      await this.#settle(reservation, hasRun ? work.bill(result) : FREE);
    }
  }

  /** The highest cap of a member's own or of their roles replaces the usual one, even if it is lower. */
  capsOf(payer: Pick<Payer, "place" | "member"> | "operator"): Amounts {
    if (payer === "operator") return this.#caps;
    const { place, member } = payer;
    const own = this.#ownCaps.filter(({ id }) =>
      isListed([id], place.platform, [member.id, ...member.roles]),
    );
    if (own.length === 0) return this.#caps;
    return { ...this.#caps, member: Math.max(...own.map(({ dollars }) => dollars)) };
  }

  /** Whether a refused call would take over half of the cap that refused it. */
  isOutOfReach(failure: Failure, amount: number, payer: Pick<Payer, "place" | "member">): boolean {
    return SCOPES.some((scope) => failure === `${scope}_budget` && amount > this.capsOf(payer)[scope] / 2);
  }

  async spentToday(place: Place, member: Member): Promise<Amounts> {
    const accounts = accountsOf({ turnId: "", place, member });
    return (await this.store.ledger.balance({ ...accounts, day: this.#today() })).spent;
  }

  async spentInAll(): Promise<number> {
    return (await this.store.ledger.balance({ ...accountsOf("operator"), day: this.#today() })).spent.total;
  }

  resetsAt(): number {
    return nextMidnight(this.now(), this.#timeZone);
  }

  /** Only the holder of a slot reserves, so that a crash costs nothing for work that was still queueing. */
  async #grant(work: PaidWork<unknown>): Promise<Grant> {
    const { payer, limiter, signal, patienceMs } = work;
    const asker = askerOf(payer);
    const attempt = async (patience?: number): Promise<Grant | string> =>
      this.#reserve(work, await limiter.acquire(asker, signal, patience));
    const first = await attempt(patienceMs);
    if (typeof first !== "string") return first;
    const waiter = { asker, signal, patienceMs: patienceMs ?? LONGEST_WAIT_MS, attempt };
    return this.#waitingRoom.wait(first, waiter);
  }

  /** If only other reservations are in the way, gives the slot back and names the account that they fill. */
  async #reserve({ payer, worstCase }: PaidWork<unknown>, releaseSlot: Release): Promise<Grant | string> {
    const reservation: Reservation = {
      ...accountsOf(payer),
      id: randomUUID(),
      day: this.#today(),
      amount: worstCase,
      created_at: this.now(),
    };
    const obstacle = await this.#cashier.reserve(reservation, this.capsOf(payer)).catch((error: unknown) => {
      releaseSlot(0);
      // A commit that seemed to fail may have gone through, and would in time be charged as abandoned.
      void this.#settle(reservation, FREE);
      throw error;
    });
    if (!obstacle) return { reservation, releaseSlot };
    releaseSlot(0);
    if (obstacle.isSpent) throw new OverBudgetError(`${obstacle.scope}_budget`);
    return accountOf(reservation, obstacle.scope);
  }

  async #settle(reservation: Reservation, { dollars, usage = NO_USAGE }: Bill): Promise<void> {
    await this.#cashier.settle({ reservation, dollars, usage });
    for (const scope of SCOPES) this.#waitingRoom.wake(accountOf(reservation, scope));
  }

  #today(): string {
    return localDay(this.now(), this.#timeZone);
  }
}
