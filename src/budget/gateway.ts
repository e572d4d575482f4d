import type { Failure } from "../agent/outcome.js";
import type { ModelCall } from "../agent/step.js";
import { backoffMs, retrying } from "../base/flow/async.js";
import { OverloadedError } from "../base/flow/limiter.js";
import type { Logger } from "../base/log.js";
import type { Network } from "../base/net/network.js";
import { type Clock, MINUTE, SECOND } from "../base/time/clock.js";
import { mainModelId, modelIds, modelPrice, modelSettings } from "../config/models.js";
import type { Config } from "../config/schema.js";
import { connectModel } from "../models/connect.js";
import { type Alternatives, ModelError, type ModelFault, type ModelResponse } from "../models/model.js";
import type { Price } from "../models/prices.js";
import { OverBudgetError } from "./budget.js";
import {
  type Attempt,
  type Meter,
  type PricedModel,
  type SizedRequest,
  searchesOf,
  worstCaseOf,
} from "./meter.js";

export interface Models {
  main: PricedModel;
  fallback: PricedModel | undefined;
  /** What a channel may choose from, the main model first. */
  choices: readonly PricedModel[];
  /** Models that only a feature uses, such as MIRROR_MODEL. */
  unlisted?: readonly PricedModel[];
}

export interface GatewayCall extends Omit<Attempt, "onCost"> {
  /** A channel's choice. The main model serves if it is absent or no longer listed. */
  modelId?: string | undefined;
}

/** One failed attempt, for the operator. */
export interface FailedCall {
  at: number;
  turnId: string;
  model: string;
  kind: ModelFault;
  /** The status, and what the provider said. */
  reason: string;
  alternatives?: Alternatives | undefined;
}

/** The faults in which the fallback takes over. */
const OUTAGES: readonly ModelFault[] = [
  "unavailable",
  "no_credit",
  "unknown_model",
  "region_blocked",
  "account_disabled",
];

const FAILURES_KEPT = 1000;
const ATTEMPTS = 4;
const ATTEMPTS_BEFORE_FALLBACK = 2;
const LONGEST_BACKOFF_MS = 8 * SECOND;
const LONGEST_RETRY_AFTER_MS = MINUTE;
/** How long a model that is down is skipped before it is tried again. */
const OUTAGE_MS = MINUTE;

export async function connectModels(config: Config, { fetch }: Network, log: Logger): Promise<Models> {
  const connected = new Map<string | undefined, PricedModel>();
  for (const id of modelIds(config)) {
    // Loading the settings has made sure that every model has a price.
    const price = modelPrice(config, id) as Price;
    connected.set(id, { model: await connectModel({ ...modelSettings(config, id, fetch), log }), price });
  }
  const choices = [...new Set([mainModelId(config), ...config.MODEL_CHOICES])].flatMap(
    (id) => connected.get(id) ?? [],
  );
  const unlisted = [connected.get(config.MIRROR_MODEL)].filter((model) => model !== undefined);
  return {
    main: choices[0] as PricedModel,
    fallback: connected.get(config.FALLBACK_MODEL),
    choices,
    unlisted,
  };
}

/** Chooses the model, retries it, and falls back. This is the one layer that retries. */
export class ModelGateway {
  readonly #downUntil = new Map<PricedModel, number>();
  readonly #failures: FailedCall[] = [];

  constructor(
    private readonly models: Models,
    private readonly meter: Meter,
    private readonly log: Logger,
    private readonly now: Clock,
  ) {}

  choices(): string[] {
    return this.models.choices.map(({ model }) => model.id);
  }

  seesImages(modelId: string): boolean {
    const { choices, fallback } = this.models;
    return [...choices, fallback].some((entry) => entry?.model.id === modelId && entry.model.can.seeImages);
  }

  /** Whether a call for this model, or for the default, may reach one that sees images. */
  maySendImages(modelId: string | undefined): boolean {
    return [this.#chosen(modelId), this.models.fallback].some((entry) => entry?.model.can.seeImages);
  }

  /** This process's latest failures, newest first. */
  failures(): readonly FailedCall[] {
    return this.#failures;
  }

  worstCase(call: SizedRequest & Pick<GatewayCall, "modelId">): number {
    return worstCaseOf(this.#chosen(call.modelId), call);
  }

  /** Expected failures are returned. It rejects only when aborted, or when the store fails. */
  async call(call: GatewayCall): Promise<ModelCall | Failure> {
    const startedAt = this.now();
    const wanted = this.#chosen(call.modelId);
    let cost = 0;
    const attempt: Attempt = {
      ...call,
      onCost: (dollars) => {
        cost += dollars;
      },
    };
    try {
      const [used, response] = await this.#withFallback(wanted, attempt);
      const insteadOf = used === wanted ? undefined : wanted.model.id;
      const ms = this.now() - startedAt;
      return {
        ...response,
        model: used.model.id,
        insteadOf,
        estimatedTokens: call.estimatedTokens,
        historyTokens: call.historyTokens,
        cost,
        startedAt,
        ms,
      };
    } catch (error) {
      if (error instanceof ModelError || error instanceof OverBudgetError || error instanceof OverloadedError)
        return error.kind;
      throw error;
    }
  }

  #chosen(modelId: string | undefined): PricedModel {
    const { main, choices, unlisted = [] } = this.models;
    return [...choices, ...unlisted].find(({ model }) => model.id === modelId) ?? main;
  }

  async #withFallback(wanted: PricedModel, attempt: Attempt): Promise<[PricedModel, ModelResponse]> {
    const { fallback } = this.models;
    if (!fallback || fallback === wanted) return [wanted, await this.#withRetries(wanted, attempt, ATTEMPTS)];
    if (this.now() >= (this.#downUntil.get(wanted) ?? 0)) {
      try {
        return [wanted, await this.#withRetries(wanted, attempt, ATTEMPTS_BEFORE_FALLBACK)];
      } catch (error) {
        if (!(error instanceof ModelError && OUTAGES.includes(error.kind))) throw error;
        this.#downUntil.set(wanted, this.now() + OUTAGE_MS);
      }
    }
    return [fallback, await this.#withRetries(fallback, attempt, ATTEMPTS)];
  }

  #withRetries(priced: PricedModel, attempt: Attempt, attempts: number): Promise<ModelResponse> {
    const waitMs = (error: unknown, failures: number): number | undefined => {
      if (!(error instanceof ModelError)) return undefined;
      this.#report(error, attempt.payer.turnId, priced.model.id, failures);
      if (error.kind !== "unavailable" || failures >= attempts) return undefined;
      const wait = error.retryAfterMs ?? backoffMs(failures, LONGEST_BACKOFF_MS);
      return wait <= LONGEST_RETRY_AFTER_MS ? wait : undefined;
    };
    return retrying(() => this.#withinBudget(priced, attempt), waitMs, attempt.signal);
  }

  /** Each search adds much to the reservation, so a budget that is running low gets fewer before it gets none. */
  #withinBudget(priced: PricedModel, attempt: Attempt): Promise<ModelResponse> {
    return this.meter.generate(priced, attempt).catch((error: unknown) => {
      const maxSearches = searchesOf(priced.model, attempt.request) - 1;
      if (!(error instanceof OverBudgetError) || maxSearches < 1) throw error;
      return this.#withinBudget(priced, { ...attempt, request: { ...attempt.request, maxSearches } });
    });
  }

  #report(err: ModelError, turnId: string, model: string, failures: number): void {
    this.log.warn({ turn: turnId, model, failures, err }, "model call failed");
    const { kind, alternatives } = err;
    const reason = [err.status && `HTTP ${err.status}`, err.reason].filter(Boolean).join(" ");
    this.#failures.unshift({ at: this.now(), turnId, model, kind, reason, alternatives });
    this.#failures.splice(FAILURES_KEPT);
  }
}
