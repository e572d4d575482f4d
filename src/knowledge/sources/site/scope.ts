// Which addresses belong to a site, and the one path by which each of its pages is known.
import { posix } from "node:path";
import { matcherOf, type Patterns } from "../patterns.js";

const MAX_ADDRESS_LENGTH = 2048;
const INDEX = /\/index(?:\.html?|\.php)?$/i;
const TRACKING =
  /^(?:utm_.*|mc_[ce]id|_ga|_gl|_hs.*|(?:fb|g|d|ms|y)clid|spm|ref|ref_src|highlight|(?:php|j)?sess(?:ion)?_?id)$/i;
const FILE = /\.(?:pdf|doc[xm]?|xls[xmb]?|ppt[xm]?)$/i;
const ASSET =
  /\.(?:png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|psd|mp[34]|m4[av]|mov|avi|mkv|webm|ogg|wav|flac|woff2?|[ot]tf|eot|zip|t?gz|bz2|xz|zst|tar|7z|rar|epub|exe|msi|dmg|pkg|apk|deb|rpm|jar|whl|iso|bin|wasm)$/i;
/** Pages may be named like these (`/guide/next.js`), so a sitemap that lists one is believed. */
const CODE = /\.(?:css|[cm]?js|ts|map|json|xml|rss|atom|ics|ya?ml|toml|py|sh|ipynb|webmanifest)$/i;
/** Lists of pages, and the copies of pages that Sphinx publishes. */
const NO_PAGE = /\/(?:llms[^/]*|robots)\.txt$|\/(?:_sources|cdn-cgi)\//i;

/** The same server, give or take https and www. */
export function isSameSite(a: URL, b: URL): boolean {
  const bare = ({ host }: URL): string => host.replace(/^www\./, "");
  return /^https?:$/.test(a.protocol) && bare(a) === bare(b);
}

/** A PDF or an Office document. */
export function isFile(url: URL): boolean {
  return FILE.test(url.pathname);
}

export function isAsset({ pathname }: URL, isListed: boolean): boolean {
  return ASSET.test(pathname) || NO_PAGE.test(pathname) || (!isListed && CODE.test(pathname));
}

/** What `/a`, `/a/`, `/a/index.html`, `/a.html`, `/a.md` and `/a?b` have in common. */
export function stemOf({ pathname }: URL): string {
  return normalPath(pathname.replace(/(?:\.html?)?(?:\.mdx?)?$/i, ""));
}

export function normalPath(pathname: string): string {
  return decoded(pathname).replace(/\/+/g, "/").replace(INDEX, "").replace(/\/$/, "");
}

function decoded(text: string): string {
  try {
    return decodeURI(text).replace(/\p{Cc}/gu, encodeURIComponent);
  } catch {
    return text;
  }
}

export class Scope {
  readonly #root: string;
  readonly #isIncluded: (path: string) => boolean;
  readonly #isExcluded: (path: string) => boolean;

  /** @param base the given path, on the origin that serves it */
  constructor(
    readonly base: URL,
    { include, exclude }: Patterns,
  ) {
    this.#root = normalPath(base.pathname).replace(/\.html?$/i, "");
    this.#isIncluded = include.length > 0 ? matcherOf(include) : (): boolean => true;
    this.#isExcluded = matcherOf(exclude);
  }

  /** The address on this origin, whatever host it names, without its fragment and tracking. */
  local({ pathname, search }: URL): URL {
    const url = new URL(this.base.origin + pathname.replace(/;jsessionid=.*/i, ""));
    url.search = search
      .slice(1)
      .split("&")
      .filter((pair) => pair && !TRACKING.test(pair.split("=")[0] ?? ""))
      .join("&");
    return url;
  }

  /** The path of a local address under the base. Undefined if it is not under it. */
  pathOf(url: URL): string | undefined {
    if (url.href.length > MAX_ADDRESS_LENGTH) return undefined;
    const path = normalPath(url.pathname);
    const query = url.search && `?${decoded(url.search.slice(1).split("&").sort().join("&"))}`;
    if (path.startsWith(`${this.#root}/`)) return path.slice(this.#root.length + 1) + query;
    if (stemOf(url) !== stemOf(this.base)) return undefined;
    return (isFile(url) ? posix.basename(path) : /\.mdx?$/i.test(path) ? "index.md" : "index") + query;
  }

  isChosen(path: string): boolean {
    return spellings(path).some((one) => this.#isIncluded(one)) && !this.isExcluded(path);
  }

  isExcluded(path: string): boolean {
    return spellings(path).some((one) => this.#isExcluded(one));
  }
}

/** A pattern may name a page with or without its query and its ending. */
function spellings(path: string): string[] {
  const bare = path.replace(/\?.*/s, "");
  return [...new Set([path, bare, bare.replace(/\.(?:html?|mdx?)$/i, "")])];
}
