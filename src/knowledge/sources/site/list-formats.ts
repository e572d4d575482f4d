// The two kinds of file in which a site lists its pages.
import { Parser } from "htmlparser2";
import { isWebPage } from "../../../files/extract.js";

export interface Entry {
  url: URL;
  lastmod?: string | undefined;
}

export interface List {
  pages: Entry[];
  /** Those that a sitemap index names. */
  sitemaps: URL[];
}

/** The address in `[title](address)`, which may hold a pair of brackets, or in `[title](<address>)`. */
const MARKDOWN_LINK = /\]\([ \t]*(?:<([^<>\n]{1,2048})>|((?:[^\s()]|\([^\s()]{0,200}\)){1,2048}))/g;

/** Undefined unless it is a sitemap, and complete. */
export function parseSitemap(xml: string, address: string): List | undefined {
  const list: List = { pages: [], sitemaps: [] };
  const open: string[] = [];
  let fields = { loc: "", lastmod: "" };
  let isComplete = false;
  const parser = new Parser(
    {
      onopentagname(name): void {
        if (open.push(name) === 2) fields = { loc: "", lastmod: "" };
      },
      ontext(text): void {
        const name = open.length === 3 && open[2];
        if (name === "loc" || name === "lastmod") fields[name] += text;
      },
      onclosetag(name, isImplied): void {
        open.pop();
        if (open.length === 0) isComplete = !isImplied && /^(?:urlset|sitemapindex)$/.test(name);
        const url = open.length === 1 && fields.loc.trim() && URL.parse(fields.loc.trim(), address);
        if (url && name === "sitemap") list.sitemaps.push(url);
        if (url && name === "url") list.pages.push({ url, lastmod: fields.lastmod.trim() || undefined });
      },
    },
    { xmlMode: true },
  );
  parser.end(xml);
  return isComplete ? list : undefined;
}

/** Undefined if it is a web page, which many servers send for any address. */
export function parseLlmsTxt(text: string, address: string): List | undefined {
  if (isWebPage(text)) return undefined;
  const declared = /^Base URL:[ \t]*(\S+)/im.exec(text.split(/^## /m, 1)[0] ?? "")?.[1];
  const base = (declared && URL.parse(declared.replace(/\/?$/, "/"), address)?.href) || address;
  const links = [...text.matchAll(MARKDOWN_LINK)].map((link) => URL.parse(link[1] ?? link[2] ?? "", base));
  return { pages: links.flatMap((url) => (url ? [{ url }] : [])), sitemaps: [] };
}
