import { unescape as percentDecode } from "node:querystring";
import { lettersOf } from "../../base/text/names.js";

/**
 * Whether a result's address may be the query's own words, handed back by the service. Reading it would let
 * the model choose an address after all.
 */
export function isEcho(address: string, query: string): boolean {
  const url = new URL(address);
  const asked = bare(query);
  // Parsing changes an address, as with a Chinese host name, so the query's are parsed too.
  const named = query
    .split(" ")
    .flatMap((word) => URL.parse(`https://${word.replace(/^\W*(site:)?(https?:\/\/)?/i, "")}`) ?? [])
    .map(placeOf);
  return [asked, ...named].some((text) => text.includes(placeOf(url))) || bare(url.search).includes(asked);
}

function placeOf({ hostname, pathname }: URL): string {
  return bare(hostname.replace(/^www\./, "") + pathname);
}

/** What stays the same however a service encodes and punctuates a text. */
function bare(text: string): string {
  return lettersOf(percentDecode(text));
}
