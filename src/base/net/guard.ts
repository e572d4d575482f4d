import type { LookupAddress } from "node:dns";
import ipaddr from "ipaddr.js";
import { ToolError } from "../errors.js";

export interface Guard {
  /** LINK_ALLOWED_HOSTS: `host` or `host:port`. */
  allowedHosts: readonly string[];
  resolve(host: string): Promise<LookupAddress[]>;
}

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");
/** What proxies such as Clash answer for every name, and map back when the connection comes. */
const FAKE_IPV4 = ipaddr.parseCIDR("198.18.0.0/15");
const LOCAL_NAME = /^[^.]*$|\.(?:localhost|local|localdomain|internal|lan|home|corp|home\.arpa)$/;
const REFUSALS = {
  not_http: "only http and https addresses are.",
  holds_login: "the address holds a login.",
  not_public: "the address is not a public one. Only the operator can allow it, in LINK_ALLOWED_HOSTS.",
  not_found: "the site's name was not found.",
  needs_proxy: "a proxy answers this host's look-ups. The operator must set HTTPS_PROXY.",
};

export class RefusedAddress extends ToolError {
  constructor(readonly why: keyof typeof REFUSALS) {
    super(`Not read: ${REFUSALS[why]}`);
  }
}

function isPublic(address: string): boolean {
  const ip = ipaddr.parse(address);
  return ip.range() === "unicast" && (ip.kind() === "ipv4" || ip.match(GLOBAL_IPV6));
}

function isFake(address: string): boolean {
  const ip = ipaddr.parse(address);
  return ip.kind() === "ipv4" && ip.match(FAKE_IPV4);
}

/**
 * Throws a RefusedAddress unless the URL may be fetched. A direct connection must go to the addresses that
 * this returns: asked a second time, a name could give others.
 */
export async function checkAddress(url: URL, guard: Guard, isProxied: boolean): Promise<LookupAddress[]> {
  if (!/^https?:$/.test(url.protocol)) throw new RefusedAddress("not_http");
  if (url.username || url.password) throw new RefusedAddress("holds_login");
  // The URL parser has already turned forms such as 0x7f.1 into the usual one.
  const name = url.hostname.replace(/\.+$/, "");
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  const isAllowed = guard.allowedHosts.some((host) => host === name || host === `${name}:${port}`);

  const literal = name.replace(/^\[|\]$/g, "");
  if (ipaddr.isValid(literal)) {
    if (!isAllowed && !isPublic(literal)) throw new RefusedAddress("not_public");
    return [{ address: literal, family: literal.includes(":") ? 6 : 4 }];
  }
  if (!isAllowed && LOCAL_NAME.test(name)) throw new RefusedAddress("not_public");

  // A proxy resolves the name itself, and may know one that this host does not.
  const found = await guard.resolve(url.hostname).catch((): LookupAddress[] => []);
  if (found.length === 0 && !isProxied) throw new RefusedAddress("not_found");
  const doubtful = isAllowed
    ? []
    : found.map(({ address }) => address).filter((address) => !isPublic(address));
  if (!doubtful.every(isFake)) throw new RefusedAddress("not_public");
  if (doubtful.length > 0 && !isProxied) throw new RefusedAddress("needs_proxy");
  return found;
}
