import { randomUUID } from "node:crypto";
import type { BudgetFault, Failure } from "../agent/outcome.js";
import { abortable, type OffTheClock } from "../base/flow/async.js";
import type { Limiter, Release } from "../base/flow/limiter.js";
import type { Logger } from "../base/log.js";
import type { Member, Place } from "../base/place.js";
import { type Clock, DAY, MINUTE } from "../base/time/clock.js";
import { localDay, nextMidnight } from "../base/time/wall-clock.js";
import type { Config } from "../config/schema.js";
import { NO_USAGE, type Usage } from "../models/messages.js";
import type { Store } from "../store/store.js";
import { type Amounts, type Obstacle, type Reservation, scopesOf } from "../store/tables/ledger.js";
import { type CapSettings, capsOf, limitsOf } from "./caps.js";
import { type AnyPayer, accountsOf, askerOf, type Payer, partsOf } from "./payer.js";
import { Reservations } from "./reservations.js";
import { WaitList } from "./wait-list.js";

export interface Bill {
  dollars: number;
  /** Added to the turn's counts of tokens. */
  usage?: Usage;
  /** The id of the model that is paid for, if one is. */
  model?: string;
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

  constructor(readonly kind: BudgetFault) {
    super(`The call does not fit: ${kind}`);
  }
}

/** One member's part of a piece of work. Nearly all work has only one. */
interface Part {
  payer: AnyPayer;
  fraction: number;
  reservation: Reservation;
}

/** What a call needs before it starts: a slot and its reservations. */
interface Grant {
  parts: Part[];
  releaseSlot: Release;
}

interface Refusal extends Obstacle {
  fault: BudgetFault;
  account: string;
}

const FREE: Bill = { dollars: 0 };
const LONGEST_WAIT_MS = 5 * MINUTE;
/** A server counts as active for so long after it last spent, or after it was let in. */
const ACTIVE_MS = { spent: 7 * DAY, letIn: DAY };

/** Daily caps. Work reserves its worst case first, so that calls side by side cannot overshoot. */
export class Budget {
  readonly #reservations: Reservations;
  readonly #waitList = new WaitList();

  constructor(
    private readonly store: Store,
    private readonly settings: CapSettings & Pick<Config, "TIMEZONE">,
    log: Logger,
    private readonly now: Clock,
  ) {
    this.#reservations = new Reservations(store, log);
  }

  /**
   * The one way to spend: take a slot, reserve, run, settle. Throws OverBudgetError if what has been spent
   * leaves no room, and OverloadedError if the wait would be too long.
   */
  async spend<T>(work: PaidWork<T>): Promise<T> {
    const granting = this.#grant(work);
    const { parts, releaseSlot } = await (work.offTheClock?.(granting) ?? granting);
    // Reserving is slow at the start of a burst, so it is left out of the time from which waits are estimated.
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
      await this.#settle(parts, hasRun ? work.bill(result) : FREE);
    }
  }

  capsOf(payer: Pick<Payer, "place" | "member"> | "operator"): Amounts {
    return capsOf(this.settings, payer);
  }

  /** Whether a refused call would take more than half of the cap that refused it. */
  isOutOfReach(failure: Failure, amount: number, payer: Payer): boolean {
    const limits = limitsOf(this.settings, payer, failure === "share_budget");
    return scopesOf(accountsOf(payer)).some(
      ([scope]) => limits[scope].fault === failure && amount > limits[scope].cap / 2,
    );
  }

  async spentToday(place: Place, member: Member): Promise<Amounts & { relay: number }> {
    const account = { ...accountsOf({ turnId: "", place, member }), day: this.#today() };
    const { direct: _direct, ...spent } = await this.store.ledger.spent(account);
    return spent;
  }

  async spentInAll(): Promise<number> {
    return (await this.store.ledger.spent({ ...accountsOf("operator"), day: this.#today() })).total;
  }

  resetsAt(): number {
    return nextMidnight(this.now(), this.settings.TIMEZONE);
  }

  /** Only the holder of a slot reserves, so that a crash costs nothing for work that was still queueing. */
  async #grant(work: PaidWork<unknown>): Promise<Grant> {
    const { payer, limiter, signal, patienceMs } = work;
    const asker = askerOf(payer);
    const attempt = async (patience?: number): Promise<Grant | string> =>
      this.#fund(work, await limiter.acquire(asker, signal, patience));
    const first = await attempt(patienceMs);
    if (typeof first !== "string") return first;
    const waiter = { asker, signal, patienceMs: patienceMs ?? LONGEST_WAIT_MS, attempt };
    return this.#waitList.wait(first, waiter);
  }

  /** If only other reservations are in the way, gives the slot back and names the account that they fill. */
  async #fund(work: PaidWork<unknown>, releaseSlot: Release): Promise<Grant | string> {
    let outcome: Part[] | Refusal | undefined;
    try {
      // Assume that other servers are active. Only a server that has used up its share needs the query.
      outcome = await this.#reserve(work, true);
      if ("fault" in outcome && outcome.fault === "share_budget" && !(await this.#hasRivals(work.payer)))
        outcome = await this.#reserve(work, false);
    } finally {
      if (!Array.isArray(outcome)) releaseSlot(0);
    }
    if (Array.isArray(outcome)) return { parts: outcome, releaseSlot };
    if (outcome.isSpent) throw new OverBudgetError(outcome.fault);
    return outcome.account;
  }

  /** Reserves every part of the work, or none. */
  async #reserve({ payer, worstCase }: PaidWork<unknown>, hasRivals: boolean): Promise<Part[] | Refusal> {
    const [day, created_at] = [this.#today(), this.now()];
    const parts = partsOf(payer).map((part): Part => {
      const amount = worstCase * part.fraction;
      return {
        ...part,
        reservation: { ...accountsOf(part.payer), id: randomUUID(), day, amount, created_at },
      };
    });
    const reserve = async ({ payer, reservation }: Part, index: number): Promise<Refusal | undefined> => {
      const limits = limitsOf(this.settings, payer, hasRivals);
      // The budgets that all parts draw on must have room for those that follow too.
      const rest = parts.slice(index + 1).reduce((sum, part) => sum + part.reservation.amount, 0);
      const scopes = scopesOf(reservation);
      const caps = scopes.map(([scope]) => [
        scope,
        limits[scope].cap - (scope === "member" || scope === "relay" ? 0 : rest),
      ]);
      const obstacle = await this.#reservations.reserve(reservation, Object.fromEntries(caps));
      const account = scopes.find(([scope]) => scope === obstacle?.scope)?.join(":") ?? "";
      return obstacle && { ...obstacle, fault: limits[obstacle.scope].fault, account };
    };
    const refusals = await Promise.all(parts.map(reserve)).catch((error: unknown) => {
      // A commit that seemed to fail may have gone through, and would in time be charged as abandoned.
      void this.#settle(parts, FREE);
      throw error;
    });
    const refusal = refusals.find((one) => one?.isSpent) ?? refusals.find(Boolean);
    if (!refusal) return parts;
    await this.#settle(
      parts.filter((_, index) => !refusals[index]),
      FREE,
    );
    return refusal;
  }

  /** Whether other servers are active, so that this one must leave them a share of the total. */
  #hasRivals(payer: AnyPayer): Promise<boolean> {
    const accounts = { ...accountsOf(payer), day: this.#today() };
    const day = localDay(this.now() - ACTIVE_MS.spent, this.settings.TIMEZONE);
    // Direct chats leave room for any server that is served, however quiet it is.
    const servedAt = accounts.server === null ? 0 : this.now() - ACTIVE_MS.letIn;
    return this.store.ledger.hasRivals(accounts, { day, servedAt });
  }

  async #settle(parts: readonly Part[], { dollars, usage = NO_USAGE, model }: Bill): Promise<void> {
    await Promise.all(
      parts.map(({ reservation, fraction }, index) =>
        this.#reservations.settle({
          reservation,
          dollars: dollars * fraction,
          usage: index === 0 ? usage : NO_USAGE,
          model,
        }),
      ),
    );
    for (const { reservation } of parts)
      for (const account of scopesOf(reservation)) this.#waitList.wake(account.join(":"));
  }

  #today(): string {
    return localDay(this.now(), this.settings.TIMEZONE);
  }
}
