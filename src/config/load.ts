import { messageOf, SetupError } from "../base/errors.js";
import { type Environment, readTextFile, type Variables } from "./environment.js";
import { misspellings } from "./misspellings.js";
import { providersInUse } from "./models.js";
import { type Credentials, providerSettings, resolveProvider, unreadableAmong } from "./providers.js";
import { accessWarnings } from "./review-access.js";
import { credentialFault } from "./review-credentials.js";
import { defaultModel, missingForModels, modelWarnings } from "./review-models.js";
import { resolveSearch } from "./review-search.js";
import {
  type Config,
  CREDENTIALS,
  configSchema,
  PLATFORM_NAMES,
  SETTING_NAMES,
  type Settings,
} from "./schema.js";
import { configTexts } from "./texts.js";

/** What a command cannot do without. */
export type Need = "platform" | "model";

export interface Inspection {
  /** A wrong setting has its default here, so that the rest can still be checked. */
  config: Config;
  /** Each names a setting and its fix. None repeats a value, which might be a secret. */
  faults: string[];
  warnings: string[];
  /** The settings whose values cannot be used. */
  wrong: readonly string[];
  /** Something that `liaobot init` asks for is missing. */
  isIncomplete: boolean;
}

/** Throws one SetupError that names every fault. */
export function loadConfig(
  environment: Environment,
  needs: readonly Need[],
): Pick<Inspection, "config" | "warnings"> {
  const { config, faults, warnings } = inspectConfig(environment, needs);
  if (faults.length === 0) return { config, warnings };
  const lines = [...faults, ...warnings].map((line) => `  - ${line}`);
  const advice = configTexts().advice;
  throw new SetupError([configTexts().needAttention, ...lines, advice].join("\n"));
}

export function inspectConfig(environment: Environment, needs: readonly Need[]): Inspection {
  const { variables } = environment;
  const parsed = configSchema.safeParse(variables);
  const issues = parsed.error?.issues ?? [];
  const wrong: string[] = SETTING_NAMES.filter((name) => issues.some(({ path }) => path[0] === name));
  const settings =
    parsed.data ??
    configSchema.parse({ ...variables, ...Object.fromEntries(wrong.map((name) => [name, undefined])) });
  const search = resolveSearch(settings.WEB_SEARCH, variables);
  const config = {
    ...settings,
    MODEL: variables.MODEL ?? defaultModel(settings.MODEL_PROVIDER) ?? settings.MODEL,
    TIMEZONE: settings.TIMEZONE ?? hostTimeZone(),
    providers: resolveProviders(settings, variables),
    webSearch: search.access,
  };

  const pairs = needs.includes("platform")
    ? PLATFORM_NAMES.flatMap((platform) => credentialFault(platform, variables) ?? [])
    : [];
  const unpaired = pairs.flatMap(({ names }) => names);
  wrong.push(...unpaired.filter((name) => !wrong.includes(name)));
  const faults = [
    ...(environment.faults ?? []),
    // A swapped id and secret are reported as that below, and not as a malformed id.
    ...issues
      .filter(({ path }) => !unpaired.includes(String(path[0])))
      .map(({ path, message }) => configTexts().fault(String(path[0]), message)),
  ];
  const warnings = [...(environment.warnings ?? []), ...misspellings(environment, settings)];
  const missing: string[] = [];
  if (needs.includes("platform")) {
    const credentials = Object.values(CREDENTIALS).flat();
    if (!credentials.some((name) => variables[name])) missing.push(configTexts().noToken);
    for (const { message, isMissing } of pairs) (isMissing ? missing : faults).push(message);
    warnings.push(...accessWarnings(settings));
    if (settings.SHARD_IDS?.some((id) => id >= (settings.SHARD_COUNT ?? Infinity)))
      faults.push(configTexts().shardTooHigh);
  }
  if (needs.includes("model")) {
    const inUse = providersInUse(config).flatMap(providerSettings);
    for (const { name, message } of unreadableAmong(inUse, variables)) {
      if (wrong.includes(name)) continue;
      wrong.push(name);
      faults.push(configTexts().fault(name, message));
    }
    missing.push(...missingForModels(config, variables, wrong));
    for (const { name, message } of search.issues) {
      // Chat may use the same setting, and have named it already.
      if ([...faults, ...missing].some((fault) => fault.includes(name))) continue;
      wrong.push(name);
      faults.push(message);
    }
    warnings.push(...modelWarnings(config));
    try {
      config.SYSTEM_PROMPT = readSystemPrompt(settings);
    } catch (error) {
      faults.push(messageOf(error));
    }
  }
  return { config, faults: [...faults, ...missing], warnings, wrong, isIncomplete: missing.length > 0 };
}

function resolveProviders(settings: Settings, variables: Variables): Map<string, Credentials> {
  const providers = new Map<string, Credentials>();
  for (const name of providersInUse(settings)) {
    const access = resolveProvider(name, variables);
    if (access) providers.set(name, access);
  }
  return providers;
}

function readSystemPrompt({ SYSTEM_PROMPT, SYSTEM_PROMPT_FILE }: Settings): string | undefined {
  if (SYSTEM_PROMPT_FILE === undefined) return SYSTEM_PROMPT;
  if (SYSTEM_PROMPT !== undefined) throw new Error(configTexts().twoPrompts);
  const text = readTextFile(SYSTEM_PROMPT_FILE)?.trim();
  if (!text) throw new Error(configTexts().noPromptFile(SYSTEM_PROMPT_FILE));
  return text;
}

function hostTimeZone(): string {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return timeZone && timeZone !== "Etc/Unknown" ? timeZone : "UTC";
}
