import { type Finding, SetupError } from "../base/errors.js";
import { explainFailedCheck } from "./faults.js";
import type { Model } from "./model.js";
import { idOf, type ModelSettings, settingName } from "./settings.js";

export type { ModelSettings };

interface Adapter {
  connect(settings: ModelSettings): Model;
  check(settings: ModelSettings): Promise<Finding>;
}

/** Makes no request. Throws a SetupError if the key is missing or the key or address is unusable. */
export async function connectModel(settings: ModelSettings): Promise<Model> {
  const fault = findFault(settings);
  if (fault) throw new SetupError(`${fault.detail} ${fault.fix}`);
  return (await loadAdapter(settings)).connect(settings);
}

/** Checks the key and the model with calls that cost nothing. */
export async function checkModel(settings: ModelSettings): Promise<Finding> {
  const fault = findFault(settings);
  if (fault) return fault;
  const adapter = await loadAdapter(settings);
  return adapter.check(settings).catch((error: unknown) => explainFailedCheck(error, settings));
}

function loadAdapter({ provider }: ModelSettings): Promise<Adapter> {
  return provider === "anthropic" ? import("./anthropic.js") : import("./openai.js");
}

function findFault(settings: ModelSettings): Finding | undefined {
  const { apiKey, baseUrl } = settings;
  const keyName = settingName(settings, "API_KEY");
  const urlName = settingName(settings, "BASE_URL");
  if (!apiKey && !baseUrl) {
    return {
      status: "failure",
      detail: `${idOf(settings)} has no key.`,
      fix: `Set ${keyName}, or ${urlName} for a local server.`,
    };
  }
  if (apiKey && !/^[!-~]+$/.test(apiKey)) {
    return {
      status: "failure",
      detail: `${keyName} has a space or a character that no key has.`,
      fix: "Copy the key again, with nothing around it.",
    };
  }
  if (baseUrl && !(/^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl))) {
    return {
      status: "failure",
      detail: `${urlName} is not a web address.`,
      fix: "Give it in full, starting with http:// or https://.",
    };
  }
  return undefined;
}
