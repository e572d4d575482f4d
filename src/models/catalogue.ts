// The models that a key can use, as its provider lists them. Asking costs nothing.

import { distance } from "fastest-levenshtein";
import { DAY, SECOND } from "../base/time/clock.js";
import { type Alternatives, ModelError } from "./model.js";
import { isOpenRouter } from "./providers.js";
import type { ModelSettings } from "./settings.js";

export interface Listed {
  name: string;
  /** Undefined if the provider does not say. */
  lifecycle: "active" | "deprecated" | "retired" | undefined;
  /** The day on which it stops working. */
  endsOn?: string | undefined;
  owner?: string;
}

/** What MODEL_PRICES can name, and a terminal can show. */
export const MODEL_NAME = /^[^\s\p{C},=]{1,200}$/u;
export const LIST_TIMEOUT_MS = 10 * SECOND;
const MAX_ALTERNATIVES = 10;

/** Lists do not say what a model is for, so its name has to. */
const PURPOSES: Record<string, RegExp> = {
  EMBEDDING_MODEL: /embed|\bbge\b/i,
  TRANSCRIBE_MODEL: /\basr\b|whisper|transcribe|sensevoice/i,
};
const NOT_FOR_CHAT = [...Object.values(PURPOSES), /rerank|\btts\b|dall-e|moderation/i];

/** Rejects with the SDK's error if the server does not tell. */
export function catalogueOf(settings: ModelSettings): Promise<Listed[]> {
  return settings.protocol === "anthropic" ? fromAnthropic(settings) : fromOpenAi(settings);
}

async function fromAnthropic(settings: ModelSettings): Promise<Listed[]> {
  const { createClient } = await import("./anthropic/client.js");
  const { data } = await createClient(settings, LIST_TIMEOUT_MS).models.list({ limit: 1000 });
  return data.map(({ id, lifecycle }) => ({ name: id, lifecycle }));
}

async function fromOpenAi(settings: ModelSettings): Promise<Listed[]> {
  const { createClient } = await import("./openai/client.js");
  const { data } = await createClient(settings).models.list({
    signal: AbortSignal.timeout(LIST_TIMEOUT_MS),
    // OpenRouter's usual list leaves speech models out.
    ...(isOpenRouter(settings.baseUrl) &&
      settings.setting === "TRANSCRIBE_MODEL" && { query: { output_modalities: "transcription" } }),
  });
  const listed = data.map(({ id, owned_by: owner, ...more }): Listed => {
    const endsOn = /^\d{4}-\d\d-\d\d/.exec(String("shutdown_date" in more && more.shutdown_date))?.[0];
    const lifecycle =
      endsOn === undefined ? undefined : Date.parse(endsOn) + DAY < Date.now() ? "retired" : "deprecated";
    // Gemini lists its models under a prefix that requests leave out.
    return { name: owner === "google" ? id.replace(/^models\//, "") : id, lifecycle, endsOn, owner };
  });
  return listed.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** The names that suit a setting, without those that are on their way out. */
export function currentNames(catalogue: readonly Listed[], setting = "MODEL"): string[] {
  const suits = (name: string): boolean =>
    PURPOSES[setting]?.test(name) ?? !NOT_FOR_CHAT.some((other) => other.test(name));
  const current = catalogue.filter(({ lifecycle }) => (lifecycle ?? "active") === "active");
  return [...new Set(current.map(({ name }) => name))].filter((name) => MODEL_NAME.test(name) && suits(name));
}

export function alternativesIn(catalogue: readonly Listed[], settings: ModelSettings): Alternatives {
  const { provider, name, setting } = settings;
  const models = currentNames(catalogue, setting)
    .filter((other) => other !== name)
    .sort((a, b) => distance(name, a) - distance(name, b))
    .slice(0, MAX_ALTERNATIVES)
    // Only MODEL takes a name without its provider.
    .map((other) => (setting ? `${provider}/${other}` : other));
  return { setting: setting ?? "MODEL", models };
}

export async function findAlternatives(settings: ModelSettings): Promise<Alternatives> {
  return alternativesIn(await catalogueOf(settings).catch(() => []), settings);
}

/** Models get retired, so the error for an unknown one says what to set. Any other is returned as it is. */
export async function withAlternatives(error: ModelError, settings: ModelSettings): Promise<ModelError> {
  if (error.kind !== "unknown_model") return error;
  const alternatives = await findAlternatives(settings);
  const { setting, models } = alternatives;
  const advice =
    models.length > 0 ? `Set ${setting} to one of: ${models.join(", ")}.` : `Correct ${setting}.`;
  const reason = `${advice} ${error.reason ?? ""}`.trim();
  return new ModelError(error.kind, { status: error.status, reason, alternatives, cause: error.cause });
}
