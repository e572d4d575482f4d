import type { ProxiedNetwork } from "./proxy.js";

export interface ProxySettings {
  /** As the settings give it: a valid address, with its scheme. */
  HTTPS_PROXY?: string | undefined;
  NO_PROXY?: string | undefined;
}

/** How this process reaches the network: directly, or through the operator's proxy. */
export type Network = { fetch: typeof fetch } & Partial<ProxiedNetwork>;

export async function networkOf({ HTTPS_PROXY, NO_PROXY = "" }: ProxySettings): Promise<Network> {
  if (!HTTPS_PROXY) return { fetch };
  const { createProxiedNetwork } = await import("./proxy.js");
  return createProxiedNetwork(HTTPS_PROXY, NO_PROXY);
}
