import type { Check, Finding } from "../../base/errors.js";
import { mainModelId, modelPrice, proxiedLocalServers } from "../../config/models.js";
import { configSchema } from "../../config/schema.js";
import { MODEL_NAME } from "../../models/catalogue.js";
import { listModels } from "../../models/check/check.js";
import { PRESETS } from "../../models/providers.js";
import { modelCheck, reachModel } from "./checks.js";
import { chooseProvider } from "./choose-provider.js";
import type { Interview } from "./interview.js";

/** No model has this name. */
const ANOTHER = "another name";

export async function chooseModel(interview: Interview): Promise<void> {
  const { prompts, texts } = interview;
  const ask = async (failure?: Finding): Promise<void> => {
    const { MODEL_PROVIDER: provider } = interview.config;
    const model = interview.variables.MODEL;
    await chooseProvider(interview);
    const chosen = interview.config.MODEL_PROVIDER;
    if (chosen === "anthropic" && failure?.fix?.includes("ANTHROPIC_WORKSPACE_ID"))
      await interview.ask("ANTHROPIC_WORKSPACE_ID", {
        message: texts.workspace,
        invalid: texts.badSecret,
        isOptional: true,
      });
    await askForModel(interview, chosen === provider ? model : undefined);
  };
  const check = (): Check => {
    exemptLocalServers(interview);
    return modelCheck(interview.config, mainModelId(interview.config));
  };
  await interview.askUntilChecked(texts.theModel, ask, check);

  const isOllama = interview.config.MODEL_PROVIDER === "ollama";
  await askForPrice(interview, isOllama ? "0" : undefined);
  if (!isOllama) return;

  // The defaults would not fit in the context that the note asks for.
  if (!interview.variables.CONTEXT_TOKENS) interview.set("CONTEXT_TOKENS", "16000");
  if (!interview.variables.MAX_OUTPUT_TOKENS) interview.set("MAX_OUTPUT_TOKENS", "4096");
  prompts.tell("note", texts.ollamaContext);
}

function exemptLocalServers(interview: Interview): void {
  const hosts = new Set(proxiedLocalServers(interview.config).map(({ host }) => host));
  for (const host of hosts) interview.append("NO_PROXY", host);
}

async function askForModel(interview: Interview, present: string | undefined): Promise<void> {
  const { prompts, texts } = interview;
  exemptLocalServers(interview);
  const { config } = interview;
  const proposed = present ?? PRESETS.get(config.MODEL_PROVIDER)?.model;
  // If there is no list, the check that follows says why.
  const listing = reachModel(config, mainModelId(config))
    .then(listModels)
    .catch((): string[] => []);
  const listed = await prompts.wait(texts.listing, listing);

  let model = ANOTHER;
  if (listed.length > 0) {
    // Lists leave out aliases, so the present name stays on offer.
    const first = proposed && (present || listed.includes(proposed)) ? [proposed] : [];
    const names = [...first, ...listed];
    const labels = {
      ...Object.fromEntries(names.map((name) => [name, name])),
      [ANOTHER]: texts.anotherModel,
    };
    model = await prompts.choose<string>(texts.whichModel, labels, names[0] ?? ANOTHER);
  }
  if (model === ANOTHER) {
    const faultOf = (text: string): string | undefined =>
      MODEL_NAME.test(text) ? undefined : texts.badModel;
    model = await prompts.ask({ message: texts.model, fallback: proposed, faultOf });
  }
  interview.set("MODEL", model);
}

async function askForPrice(interview: Interview, fallback: string | undefined): Promise<void> {
  const { prompts, texts, config } = interview;
  const id = mainModelId(config);
  if (modelPrice(config, id)) return;
  // With its provider, so that a local model's price is never taken for a hosted namesake's.
  const entry = (price: string): string => `${id}=${price.normalize("NFKC").replace(/[$\s]/g, "")}`;
  const isPrice = (price: string): boolean => configSchema.shape.MODEL_PRICES.safeParse(entry(price)).success;
  const price = await prompts.ask({
    message: texts.price(config.MODEL),
    fallback,
    faultOf: (answer) => (isPrice(answer) ? undefined : texts.badPrice),
  });
  interview.append("MODEL_PRICES", entry(price));
}
