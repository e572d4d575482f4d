import { extname } from "node:path";
import { MEBIBYTE } from "../../base/bytes.js";
import { wellFormed } from "../../base/text/clip.js";
import { MINUTE } from "../../base/time/clock.js";
import { type ExtractionLimits, extractText, type Hints, isPdf, isWebPage } from "../../files/extract.js";
import { listPages, type PageHead, type Reading } from "../../files/problem.js";
import { addressInText, webAddress } from "./address.js";
import { fieldOf, frontMatterOf, homePageOf } from "./front-matter.js";
import { titleOf } from "./headings.js";
import { type IncludingFile, MARKDOWN, withIncludes } from "./includes.js";
import { linkUnder } from "./link-base.js";
import { withoutMarkup } from "./markdown/markup.js";
import { type Outline, outlineOf } from "./outline.js";
import { REASONS } from "./reason-texts.js";
import { firstHeadingOf, titleOfPage } from "./titles.js";

export const MAX_FILE_BYTES: number = 50 * MEBIBYTE;
const LIMITS: ExtractionLimits = { characters: MAX_FILE_BYTES, timeoutMs: 2 * MINUTE };

const HTML = /^\.(?:html?|xhtml)$/i;
const TABLE = /^\.(?:csv|tsv)$/i;
const JSON_FILE = /^\.jsonl?$/i;
const OFFICE = /^\.(?:docm?|xls[xmb]?|ppt[xm]?)$/i;
/** What looks like a heading in these is a comment, a cell, a sheet's name or a slide's number. */
const UNTITLED = /^\.(?:ya?ml|[ct]sv|xls[xmb]?|ppt[xm]?)$/i;

type Format = Hints["format"] | "markdown" | "old_format" | "unsupported";

/** A file or a web page, as its source gives it. */
export interface DocumentFile extends IncludingFile {
  bytes: Buffer;
  /** What a web server says of it, which counts for more than its name. */
  contentType?: string;
  /** The address that it was fetched from, which counts for more than one that it declares. */
  link?: string;
  /** The source's `--link-base`, which counts for less. */
  linkBase?: string;
}

/** What a reader sees of a file. It is stored as JSON. */
export interface Document extends Reading, Outline {
  title?: string;
  link?: string;
}

export interface SkippedFile {
  file: string;
  reason: string;
}

/** Never rejects. */
export async function readDocument(source: DocumentFile): Promise<Document | SkippedFile> {
  const { path: file, bytes, contentType = "" } = source;
  const skipped = (reason: keyof typeof REASONS): SkippedFile => ({ file, reason: REASONS[reason] });
  try {
    const format = formatOf(source);
    if (format === "old_format" || format === "unsupported") return skipped(format);
    const encoding = /charset\s*=\s*["']?([\w-]+)/i.exec(contentType)?.[1];
    const hints = { format: format === "markdown" ? undefined : format, encoding };
    const extraction = await extractText(bytes, LIMITS, hints);
    if (extraction.kind === "refused") return skipped(extraction.problem);
    if (extraction.truncated) return skipped("too_large");
    const { text, head, unreadPages } = extraction;
    if (head?.isRedirect) return skipped("redirect");
    // It is addressed to crawlers. Whoever saves such a page into a folder wants it found.
    if (head?.isNoindex && (source.link || contentType)) return skipped("noindex");

    let content: Document;
    if (head) content = fromPage(text, head);
    else content = format === "markdown" ? await fromMarkdown(text, source) : fromPlainText(text, file);
    if (content.text === "") return skipped("no_text");
    return { ...content, unreadPages, link: linkOf(source, head ? content.text : text, head) };
  } catch (error) {
    return { file, reason: reasonOf(error) };
  }
}

function fromPage(marked: string, head: PageHead): Document {
  const outline = outlineOf(marked, false);
  return { ...outline, title: titleOfPage(outline.text, head) };
}

async function fromMarkdown(markdown: string, source: DocumentFile): Promise<Document> {
  const frontMatter = frontMatterOf(markdown);
  const declared = titleOf(fieldOf(frontMatter, "title") ?? "");
  const body = await withIncludes(homePageOf(frontMatter) + markdown.slice(frontMatter.length), source);
  // A site's Markdown twin of a page is served as .md, whatever it was written in.
  const isMdx = /\.mdx$/i.test(source.path) || source.contentType !== undefined;
  const outline = outlineOf(withoutMarkup(body, isMdx), declared !== undefined);
  const text = outline.text || (declared ? `# ${declared}` : "");
  return { ...outline, text, title: declared ?? firstHeadingOf(text) };
}

function fromPlainText(text: string, path: string): Document {
  if (JSON_FILE.test(extname(path))) return { text: withoutEscapes(text) };
  return { text, title: UNTITLED.test(extname(path)) ? undefined : firstHeadingOf(text) };
}

function linkOf({ link, linkBase, path }: DocumentFile, text: string, head?: PageHead): string | undefined {
  const declared = head?.addresses.find(webAddress) ?? addressInText(text);
  return link ?? declared ?? (linkBase && linkUnder(linkBase, path, frontMatterOf(text)));
}

export function reasonOf(error: unknown): string {
  const { code, message } = error as NodeJS.ErrnoException;
  return code === undefined ? message : `it cannot be opened (${code})`;
}

/** The pages of an indexed file that are missing from the index. */
export function skippedPages(file: string, pages: readonly number[]): SkippedFile {
  const label = `${file} (${pages.length === 1 ? "page" : "pages"} ${listPages(pages)})`;
  return { file: label, reason: REASONS.needs_ocr };
}

/** Many programs write 长 as \u957f, which no search would find. */
function withoutEscapes(json: string): string {
  return wellFormed(
    json.replace(/\\\\|\\u(?!00[0-7])[\da-f]{4}/gi, (code) =>
      code === "\\\\" ? code : JSON.parse(`"${code.toLowerCase()}"`),
    ),
  );
}

function formatOf({ path, bytes, contentType = "" }: DocumentFile): Format {
  const extension = extname(path);
  if (/html/i.test(contentType)) return "article";
  if (isPdf(bytes)) return undefined;
  if (/markdown|mdx/i.test(contentType) || MARKDOWN.test(extension)) return "markdown";
  // Many servers call a page's Markdown twin plain text.
  if (/^text\/plain/i.test(contentType) && (extension === "" || HTML.test(extension))) return "markdown";
  if (HTML.test(extension)) return "article";
  if (TABLE.test(extension) || /csv/i.test(contentType)) return "csv";
  return OFFICE.test(extension) && bytes.length > 0 ? officeFormatOf(extension, bytes) : undefined;
}

/** Web sites export HTML, XML or tab-separated text under the names of Office files. */
function officeFormatOf(extension: string, bytes: Buffer): Format {
  const start = bytes.toString("utf8", 0, 2000);
  if (isWebPage(start)) return "html";
  if (/^\s*(?:<|MIME-Version:|\{\\rtf)/i.test(start)) return "old_format";
  // A real Office file is binary, and is known by its content.
  if (start.includes("\0")) return undefined;
  return /^\.xls$/i.test(extension) && /[\t,]/.test(start) ? "csv" : "unsupported";
}
