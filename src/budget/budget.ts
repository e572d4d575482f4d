import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import type { BudgetFault, Failure } from "../agent/outcome.js";
import { backoffMs, withDeadline } from "../base/flow/async.js";
import type { Logger } from "../base/log.js";
import { conversationKey, type Member, memberKey, type Place, serverKey } from "../base/place.js";
import { type Clock, MINUTE } from "../base/time/clock.js";
import { localDay, nextMidnight } from "../base/time/wall-clock.js";
import type { Config } from "../config/schema.js";
import type { Usage } from "../models/messages.js";
import type { Store } from "../store/store.js";
import type { Amounts, Reservation } from "../store/tables/ledger.js";

/** Whom a model call is charged to. */
export interface Payer {
  turnId: string;
  place: Place;
  member: Member;
}

export class OverBudgetError extends Error {
  override readonly name = "OverBudgetError";
  readonly kind: BudgetFault;

  constructor(kind: BudgetFault) {
    super(`The call does not fit: ${kind}`);
    this.kind = kind;
  }
}

type BudgetSettings = Pick<Config, "USER_DAILY_USD" | "GUILD_DAILY_USD" | "TOTAL_DAILY_USD" | "TIMEZONE">;

/** Settlements in other processes raise no event here, so a waiting call also looks again after this. */
const RECHECK_MS = 1000;
const SCOPES = ["member", "server", "total"] as const;
const SETTLEMENT_RETRIES = 20;

/** Daily caps. A call reserves its worst case first, so that calls side by side cannot overshoot. */
export class Budget {
  readonly caps: Amounts;
  readonly #store: Store;
  readonly #timeZone: string;
  readonly #log: Logger;
  readonly #now: Clock;
  readonly #events = new EventEmitter().setMaxListeners(0);

  constructor(store: Store, settings: BudgetSettings, log: Logger, now: Clock) {
    this.caps = {
      member: settings.USER_DAILY_USD,
      server: settings.GUILD_DAILY_USD,
      total: settings.TOTAL_DAILY_USD,
    };
    this.#store = store;
    this.#timeZone = settings.TIMEZONE;
    this.#log = log;
    this.#now = now;
  }

  /** Waits while only other reservations are in the way. Throws OverBudgetError if spending is. */
  async reserve(payer: Payer, amount: number, signal: AbortSignal): Promise<Reservation> {
    for (;;) {
      signal.throwIfAborted();
      const reservation = await this.#tryReserve(payer, amount);
      if (reservation) return reservation;
      const settled = (waiting: AbortSignal): Promise<unknown> =>
        once(this.#events, "settled", { signal: waiting });
      await withDeadline(RECHECK_MS, signal, settled).catch(() => undefined);
    }
  }

  /** Never rejects: a store that is failing must not cost the response that has just been paid for. */
  async settle(reservation: Reservation, cost: number, usage: Usage, failures = 0): Promise<void> {
    try {
      await this.#store.transaction(({ ledger }) => ledger.settle(reservation, cost, usage), "ledger");
      this.#events.emit("settled");
    } catch (err) {
      // Until it is settled, the reservation keeps the worst case out of the budget.
      this.#log.warn({ turn: reservation.turn, failures, err }, "a call is not settled yet");
      if (failures >= SETTLEMENT_RETRIES) return;
      const retry = (): void => void this.settle(reservation, cost, usage, failures + 1);
      setTimeout(retry, backoffMs(failures + 1, MINUTE)).unref();
    }
  }

  /** Whether a refused call would take over half of the cap that refused it. */
  isOutOfReach(failure: Failure, amount: number): boolean {
    return SCOPES.some((scope) => failure === `${scope}_budget` && amount > this.caps[scope] / 2);
  }

  async spentToday(place: Place, member: Member): Promise<Amounts> {
    return (await this.#store.ledger.balance(this.#account(place, member))).spent;
  }

  resetsAt(): number {
    return nextMidnight(this.#now(), this.#timeZone);
  }

  #tryReserve({ turnId, place, member }: Payer, amount: number): Promise<Reservation | undefined> {
    const reservation: Reservation = {
      ...this.#account(place, member),
      id: randomUUID(),
      platform: place.platform,
      route: place.route,
      turn: turnId,
      conversation: conversationKey(place),
      amount,
      created_at: this.#now(),
    };
    const scopes = SCOPES.filter((scope) => scope !== "server" || place.server !== undefined);
    return this.#store.transaction(async ({ ledger }) => {
      const { spent, reserved } = await ledger.balance(reservation);
      const exhausted = scopes.find((scope) => spent[scope] + amount > this.caps[scope]);
      if (exhausted) throw new OverBudgetError(`${exhausted}_budget`);
      if (scopes.some((scope) => spent[scope] + reserved[scope] + amount > this.caps[scope]))
        return undefined;
      await ledger.reserve(reservation);
      return reservation;
    }, "ledger");
  }

  #account(place: Place, member: Member): Pick<Reservation, "day" | "member" | "server"> {
    const day = localDay(this.#now(), this.#timeZone);
    return { day, member: memberKey(place, member), server: serverKey(place) ?? null };
  }
}
