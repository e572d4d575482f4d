// The pages that are still to be fetched, each once.

import { REASONS } from "../../documents/reason-texts.js";
import { SourceError, type SourceLimits } from "../fetching.js";
import type { Links } from "./links.js";
import { isAsset, isFile, isSameSite, type Scope, stemOf } from "./scope.js";

/** For one path, among links. Calendars and filters have no end of them. */
const MAX_QUERIES = 200;
/** Redirects, dead links and copies are addresses too. */
export const ADDRESSES_PER_DOCUMENT = 4;
const MARKDOWN = /\.mdx?$/i;

export interface Lead {
  url: URL;
  depth: number;
  lists?: readonly string[];
  lastmod?: string | undefined;
  /** The addresses to try in turn if this one has no text. The last is a Markdown twin. */
  fallbacks?: readonly URL[];
  /** For a twin, the page that readers are sent to. */
  link?: string | undefined;
}

export interface Target extends Lead {
  path: string;
  lists: readonly string[];
  fallbacks: readonly URL[];
  /** It has been fetched, and is no page. */
  isMissing?: boolean;
}

export class Frontier {
  /** If not, only links to files are followed. */
  followsLinks = false;
  readonly #targets = new Map<string, Target>();
  /** Addresses with a query wait for the others, so that a copy never takes the place of its original. */
  readonly #plain: Target[] = [];
  readonly #withQuery: Target[] = [];
  readonly #pagesByStem = new Map<string, URL>();
  readonly #queries = new Map<string, number>();
  /** Links that need no second look. */
  readonly #met = new Set<string>();
  readonly #refused = new Map<string, string>();

  constructor(
    private readonly scope: Scope,
    private readonly limits: SourceLimits,
  ) {}

  get waiting(): number {
    return this.#plain.length + this.#withQuery.length;
  }

  /** The paths that a limit kept out, each with the reason. */
  get refused(): [path: string, reason: string][] {
    return [...this.#refused].filter(([path]) => !this.#targets.has(path) && this.scope.isChosen(path));
  }

  take(count: number): Target[] {
    return (this.#plain.length > 0 ? this.#plain : this.#withQuery).splice(0, count);
  }

  /** A Markdown twin stands for its page, which is tried first: that has the anchors that readers are sent to. */
  add(lead: Lead): void {
    if (!MARKDOWN.test(lead.url.pathname)) this.addExactly(lead);
    else this.addFirstOf([...this.#pagesOf(lead.url), lead.url], lead);
  }

  addFirstOf(urls: readonly URL[], lead: Omit<Lead, "url">): void {
    const [url, ...fallbacks] = urls.filter((one) => {
      const path = this.scope.pathOf(one);
      return path !== undefined && !this.#targets.get(path)?.isMissing;
    });
    if (url) this.addExactly({ ...lead, url, fallbacks });
  }

  /** @param isNeeded even if the patterns leave it out */
  addExactly(lead: Lead, isNeeded = false): void {
    const { url, lists = [], fallbacks = [] } = lead;
    const path = this.scope.pathOf(url);
    if (path === undefined) return;
    const target = this.#targets.get(path);
    if (target) {
      target.depth = Math.min(target.depth, lead.depth);
      target.lists = [...new Set([...target.lists, ...lists])];
      target.lastmod ??= lead.lastmod;
      if (target.fallbacks.length === 0) target.fallbacks = fallbacks;
    } else if (isNeeded || this.#isWanted(path, lead)) {
      this.#enqueue({ ...lead, path, lists, fallbacks });
    }
  }

  /** Makes it the page that its twin stands for, if no list names another. */
  remember(page: URL): void {
    if (!page.search && !MARKDOWN.test(page.pathname)) this.#pagesByStem.set(stemOf(page), page);
  }

  addLinks({ base, hrefs }: Links, depth: number): void {
    const { origin } = base;
    for (const href of hrefs) {
      if (href.startsWith("#") || (href.startsWith("/") && this.#met.has(origin + href))) continue;
      const link = URL.parse(href, base.href);
      if (!link || this.#met.has(link.href) || !isSameSite(link, this.scope.base)) continue;
      if (!this.followsLinks && !isFile(link)) continue;
      const url = this.scope.local(link);
      if (!isAsset(url, false)) this.add({ url, depth });
      if (depth <= this.limits.depth && !link.search && !link.hash) this.#met.add(link.href);
    }
  }

  #isWanted(path: string, { url, depth, lists = [], fallbacks = [] }: Lead): boolean {
    // A page that is not included may still lead to one that is.
    const mayLeadOn = this.followsLinks && !isFile(url) && !this.scope.isExcluded(path);
    const isTwinChosen = fallbacks.some((twin) => this.scope.isChosen(this.scope.pathOf(twin) ?? ""));
    if (!mayLeadOn && !this.scope.isChosen(path) && !isTwinChosen) return false;
    if (lists.length > 0) return true;
    if (depth > this.limits.depth) return this.#refuse(path, REASONS.too_far);
    if (!url.search) return true;
    const queries = (this.#queries.get(url.pathname) ?? 0) + 1;
    this.#queries.set(url.pathname, queries);
    return queries <= MAX_QUERIES || this.#refuse(path.replace(/\?.*/s, "?…"), REASONS.too_many_queries);
  }

  #refuse(path: string, reason: string): false {
    if (this.#refused.size < this.limits.documents) this.#refused.set(path, reason);
    return false;
  }

  #enqueue(target: Target): void {
    const { documents } = this.limits;
    if (this.#targets.size >= ADDRESSES_PER_DOCUMENT * documents)
      throw new SourceError("too_many_documents", String(documents));
    this.#targets.set(target.path, target);
    (target.url.search ? this.#withQuery : this.#plain).push(target);
    this.remember(target.url);
  }

  #pagesOf(twin: URL): URL[] {
    const met = this.#pagesByStem.get(stemOf(twin));
    const path = twin.pathname.replace(MARKDOWN, "").replace(/\/index(?:\.html)?$/, "/");
    const guesses = /\/$|\.html?$/.test(path) ? [path] : [path, `${path}.html`];
    const others = guesses.map((guess) => new URL(twin.origin + guess));
    return met ? [met, ...others.filter((url) => this.scope.pathOf(url) !== this.scope.pathOf(met))] : others;
  }
}
