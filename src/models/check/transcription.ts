import { type Finding, failure } from "../../base/errors.js";
import { SECOND } from "../../base/time/clock.js";
import { toModelError } from "../faults.js";
import { createClient } from "../openai/client.js";
import type { ModelSettings } from "../settings.js";
import { postForm } from "../transcription.js";
import { checkModel, explainFailedCall, reconnecting } from "./check.js";
import { checkTexts } from "./texts.js";

const TIMEOUT_MS = 10 * SECOND;

/** A request with no file costs nothing, and the way that it is refused shows whether the endpoint exists. */
export async function checkSpeechModel(settings: ModelSettings): Promise<Finding> {
  const listed = await checkModel(settings);
  if (listed.status === "failure") return listed;
  const form = new FormData();
  form.set("model", settings.name);
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const refusal = await reconnecting(() => postForm(createClient(settings), form, signal)).then(
    () => undefined,
    (cause: unknown) => toModelError(cause, { settings }),
  );
  if (refusal?.status === 404 || refusal?.status === 405) {
    return failure(
      checkTexts().noTranscription(settings.name, refusal.status),
      checkTexts().chooseTranscriber,
    );
  }
  return !refusal || refusal.kind === "rejected" ? listed : explainFailedCall(refusal, settings);
}
