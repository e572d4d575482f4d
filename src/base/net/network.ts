import type { ProxiedNetwork } from "./proxy.js";

export interface ProxySettings {
  proxyUrl?: string | undefined;
  noProxy?: string | undefined;
}

/** The way out of this process: direct, or through the operator's proxy. */
export type Network = { fetch: typeof fetch } & Partial<ProxiedNetwork>;

/** Rejects with a SetupError if the proxy's address cannot be used. */
export async function createNetwork({ proxyUrl, noProxy }: ProxySettings): Promise<Network> {
  if (!proxyUrl) return { fetch };
  const { createProxiedNetwork } = await import("./proxy.js");
  return createProxiedNetwork(proxyUrl, noProxy ?? "");
}
