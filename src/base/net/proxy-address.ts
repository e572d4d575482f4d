/** The address with its scheme, or undefined if it is not an HTTP proxy's. */
export function readProxyAddress(text: string): string | undefined {
  const address = (text.includes("://") ? text : `http://${text}`).replace(/\/+$/, "");
  return /^https?:\/\/[^/?#]+$/i.test(address) && URL.canParse(address) ? address : undefined;
}
