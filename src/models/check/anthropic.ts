import Anthropic from "@anthropic-ai/sdk";
import type { Finding } from "../../base/errors.js";
import { SECOND } from "../../base/time/clock.js";
import { createClient } from "../anthropic.js";
import type { ModelSettings } from "../settings.js";

const CHECK_TIMEOUT_MS = 10 * SECOND;

export async function check(settings: ModelSettings): Promise<Finding> {
  const { name, effort } = settings;
  const client = createClient(settings, CHECK_TIMEOUT_MS);
  const model = await client.models.retrieve(name).catch(unlessNotFound);
  if (!model || model.lifecycle === "retired") {
    const offered = await client.models.list().catch(unlessNotFound);
    if (!offered) {
      return {
        status: "warning",
        detail: `The server has no Models API, so ${name} and the key are unchecked.`,
        fix: "Make sure that ANTHROPIC_BASE_URL does not end in /v1, then try `liaobot chat`.",
      };
    }
    const active = offered.data.filter(({ lifecycle }) => (lifecycle ?? "active") === "active");
    return {
      status: "failure",
      detail: model ? `${name} is retired.` : `The provider has no model named ${name}.`,
      fix: `Use one of: ${active.map(({ id }) => id).join(", ")}.`,
    };
  }
  if (model.lifecycle === "deprecated") {
    const end = model.retires_at ? ` and stops working on ${model.retires_at.slice(0, 10)}` : "";
    return { status: "warning", detail: `${name} is deprecated${end}.`, fix: "Move to a current model." };
  }
  if (effort && model.capabilities && !model.capabilities.effort[effort]?.supported) {
    return {
      status: "warning",
      detail: `${name} does not take the effort "${effort}".`,
      fix: "Lower MODEL_EFFORT, or remove it.",
    };
  }
  return { status: "ok", detail: `The key works and ${name} is available.` };
}

function unlessNotFound(error: unknown): undefined {
  if (error instanceof Anthropic.NotFoundError) return undefined;
  throw error;
}
