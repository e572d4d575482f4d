import { type Finding, failure, SetupError } from "../base/errors.js";
import type { Model } from "./model.js";
import { type ModelSettings, type Protocol, settingName } from "./settings.js";
import { modelTexts } from "./texts.js";

/** An SDK is loaded only if a model needs it. */
const ADAPTERS: Record<Protocol, () => Promise<{ connect(settings: ModelSettings): Model }>> = {
  anthropic: () => import("./anthropic/model.js"),
  openai: () => import("./openai/model.js"),
  responses: () => import("./responses/model.js"),
};

/** Makes no request. Throws a SetupError if the key or the address is unusable. */
export async function connectModel(settings: ModelSettings): Promise<Model> {
  const fault = findFault(settings);
  if (fault) throw new SetupError(`${fault.detail} ${fault.fix}`);
  return (await ADAPTERS[settings.protocol]()).connect(settings);
}

export function findFault(settings: ModelSettings): Finding | undefined {
  const { apiKey, baseUrl } = settings;
  const keyName = settingName(settings, "API_KEY");
  const urlName = settingName(settings, "BASE_URL");
  if (apiKey && !/^[!-~]+$/.test(apiKey)) {
    return failure(modelTexts().malformedKey(keyName), modelTexts().copyKey);
  }
  if (!(/^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl))) {
    return failure(modelTexts().malformedAddress(urlName), modelTexts().giveWholeAddress);
  }
  return undefined;
}
