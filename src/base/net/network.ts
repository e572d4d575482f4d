import type { Dispatcher } from "undici";

export interface ProxySettings {
  proxyUrl?: string | undefined;
  noProxy?: string | undefined;
}

/** The way out of this process: direct, or through the operator's proxy. */
export interface Network {
  fetch: typeof fetch;
  /** For libraries that call undici themselves. Absent without a proxy. */
  dispatcher?: Dispatcher;
  /** Sends this process's WebSockets through the proxy until the returned function is called. */
  proxyWebSockets?(): () => void;
}

/** Rejects with a SetupError if the proxy's address cannot be used. */
export async function createNetwork({ proxyUrl, noProxy }: ProxySettings): Promise<Network> {
  if (!proxyUrl) return { fetch };
  const { createProxiedNetwork } = await import("./proxy.js");
  return createProxiedNetwork(proxyUrl, noProxy ?? "");
}
