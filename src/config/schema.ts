import { z } from "zod";
import { messageOf } from "../base/errors.js";
import { LOCALES } from "../base/locale/catalogue.js";
import { resolveTimeZone } from "../base/time/zones.js";
import { type Price, parsePrices } from "../models/prices.js";
import { PRESETS } from "../models/providers.js";
import { EFFORTS } from "../models/settings.js";
import { fieldTexts } from "./field-texts.js";
import {
  appId,
  countOrOff,
  dmPolicy,
  dollars,
  type Field,
  feishuAppId,
  field,
  hosts,
  hours,
  integer,
  limit,
  listOf,
  oneOf,
  onOff,
  origin,
  port,
  proxy,
  readModelId,
  readProviderName,
  secret,
  shardIds,
  url,
} from "./fields.js";
import { channelIds, dollarsById, ids, memberIds } from "./id-fields.js";
import type { Credentials } from "./providers.js";
import { type SearchAccess, searchChoice } from "./web-search.js";

const text = z.string();
const modelId = (): string => fieldTexts().modelId("anthropic/claude-haiku-5-5", "deepseek/deepseek-flash");
const provider = (): string => fieldTexts().provider([...PRESETS.keys()].join(", "));
const helperModel = (example: string): Field<string> =>
  field(() => fieldTexts().helperId(example), readModelId);
const urlOr = (fallback: string): z.ZodPrefault<Field<string>> => url(fallback).prefault(fallback);
const qqOrigin = origin("https://api.bot.qq.com", /\/(app|gateway|v2)(\/.*)?$/);

const prices = text.transform((value, context): Record<string, Price> => {
  try {
    return parsePrices(value);
  } catch (error) {
    context.addIssue({ code: "custom", message: fieldTexts().unreadable(messageOf(error)) });
    return z.NEVER;
  }
});

/**
 * Every setting with a fixed name: its type, its default and its error message. docs/settings.md explains
 * them, and providers.ts reads those that are named after a provider.
 */
export const configSchema = z.object({
  DISCORD_TOKEN: text
    .transform((token) => token.replace(/^Bot\s+/i, ""))
    .pipe(secret)
    .optional(),
  DISCORD_API_URL: urlOr("https://discord.com/api"),
  TELEGRAM_TOKEN: text
    .transform((token) => token.replace(/^bot\s*(?=\d+:)/i, ""))
    .pipe(secret)
    .optional(),
  TELEGRAM_API_URL: urlOr("https://api.telegram.org"),
  FEISHU_APP_ID: feishuAppId.optional(),
  FEISHU_APP_SECRET: secret.optional(),
  FEISHU_API_URL: origin("https://open.feishu.cn", /\/(open-apis|app)(\/.*)?$/),
  QQ_APP_ID: appId.optional(),
  QQ_APP_SECRET: secret.optional(),
  QQ_API_URL: qqOrigin,
  QQ_TOKEN_URL: qqOrigin,

  MODEL_PROVIDER: field(provider, readProviderName).prefault("anthropic"),
  MODEL: text.prefault("claude-sonnet-5-6"),
  ANTHROPIC_API_KEY: secret.optional(),
  ANTHROPIC_BASE_URL: url("https://api.anthropic.com").optional(),
  ANTHROPIC_WORKSPACE_ID: secret.optional(),
  OPENAI_API_KEY: secret.optional(),
  OPENAI_BASE_URL: url("https://api.deepseek.com").optional(),
  FALLBACK_MODEL: field(modelId, readModelId).optional(),
  MIRROR_MODEL: field(modelId, readModelId).optional(),
  MODEL_CHOICES: listOf(modelId, readModelId).prefault(""),
  TRANSCRIBE_MODEL: helperModel("openai/gpt-transcribe").optional(),
  MODEL_PRICES: prices.prefault(""),
  MODEL_EFFORT: oneOf(EFFORTS).optional(),
  MODEL_IMAGES: oneOf(["auto", "on", "off"]).prefault("auto"),
  WEB_SEARCH: searchChoice.prefault("off"),

  SYSTEM_PROMPT: text.optional(),
  SYSTEM_PROMPT_FILE: text.optional(),
  TIMEZONE: field(() => fieldTexts().timeZone, resolveTimeZone).optional(),
  BOT_LANGUAGE: oneOf(["auto", ...LOCALES]).prefault("auto"),

  DATA_DIR: text.prefault("./data"),
  DATABASE_URL: url("postgres://user:password@host/liaobot", /^postgres(ql)?:$/).optional(),
  RETENTION_DAYS: limit().prefault("90"),

  CONTEXT_TOKENS: limit(1000).prefault("32000"),
  RECENT_MESSAGES: countOrOff(200).prefault("20"),
  MAX_OUTPUT_TOKENS: integer(1, 384_000).prefault("8192"),
  MAX_STEPS: limit().prefault("10"),
  TURN_TIMEOUT_SECONDS: limit().prefault("300"),
  TURN_TOKENS: limit().prefault("400000"),
  TASK_MAX_STEPS: limit().prefault("40"),
  TASK_TIMEOUT_SECONDS: limit().prefault("1800"),
  TASK_USD: dollars.prefault("0.5"),
  TOOL_CONCURRENCY: limit().prefault("16"),
  TOOL_CALLS_PER_MINUTE: limit().prefault("600"),
  MODEL_CONCURRENCY: limit().prefault("16"),
  MODEL_REQUESTS_PER_MINUTE: limit().prefault("off"),
  USER_MESSAGES_PER_MINUTE: limit().prefault("10"),
  FEISHU_USER_DAILY_REQUESTS: limit().prefault("200"),
  USER_DAILY_USD: dollars.prefault("1"),
  ROLE_DAILY_USD: dollarsById.prefault(""),
  GUILD_DAILY_USD: dollars.prefault("off"),
  TOTAL_DAILY_USD: dollars.prefault("20"),

  OPERATOR_IDS: memberIds.prefault(""),
  ALLOW_DMS: dmPolicy.prefault("members"),
  ALLOWED_GUILDS: ids.prefault(""),
  BLOCKED_GUILDS: ids.prefault(""),
  ALLOWED_CHANNELS: channelIds.prefault(""),
  BLOCKED_CHANNELS: channelIds.prefault(""),
  ALLOWED_ROLES: ids.prefault(""),
  BLOCKED_ROLES: ids.prefault(""),
  ALLOWED_USERS: ids.prefault(""),
  BLOCKED_USERS: ids.prefault(""),
  BLOCKED_WORDS_FILE: text.optional(),
  HOLIDAYS_FILE: text.optional(),

  KNOWLEDGE_DIR: text.prefault("./knowledge"),
  KNOWLEDGE_SYNC_HOURS: hours.prefault("24"),
  KNOWLEDGE_PACE_MS: countOrOff(60_000).prefault("250"),
  EMBEDDING_MODEL: helperModel("openai/text-embedding-3-small").optional(),
  MCP_CONFIG: text.prefault("./mcp.json"),
  TOOL_MODULES: listOf(
    () => fieldTexts().paths,
    (path) => path,
  ).prefault(""),
  DISABLED_TOOLS: listOf(
    () => fieldTexts().toolNames,
    (name) => (/^[\w-]{1,64}$/.test(name) ? name : undefined),
  ).prefault(""),
  READ_LINKS: onOff.prefault("off"),
  LINK_ALLOWED_HOSTS: hosts.prefault(""),
  OPEN_METEO_URL: urlOr("https://api.open-meteo.com"),
  OPEN_METEO_GEOCODING_URL: urlOr("https://geocoding-api.open-meteo.com"),
  OPEN_METEO_API_KEY: secret.optional(),

  HTTP_HOST: text.prefault("127.0.0.1"),
  HTTP_PORT: port.prefault("8787"),
  ADMIN_TOKEN: secret.optional(),
  SHARD_IDS: shardIds.optional(),
  SHARD_COUNT: integer(1, 4096).optional(),
  HTTPS_PROXY: proxy.optional(),
  NO_PROXY: text.optional(),
  LOG_LEVEL: oneOf(["trace", "debug", "info", "warn", "error", "fatal", "silent"]).optional(),
});

export type Settings = z.output<typeof configSchema>;
export type SettingName = keyof Settings;

/** A platform is switched on by giving these. */
export const CREDENTIALS = {
  Discord: ["DISCORD_TOKEN"],
  Telegram: ["TELEGRAM_TOKEN"],
  Feishu: ["FEISHU_APP_ID", "FEISHU_APP_SECRET"],
  QQ: ["QQ_APP_ID", "QQ_APP_SECRET"],
} as const;

export type PlatformName = keyof typeof CREDENTIALS;

export const PLATFORM_NAMES = Object.keys(CREDENTIALS) as PlatformName[];
export const SETTING_NAMES = Object.keys(configSchema.shape) as SettingName[];

/** The settings, with the host's zone filled in and SYSTEM_PROMPT_FILE read into SYSTEM_PROMPT. */
export type Config = Settings & {
  TIMEZONE: string;
  /** The providers in use, by name. One that has no address is absent. */
  providers: ReadonlyMap<string, Credentials>;
  /** The service that WEB_SEARCH names, unless its settings are wrong. */
  webSearch?: SearchAccess | undefined;
};
