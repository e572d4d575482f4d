import { distance } from "fastest-levenshtein";
import { messageOf, SetupError } from "../base/errors.js";
import { formatDollars } from "../base/text/figures.js";
import { priceOf, worstCaseCost } from "../models/prices.js";
import { type Environment, readTextFile, type Variables } from "./environment.js";
import { localHostToExempt, modelIds } from "./models.js";
import { type Config, configSchema, SETTING_NAMES, type SettingName, type Settings } from "./schema.js";

/** What a command cannot do without. */
export type Need = "platform" | "model";

export interface Inspection {
  /** A wrong setting has its default here, so that the rest can still be checked. */
  config: Config;
  /** Each names a setting and its fix. None repeats a value, which might be a secret. */
  faults: string[];
  warnings: string[];
  /** The settings whose values cannot be read. */
  wrong: readonly SettingName[];
  /** Something that `liaobot init` asks for is missing. */
  isIncomplete: boolean;
}

const NO_TOKEN =
  "DISCORD_TOKEN is missing. Copy it from https://discord.com/developers/applications (Bot, Reset Token), or set TELEGRAM_TOKEN.";

/** Throws one SetupError that names every fault. */
export function loadConfig(
  environment: Environment,
  needs: readonly Need[],
): Pick<Inspection, "config" | "warnings"> {
  const { config, faults, warnings } = inspectConfig(environment, needs);
  if (faults.length === 0) return { config, warnings };
  const lines = [...faults, ...warnings].map((line) => `  - ${line}`);
  const advice =
    "Set them in .env or in the environment, or let `liaobot init` ask you. / 也可以运行 `liaobot init` 按提示设置。";
  throw new SetupError(["These settings need attention:", ...lines, advice].join("\n"));
}

export function inspectConfig(environment: Environment, needs: readonly Need[]): Inspection {
  const { variables } = environment;
  const parsed = configSchema.safeParse(variables);
  const issues = parsed.error?.issues ?? [];
  const wrong = SETTING_NAMES.filter((name) => issues.some(({ path }) => path[0] === name));
  const settings =
    parsed.data ??
    configSchema.parse({ ...variables, ...Object.fromEntries(wrong.map((name) => [name, undefined])) });
  const config = { ...settings, TIMEZONE: settings.TIMEZONE ?? hostTimeZone() };

  const faults = [
    ...(environment.faults ?? []),
    ...issues.map(({ path, message }) => `${String(path[0])} ${message}.`),
  ];
  const warnings = [...(environment.warnings ?? []), ...misspellings(environment)];
  const missing: string[] = [];
  if (needs.includes("platform")) {
    if (!variables.DISCORD_TOKEN && !variables.TELEGRAM_TOKEN) missing.push(NO_TOKEN);
    if (settings.SHARD_IDS?.some((id) => id >= (settings.SHARD_COUNT ?? Infinity)))
      faults.push("SHARD_IDS must all be below SHARD_COUNT: the first shard is 0.");
  }
  if (needs.includes("model")) {
    if (!wrong.includes("MODEL_PROVIDER"))
      missing.push(...modelFaults(settings, variables, wrong.includes("MODEL_PRICES")));
    warnings.push(...proxiedLocalModels(settings), ...budgetsTooSmall(settings));
    try {
      config.SYSTEM_PROMPT = readSystemPrompt(settings);
    } catch (error) {
      faults.push(messageOf(error));
    }
  }
  return { config, faults: [...faults, ...missing], warnings, wrong, isIncomplete: missing.length > 0 };
}

/** The proxy takes every address, and on a proxy that runs elsewhere "localhost" is another machine. */
function proxiedLocalModels(settings: Settings): string[] {
  if (!settings.HTTPS_PROXY) return [];
  return (["ANTHROPIC_BASE_URL", "OPENAI_BASE_URL"] as const).flatMap((name) => {
    const host = localHostToExempt(settings[name], settings.NO_PROXY);
    return host
      ? [`${name} is on this machine, but is asked through HTTPS_PROXY. Add ${host} to NO_PROXY.`]
      : [];
  });
}

function modelFaults(settings: Settings, given: Variables, pricesAreWrong: boolean): string[] {
  if (settings.MODEL_PROVIDER === "openai" && !given.MODEL) {
    return ["MODEL is missing. With MODEL_PROVIDER=openai, name the server's model, such as deepseek-flash."];
  }
  const ids = modelIds(settings);
  const uses = (provider: string): boolean => ids.some((id) => id.startsWith(`${provider}/`));
  const faults: string[] = [];
  if (uses("anthropic") && !given.ANTHROPIC_API_KEY) {
    faults.push(
      "ANTHROPIC_API_KEY is missing. Create one at https://console.anthropic.com, or set MODEL_PROVIDER=openai for DeepSeek or Ollama.",
    );
  }
  if (uses("openai") && !given.OPENAI_API_KEY && !given.OPENAI_BASE_URL) {
    faults.push(
      "OPENAI_BASE_URL or OPENAI_API_KEY is missing. Give the server's address, such as https://api.deepseek.com, and its key if it has one.",
    );
  }
  for (const id of pricesAreWrong ? [] : ids.filter((model) => !priceOf(model, settings.MODEL_PRICES))) {
    const name = id.slice(id.indexOf("/") + 1);
    faults.push(
      `MODEL_PRICES has no price for ${id}, so budgets cannot count it. Check the model's name, or set ` +
        `MODEL_PRICES=${name}=INPUT/OUTPUT in dollars per million tokens (MODEL_PRICES=${name}=0 for a local model).`,
    );
  }
  return faults;
}

function readSystemPrompt({ SYSTEM_PROMPT, SYSTEM_PROMPT_FILE }: Settings): string | undefined {
  if (SYSTEM_PROMPT_FILE === undefined) return SYSTEM_PROMPT;
  if (SYSTEM_PROMPT !== undefined)
    throw new Error("SYSTEM_PROMPT and SYSTEM_PROMPT_FILE are both set. Remove one.");
  const text = readTextFile(SYSTEM_PROMPT_FILE)?.trim();
  if (!text)
    throw new Error(
      `SYSTEM_PROMPT_FILE must name a file with text in it, and ${SYSTEM_PROMPT_FILE} is missing or empty.`,
    );
  return text;
}

function hostTimeZone(): string {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return timeZone && timeZone !== "Etc/Unknown" ? timeZone : "UTC";
}

/** Other names may belong to other programs or to mcp.json, so only near misses are reported. */
function misspellings({ variables, inFile }: Environment): string[] {
  const known = new Set<string>([...SETTING_NAMES, "https_proxy", "no_proxy"]);
  return [...new Set([...inFile, ...Object.keys(variables)])].flatMap((name) => {
    if (known.has(name)) return [];
    if (/^(http|all)_proxy$/i.test(name)) {
      const standsAlone = inFile.includes(name) && !variables.HTTPS_PROXY;
      return standsAlone ? [`${name} is not a setting. Did you mean HTTPS_PROXY?`] : [];
    }
    // A shell is full of unrelated names, so one of those must be closer to count.
    const reach = inFile.includes(name)
      ? Math.max(1, Math.floor(name.length / 4))
      : Math.floor(name.length / 10);
    const gap = (setting: SettingName): number => distance(name.toUpperCase(), setting);
    const [closest] = SETTING_NAMES.filter((setting) => gap(setting) <= reach).sort(
      (a, b) => gap(a) - gap(b),
    );
    return closest ? [`${name} is not a setting. Did you mean ${closest}?`] : [];
  });
}

/** A call reserves its worst case, so a budget below that of the shortest prompt refuses everything. */
function budgetsTooSmall(settings: Settings): string[] {
  const shortest = { inputTokens: 8000, outputTokens: settings.MAX_OUTPUT_TOKENS, searches: 0 };
  return modelIds(settings).flatMap((id) => {
    const price = priceOf(id, settings.MODEL_PRICES);
    const least = price ? worstCaseCost(shortest, price) : 0;
    return (["USER_DAILY_USD", "GUILD_DAILY_USD", "TOTAL_DAILY_USD"] as const)
      .filter((name) => settings[name] < least)
      .map(
        (name) =>
          `${name} is below the ${formatDollars(least)} that one call to ${id} reserves. Raise it, or lower MAX_OUTPUT_TOKENS.`,
      );
  });
}
