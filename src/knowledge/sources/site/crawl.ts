import { mapAtMost } from "../../../base/flow/async.js";
// Goes through a site's pages in small batches. A stored page is replaced or dropped only once the site is
// known to be up, since a maintenance page would otherwise take the place of them all.
import { REASONS } from "../../documents/reason-texts.js";
import { type FetchJob, type Found, SourceError } from "../fetching.js";
import { type Answer, reasonFor } from "./client.js";
import type { CrawlRecord } from "./crawl-record.js";
import { Frontier, type Target } from "./frontier.js";
import { gistOf, Health } from "./health.js";
import { linksIn } from "./links.js";
import type { Listing } from "./lists.js";
import type { Site } from "./open.js";
import { seedFromLists, seedFromStore } from "./seeds.js";
import { readAnswer, type Visit, visit } from "./visit.js";

const AT_ONCE = 4;
const BATCH = 20;
const TEXTLESS: readonly string[] = [REASONS.needs_scripts, REASONS.no_text, REASONS.empty];

type Page = Visit & { kind: "page" };
type Visited = { target: Target; found: Visit };

export class Crawl {
  readonly #frontier: Frontier;
  readonly #health: Health;
  readonly #startPath: string | undefined;
  /** Stored pages that now give no text, each with its finding if it has one. They stay until the site proves to be up. */
  #leaving: (Found | undefined)[] = [];
  /** Pages that look like what the site sends for any address, as its home page often does. They are judged last. */
  readonly #doubted: [Target, Page][] = [];
  #hasListedPage = false;
  #needsScripts = false;
  #failure: Answer | undefined;
  #reported = 0;

  constructor(
    private readonly site: Site,
    private readonly listing: Listing,
    private readonly record: CrawlRecord,
    private readonly job: FetchJob,
  ) {
    this.#frontier = new Frontier(site.scope, job.limits);
    this.#health = new Health(site);
    this.#startPath = site.scope.pathOf(site.start.url);
  }

  /** All findings but `end`. */
  async *run(): AsyncGenerator<Found> {
    const { site, listing, record } = this;
    seedFromLists(this.#frontier, site, listing, record);
    if (this.#frontier.waiting > this.job.limits.documents + 1)
      throw new SourceError("too_many_documents", String(this.job.limits.documents));
    this.#frontier.followsLinks = listing.pages.length === 0 || listing.isPartial;
    seedFromStore(this.#frontier, site, listing, record);
    yield* this.#drain();

    // Lists that lead to no page were made for another layout of the site.
    if (!this.#hasListedPage && !this.#frontier.followsLinks) {
      this.#frontier.followsLinks = true;
      seedFromStore(this.#frontier, site, listing, record);
      if (site.start.bytes) this.#frontier.addLinks(linksIn(site.start.bytes, site.start.url), 1);
      yield* this.#drain();
    }
    yield* this.#finish();
  }

  async *#drain(): AsyncGenerator<Found> {
    while (this.#frontier.waiting > 0) {
      yield { kind: "total", count: this.#reported + this.#frontier.waiting };
      const visits = await this.#visitAll(this.#frontier.take(BATCH));
      if (this.#needsProbe(visits)) await this.#health.probe();
      const findings = visits.flatMap(({ target, found }) => this.#settle(target, found));
      this.#reported += findings.length;
      yield* findings;
      const hasAllFailed = visits.length === BATCH && visits.every(({ found }) => found.kind === "failed");
      if (hasAllFailed || (this.#leaving.length > 0 && this.#health.hasWitness)) yield* await this.#confirm();
    }
  }

  /** In the order of the targets, so that the result does not depend on which answered first. */
  #visitAll(targets: Target[]): Promise<Visited[]> {
    return mapAtMost(AT_ONCE, targets, async (target) => ({ target, found: await this.#visit(target) }));
  }

  /** Before the first new page, before any stored text is replaced, and when pages start to look alike. */
  #needsProbe(visits: Visited[]): boolean {
    const parsed = visits.filter(({ found }) => found.kind === "page" && found.document);
    const isNews = ({ target, found }: Visited): boolean => {
      const known = this.record.pages.get(target.path);
      return known ? found.kind === "page" && known.text !== found.content.text : !this.#health.hasProbed;
    };
    return parsed.some(isNews) || new Set(parsed.map(({ found }) => gistOf(found))).size < parsed.length;
  }

  async #visit(target: Target): Promise<Visit> {
    const { site, record } = this;
    const known = record.pages.get(target.path);
    const options = {
      known,
      isConditional: record.last !== undefined,
      wantsLinks: this.#frontier.followsLinks,
      isPassing: !site.scope.isChosen(target.path),
      link: target.link,
    };
    if (target.path === this.#startPath) return readAnswer(site, site.start, options);
    const isVouchedFor = known && record.isVouchedFor(target) && site.robots.allows(target.url);
    return isVouchedFor ? { kind: "page", content: known } : visit(site, target.url, options);
  }

  #settle(target: Target, found: Visit): Found[] {
    const { path, url, depth, lists, fallbacks } = target;
    const isCatchAll = this.#health.isCatchAll(found);
    const mayBeReal = path === this.#startPath || this.#health.landings.has(path);
    if (isCatchAll && !mayBeReal) return this.#settle(target, { kind: "missing" });
    if (found.links) this.#frontier.addLinks(found.links, depth + 1);

    switch (found.kind) {
      case "page":
        if (!isCatchAll) return this.#accept(target, found);
        this.#doubted.push([target, found]);
        return [];
      case "failed": {
        this.#failure = found.answer;
        if (!this.record.pages.has(path)) this.record.noteOther(target, false);
        const twins = fallbacks.flatMap((twin) => this.site.scope.pathOf(twin) ?? []);
        const paths = [path, ...twins.filter((twin) => this.record.pages.has(twin))];
        return paths.map((one) => ({ kind: "failed", path: one, reason: reasonFor(found.answer) }));
      }
      case "moved":
        this.#frontier.addExactly({ url: found.to, depth, lists, fallbacks });
        return this.#withoutText(target);
      case "missing":
      case "passed":
        target.isMissing = found.kind === "missing";
        this.#frontier.addFirstOf(fallbacks, { depth, lists });
        return this.#withoutText(target);
      case "skipped":
        this.#needsScripts ||= found.reason === REASONS.needs_scripts;
        if (fallbacks.length === 0 || !TEXTLESS.includes(found.reason))
          return this.#withoutText(target, found.reason);
        this.#frontier.addFirstOf(fallbacks.slice(-1), { depth, lists, link: url.href });
        return this.#withoutText(target);
    }
  }

  #accept(target: Target, page: Page, isCatchAll?: boolean): Found[] {
    const known = this.record.pages.get(target.path);
    // A list that could not be read may still name it.
    const unread = known?.lists.filter((list) => !this.listing.sound.has(list)) ?? [];
    const finding = this.record.findingFor(target, page, {
      lists: [...new Set([...target.lists, ...unread])],
      isCatchAll: isCatchAll ?? (known?.isCatchAll && !page.document),
    });
    if (!finding) return [];
    this.#hasListedPage ||= target.lists.length > 0;
    if (target.path !== this.#startPath && !isCatchAll) this.#health.witness(new URL(page.content.url));
    return [finding];
  }

  #withoutText(target: Target, reason?: string): Found[] {
    const { path } = target;
    this.record.noteOther(target, target.isMissing === true);
    const isShown = reason !== undefined && this.site.scope.isChosen(path);
    const finding: Found | undefined = isShown ? { kind: "skipped", path, reason } : undefined;
    if (!this.record.pages.has(path)) return finding ? [finding] : [];
    this.#leaving.push(finding);
    return [];
  }

  /** Lets the waiting pages go, or ends the sync if the site is out of order. */
  async #confirm(): Promise<Found[]> {
    if (!this.#health.hasWitness && this.record.documents > 0) this.#health.witness(this.site.start.url);
    if (this.#leaving.length > 0) await this.#health.probe();
    if (!(await this.#health.isUp())) throw this.#problem("out_of_service");
    const findings = this.#leaving.flatMap((finding) => finding ?? []);
    this.#leaving = [];
    this.#reported += findings.length;
    return findings;
  }

  async *#finish(): AsyncGenerator<Found> {
    if (this.#leaving.length > 0) yield* await this.#confirm();
    for (const [target, page] of this.#doubted) {
      const known = this.record.pages.get(target.path);
      if (known && !known.isCatchAll && !this.#health.hasWitness) throw this.#problem("out_of_service");
      this.#reported++;
      yield* this.#accept(target, page, true);
    }
    if (this.record.documents === 0) throw this.#problem("no_documents");
    const { refused } = this.#frontier;
    yield { kind: "total", count: this.#reported + refused.length };
    for (const [path, reason] of refused) yield { kind: "skipped", path, reason };
  }

  /** The likeliest cause, when the site shows no page. */
  #problem(otherwise: "out_of_service" | "no_documents"): SourceError {
    const { client, start } = this.site;
    const answer = this.#failure ?? (start.status === 200 ? undefined : start);
    if (this.#needsScripts && this.record.documents === 0) return new SourceError("needs_scripts");
    return answer ? client.problemOf(answer) : new SourceError(otherwise);
  }
}
