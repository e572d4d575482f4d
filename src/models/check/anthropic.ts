import { type Finding, failure, ok, warning } from "../../base/errors.js";
import { createClient } from "../anthropic/client.js";
import { NotFoundError } from "../anthropic/library.js";
import {
  alternativesIn,
  catalogueOf,
  currentNames,
  findAlternatives,
  LIST_TIMEOUT_MS,
} from "../catalogue.js";
import { type ModelSettings, settingName } from "../settings.js";
import { adviceOn, checkTexts } from "./texts.js";

export async function check(settings: ModelSettings): Promise<Finding> {
  const { name, effort } = settings;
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
  if (error instanceof NotFoundError) return undefined;
  throw error;
}
