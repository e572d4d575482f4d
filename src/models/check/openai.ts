import { closest } from "fastest-levenshtein";
import OpenAI from "openai";
import { commandLine } from "../../base/command-line.js";
import type { Finding } from "../../base/errors.js";
import { SECOND } from "../../base/time/clock.js";
import { createClient } from "../openai.js";
import { type ModelSettings, settingName } from "../settings.js";

const CHECK_TIMEOUT_MS = 10 * SECOND;

export async function check(settings: ModelSettings): Promise<Finding> {
  const { name } = settings;
  const client = createClient(settings);
  const options = { signal: AbortSignal.timeout(CHECK_TIMEOUT_MS) };
  // OpenRouter lists its models to anyone, so the key needs a call of its own.
  if (new URL(client.baseURL).hostname === "openrouter.ai") await client.get("/key", options);
  const page = await client.models.list(options).catch((error: unknown) => {
    if (error instanceof OpenAI.NotFoundError) return undefined;
    throw error;
  });
  if (!page) {
    return {
      status: "warning",
      detail: `The server lists no models, so ${name} and the key are unchecked.`,
      fix: `Make sure of ${settingName(settings, "BASE_URL")}, which usually ends in /v1, then run \`${commandLine("doctor --live")}\`.`,
    };
  }
  const names = page.data.map(nameOf);
  if (names.includes(name) || names.includes(`${name}:latest`)) {
    return { status: "ok", detail: `The server answers and has ${name}.` };
  }
  // Hosted servers leave aliases out of the list. Ollama's list is complete.
  const isOllama = settings.provider === "ollama" || page.data.every((model) => model.owned_by === "library");
  const nearest = names.length > 0 ? `The nearest name it lists is ${closest(name, names)}.` : "";
  return {
    status: isOllama ? "failure" : "warning",
    detail: `The server does not list ${name}.`,
    fix: `${isOllama ? `Run \`ollama pull ${name}\`, or correct` : "Check"} the model's name. ${nearest}`.trim(),
  };
}

export async function list(settings: ModelSettings): Promise<string[]> {
  const page = await createClient(settings).models.list({ signal: AbortSignal.timeout(CHECK_TIMEOUT_MS) });
  return page.data.map(nameOf).sort();
}

/** Gemini lists its models under a prefix that requests leave out. */
function nameOf({ id, owned_by: owner }: OpenAI.Model): string {
  return owner === "google" ? id.replace(/^models\//, "") : id;
}
