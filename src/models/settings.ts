export type Effort = "low" | "medium" | "high" | "xhigh" | "max";

export interface ModelSettings {
  provider: "anthropic" | "openai";
  name: string;
  apiKey: string | undefined;
  baseUrl: string | undefined;
  effort?: Effort | undefined;
  /** The operator's word on whether the model takes images. Otherwise its name decides. */
  seesImages?: boolean | undefined;
  /** How long the server may stay silent before the attempt counts as failed. */
  stallMs?: number | undefined;
  fetch?: typeof fetch | undefined;
}

/** Local servers ignore the key, but an SDK that is given none goes looking for one. */
export const NO_KEY = "none";

export function idOf(settings: ModelSettings): string {
  return `${settings.provider}/${settings.name}`;
}

/** The name of the provider's setting, for messages to the operator. */
export function settingName(settings: ModelSettings, suffix: "API_KEY" | "BASE_URL"): string {
  return `${settings.provider.toUpperCase()}_${suffix}`;
}
