import type { Finding } from "../../base/errors.js";
import { toModelError } from "../faults.js";
import { idOf, type ModelSettings, settingName } from "../settings.js";

/** The provider's own words are left out: they may quote the key. */
export function explainFailedCheck(cause: unknown, settings: ModelSettings): Finding {
  const { kind, status } = toModelError(cause);
  const id = idOf(settings);
  const keyName = settingName(settings, "API_KEY");
  const urlName = settingName(settings, "BASE_URL");
  switch (kind) {
    case "bad_key":
      return {
        status: "failure",
        detail: `The provider of ${id} refused the key (HTTP ${status}).`,
        fix: `Make a key in the provider's console and set ${keyName}. Some providers also refuse whole regions.`,
      };
    case "no_credit":
      return {
        status: "failure",
        detail: `The account behind ${keyName} has no credit left, or is at its spending limit.`,
        fix: "Add credit or raise the limit in the provider's console.",
      };
    default:
      return {
        status: status === 429 || (status ?? 0) >= 500 ? "warning" : "failure",
        detail: `The server of ${id} ${status ? `answered HTTP ${status}` : "gave no usable answer"}.`,
        fix: `Check ${urlName}, HTTPS_PROXY and that the server is up, then try again.`,
      };
  }
}
