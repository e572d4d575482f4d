import { EventEmitter, once } from "node:events";
import type { Logger } from "../../base/log.js";
import { type Bill, Budget, OverBudgetError, type PaidWork } from "../../budget/budget.js";
import type { Config } from "../../config/schema.js";
import type { Store } from "../../store/store.js";

/** How a turn ends when the run's cap has no room for it. No server's budget applies, so it can mean nothing else. */
export const OVER_CAP = "server_budget";

/** The bot's own budget, with all work charged to the operator, and a cap for the run. */
export class RunBudget extends Budget {
  spent = 0;
  readonly #byTurn = new Map<string, number>();
  readonly #underWay = new Set<{ worstCase: number }>();
  readonly #events = new EventEmitter<{ settled: [] }>().setMaxListeners(0);

  constructor(
    store: Store,
    config: Config,
    log: Logger,
    readonly cap: number,
  ) {
    super(store, config, log, Date.now);
  }

  /** With its failed attempts and its embeddings. */
  spentOn(turnId: string): number {
    return this.#byTurn.get(turnId) ?? 0;
  }

  override async spend<T>(work: PaidWork<T>): Promise<T> {
    const { payer, worstCase, signal } = work;
    const held = (): number => [...this.#underWay].reduce((sum, one) => sum + one.worstCase, 0);
    while (this.spent + held() + worstCase > this.cap) {
      if (this.spent + worstCase > this.cap) throw new OverBudgetError(OVER_CAP);
      const settled = once(this.#events, "settled", { signal });
      await (work.offTheClock?.(settled) ?? settled);
    }
    const hold = { worstCase };
    this.#underWay.add(hold);
    const bill = (result: T | undefined): Bill => {
      const { dollars } = work.bill(result);
      hold.worstCase = 0;
      this.spent += dollars;
      if (payer !== "operator") this.#byTurn.set(payer.turnId, this.spentOn(payer.turnId) + dollars);
      return { dollars };
    };
    try {
      return await super.spend({ ...work, payer: "operator", bill });
    } finally {
      this.#underWay.delete(hold);
      this.#events.emit("settled");
    }
  }
}
