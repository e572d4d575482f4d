import { Parser } from "htmlparser2";
import { decodeText } from "../../../base/text/decode.js";

const ADDRESS_ATTRIBUTE = new Map([
  ["a", "href"],
  ["area", "href"],
  ["frame", "src"],
  ["iframe", "src"],
]);

export interface Links {
  base: URL;
  /** As they are written. Most are those of the sidebar, and are not worth resolving again. */
  hrefs: string[];
  /** Where the page sends its reader at once, which is how a static host redirects. */
  refresh?: URL | null;
}

export function linksIn(page: Buffer, url: URL): Links {
  const links: Links = { base: url, hrefs: [] };
  let isForNoScripts = false;
  const parser = new Parser({
    onopentag(name, attributes): void {
      const href = attributes[ADDRESS_ATTRIBUTE.get(name) ?? ""];
      if (href && !attributes.rel?.includes("nofollow")) links.hrefs.push(href);
      if (name === "base" && attributes.href) links.base = URL.parse(attributes.href, url.href) ?? url;
      if (name === "noscript") isForNoScripts = true;
      if (name === "meta" && !isForNoScripts && attributes["http-equiv"]?.toLowerCase() === "refresh") {
        const to = /^\s*[0-5]\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)/i.exec(attributes.content ?? "")?.[1];
        links.refresh = to ? URL.parse(to, links.base.href) : null;
      }
    },
    onclosetag(name): void {
      if (name === "noscript") isForNoScripts = false;
    },
  });
  const text = decodeText(page);
  parser.end(typeof text === "string" ? text : page.toString());
  return links;
}
