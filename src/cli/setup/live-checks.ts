import { type Check, type Finding, warning } from "../../base/errors.js";
import { withDeadline } from "../../base/flow/async.js";
import { MINUTE, SECOND } from "../../base/time/clock.js";
import type { Variables } from "../../config/environment.js";
import { modelPrice } from "../../config/models.js";
import type { Config } from "../../config/schema.js";
import { liveChecksOf } from "../../conversation/hooks.js";
import { FEATURES } from "../../features/list.js";
import { cliTexts } from "../texts.js";
import { helpersToCheck, modelCheck, modelsToCheck, reachModel } from "./checks.js";

const DOLLARS_PER_MODEL = 0.5;
const OUTPUT_TOKENS = 2048;
const MS_PER_MODEL = 3 * MINUTE;

const unpriced = (): Finding => warning(cliTexts().unpriced, cliTexts().givePrice);

type OnCost = (dollars: number) => void;

/** The only checks that cost money. */
export function liveChecks(config: Config, variables: Variables, onCost: OnCost): Check[] {
  const embedders = helpersToCheck(config).filter(({ setting }) => setting === "EMBEDDING_MODEL");
  return [
    ...chatChecks(config, variables, onCost),
    ...embedders.map(({ id }) => embeddingCheck(config, id, onCost)),
    ...liveChecksOf(FEATURES, config, onCost),
  ];
}

function embeddingCheck(config: Config, id: string, onCost: OnCost): Check {
  return {
    title: cliTexts().liveEmbedding(id),
    dependsOn: [...modelCheck(config, id).dependsOn, "MODEL_PRICES"],
    async run(): Promise<Finding[]> {
      const price = modelPrice(config, id);
      if (!price) return [unpriced()];
      const { checkEmbeddings } = await import("../../models/check/embeddings.js");
      const { finding, dollars } = await checkEmbeddings(await reachModel(config, id), price);
      onCost(dollars);
      return [finding];
    },
  };
}

function chatChecks(config: Config, variables: Variables, onCost: OnCost): Check[] {
  const ids = modelsToCheck(config, variables);
  const limits = {
    dollars: Math.min(DOLLARS_PER_MODEL, config.TOTAL_DAILY_USD / ids.length),
    outputTokens: Math.min(OUTPUT_TOKENS, config.MAX_OUTPUT_TOKENS),
  };
  return ids.map((id) => ({
    title: cliTexts().liveCalls(id),
    dependsOn: [...modelCheck(config, id).dependsOn, "MODEL_PRICES", "TOTAL_DAILY_USD"],
    // The check stops itself first, so that it can still tell what it found and spent.
    limitMs: MS_PER_MODEL + 10 * SECOND,
    async run(): Promise<Finding[]> {
      const price = modelPrice(config, id);
      if (!price) return [unpriced()];
      const { checkLive } = await import("../../models/check/live.js");
      const settings = await reachModel(config, id);
      const { findings, dollars } = await withDeadline(MS_PER_MODEL, undefined, (signal) =>
        checkLive(settings, price, { ...limits, signal }),
      );
      onCost(dollars);
      const { checkContext } = await import("../../models/check/context.js");
      const context = await checkContext(settings, config.CONTEXT_TOKENS + config.MAX_OUTPUT_TOKENS);
      return [...findings, ...context];
    },
  }));
}
