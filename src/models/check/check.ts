import { type Finding, failure } from "../../base/errors.js";
import { retrying } from "../../base/flow/async.js";
import { catalogueOf, currentNames } from "../catalogue.js";
import { findFault } from "../connect.js";
import { toModelError } from "../faults.js";
import type { ModelError } from "../model.js";
import { PRESETS } from "../providers.js";
import { idOf, type ModelSettings, settingName } from "../settings.js";
import { checkListing } from "./listing.js";
import { adviceOn, checkTexts } from "./texts.js";

const CLOSED = /^(UND_ERR_SOCKET|ECONNRESET|EPIPE)$/;
const ATTEMPTS = 3;

/** Checks the key and the model with calls that cost nothing. */
export async function checkModel(settings: ModelSettings): Promise<Finding> {
  const fault = findFault(settings);
  if (fault) return fault;
  return reconnecting(() => checkListing(settings)).catch((error: unknown) =>
    explainFailedCall(error, settings),
  );
}

/** The names of the chat models that the key can use. Rejects if the server does not tell. */
export async function listModels(settings: ModelSettings): Promise<string[]> {
  return currentNames(await catalogueOf(settings));
}

/** A server may close an idle connection just as a request is sent on it, which is no fault to report. */
export function reconnecting<T>(request: () => Promise<T>, mayRepeat = (): boolean => true): Promise<T> {
  const waitMs = (error: unknown, failures: number): number | undefined =>
    failures < ATTEMPTS && mayRepeat() && CLOSED.test(toModelError(error).reason ?? "") ? 0 : undefined;
  return retrying(request, waitMs, new AbortController().signal);
}

export function explainFailedCall(cause: unknown, settings: ModelSettings): Finding {
  const error = toModelError(cause, { settings });
  const finding = explain(error, settings);
  // The fix says the same as the advice in such a reason, and in the operator's language.
  const { reason } = error.alternatives ? toModelError(error.cause, { settings }) : error;
  return reason ? { ...finding, detail: checkTexts().withReason(finding.detail, reason) } : finding;
}

function explain({ kind, status, alternatives }: ModelError, settings: ModelSettings): Finding {
  const id = idOf(settings);
  const keyName = settingName(settings, "API_KEY");
  const urlName = settingName(settings, "BASE_URL");
  const http = status ? ` (HTTP ${status})` : "";
  switch (kind) {
    case "bad_key":
      return failure(checkTexts().badKey(id, http), checkTexts().makeKey(keyName, regionAdvice(settings)));
    case "no_workspace":
      return failure(checkTexts().noWorkspace(keyName), checkTexts().setWorkspace);
    case "no_credit":
      return failure(checkTexts().noCredit(keyName), checkTexts().addCredit);
    case "unknown_model":
      return failure(
        checkTexts().unknownModel(settings.name, http),
        alternatives?.models.length
          ? adviceOn(alternatives)
          : checkTexts().checkAccess(settings.setting ?? "MODEL", urlName),
      );
    case "region_blocked":
      return failure(checkTexts().regionBlocked(id), checkTexts().changeRegion);
    case "account_disabled":
      return failure(checkTexts().accountDisabled(keyName), checkTexts().appeal);
    case "too_long":
      return failure(checkTexts().tinyContext(id), checkTexts().largerContext);
    case "filtered":
    case "refusal":
    case "rejected":
      return failure(
        checkTexts().refused(id, http),
        checkTexts().checkAgainstReason(urlName, settingName(settings, "PROTOCOL")),
      );
    case "unavailable":
      return {
        status: status === 429 || (status ?? 0) >= 500 ? "warning" : "failure",
        detail: status ? checkTexts().answeredStatus(id, status) : checkTexts().noAnswer(id),
        fix: checkTexts().checkConnection(urlName),
      };
  }
}

function regionAdvice(settings: ModelSettings): string {
  const { address, international } = PRESETS.get(settings.provider) ?? {};
  if (!address || !international) return checkTexts().regionsRefused;
  const name = settingName(settings, "BASE_URL");
  return checkTexts().twoSites(name, address, international);
}
