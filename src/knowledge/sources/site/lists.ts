// Finds a site's lists of pages, which are its sitemaps and llms.txt files, and the wanted pages in them.
import { MAX_FILE_BYTES } from "../../documents/document.js";
import { REASONS } from "../../documents/reason-texts.js";
import { type Found, SourceError } from "../fetching.js";
import { unpack } from "../http.js";
import { type Answer, isFailure, reasonFor } from "./client.js";
import { ADDRESSES_PER_DOCUMENT } from "./frontier.js";
import { type Entry, type List, parseLlmsTxt, parseSitemap } from "./list-formats.js";
import type { Site } from "./open.js";
import { isAsset, isSameSite } from "./scope.js";

const MAX_LIST_FILES = 200;
/** How many of the folders above the base are searched for lists, besides the root. */
const FOLDERS_UP = 3;

export interface Listing {
  /** Each with the path of its list or, if that is part of an index, of the index. */
  pages: (Entry & { list: string })[];
  /** The lists that were read in full and name a page. Only these can say that a page has gone. */
  sound: Set<string>;
  /** A list may exist that was neither read nor reported as failed, so links are followed too. */
  isPartial: boolean;
  failures: Found[];
}

export class ListReader {
  readonly #listing: Listing = { pages: [], sound: new Set(), isPartial: false, failures: [] };
  /** Whether each file was read in full. */
  readonly #files = new Map<string, boolean>();
  /** The hosts under which the site is published, when this one is a preview or a mirror. */
  readonly #aliases = new Set<string>();

  constructor(
    private readonly site: Site,
    private readonly maxDocuments: number,
  ) {}

  /** @param earlier the lists that named a stored page */
  async read(earlier: ReadonlySet<string>): Promise<Listing> {
    const { scope, robots } = this.site;
    const named = robots.sitemaps.flatMap((href) => URL.parse(href, scope.base.href) ?? []);
    const declared = named.map((url) => scope.local(url));
    const guessed = ["sitemap.xml", "llms.txt"]
      .flatMap((name) => foldersOf(scope.base).map((folder) => new URL(scope.base.origin + folder + name)))
      .filter(robots.allows);
    for (const url of [...declared, ...guessed]) {
      const list = url.pathname + url.search;
      const before = this.#listing.pages.length;
      const isWhole = await this.#readFile(url, list, declared.includes(url) || earlier.has(list));
      if (isWhole && this.#listing.pages.length > before) this.#listing.sound.add(list);
    }
    return this.#listing;
  }

  /** @param isExpected whether its failure is worth a report */
  async #readFile(url: URL, list: string, isExpected: boolean): Promise<boolean> {
    const { client, scope } = this.site;
    const seen = this.#files.get(url.href);
    if (seen !== undefined) return seen;
    if (this.#files.size >= MAX_LIST_FILES) {
      this.#listing.isPartial = true;
      return false;
    }
    this.#files.set(url.href, false);

    const answer = await client.follow(url, (to) => (isSameSite(to, url) ? scope.local(to) : undefined));
    const found = await parse(answer, url.pathname.endsWith("/llms.txt"));
    if (!found) {
      const isDamaged = answer.status === 200 && /xml|gzip/.test(answer.headers["content-type"] ?? "");
      const reason = isDamaged ? REASONS.bad_sitemap : reasonFor(answer);
      if (isExpected && (isDamaged || isFailure(answer)))
        this.#listing.failures.push({ kind: "failed", path: url.pathname, reason });
      this.#listing.isPartial ||= !isExpected && isFailure(answer);
      return false;
    }
    this.#keep(found.pages, list);
    let isWhole = true;
    for (const part of found.sitemaps) {
      if (!(await this.#readFile(scope.local(part), list, true))) isWhole = false;
    }
    this.#files.set(url.href, isWhole);
    return isWhole;
  }

  #keep(pages: Entry[], list: string): void {
    const { scope } = this.site;
    const isOurs = ({ url }: Entry): boolean => isSameSite(url, scope.base) || this.#aliases.has(url.host);
    if (pages.length > 0 && !pages.some(isOurs)) this.#aliases.add(commonestHost(pages));
    for (const page of pages.filter((one) => /^https?:$/.test(one.url.protocol) && isOurs(one))) {
      const url = scope.local(page.url);
      const path = scope.pathOf(url);
      if (path === undefined || !scope.isChosen(path) || isAsset(url, true)) continue;
      if (this.#listing.pages.push({ ...page, url, list }) > ADDRESSES_PER_DOCUMENT * this.maxDocuments)
        throw new SourceError("too_many_documents", String(this.maxDocuments));
    }
  }
}

async function parse({ url, bytes }: Answer, isLlmsTxt: boolean): Promise<List | undefined> {
  const isGzip = bytes?.[0] === 0x1f && bytes[1] === 0x8b;
  const plain = isGzip ? await unpack(bytes, "gzip", MAX_FILE_BYTES).catch(() => undefined) : bytes;
  return plain && (isLlmsTxt ? parseLlmsTxt : parseSitemap)(plain.toString(), url.href);
}

/** A site's own root may be any folder on the way to the base. */
function foldersOf({ pathname }: URL): string[] {
  const names = pathname
    .replace(/[^/]*\.(?:html?|php|pdf)$/i, "")
    .split("/")
    .filter(Boolean);
  const folders = names.map((_, index) => `/${names.slice(0, index + 1).join("/")}/`);
  return ["/", ...folders.slice(-1 - FOLDERS_UP)];
}

function commonestHost(pages: Entry[]): string {
  const counts = new Map<string, number>();
  for (const { url } of pages) counts.set(url.host, (counts.get(url.host) ?? 0) + 1);
  return [...counts].reduce((best, other) => (other[1] > best[1] ? other : best))[0];
}
