// What one sync of a site leaves for the next.
import { createHash } from "node:crypto";
import { parseJson } from "../../../base/json.js";
import type { FetchJob } from "../fetching.js";

export interface PageVersion {
  url: string;
  etag?: string | undefined;
  modified?: string | undefined;
  /** A digest of what the server sent. */
  bytes: string;
  /** A digest of the document, which outlasts a build that only renames scripts. */
  text: string;
  depth: number;
  /** The lists that name it. None if it was found by a link. */
  lists: string[];
  lastmod?: string | undefined;
  /** When the server last confirmed a page that has a lastmod. */
  checkedAt?: number | undefined;
  /** It is also what the server sends for addresses that do not exist. */
  isCatchAll?: boolean | undefined;
}

export interface SiteVersion {
  /** Linked addresses that gave no document. No unchanged page would lead to them again. */
  others: [url: string, depth: number][];
  /** The last page to change had a new lastmod in the sitemap. */
  lastmodMoves?: boolean | undefined;
}

export function storedPages({ known }: FetchJob): Map<string, PageVersion> {
  return new Map([...known].map(([path, version]) => [path, JSON.parse(version)]));
}

export function storedSite({ version }: FetchJob): SiteVersion | undefined {
  return parseJson(version ?? "") as SiteVersion | undefined;
}

export function digestOf(content: Buffer | string): string {
  return createHash("sha256").update(content).digest("base64url").slice(0, 22);
}
