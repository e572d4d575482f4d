import { SetupError } from "../base/errors.js";
import { parseNoProxy } from "../base/net/no-proxy.js";
import { libraryPrice } from "../models/price-library.js";
import { type Price, priceOf } from "../models/prices.js";
import { type ModelSettings, settingName, splitId } from "../models/settings.js";
import { readModelId } from "./fields.js";
import type { Config, Settings } from "./schema.js";
import { configTexts } from "./texts.js";

/** Settings that name a model for other work than chat. Each is reached through OpenAI's protocol. */
const HELPER_SETTINGS = ["EMBEDDING_MODEL", "TRANSCRIBE_MODEL"] as const;
type HelperSetting = (typeof HELPER_SETTINGS)[number];

type ModelConfig = Pick<
  Settings,
  "MODEL_PROVIDER" | "MODEL" | "MODEL_CHOICES" | "FALLBACK_MODEL" | "MIRROR_MODEL" | HelperSetting
>;

export function mainModelId(config: ModelConfig): string {
  return `${config.MODEL_PROVIDER}/${config.MODEL}`;
}

/** Every chat model that the settings name, as "provider/name", the main one first. */
export function modelIds(config: ModelConfig): string[] {
  const others = [config.FALLBACK_MODEL, config.MIRROR_MODEL].filter((id) => id !== undefined);
  return [...new Set([mainModelId(config), ...config.MODEL_CHOICES, ...others])];
}

export function helperModels(config: ModelConfig): { setting: HelperSetting; id: string }[] {
  return HELPER_SETTINGS.flatMap((setting) => (config[setting] ? [{ setting, id: config[setting] }] : []));
}

export function allModelIds(config: ModelConfig): string[] {
  return [...new Set([...modelIds(config), ...helperModels(config).map(({ id }) => id)])];
}

export function providersInUse(config: ModelConfig): string[] {
  return [...new Set(allModelIds(config).map((id) => splitId(id).provider))];
}

/** The setting that names a model. Undefined for the main one. */
export function settingOf(config: ModelConfig, id: string): string | undefined {
  if (id === mainModelId(config)) return undefined;
  const others = ["FALLBACK_MODEL", "MIRROR_MODEL", ...HELPER_SETTINGS] as const;
  return others.find((setting) => config[setting] === id) ?? "MODEL_CHOICES";
}

export function modelSettings(config: Config, id: string, fetch: typeof globalThis.fetch): ModelSettings {
  const { provider, name } = splitId(id);
  const access = config.providers.get(provider);
  if (!access) throw new SetupError(configTexts().missing(settingName({ provider }, "BASE_URL")));
  return {
    provider,
    name,
    setting: settingOf(config, id),
    ...access,
    workspaceId: provider === "anthropic" ? config.ANTHROPIC_WORKSPACE_ID : undefined,
    effort: config.MODEL_EFFORT,
    seesImages: config.MODEL_IMAGES === "auto" ? undefined : config.MODEL_IMAGES === "on",
    fetch,
  };
}

/** From MODEL_PRICES, our table or the price library, in that order. */
export function modelPrice(config: Config, id: string): Price | undefined {
  const model = splitId(id);
  // The library's price would be that of text, which is far below that of sound.
  const isForSound = id === config.TRANSCRIBE_MODEL && !modelIds(config).includes(id);
  const access = isForSound ? undefined : config.providers.get(model.provider);
  // A provider's name is read in any case, here as in MODEL_PROVIDER.
  const byId = Object.entries(config.MODEL_PRICES).map(([key, price]) => [readModelId(key) ?? key, price]);
  const own = { ...Object.fromEntries(byId), ...config.MODEL_PRICES };
  const mayLackOutput = !modelIds(config).includes(id) && allModelIds(config).includes(id);
  return priceOf(id, own) ?? (access && libraryPrice({ ...model, ...access, mayLackOutput }));
}

/** The model and search servers on this machine that would be asked through the proxy. */
export function proxiedLocalServers(config: Config): { provider: string; host: string }[] {
  if (!config.HTTPS_PROXY) return [];
  const isExempt = parseNoProxy(config.NO_PROXY ?? "");
  const servers = new Map<string, { baseUrl: string }>(config.providers);
  if (config.webSearch) servers.set(config.webSearch.service, config.webSearch);
  return [...servers].flatMap(([provider, { baseUrl }]) => {
    const url = new URL(baseUrl);
    const isLocal = /^(localhost|127(\.\d+){3}|\[::1\]|host\.docker\.internal)$/.test(url.hostname);
    return isLocal && !isExempt(url) ? [{ provider, host: url.host }] : [];
  });
}
