// A manual of made-up pages, every other one in Chinese, served as a site or as a git repository.
import { startDocsSite } from "../test/support/docs-site.js";
import { startGitServer } from "../test/support/git-server.js";
import { proseIn } from "./prose.js";

const SECTIONS = 5;
const CODE = 'const client = connect({ retries: 3, timeout: 5000 });\nawait client.send("hello");';

export interface Docs {
  kind: "site" | "git";
  address: string;
  /** Adds a word to the last page. */
  append(word: string): void;
  /** How many pages, or packs of git's, have been sent. */
  downloads(): number;
  close(): Promise<void>;
}

function pagesOf(count: number) {
  return Array.from({ length: count }, (_, number) => {
    const words = (wordCount: number) => proseIn(number % 2 === 0, wordCount).trim();
    const sections = Array.from({ length: SECTIONS }, () => ({
      heading: words(3),
      paragraphs: [words(60), words(40)],
      items: [words(8), words(8), words(8)],
    }));
    return { path: `part-${Math.floor(number / 50)}/page-${number}`, title: words(4), sections };
  });
}

type Page = ReturnType<typeof pagesOf>[number];

function articleOf({ title, sections }: Page): string {
  const highlighted = CODE.replace(/\S+/g, '<span class="token" style="color:#D73A49">$&</span>');
  const parts = sections.map(
    ({ heading, paragraphs, items }, at) =>
      `<h2 id="s${at}">${heading}<a class="header-anchor" href="#s${at}"></a></h2>` +
      `<p>${paragraphs.join("</p><p>")}</p><ul><li>${items.join("</li><li>")}</li></ul>` +
      (at % 2 === 1 ? `<pre><code class="language-js">${highlighted}</code></pre>` : ""),
  );
  return `<h1>${title}</h1>${parts.join("\n")}`;
}

function markdownOf({ title, sections }: Page): string {
  const parts = sections.flatMap(({ heading, paragraphs, items }, at) => [
    `## ${heading}`,
    ...paragraphs,
    `- ${items.join("\n- ")}`,
    ...(at % 2 === 1 ? [`\`\`\`js\n${CODE}\n\`\`\``] : []),
  ]);
  return [`# ${title}`, ...parts].join("\n\n");
}

/** Each page's sidebar links to the first `sidebarLinks` pages. */
export async function startSite(count: number, sidebarLinks: number): Promise<Docs> {
  const pages = pagesOf(count);
  const pathOf = ({ path }: Page, at: number) => (at === 0 ? "/guide/" : `/guide/${path}.html`);
  const links = pages
    .slice(0, sidebarLinks)
    .map((page, at) => `<li class="item"><a class="link" href="${pathOf(page, at)}">${page.title}</a></li>`)
    .join("");
  const site = await startDocsSite(
    Object.fromEntries(pages.map((page, at) => [pathOf(page, at), articleOf(page)])),
  );
  // A page is put together when it is asked for, as all the sidebars would fill this process.
  site.intercept = (path, { headers }) => {
    const article = site.files.get(path);
    if (article === undefined) return undefined;
    const etag = `"${article.length}"`;
    if (headers["if-none-match"] === etag) return { status: 304 };
    const body = `<!doctype html><html><head><meta charset="utf-8"><title>Manual</title></head><body>
<header><a href="/">Manual</a></header><aside class="sidebar"><nav><ul>${links}</ul></nav></aside>
<main><article>${article}</article></main><footer>Released under the MIT licence.</footer></body></html>`;
    return { headers: { etag }, body };
  };
  const last = pathOf(pages[count - 1] as Page, count - 1);
  return {
    kind: "site",
    address: `${site.url}/guide/`,
    append: (word) => void site.files.set(last, `${site.files.get(last)}<p>${word}</p>`),
    downloads: () =>
      site.requests.filter(({ path, status }) => status === 200 && site.files.has(path)).length,
    close: site.close,
  };
}

export async function startRepository(count: number): Promise<Docs> {
  const files = pagesOf(count).map((page): [string, string] => [`docs/${page.path}.md`, markdownOf(page)]);
  const server = await startGitServer(Object.fromEntries(files));
  const [path, text] = files[count - 1] as [string, string];
  return {
    kind: "git",
    address: server.url,
    append: (word) => void server.commit({ [path]: `${text}\n\n${word}` }),
    downloads: () => server.packs,
    close: server.close,
  };
}
