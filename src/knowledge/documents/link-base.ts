import { fieldOf } from "./front-matter.js";

/** GitHub, GitLab, Gitee, Gitea, Bitbucket, SourceHut and their raw files. */
const REPOSITORY =
  /\/\/[^/]+\/[^/]+\/.+\/(?:blob|tree|raw|src\/(?:branch|tag|commit))\/[^/]|\/\/bitbucket\.org\/.+\/src\/|\/\/raw\.githubusercontent\./;
export const PLACEHOLDER = /(?:\{|%7B)(path|slug)(?::([^{}%]+))?(?:\}|%7D)/i;
const PAGE_SOURCE = /\.(?:md|markdown|mdx|rst|adoc)$/i;
const INDEX = /(?<=^|\/)(?:_?index|readme)$/i;
/** Docusaurus drops the "01-" of "01-intro", but leaves dates and versions. */
const NUMBER_PREFIX = /(?<=^|\/)\d+ *[-_.]+ *(?=[^\d/])/g;

/**
 * The address of a file under `--link-base`. In a template, `{path}` is the file's path without its extension,
 * `{slug}` is the path that Docusaurus gives it, and `{path:docs}` is its path within the folder `docs`.
 */
export function linkUnder(base: string, path: string, frontMatter = ""): string {
  const template = PLACEHOLDER.exec(base);
  const root = template ? base.slice(0, template.index) : base.replace(/(?<!\/)\/*$/, "/");
  const ending = template ? base.slice(template.index + template[0].length) : "";
  const folder = template?.[2]?.replace(/\/?$/, "/") ?? "";
  const file = path.startsWith(folder) ? path.slice(folder.length) : path;
  if (!PAGE_SOURCE.test(file) || (REPOSITORY.test(root) && ending === "")) return root + encoded(file);

  let page = file.replace(PAGE_SOURCE, "");
  if (PAGE_SOURCE.test(ending)) return root + encoded(page) + ending;
  if (template?.[1] !== "path") {
    const isDocusaurus = template !== null || root.endsWith("/docs/") || /^sidebar_\w+:/m.test(frontMatter);
    page = routeOf(page, frontMatter, isDocusaurus);
  }
  if (ending.startsWith("."))
    return root + encoded(page.replace(INDEX, "index").replace(/(?<=^|\/)$/, "index")) + ending;
  page = page.replace(INDEX, "");
  return root + encoded(page) + (/(?:^|\/)$/.test(page) ? ending.replace(/^\//, "") : ending);
}

function routeOf(page: string, frontMatter: string, isDocusaurus: boolean): string {
  const route = isDocusaurus ? page.replace(NUMBER_PREFIX, "") : page;
  const permalink = fieldOf(frontMatter, "permalink");
  if (permalink?.startsWith("/") && !permalink.includes(":")) return permalink.slice(1);
  const id = isDocusaurus && !INDEX.test(route) ? fieldOf(frontMatter, "id") : undefined;
  const slug = fieldOf(frontMatter, "slug") ?? id;
  if (slug === undefined) return route;
  // A slug starts from the docs' own root, which in a whole repository is the folder "docs".
  if (slug.startsWith("/")) return (/^docs\//.exec(route)?.[0] ?? "") + slug.slice(1);
  return route.slice(0, route.lastIndexOf("/") + 1) + slug.replace(/^\.\//, "");
}

/** Brackets too, which would end a link in Markdown. */
function encoded(path: string): string {
  const names = path.toWellFormed().split("/").map(encodeURIComponent);
  return names.join("/").replaceAll("(", "%28").replaceAll(")", "%29");
}
