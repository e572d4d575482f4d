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
} from "./models.js";
import { lacksKey, providerField, providerSettings } from "./providers.js";
import type { Config } from "./schema.js";

/** The settings of the providers in use that cannot be read, each with what it must be. */
export function providerIssues(config: Config, given: Variables): { name: string; message: string }[] {
  return providersInUse(config)
    .flatMap(providerSettings)
    .flatMap((name) => {
      const issues = given[name] ? providerField(name)?.safeParse(given[name]).error?.issues : undefined;
      return issues?.map(({ message }) => ({ name, message })) ?? [];
    });
}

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
      .map((id) => `MODEL_PRICES prices ${id} by the minute, but it is billed by the token.`),
    ...access,
    ...wrongProtocols(config),
    ...unpriced.map((id) => missingPrice(config, id)),
  ];
}

function wrongProtocols(config: Config): string[] {
  return helperModels(config)
    .filter(({ id }) => config.providers.get(splitId(id).provider)?.protocol === "anthropic")
    .map(
      ({ setting, id }) =>
        `${setting} needs OpenAI's protocol, and ${splitId(id).provider} is reached through Anthropic's. ` +
        "Name another provider, or a name of your own with the server's other address in NAME_BASE_URL.",
    );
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
  return `MODEL is missing. With MODEL_PROVIDER=${provider}, name the server's model${example ? `, such as ${example}` : ""}.`;
}

function missingAccess(config: Config, provider: string): string | undefined {
  const access = config.providers.get(provider);
  const key = settingName({ provider }, "API_KEY");
  const address = settingName({ provider }, "BASE_URL");
  if (!access) {
    return PRESETS.has(provider)
      ? `${address} is missing. No address is built in for the protocol that ${settingName({ provider }, "PROTOCOL")} asks for.`
      : unknownProvider(config, provider);
  }
  if (!lacksKey(provider, access)) return undefined;
  return provider === "anthropic"
    ? `${key} is missing. Create one at https://console.anthropic.com, or set MODEL_PROVIDER to another of ${presetNames()}.`
    : `${key} is missing. Create one in the provider's console, or set ${address} to a server of your own.`;
}

function unknownProvider(config: Config, provider: string): string {
  const isNamedBy = (id: string | undefined): boolean => id?.startsWith(`${provider}/`) === true;
  const helper = helperModels(config).find(({ id }) => isNamedBy(id))?.setting;
  const others = helper ?? (isNamedBy(config.FALLBACK_MODEL) ? "FALLBACK_MODEL" : "MODEL_CHOICES");
  const setting = provider === config.MODEL_PROVIDER ? "MODEL_PROVIDER" : others;
  const meant = nearestPreset(provider);
  return (
    `${setting} names the provider ${provider}, which is not built in. ` +
    (meant ? `Did you mean ${meant}? ` : `Those are ${presetNames()}. `) +
    `For a server of your own, set ${settingName({ provider }, "BASE_URL")}.`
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
    `MODEL_PRICES has no price for ${id}, so budgets cannot count it. Check the model's name, or set ` +
    `MODEL_PRICES=${name}=${rates} in dollars per million tokens (MODEL_PRICES=${name}=0 for a local model).` +
    (id === config.TRANSCRIBE_MODEL ? ` If it is billed by the minute, write ${name}=DOLLARS/min.` : "")
  );
}

export function modelWarnings(config: Config): string[] {
  // On a proxy that runs elsewhere, "localhost" is another machine.
  const proxied = proxiedLocalServers(config).map(
    (server) =>
      `${settingName(server, "BASE_URL")} is on this machine, but is asked through HTTPS_PROXY. Add ${server.host} to NO_PROXY.`,
  );
  const mismatched = [...config.providers]
    .filter(([, { protocol, baseUrl }]) => protocol !== "anthropic" && baseUrl.endsWith("/anthropic"))
    .map(
      ([provider]) =>
        `${settingName({ provider }, "BASE_URL")} looks like an address for Anthropic's protocol. If it is, set ${settingName({ provider }, "PROTOCOL")}=anthropic.`,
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
      .map(
        (name) =>
          `${name} is below the ${formatDollars(least)} that one call to ${id} reserves. Raise it, or lower MAX_OUTPUT_TOKENS.`,
      );
  });
}
