import OpenAI from "openai";
import { type Finding, failure, ok, warning } from "../../base/errors.js";
import { alternativesIn, catalogueOf, LIST_TIMEOUT_MS } from "../catalogue.js";
import { createClient } from "../openai/client.js";
import { isOpenRouter, PRESETS } from "../providers.js";
import { type ModelSettings, settingName } from "../settings.js";
import { adviceOn, checkTexts } from "./texts.js";

export async function check(settings: ModelSettings): Promise<Finding> {
  const { name, provider } = settings;
  // OpenRouter lists its models to anyone, so the key needs a call of its own.
  if (isOpenRouter(settings.baseUrl))
    await createClient(settings).get("/key", { signal: AbortSignal.timeout(LIST_TIMEOUT_MS) });
  const offered = await catalogueOf(settings).catch((error: unknown) => {
    if (error instanceof OpenAI.NotFoundError) return undefined;
    throw error;
  });
  if (!offered) {
    return warning(checkTexts().noList(name), checkTexts().tryLiveWithV1(settingName(settings, "BASE_URL")));
  }
  const model = offered.find((listed) => listed.name === name || listed.name === `${name}:latest`);
  const advice = adviceOn(alternativesIn(offered, settings));
  if (model?.lifecycle === "retired") return failure(checkTexts().retired(name), advice);
  if (model?.endsOn) return warning(checkTexts().deprecatedUntil(name, model.endsOn), advice);
  if (model) return ok(checkTexts().listed(name));

  if (provider === "ollama" || offered.every(({ owner }) => owner === "library"))
    return failure(checkTexts().unlisted(name), checkTexts().pullModel(name, advice));
  // Most hosted servers leave aliases out of the list.
  return (PRESETS.get(provider)?.listsAll ? failure : warning)(checkTexts().unlisted(name), advice);
}
