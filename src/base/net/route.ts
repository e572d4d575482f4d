import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import type { LookupFunction } from "node:net";
import { Agent, type Dispatcher } from "undici";
import type { Guard } from "./guard.js";
import type { ProxySettings } from "./network.js";
import { parseNoProxy } from "./no-proxy.js";
import { createProxiedNetwork } from "./proxy.js";

export interface Route extends Guard {
  /** Undefined for an address that is reached directly. */
  proxyFor(url: URL): Dispatcher | undefined;
}

interface RouteSettings extends ProxySettings {
  LINK_ALLOWED_HOSTS: readonly string[];
}

export function routeOf({ HTTPS_PROXY, NO_PROXY = "", LINK_ALLOWED_HOSTS }: RouteSettings): Route {
  const proxy = HTTPS_PROXY === undefined ? undefined : createProxiedNetwork(HTTPS_PROXY, "").dispatcher;
  const isDirect = parseNoProxy(NO_PROXY);
  return {
    allowedHosts: LINK_ALLOWED_HOSTS,
    resolve: (host) => lookup(host, { all: true }),
    proxyFor: (url) => (isDirect(url) ? undefined : proxy),
  };
}

/** Connects only to the addresses that the guard has passed. */
export function pinnedAgent(addresses: LookupAddress[]): Agent {
  const pinned: LookupFunction = (_host, { all }, answer) =>
    all ? answer(null, addresses) : answer(null, addresses[0]?.address ?? "", addresses[0]?.family);
  return new Agent({ connect: { lookup: pinned } });
}
