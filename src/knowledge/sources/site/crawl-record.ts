// Turns what the visits found into findings, and remembers what the next sync needs.
import { parseJson } from "../../../base/json.js";
import { DAY } from "../../../base/time/clock.js";
import { type FetchJob, type Found, SourceError } from "../fetching.js";
import type { Target } from "./frontier.js";
import { stemOf } from "./scope.js";
import type { PageVersion, SiteVersion } from "./versions.js";
import type { Visit } from "./visit.js";

/** A lastmod may miss a change, such as one in an included file. */
const TRUST_MS = 7 * DAY;
/** A date alone would hide a second change on the same day. */
const WITH_TIME = /T(?!00:00:00)\d\d:\d\d/;
const MAX_DEAD_LINKS = 200;

export class CrawlRecord {
  readonly pages: ReadonlyMap<string, PageVersion>;
  /** Absent if the last sync did not finish, or had other options. */
  readonly last: SiteVersion | undefined;
  documents = 0;
  readonly #texts = new Set<string>();
  readonly #others: SiteVersion["others"] = [];
  readonly #dead: SiteVersion["others"] = [];
  #lastmodMoves: boolean | undefined;

  constructor(private readonly job: FetchJob) {
    this.pages = new Map([...job.known].map(([path, version]) => [path, JSON.parse(version)]));
    this.last = parseJson(job.version ?? "") as SiteVersion | undefined;
  }

  get version(): string {
    const others = [...this.#others, ...this.#dead.slice(0, MAX_DEAD_LINKS)];
    const lastmodMoves = this.#lastmodMoves ?? this.last?.lastmodMoves;
    return JSON.stringify({ others, lastmodMoves } satisfies SiteVersion);
  }

  /** Whether an unchanged lastmod saves asking for a page. Only if the sitemap's dates were seen to move with a change. */
  isVouchedFor({ path, url, lastmod = "" }: Target): boolean {
    const known = this.pages.get(path);
    if (!this.last?.lastmodMoves || this.#lastmodMoves === false || !WITH_TIME.test(lastmod)) return false;
    return known?.lastmod === lastmod && known.url.startsWith(`${url.origin}/`) && isRecent(known);
  }

  /** Undefined for a copy of a page that has been found under another spelling of its address. */
  findingFor(
    { path, url, depth, lastmod }: Target,
    { content, document }: Visit & { kind: "page" },
    notes: Pick<PageVersion, "lists" | "isCatchAll">,
  ): Found | undefined {
    const identity = `${stemOf(url)} ${content.text}`;
    if (this.#texts.has(identity)) return undefined;
    this.#texts.add(identity);
    const limit = this.job.limits.documents;
    if (++this.documents > limit) throw new SourceError("too_many_documents", String(limit));

    const known = this.pages.get(path);
    const isSame = known?.text === content.text && known.url === content.url;
    if (known?.lastmod && lastmod && known.text !== content.text)
      this.#lastmodMoves = this.#lastmodMoves !== false && known.lastmod !== lastmod;
    const { url: address, etag, modified, bytes, text } = content;
    const version = JSON.stringify({
      ...{ url: address, etag, modified, bytes, text, depth, lastmod, lists: notes.lists },
      checkedAt: lastmod ? (isSame && isRecent(known) ? known.checkedAt : Date.now()) : undefined,
      isCatchAll: notes.isCatchAll || undefined,
    } satisfies PageVersion);
    if (document && !isSame) return { kind: "document", path, version, document };
    return version === this.job.known.get(path)
      ? { kind: "unchanged", path }
      : { kind: "unchanged", path, version };
  }

  /** Notes an address that gave no document, for the next sync to try again. */
  noteOther({ url, depth, lists }: Target, isDead: boolean): void {
    if (lists.length === 0) (isDead ? this.#dead : this.#others).push([url.href, depth]);
  }
}

function isRecent({ checkedAt = 0 }: PageVersion): boolean {
  return Math.abs(Date.now() - checkedAt) < TRUST_MS;
}
