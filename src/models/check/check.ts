import type { Finding } from "../../base/errors.js";
import { findFault } from "../connect.js";
import type { ModelSettings } from "../settings.js";
import { explainFailedCall } from "./explain.js";

interface Checks {
  check(settings: ModelSettings): Promise<Finding>;
  list(settings: ModelSettings): Promise<string[]>;
}

const NOT_FOR_CHAT = /embed|rerank|\b(tts|asr)\b|whisper|transcribe|dall-e|moderation/i;

/** Checks the key and the model with calls that cost nothing. */
export async function checkModel(settings: ModelSettings): Promise<Finding> {
  const fault = findFault(settings);
  if (fault) return fault;
  const { check } = await checksOf(settings);
  return check(settings).catch((error: unknown) => explainFailedCall(error, settings));
}

/** The names of the chat models that the key can use. Rejects if the server does not tell. */
export async function listModels(settings: ModelSettings): Promise<string[]> {
  const names = await (await checksOf(settings)).list(settings);
  return [...new Set(names)].filter((name) => !NOT_FOR_CHAT.test(name));
}

function checksOf({ protocol }: ModelSettings): Promise<Checks> {
  return protocol === "anthropic" ? import("./anthropic.js") : import("./openai.js");
}
