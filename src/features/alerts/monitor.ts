import type { Step } from "../../agent/step.js";
import { waitAtMost } from "../../base/flow/async.js";
import { inEveryLocale } from "../../base/locale/catalogue.js";
import { conversationKey, type Place, serverKey } from "../../base/place.js";
import { formatDollars } from "../../base/text/figures.js";
import { code } from "../../base/text/markdown.js";
import { MINUTE, SECOND } from "../../base/time/clock.js";
import type { Services } from "../../conversation/bot.js";
import type { PlatformStatus } from "../../conversation/feature.js";
import type { Outgoing } from "../../platforms/message.js";
import { DeliveryError } from "../../platforms/platform.js";
import type { Turn } from "../../turn/turn.js";
import type { ActiveAlerts } from "./active-alerts.js";
import { ALERTS } from "./texts.js";

type Texts = (typeof ALERTS)["en"];

/** A model's faults that do not pass by themselves. */
const NEEDS_OPERATOR = [
  "bad_key",
  "no_workspace",
  "no_credit",
  "unknown_model",
  "region_blocked",
  "account_disabled",
] as const;

const LOW_BUDGET = 0.8;
/** Shorter outages mend themselves, and lose nothing. */
const PLATFORM_GRACE_MS = MINUTE;
const DATABASE_GRACE_MS = 15 * SECOND;
const PROBE_MS = 3 * SECOND;

/** Raises and clears alerts, from the bot's events and from polling. */
export class Monitor {
  readonly #downSince = new Map<string, number>();
  readonly #answeredAt = new Map<string, number>();
  #lookedAt = 0;
  #today = "";

  constructor(
    private readonly services: Services,
    private readonly platforms: readonly PlatformStatus[],
    private readonly active: ActiveAlerts,
  ) {
    services.activity.on("step", (_turn, _index, step) => this.#onStep(step));
    services.activity.on("turn", (turn) => this.#onTurn(turn));
    services.activity.on("write", (...write) => this.#onWrite(...write));
    services.activity.on("trouble", (cause, words) => active.raise(cause, words));
    services.activity.on("over", (cause) => active.clear(cause));
  }

  /** Every process sees what is stored at the same moment, so only one of them reports it. */
  get reportsSharedState(): boolean {
    const hasFirstShard = this.services.config.SHARD_IDS?.includes(0) ?? true;
    return hasFirstShard && this.platforms.some((one) => one.status().role === "serving");
  }

  /** Resolves to whether the store answers. */
  async look(today: string): Promise<boolean> {
    const { store } = this.services;
    if (this.#today !== today) this.active.wipe();
    this.#today = today;
    this.#lookAtModels();
    for (const one of this.platforms) this.#lookAtPlatform(one);

    const spent = await waitAtMost(PROBE_MS, store.ledger.spent({ day: today, member: "", server: null }));
    const isDown = spent === undefined || store.refusesWrites();
    if (this.#hasLasted("database", isDown, DATABASE_GRACE_MS))
      this.#raise("database", (texts) => [texts.databaseDown, texts.databaseIsBack]);
    else if (!isDown) this.active.clear("database");
    if (spent) this.#lookAtBudget(spent.total);
    return !isDown;
  }

  #lookAtPlatform(watched: PlatformStatus): void {
    const { role, connected } = watched.status();
    const { name } = watched.platform;
    // Without its database the bot gives up its platforms, which is no fault of theirs.
    const isDown = role !== "standby" && !connected && !this.#downSince.has("database");
    const cause = `platform ${name} ${this.services.config.SHARD_IDS ?? ""}`;
    if (this.#hasLasted(cause, isDown, PLATFORM_GRACE_MS))
      this.#raise(cause, (texts) => [texts.platformDown(name), texts.platformIsBack(name)]);
    else if (connected) this.active.clear(cause);
  }

  #lookAtBudget(spent: number): void {
    const { TOTAL_DAILY_USD: cap } = this.services.config;
    // A new day or a new cap ends it.
    for (const kind of ["budget", "server", "share"])
      for (const cause of this.active.open(kind))
        if (!cause.endsWith(this.#period(kind))) this.active.clear(cause);
    // After fast spending, the warning would follow the news that it has run out.
    const hasRunOut = this.active.troubles.has(`budget spent ${this.#period("budget")}`);
    if (this.reportsSharedState && !hasRunOut && spent > 0 && spent >= cap * LOW_BUDGET)
      this.#raiseForBudget("budget low", (texts) =>
        texts.budgetLow(formatDollars(spent), formatDollars(cap)),
      );
  }

  #period(kind: string): string {
    const { TOTAL_DAILY_USD, GUILD_DAILY_USD } = this.services.config;
    return `${this.#today} ${kind === "server" ? GUILD_DAILY_USD : TOTAL_DAILY_USD}`;
  }

  #lookAtModels(): void {
    const since = this.#lookedAt;
    this.#lookedAt = this.services.now();
    for (const { at, model, kind: fault, alternatives } of this.services.models.failures()) {
      if (at < since) break;
      const kind = NEEDS_OPERATOR.find((each) => each === fault);
      if (!kind) continue;
      const { setting = "MODEL", models = [] } = alternatives ?? {};
      const others = models.map((name) => code(name, 100)).join(", ");
      this.#raiseForModel(model, kind, (texts) => texts[kind](code(model, 100), setting, others));
      if (at < (this.#answeredAt.get(model) ?? 0)) this.active.clear(`${kind} ${model}`);
    }
  }

  #onStep({ model, insteadOf }: Step): void {
    this.#answeredAt.set(model, this.services.now());
    for (const kind of [...NEEDS_OPERATOR, "unavailable", "fallback"]) this.active.clear(`${kind} ${model}`);
    if (insteadOf)
      this.#raiseForModel(insteadOf, "fallback", (texts) =>
        texts.fallback(code(insteadOf, 100), code(model, 100)),
      );
  }

  #onTurn({ id, ending, request }: Turn): void {
    const server = serverKey(request.place);
    if (ending === "total_budget") {
      const cap = formatDollars(this.services.config.TOTAL_DAILY_USD);
      this.#raiseForBudget("budget spent", (texts) => texts.budgetSpent(cap));
    } else if (ending === "background_budget") {
      this.#raiseForBudget("budget background", (texts) => texts.backgroundPaused);
    } else if (ending === "share_budget") {
      const cause = `share ${server ?? "direct"}`;
      this.#raiseForBudget(cause, (texts) => texts.shareSpent(server && code(server, 100)));
    } else if (ending === "server_budget") {
      const named = code(server ?? "", 100);
      const cause = `server ${named} ${this.#period("server")}`;
      this.#raise(cause, (texts) => [texts.serverBudgetSpent(named), texts.serverBudgetIsBack(named)]);
    } else if (ending === "unavailable") {
      const model = this.services.models.failures().find(({ turnId }) => turnId === id)?.model;
      if (model) this.#raiseForModel(model, ending, (texts) => texts.unavailable(code(model, 100)));
    }
  }

  #onWrite(place: Place, message: Outgoing, error?: unknown): void {
    const cause = (isOfFiles: boolean): string => `permission ${conversationKey(place)} ${isOfFiles}`;
    if (error === undefined) {
      this.active.clear(cause(false));
      if (message.file) this.active.clear(cause(true));
    } else if (error instanceof DeliveryError && error.lacking && place.server !== undefined) {
      const { lacking, kind } = error;
      const channel = code(conversationKey(place), 100);
      this.#raise(cause(kind === "blocked"), (texts) => [
        texts.lacking(lacking, channel),
        texts.permissionIsBack(channel),
      ]);
    }
  }

  #hasLasted(cause: string, isDown: boolean, ms: number): boolean {
    const now = this.services.now();
    if (!isDown) this.#downSince.delete(cause);
    else if (!this.#downSince.has(cause)) this.#downSince.set(cause, now);
    return now - (this.#downSince.get(cause) ?? now) >= ms;
  }

  #raiseForModel(model: string, kind: string, trouble: (texts: Texts) => string): void {
    this.#raise(`${kind} ${model}`, (texts) => [trouble(texts), texts.modelIsBack(code(model, 100))]);
  }

  /** For trouble with TOTAL_DAILY_USD, or with a part of it. */
  #raiseForBudget(cause: string, trouble: (texts: Texts) => string): void {
    this.#raise(`${cause} ${this.#period("budget")}`, (texts) => [trouble(texts), texts.budgetIsBack]);
  }

  #raise(cause: string, words: (texts: Texts) => [trouble: string, over: string]): void {
    const trouble = inEveryLocale(ALERTS, (texts) => words(texts)[0]);
    const over = inEveryLocale(ALERTS, (texts) => words(texts)[1]);
    this.active.raise(cause, { trouble, over });
  }
}
