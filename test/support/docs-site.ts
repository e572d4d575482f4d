import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";

export interface SiteAnswer {
  status?: number;
  headers?: Record<string, string>;
  body?: string | Buffer;
}

export interface SiteRequest {
  /** With the query. */
  path: string;
  headers: IncomingHttpHeaders;
  /** 0 if the connection was dropped. */
  status: number;
  at: number;
}

export type DocsSite = Awaited<ReturnType<typeof startDocsSite>>;

const TYPES: Record<string, string> = {
  ".md": "text/markdown; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".xml": "application/xml",
  ".gz": "application/gzip",
  ".pdf": "application/pdf",
  ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
  ".png": "image/png",
};

/** A page as a documentation tool builds it, with `links` in its sidebar. `text` is HTML. */
export function docsPage(title: string, text = `All about ${title}.`, links: readonly string[] = []) {
  const sidebar = links.map((href) => `<li><a href="${href}">${href}</a></li>`).join("");
  return `<!doctype html><html><head><meta charset="utf-8"><title>${title}</title></head><body>
<nav><ul>${sidebar}</ul></nav><main><h1>${title}</h1><p>${text}</p></main></body></html>`;
}

export function sitemapOf(addresses: readonly string[], lastmodOf?: (address: string) => string | undefined) {
  const entries = addresses.map((address) => {
    const lastmod = lastmodOf?.(address);
    const loc = `<loc>${address.replaceAll("&", "&amp;")}</loc>`;
    return `<url>${loc}${lastmod ? `<lastmod>${lastmod}</lastmod>` : ""}</url>`;
  });
  return `<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${entries.join("\n")}</urlset>`;
}

export function redirectTo(location: string, status = 301): SiteAnswer {
  return { status, headers: { location } };
}

/**
 * A static host on loopback. Its fields may be changed while it runs. The caller closes it.
 * @param files by decoded path, such as `/guide/` or `/robots.txt`
 */
export async function startDocsSite(
  files: Record<string, string | Buffer> = {},
  { sitemap = true, etags = true } = {},
) {
  const server = createServer(serve).on("connection", () => site.connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const tags = new Map<string, { body: string | Buffer; etag: string }>();
  const site = {
    /** Without a slash at the end. */
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    files: new Map(Object.entries(files)),
    /** Whether /sitemap.xml lists the HTML pages, unless there is such a file. */
    sitemap,
    etags,
    /** Answers in place of the files, unless it returns undefined. */
    intercept: undefined as
      | ((path: string, request: IncomingMessage) => SiteAnswer | "drop" | undefined)
      | undefined,
    requests: [] as SiteRequest[],
    connections: 0,
    /** How often a path was asked for. */
    count: (path: string) => site.requests.filter((request) => request.path === path).length,
    async close() {
      server.closeAllConnections();
      await new Promise((done) => server.close(done));
    },
  };

  function serve(request: IncomingMessage, response: ServerResponse) {
    const { url: path = "/", headers } = request;
    const answer = site.intercept?.(path, request) ?? fileAt(decodeURI(path.replace(/\?.*/, "")), headers);
    const status = answer === "drop" ? 0 : (answer.status ?? 200);
    site.requests.push({ path, headers, status, at: performance.now() });
    if (answer === "drop") request.socket.destroy();
    else response.writeHead(status, { "content-type": "text/html", ...answer.headers }).end(answer.body);
  }

  function fileAt(path: string, headers: IncomingHttpHeaders): SiteAnswer {
    const body = site.files.get(path.replace(/\/index\.html$/, "/")) ?? generated(path);
    if (body === undefined)
      return site.files.has(`${path}/`)
        ? redirectTo(encodeURI(`${path}/`))
        : { status: 404, body: "Not found" };
    const type = { "content-type": TYPES[extname(path)] ?? "text/html; charset=utf-8" };
    if (!site.etags) return { headers: type, body };
    const etag = etagOf(path, body);
    return headers["if-none-match"] === etag ? { status: 304 } : { headers: { ...type, etag }, body };
  }

  function generated(path: string) {
    if (path !== "/sitemap.xml" || !site.sitemap) return undefined;
    const pages = [...site.files.keys()].filter((file) => !(extname(file) in TYPES));
    return sitemapOf(pages.map((page) => site.url + encodeURI(page)));
  }

  function etagOf(path: string, body: string | Buffer) {
    const kept = tags.get(path);
    const etag = kept?.body === body ? kept.etag : `"${createHash("sha1").update(body).digest("hex")}"`;
    tags.set(path, { body, etag });
    return etag;
  }

  return site;
}
