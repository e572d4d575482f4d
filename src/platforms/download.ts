import type { Network } from "../base/net/network.js";

const MOST_REDIRECTS = 3;

/** @param own turns a link into the URL to fetch, and throws unless that is in the platform's file store */
export async function downloadFrom(
  own: (link: string, apiUrl: string) => URL,
  { apiUrl, network }: { apiUrl: string; network: Network },
  link: string,
  signal: AbortSignal,
): Promise<AsyncIterable<Uint8Array>> {
  for (let url = own(link, apiUrl), redirects = 0; ; redirects++) {
    const response = await network.fetch(url, { signal, redirect: "manual" });
    if (response.ok && response.body) return response.body;
    await response.body?.cancel();
    const { status, headers } = response;
    const next = headers.get("location");
    if (!next || !URL.canParse(next, url.href))
      throw Object.assign(new Error(`The file store answered ${status}`), { status });
    if (redirects === MOST_REDIRECTS) throw new Error("The link redirects too often");
    url = own(new URL(next, url).href, apiUrl);
  }
}
