import { type DefaultTreeAdapterTypes, defaultTreeAdapter as tree } from "parse5";
import { oneLine } from "../base/text/clip.js";
import { attributesOf, descendantsOf, textOf } from "./html-tree.js";
import type { PageHead } from "./problem.js";

/** What a page says of itself. */
export function headOf(page: DefaultTreeAdapterTypes.Document): PageHead {
  const head: PageHead = { addresses: [] };
  const found: Partial<Record<"canonical" | "shared" | "saved", string>> = {};
  for (const node of descendantsOf(page, /^(?:svg|pre)$/)) {
    if (tree.isCommentNode(node)) found.saved ??= /^ saved from url=\(\d+\)(\S+)/.exec(node.data)?.[1];
    if (!tree.isElementNode(node) || !/^(?:title|link|meta)$/.test(node.tagName)) continue;
    const { rel, href, name = "", property, content = "", "http-equiv": header } = attributesOf(node);
    if (node.tagName === "title") head.title ??= oneLine(textOf(node));
    if (rel?.toLowerCase() === "canonical") found.canonical ??= href;
    if (property === "og:url") found.shared ??= content;
    if (property === "og:site_name") head.siteName ??= content;
    if (/^(?:robots|liaobot)$/i.test(name) && /(?:^|[\s,])(?:noindex|none)(?:$|[\s,])/i.test(content))
      head.isNoindex = true;
    if (
      header?.toLowerCase() === "refresh" &&
      /url\s*=/i.test(content) &&
      node.parentNode?.nodeName !== "noscript"
    )
      head.isRedirect = true;
  }
  return { ...head, addresses: [found.canonical, found.shared, found.saved].flatMap((one) => one ?? []) };
}
