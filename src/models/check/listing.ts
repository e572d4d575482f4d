import { type Finding, failure, ok, warning } from "../../base/errors.js";
import {
  alternativesIn,
  catalogueOf,
  currentNames,
  findAlternatives,
  LIST_TIMEOUT_MS,
} from "../catalogue.js";
import { isOpenRouter, PRESETS } from "../providers.js";
import { type ModelSettings, settingName } from "../settings.js";
import { adviceOn, checkTexts } from "./texts.js";

/** Looks the model up among those that its server lists. Rejects with the SDK's error. */
export function checkListing(settings: ModelSettings): Promise<Finding> {
  return settings.protocol === "anthropic" ? checkAtAnthropic(settings) : checkAtOpenAi(settings);
}

async function checkAtOpenAi(settings: ModelSettings): Promise<Finding> {
  const { name, provider } = settings;
  const { createClient } = await import("../openai/client.js");
  // OpenRouter lists its models to anyone, so the key needs a call of its own.
  if (isOpenRouter(settings.baseUrl))
    await createClient(settings).get("/key", { signal: AbortSignal.timeout(LIST_TIMEOUT_MS) });
  const offered = await catalogueOf(settings).catch(unlessNotFound);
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

async function checkAtAnthropic(settings: ModelSettings): Promise<Finding> {
  const { name, effort } = settings;
  const { createClient } = await import("../anthropic/client.js");
  const model = await createClient(settings, LIST_TIMEOUT_MS).models.retrieve(name).catch(unlessNotFound);
  if (!model || model.lifecycle === "retired") return lookUp(settings, model !== undefined);
  if (model.lifecycle === "deprecated") {
    const end = model.retires_at?.slice(0, 10);
    const detail = end ? checkTexts().deprecatedUntil(name, end) : checkTexts().deprecated(name);
    return warning(detail, adviceOn(await findAlternatives(settings)));
  }
  if (effort && model.capabilities?.effort && !model.capabilities.effort[effort]?.supported) {
    return warning(checkTexts().noSuchEffort(name, effort), checkTexts().lowerEffort);
  }
  return ok(settings.apiKey ? checkTexts().keyWorks(name) : checkTexts().serverWorks(name));
}

/** For a model that the server does not describe. Compatible servers often have only the list. */
async function lookUp(settings: ModelSettings, isRetired: boolean): Promise<Finding> {
  const { name } = settings;
  const offered = await catalogueOf(settings).catch(unlessNotFound);
  if (!offered) {
    return warning(checkTexts().noModelsApi(name), checkTexts().tryLive(settingName(settings, "BASE_URL")));
  }
  if (currentNames(offered).includes(name)) return ok(checkTexts().listed(name));
  // Only Anthropic's own list says which models are retired, and is known to be complete. llama.cpp takes any name.
  const isComplete = offered.some(({ lifecycle }) => lifecycle);
  const unlisted = isComplete ? checkTexts().noSuchModel(name) : checkTexts().unlisted(name);
  const fix = adviceOn(alternativesIn(offered, settings));
  return (isComplete ? failure : warning)(isRetired ? checkTexts().retired(name) : unlisted, fix);
}

function unlessNotFound(error: unknown): undefined {
  if ((error as { status?: number }).status === 404) return undefined;
  throw error;
}
