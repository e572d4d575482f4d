import type { Logger } from "../base/log.js";

/** Anthropic's Messages, OpenAI's chat completions, and OpenAI's Responses. */
export const PROTOCOLS = ["anthropic", "openai", "responses"] as const;
export type Protocol = (typeof PROTOCOLS)[number];

export const EFFORTS = ["low", "medium", "high", "xhigh", "max"] as const;
export type Effort = (typeof EFFORTS)[number];

export interface ModelSettings {
  /** A preset's name or one of the operator's own. It does not tell who answers at the address. */
  provider: string;
  protocol: Protocol;
  name: string;
  /** The setting that names the model, if that is not MODEL. */
  setting?: string | undefined;
  apiKey: string | undefined;
  baseUrl: string;
  /** Some Anthropic keys work only with the id of a workspace. */
  workspaceId?: string | undefined;
  effort?: Effort | undefined;
  /** Whether the model takes images, if the operator has set that. Otherwise images are tried. */
  seesImages?: boolean | undefined;
  /** How long the server may stay silent before the attempt counts as failed. */
  stallMs?: number | undefined;
  fetch?: typeof fetch | undefined;
  log?: Logger | undefined;
}

/** Local servers ignore the key, but an SDK that is given none goes looking for one. */
export const NO_KEY = "none";

/** A model's name may hold slashes of its own. */
export function splitId(id: string): Pick<ModelSettings, "provider" | "name"> {
  const slash = id.indexOf("/");
  return { provider: id.slice(0, slash), name: id.slice(slash + 1) };
}

export function idOf(settings: ModelSettings): string {
  return `${settings.provider}/${settings.name}`;
}

/** The name of the provider's setting, for messages to the operator. */
export function settingName(
  { provider }: Pick<ModelSettings, "provider">,
  suffix: "API_KEY" | "BASE_URL" | "PROTOCOL",
): string {
  return `${provider.toUpperCase().replaceAll("-", "_")}_${suffix}`;
}
