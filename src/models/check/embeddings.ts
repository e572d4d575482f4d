import { type Finding, ok } from "../../base/errors.js";
import { SECOND } from "../../base/time/clock.js";
import { connectEmbeddings } from "../embeddings.js";
import { NO_USAGE } from "../messages.js";
import { ModelError } from "../model.js";
import { costOf, type Price } from "../prices.js";
import type { ModelSettings } from "../settings.js";
import { estimateTokens } from "../tokens.js";
import { explainFailedCall, reconnecting } from "./check.js";
import { liveTexts } from "./live-texts.js";

const TEXTS = ["Where can I park?", "停车场在哪里？"];
const TIMEOUT_MS = 30 * SECOND;

/** Embeds two short texts. */
export async function checkEmbeddings(
  settings: ModelSettings,
  price: Price,
): Promise<{ finding: Finding; dollars: number }> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const { vectors, tokens } = await reconnecting(() => connectEmbeddings(settings).embed(TEXTS, signal));
    const usage = tokens ? liveTexts().reported : liveTexts().estimated;
    return {
      finding: ok(liveTexts().embeddings(vectors[0]?.length ?? 0, usage)),
      dollars: costOf({ ...NO_USAGE, input: tokens ?? estimateTokens(TEXTS.join()) }, price),
    };
  } catch (error) {
    const finding = explainFailedCall(error, settings);
    const isUnsupported = error instanceof ModelError && (error.kind === "rejected" || error.status === 501);
    return {
      finding: isUnsupported ? { ...finding, status: "failure", fix: liveTexts().chooseEmbedder } : finding,
      dollars: 0,
    };
  }
}
