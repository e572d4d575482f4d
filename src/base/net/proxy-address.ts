export const PROXY_ADDRESS =
  "an HTTP proxy, not SOCKS, such as http://127.0.0.1:7890, with any #, / or ? in its password percent-encoded";

/** The address with its scheme, or undefined if it is not what PROXY_ADDRESS says. */
export function readProxyAddress(text: string): string | undefined {
  const address = (text.includes("://") ? text : `http://${text}`).replace(/\/+$/, "");
  return /^https?:\/\/[^/?#]+$/i.test(address) && URL.canParse(address) ? address : undefined;
}
