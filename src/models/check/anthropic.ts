import Anthropic from "@anthropic-ai/sdk";
import { commandLine } from "../../base/command-line.js";
import type { Finding } from "../../base/errors.js";
import { SECOND } from "../../base/time/clock.js";
import { createClient } from "../anthropic.js";
import { type ModelSettings, settingName } from "../settings.js";

const CHECK_TIMEOUT_MS = 10 * SECOND;
const MAX_LISTED = 1000;
const MAX_NAMED = 20;

export async function check(settings: ModelSettings): Promise<Finding> {
  const { name, effort } = settings;
  const client = createClient(settings, CHECK_TIMEOUT_MS);
  const model = await client.models.retrieve(name).catch(unlessNotFound);
  if (!model || model.lifecycle === "retired") return lookUp(settings, model !== undefined);
  if (model.lifecycle === "deprecated") {
    const end = model.retires_at ? ` and stops working on ${model.retires_at.slice(0, 10)}` : "";
    return { status: "warning", detail: `${name} is deprecated${end}.`, fix: "Move to a current model." };
  }
  if (effort && model.capabilities?.effort && !model.capabilities.effort[effort]?.supported) {
    return {
      status: "warning",
      detail: `${name} does not take the effort "${effort}".`,
      fix: "Lower MODEL_EFFORT, or remove it.",
    };
  }
  return {
    status: "ok",
    detail: `The ${settings.apiKey ? "key works" : "server answers"} and ${name} is available.`,
  };
}

export async function list(settings: ModelSettings): Promise<string[]> {
  return activeNames(await catalogue(settings));
}

/** For a model that the server does not describe. Compatible servers often have only the list. */
async function lookUp(settings: ModelSettings, isRetired: boolean): Promise<Finding> {
  const { name } = settings;
  const offered = await catalogue(settings).catch(unlessNotFound);
  if (!offered) {
    return {
      status: "warning",
      detail: `The server has no Models API, so ${name} and the key are unchecked.`,
      fix: `Make sure of ${settingName(settings, "BASE_URL")}, then run \`${commandLine("doctor --live")}\`.`,
    };
  }
  const names = activeNames(offered);
  if (names.includes(name)) return { status: "ok", detail: `The server answers and has ${name}.` };
  // Only Anthropic's own list tells lifecycles, and is known to be complete. llama.cpp takes any name.
  const isComplete = offered.some(({ lifecycle }) => lifecycle);
  const unlisted = isComplete
    ? `The provider has no model named ${name}.`
    : `The server does not list ${name}.`;
  return {
    status: isComplete ? "failure" : "warning",
    detail: isRetired ? `${name} is retired.` : unlisted,
    fix:
      names.length > 0 ? `Use one of: ${names.slice(0, MAX_NAMED).join(", ")}.` : "Check the model's name.",
  };
}

async function catalogue(settings: ModelSettings): Promise<Anthropic.ModelInfo[]> {
  return (await createClient(settings, CHECK_TIMEOUT_MS).models.list({ limit: MAX_LISTED })).data;
}

function activeNames(models: readonly Anthropic.ModelInfo[]): string[] {
  return models.filter(({ lifecycle }) => (lifecycle ?? "active") === "active").map(({ id }) => id);
}

function unlessNotFound(error: unknown): undefined {
  if (error instanceof Anthropic.NotFoundError) return undefined;
  throw error;
}
