// What one sync of a site leaves for the next.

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
