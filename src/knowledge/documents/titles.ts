import type { PageHead } from "../../files/problem.js";
import { findHeadings, titleOf } from "./headings.js";

/** What stands between the names of a page and of its site. */
const SEPARATOR = / ?[|｜] ?| [-–—·•»] | :: |(?<=\p{sc=Han})[_-](?=\p{sc=Han})/u;

export function firstHeadingOf(text: string): string | undefined {
  const first = findHeadings(text).next().value;
  return first && titleOf(first.title);
}

export function titleOfPage(text: string, { title, siteName }: PageHead): string | undefined {
  const whole = titleOf(title ?? "") ?? "";
  const own = withoutSiteName(whole, siteName);
  const headings = [...findHeadings(text)];
  const [first] = headings;
  const main = headings.filter(({ level }) => level === 1).map((heading) => titleOf(heading.title));
  // The first may be the site's logo.
  if (main.length > 0) return main.find((heading) => heading === own) ?? main[0];
  const opening = first && titleOf(first.title);
  return opening && (own === "" || whole.split(SEPARATOR).includes(opening)) ? opening : own || undefined;
}

/** A site that does not give its name is taken to put it last. */
function withoutSiteName(title: string, siteName: string | undefined): string {
  const separators = [...title.matchAll(new RegExp(SEPARATOR, "gu"))];
  const [first] = separators;
  if (first && title.slice(0, first.index) === siteName) return title.slice(first.index + first[0].length);
  const beforeName = separators.find(({ 0: mark, index }) => title.slice(index + mark.length) === siteName);
  return title.slice(0, (beforeName ?? separators.at(-1))?.index);
}
