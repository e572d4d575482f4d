// Fetches one page, as cheaply as what is stored of it allows, and says what it found.
import { createHash } from "node:crypto";
import { type Document, readDocument } from "../../documents/document.js";
import { REASONS } from "../../documents/reason-texts.js";
import type { Request } from "../http.js";
import { type Answer, isFailure, reasonFor } from "./client.js";
import { type Links, linksIn } from "./links.js";
import type { Site } from "./open.js";
import { isSameSite } from "./scope.js";
import type { PageVersion } from "./versions.js";

const READABLE_TYPE =
  /^$|^text\/(?!css|javascript|xml|calendar|event-stream)|html|markdown|pdf|msword|ms-(?:excel|powerpoint|word)|officedocument|octet-stream|download/i;
/** Parsing a page for links is worth it only if one of these is in it, unless all its links are wanted. */
const LEADS_ON = /\.(?:pdf|docx?|xlsx?|pptx?)|http-equiv=["']?refresh/i;

export type Content = Pick<PageVersion, "url" | "etag" | "modified" | "bytes" | "text">;

export type Visit = { links?: Links | undefined } & (
  | /** With a document if it was parsed. */ { kind: "page"; content: Content; document?: Document }
  | /** It was fetched only for its links. */ { kind: "passed" }
  | { kind: "moved"; to: URL }
  | { kind: "missing" }
  | { kind: "skipped"; reason: string }
  | { kind: "failed"; answer: Answer }
);

export interface VisitOptions {
  /** What is stored of it. */
  known?: Content | undefined;
  /** Whether the server may answer that nothing has changed, in which case there are no links. */
  isConditional?: boolean;
  wantsLinks?: boolean;
  isPassing?: boolean;
  /** Where readers find it, if that is another address. */
  link?: string | undefined;
}

export async function visit(site: Site, url: URL, options: VisitOptions = {}): Promise<Visit> {
  const { client, scope, robots } = site;
  if (!robots.allows(url)) return { kind: "skipped", reason: REASONS.robots };
  const path = scope.pathOf(url);
  const isSamePage = (to: URL): boolean => isSameSite(to, url) && scope.pathOf(scope.local(to)) === path;
  const answer = await client.follow(
    url,
    (to) => (isSamePage(to) && robots.allows(scope.local(to)) ? scope.local(to) : undefined),
    (hop) => requestFor(hop, options),
  );
  return readAnswer(site, answer, options);
}

function requestFor(url: URL, { known, isConditional }: VisitOptions): Partial<Request> {
  const { etag, modified } = isConditional && known?.url === url.href ? known : ({} as Partial<Content>);
  const headers: Record<string, string> = {};
  if (etag) headers["if-none-match"] = etag;
  else if (modified) headers["if-modified-since"] = modified;
  return { headers, wants: (type) => READABLE_TYPE.test(type) };
}

export async function readAnswer(site: Site, answer: Answer, options: VisitOptions): Promise<Visit> {
  const { url, status, headers, location, bytes } = answer;
  const known = options.known?.url === url.href ? options.known : undefined;
  const contentType = headers["content-type"] ?? "";
  if (status === 304 && known) return { kind: "page", content: known };
  if (location) return moved(site, url, location);
  if (status === 404 || status === 410) return { kind: "missing" };
  if (isFailure(answer) || (status !== 200 && status < 400)) return { kind: "failed", answer };
  if (status !== 200) return { kind: "skipped", reason: reasonFor(answer) };
  if (!READABLE_TYPE.test(contentType)) return { kind: "skipped", reason: REASONS.unsupported };
  if (!bytes) return { kind: "skipped", reason: REASONS.too_large };

  const digest = digestOf(bytes);
  const isSame = known?.bytes === digest;
  const hasNews = !(isSame && options.isConditional) && /html/i.test(contentType);
  const isWorthParsing = hasNews && (options.wantsLinks || LEADS_ON.test(bytes.toString("latin1")));
  const links = isWorthParsing ? linksIn(bytes, url) : undefined;
  if (links?.refresh && links.refresh.pathname !== url.pathname) return moved(site, url, links.refresh);
  if (options.isPassing) return { kind: "passed", links };

  const sent = { url: url.href, etag: headers.etag, modified: settledDate(headers), bytes: digest };
  if (known && isSame) return { kind: "page", content: { ...sent, text: known.text }, links };
  const path = site.scope.pathOf(url) ?? "";
  const document = await readDocument({ path, bytes, contentType, link: options.link ?? url.href });
  if (!("text" in document)) return { kind: "skipped", reason: document.reason, links };
  const text = digestOf(JSON.stringify({ ...document, link: undefined }));
  return { kind: "page", content: { ...sent, text }, document, links };
}

function moved({ scope }: Site, from: URL, location: URL): Visit {
  const to = scope.local(location);
  const path = isSameSite(location, from) ? scope.pathOf(to) : undefined;
  const isElsewhere = path === undefined || path === scope.pathOf(from);
  return isElsewhere ? { kind: "skipped", reason: REASONS.redirected } : { kind: "moved", to };
}

/** A page that was changed in this very second could change again and keep its date. */
function settledDate({ "last-modified": modified, date }: Answer["headers"]): string | undefined {
  return modified === date ? undefined : modified;
}

function digestOf(content: Buffer | string): string {
  return createHash("sha256").update(content).digest("base64url").slice(0, 22);
}
