// Where a crawl begins.

import type { CrawlRecord } from "./crawl-record.js";
import type { Frontier } from "./frontier.js";
import type { Listing } from "./lists.js";
import type { Site } from "./open.js";
import { isFile } from "./scope.js";

export function seedFromLists(
  frontier: Frontier,
  { scope, start }: Site,
  listing: Listing,
  record: CrawlRecord,
): void {
  for (const { url } of record.pages.values()) frontier.remember(scope.local(new URL(url)));
  for (const { url } of listing.pages) frontier.remember(url);
  frontier.addExactly({ url: start.url, depth: 0 }, true);

  // After a sync that ran out of time, the pages that it did not get to come first.
  const isStored = (url: URL): number => Number(record.pages.has(scope.pathOf(url) ?? ""));
  const pages = record.last
    ? listing.pages
    : listing.pages.toSorted((a, b) => isStored(a.url) - isStored(b.url));
  for (const { url, lastmod, list } of pages) frontier.add({ url, lastmod, lists: [list], depth: 0 });
}

/**
 * The links of an unchanged page are not read again, so the pages that earlier syncs found by links are queued
 * here. So are those whose list could not be read.
 */
export function seedFromStore(
  frontier: Frontier,
  { scope }: Site,
  { sound }: Listing,
  record: CrawlRecord,
): void {
  for (const { url: address, depth, lists } of record.pages.values()) {
    const url = scope.local(new URL(address));
    const unread = lists.filter((list) => !sound.has(list));
    const isLinked = frontier.followsLinks || (lists.length === 0 && isFile(url));
    if (isLinked || unread.length > 0) frontier.add({ url, depth, lists: unread });
  }
  for (const [address, depth] of record.last?.others ?? []) {
    const url = scope.local(new URL(address));
    if (frontier.followsLinks || isFile(url)) frontier.add({ url, depth });
  }
}
