import { distance } from "fastest-levenshtein";
import { formatDollars } from "../base/text/figures.js";
import { worstCaseCost } from "../models/prices.js";
import { PRESETS } from "../models/providers.js";
import { settingName, splitId } from "../models/settings.js";
import type { Variables } from "./environment.js";
import {
  allModelIds,
  helperModels,
  mainModelId,
  modelIds,
  modelPrice,
  providersInUse,
  proxiedLocalServers,
  settingOf,
} from "./models.js";
import { lacksKey, providerSettings } from "./providers.js";
import type { Config } from "./schema.js";
import { configTexts } from "./texts.js";

/** What the models still need. Nothing is said of what may follow from a setting that is `wrong`. */
export function missingForModels(config: Config, given: Variables, wrong: readonly string[]): string[] {
  if (wrong.includes("MODEL_PROVIDER")) return [];
  const access = providersInUse(config)
    .filter((provider) => !providerSettings(provider).some((name) => wrong.includes(name)))
    .flatMap((provider) => missingAccess(config, provider) ?? []);
  const unnamed = isModelUnnamed(config, given);
  const unpriced = allModelIds(config)
    .filter((id) => config.providers.has(splitId(id).provider) && !(unnamed && id === mainModelId(config)))
    .filter((id) => !wrong.includes("MODEL_PRICES") && !modelPrice(config, id));
  return [
    ...(unnamed && config.providers.has(config.MODEL_PROVIDER) ? [missingModel(config)] : []),
    ...allModelIds(config)
      .filter((id) => id !== config.TRANSCRIBE_MODEL && modelPrice(config, id)?.minute !== undefined)
      .map((id) => configTexts().notByTheMinute(id)),
    ...access,
    ...wrongProtocols(config),
    ...unpriced.map((id) => missingPrice(config, id)),
  ];
}

function wrongProtocols(config: Config): string[] {
  return helperModels(config)
    .filter(({ id }) => config.providers.get(splitId(id).provider)?.protocol === "anthropic")
    .map(({ setting, id }) => configTexts().wrongProtocol(setting, splitId(id).provider));
}

/** MODEL is unset, and its provider has no default. */
export function isModelUnnamed({ MODEL_PROVIDER }: Config, given: Variables): boolean {
  return !given.MODEL && !defaultModel(MODEL_PROVIDER);
}

export function defaultModel(provider: string): string | undefined {
  const preset = PRESETS.get(provider);
  return preset?.needsModel ? undefined : preset?.model;
}

function missingModel({ MODEL_PROVIDER: provider }: Config): string {
  const example = PRESETS.get(provider)?.model;
  const texts = configTexts();
  return texts.missingModel(provider, example ? texts.suchAs(example) : "");
}

function missingAccess(config: Config, provider: string): string | undefined {
  const access = config.providers.get(provider);
  const key = settingName({ provider }, "API_KEY");
  const address = settingName({ provider }, "BASE_URL");
  if (!access) {
    return PRESETS.has(provider)
      ? configTexts().noAddress(address, settingName({ provider }, "PROTOCOL"))
      : unknownProvider(config, provider);
  }
  if (!lacksKey(provider, access)) return undefined;
  return provider === "anthropic"
    ? configTexts().noAnthropicKey(key, presetNames())
    : configTexts().noKey(key, address);
}

function unknownProvider(config: Config, provider: string): string {
  const id = allModelIds(config).find((one) => splitId(one).provider === provider) ?? "";
  const setting = settingOf(config, id) ?? "MODEL_PROVIDER";
  const meant = nearestPreset(provider);
  return (
    configTexts().unknownProvider(setting, provider) +
    (meant ? configTexts().meantProvider(meant) : configTexts().presets(presetNames())) +
    configTexts().ownServer(settingName({ provider }, "BASE_URL"))
  );
}

function nearestPreset(typed: string): string | undefined {
  const gaps = [...PRESETS].map(([name, { knownAs = [] }]) => ({
    name,
    gap: Math.min(...[name, ...knownAs].map((known) => distance(typed, known))),
  }));
  return gaps.filter(({ gap }) => gap <= typed.length / 3).sort((a, b) => a.gap - b.gap)[0]?.name;
}

function presetNames(): string {
  return [...PRESETS.keys()].join(", ");
}

function missingPrice(config: Config, id: string): string {
  const rates = id === config.EMBEDDING_MODEL ? "INPUT/0" : "INPUT/OUTPUT";
  const { name } = splitId(id);
  return (
    configTexts().noPrice(id, name, rates) +
    (id === config.TRANSCRIBE_MODEL ? configTexts().byTheMinute(name) : "")
  );
}

export function modelWarnings(config: Config): string[] {
  // On a proxy that runs elsewhere, "localhost" is another machine.
  const proxied = proxiedLocalServers(config).map((server) =>
    configTexts().proxiedLocally(settingName(server, "BASE_URL"), server.host),
  );
  const mismatched = [...config.providers]
    .filter(([, { protocol, baseUrl }]) => protocol !== "anthropic" && baseUrl.endsWith("/anthropic"))
    .map(([provider]) =>
      configTexts().looksAnthropic(
        settingName({ provider }, "BASE_URL"),
        settingName({ provider }, "PROTOCOL"),
      ),
    );
  return [...proxied, ...mismatched, ...budgetsTooSmall(config)];
}

/** A call reserves its worst case, so a budget below that of the shortest prompt refuses everything. */
function budgetsTooSmall(config: Config): string[] {
  const shortest = { inputTokens: 8000, outputTokens: config.MAX_OUTPUT_TOKENS, searches: 0 };
  return modelIds(config).flatMap((id) => {
    const price = modelPrice(config, id);
    const least = price ? worstCaseCost(shortest, price) : 0;
    return (["USER_DAILY_USD", "GUILD_DAILY_USD", "TOTAL_DAILY_USD"] as const)
      .filter((name) => config[name] < least)
      .map((name) => configTexts().budgetTooSmall(name, formatDollars(least), id));
  });
}
