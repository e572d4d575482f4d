// Tells a page that has gone from a site that is out of order, though both may answer 200, or 404.
import { randomUUID } from "node:crypto";
import type { Site } from "./open.js";
import { isSameSite } from "./scope.js";
import { readAnswer, type Visit, visit } from "./visit.js";

/** A witness is a page that was read as usual. If one still is, the site is up. */
const WITNESSES = 3;

export class Health {
  /** The gist of what the site shows for an address that does not exist. */
  #catchAll: string | undefined;
  #witnesses: URL[] = [];
  /** The paths at which the requests for such an address ended. */
  readonly landings = new Set<string | undefined>();

  constructor(private readonly site: Site) {}

  get hasProbed(): boolean {
    return this.landings.size > 0;
  }

  get hasWitness(): boolean {
    return this.#witnesses.length > 0;
  }

  /** Asks for an address that cannot exist. */
  async probe(): Promise<void> {
    const { client, scope, robots } = this.site;
    const folder = scope.base.pathname.replace(/\/(?:[^/]*\.(?:html?|php|pdf))?$/i, "");
    const url = new URL(`${scope.base.origin}${folder}/liaobot-404-check-${randomUUID().slice(0, 8)}`);
    if (!robots.allows(url)) return;
    const answer = await client.follow(url, (to) => {
      const local = scope.local(to);
      return isSameSite(to, url) && scope.pathOf(local) !== undefined && robots.allows(local)
        ? local
        : undefined;
    });
    this.landings.add(scope.pathOf(answer.url));
    this.#catchAll = gistOf(await readAnswer(this.site, answer, {})) ?? this.#catchAll;
  }

  /** Whether it is a maintenance notice, or a "not found" with the status 200. */
  isCatchAll(page: Visit): boolean {
    return this.#catchAll !== undefined && gistOf(page) === this.#catchAll;
  }

  /** Notes a page that was as it should be. */
  witness(url: URL): void {
    this.#witnesses = [url, ...this.#witnesses].slice(0, WITNESSES);
  }

  /** Whether such a page is still there. */
  async isUp(): Promise<boolean> {
    for (const url of this.#witnesses) {
      const page = await visit(this.site, url);
      if (page.kind === "page" && !this.isCatchAll(page)) return true;
    }
    return false;
  }
}

/** Without the times, request numbers and addresses in which two copies of a notice differ. */
export function gistOf(page: Visit): string | undefined {
  if (page.kind !== "page") return undefined;
  return page.document?.text.replace(/[!-~]+/g, (word) => (/[\d/]/.test(word) ? "" : word));
}
