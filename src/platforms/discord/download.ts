import type { Access } from "./api.js";

const CDN_ORIGINS = ["https://cdn.discordapp.com", "https://media.discordapp.net"];
const MOST_REDIRECTS = 3;

export async function download(
  { apiUrl, network }: Access,
  link: string,
  signal: AbortSignal,
): Promise<AsyncIterable<Uint8Array>> {
  const allowed = [...CDN_ORIGINS, new URL(apiUrl).origin];
  let url = new URL(link);
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    if (!allowed.includes(url.origin)) throw new Error("The link does not lead to Discord's file store");
    const response = await network.fetch(url, { signal, redirect: "manual" });
    if (response.ok && response.body) return response.body;
    await response.body?.cancel();
    const location = response.headers.get("location");
    if (!location) throw new Error(`Discord's file store answered ${response.status}`);
    url = new URL(location, url);
  }
  throw new Error("The link redirects too often");
}
