import { BlockList, isIP } from "node:net";

type Rule = (host: string, port: string) => boolean;

function family(address: string): "ipv4" | "ipv6" {
  return isIP(address) === 6 ? "ipv6" : "ipv4";
}

function withoutBrackets(host: string): string {
  return host.replace(/^\[|\]$/g, "");
}

function parseRule(entry: string): Rule {
  if (entry === "*") return () => true;

  const [address = "", prefix = ""] = entry.split("/");
  if (isIP(address) && /^\d+$/.test(prefix) && Number(prefix) <= (isIP(address) === 6 ? 128 : 32)) {
    const subnet = new BlockList();
    subnet.addSubnet(address, Number(prefix), family(address));
    return (host) => isIP(host) !== 0 && subnet.check(host, family(host));
  }

  const withPort = isIP(entry) ? null : /^(.+):(\d+)$/.exec(entry);
  const name = withoutBrackets(withPort?.[1] ?? entry).replace(/^\*?\./, "");
  return (host, port) => (host === name || host.endsWith(`.${name}`)) && (withPort?.[2] ?? port) === port;
}

/** Reads NO_PROXY: `*`, or names (with their subdomains), addresses and subnets, each with an optional port. */
export function parseNoProxy(noProxy: string): (target: URL) => boolean {
  const rules = (noProxy.toLowerCase().match(/[^\s,;]+/g) ?? []).map(parseRule);
  return (target) => {
    const port = target.port || (target.protocol === "https:" ? "443" : "80");
    return rules.some((rule) => rule(withoutBrackets(target.hostname), port));
  };
}
