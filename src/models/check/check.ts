import type { Finding } from "../../base/errors.js";
import { findFault } from "../connect.js";
import type { ModelSettings } from "../settings.js";
import { explainFailedCheck } from "./explain.js";

/** Checks the key and the model with calls that cost nothing. */
export async function checkModel(settings: ModelSettings): Promise<Finding> {
  const fault = findFault(settings);
  if (fault) return fault;
  const { check } = await (settings.protocol === "anthropic"
    ? import("./anthropic.js")
    : import("./openai.js"));
  return check(settings).catch((error: unknown) => explainFailedCheck(error, settings));
}
