// From the address that a user gave to the origin that serves it, and that origin's rules.
import { createRequire } from "node:module";
import { MAX_REDIRECTS } from "../../../base/net/download.js";
import { SECOND } from "../../../base/time/clock.js";
import { type FetchJob, SourceError } from "../fetching.js";
import { redirectedTo } from "../http.js";
import { type Answer, type Client, isFailure } from "./client.js";
import { isSameSite, Scope } from "./scope.js";

// Its types describe a default export that it does not have, so it cannot be imported.
const robotsParser: typeof import("robots-parser").default = createRequire(import.meta.url)("robots-parser");

const AGENT = "liaobot";
const ROBOTS_BYTES = 512 * 1024;

interface Robots {
  allows(url: URL): boolean;
  sitemaps: string[];
}

export interface Site {
  client: Client;
  scope: Scope;
  robots: Robots;
  /** What the given address answered, after its redirects. Many a folder has pages, but none of its own. */
  start: Answer;
}

export async function openSite(client: Client, job: FetchJob): Promise<Site> {
  const given = new URL(job.address);
  const rules = new Map<string, Robots>();
  let url = given;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const scope = new Scope(new URL(url.origin + given.pathname), job);
    const robots = rules.get(url.origin) ?? (await readRobots(client, url));
    rules.set(url.origin, robots);
    const local = scope.local(url);
    if (scope.pathOf(local) === undefined) throw redirectedTo(url);

    // Users leave out a folder's slash, and not every server or robots.txt allows for that.
    const spellings = /\/$|\.\w+$/.test(local.pathname) ? [local] : [local, withSlash(local)];
    let start: Answer | undefined;
    for (const spelling of spellings.filter(robots.allows)) {
      if (!start || start.status === 404) start = await client.get(spelling);
    }
    if (!start) throw new SourceError("robots_forbid");
    if (start.fault || start.status === 401) throw client.problemOf(start);
    if (!start.location) return { client, scope, robots, start };
    url = start.location;
    if (!isSameSite(url, given)) throw redirectedTo(url);
  }
  throw new SourceError("redirect_loop");
}

function withSlash({ origin, pathname, search }: URL): URL {
  return new URL(`${origin}${pathname}/${search}`);
}

/** As RFC 9309 has it, a robots.txt that is missing allows everything, and one that fails allows nothing. */
async function readRobots(client: Client, site: URL): Promise<Robots> {
  const url = new URL("/robots.txt", site);
  const answer = await client.follow(url, (location) => location);
  if (isFailure(answer)) throw answer.fault ?? new SourceError("robots_failed", String(answer.status));
  const rules = robotsParser(url.href, answer.bytes?.toString("utf8", 0, ROBOTS_BYTES) ?? "");
  client.slowTo((rules.getCrawlDelay(AGENT) ?? 0) * SECOND);
  return { allows: ({ href }) => rules.isAllowed(href, AGENT) === true, sitemaps: rules.getSitemaps() };
}
