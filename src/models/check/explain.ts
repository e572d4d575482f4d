import type { Finding } from "../../base/errors.js";
import { toModelError } from "../faults.js";
import type { ModelError } from "../model.js";
import { PRESETS } from "../providers.js";
import { idOf, type ModelSettings, settingName } from "../settings.js";

export function explainFailedCall(cause: unknown, settings: ModelSettings): Finding {
  const error = toModelError(cause, { settings });
  const finding = explain(error, settings);
  return error.reason ? { ...finding, detail: `${finding.detail} Reason: ${error.reason}` } : finding;
}

function explain({ kind, status }: ModelError, settings: ModelSettings): Finding {
  const id = idOf(settings);
  const keyName = settingName(settings, "API_KEY");
  const urlName = settingName(settings, "BASE_URL");
  const http = status ? ` (HTTP ${status})` : "";
  switch (kind) {
    case "bad_key":
      return failure(
        `The provider of ${id} refused the key${http}.`,
        `Make a key in the provider's console and set ${keyName}. ${regionAdvice(settings)}`,
      );
    case "no_workspace":
      return failure(
        `${keyName} works only with the id of a workspace.`,
        "Copy the id from Anthropic's console and set ANTHROPIC_WORKSPACE_ID.",
      );
    case "no_credit":
      return failure(
        `The account behind ${keyName} has no credit left, or is at its spending limit.`,
        "Add credit or raise the limit in the provider's console.",
      );
    case "unknown_model":
      return failure(
        `The server does not know ${settings.name}${http}.`,
        `Check the model's name, that your account may use it, and ${urlName}.`,
      );
    case "too_long":
      return failure(
        `The context of ${id} is too small for a short prompt.`,
        "Start the server with a larger one.",
      );
    case "filtered":
    case "refusal":
    case "rejected":
      return failure(
        `The server of ${id} refused the request${http}.`,
        `Check ${urlName}, ${settingName(settings, "PROTOCOL")} and MODEL_EFFORT against the reason.`,
      );
    case "unavailable":
      return {
        status: status === 429 || (status ?? 0) >= 500 ? "warning" : "failure",
        detail: `The server of ${id} ${status ? `answered HTTP ${status}` : "gave no usable answer"}.`,
        fix: `Check ${urlName}, HTTPS_PROXY and that the server is up, then try again.`,
      };
  }
}

function regionAdvice(settings: ModelSettings): string {
  const { address, international } = PRESETS.get(settings.provider) ?? {};
  if (!international) return "Some providers also refuse whole regions.";
  const name = settingName(settings, "BASE_URL");
  return `A key works only where it was made: ${name} is ${address} in China, and ${international} elsewhere.`;
}

function failure(detail: string, fix: string): Finding {
  return { status: "failure", detail, fix };
}
