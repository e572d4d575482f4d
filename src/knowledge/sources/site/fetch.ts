import type { FetchJob, Found } from "../fetching.js";
import { Http } from "../http.js";
import { Client } from "./client.js";
import { Crawl } from "./crawl.js";
import { CrawlRecord } from "./crawl-record.js";
import { ListReader } from "./lists.js";
import { openSite } from "./open.js";

export async function* fetchSite(job: FetchJob): AsyncGenerator<Found> {
  const http = new Http(job);
  try {
    const site = await openSite(new Client(http, job.paceMs), job);
    const record = new CrawlRecord(job);
    const earlier = new Set([...record.pages.values()].flatMap(({ lists }) => lists));
    const listing = await new ListReader(site, job.limits.documents).read(earlier);
    yield* new Crawl(site, listing, record, job).run();
    yield* listing.failures;
    yield { kind: "end", version: record.version };
  } finally {
    await http.close();
  }
}
