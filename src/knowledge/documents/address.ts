import { frontMatterOf } from "./front-matter.js";

const MAX_ADDRESS_LENGTH = 500;
const HEAD_CHARACTERS = 4000;
const HEAD_LINES = 8;

/** A line that holds nothing but a label and an address, with any Markdown around them. */
const LABELLED =
  /^[>*_ -]{0,8}(?:url|link|permalink|canonical(?:[_-]?url)?|(?:source|original)(?:[_ -]?(?:url|link))?|(?:原文|本文)?(?:链接|連結|地址|网址|網址)|原文|来源|來源|出处|出處)[*_ ]{0,4}[:：][*_ ]{0,4}(?:\[[^\]]{0,500}\]\((\S+)\)|["'<]?(\S+?)["'>]?)\s*$/i;

/** The address that a text gives as its own, in its front matter or its first lines. */
export function addressInText(text: string): string | undefined {
  const frontMatter = frontMatterOf(text);
  const body = text.slice(frontMatter.length, frontMatter.length + HEAD_CHARACTERS);
  const firstLines = body
    .split("\n")
    .filter((line) => line.trim() !== "")
    .slice(0, HEAD_LINES);
  const addressesIn = (lines: string[]): string[] =>
    lines.flatMap((line) => {
      const [, linked, bare] = LABELLED.exec(line) ?? [];
      return webAddress(linked ?? bare) ?? [];
    });
  // Indented keys are something else's, and several addresses are a list of links.
  const inFirstLines = addressesIn(firstLines);
  return (
    addressesIn(frontMatter.split("\n").filter((line) => /^\w/.test(line)))[0] ??
    (inFirstLines.length === 1 ? inFirstLines[0] : undefined)
  );
}

export function webAddress(text: string | undefined): string | undefined {
  if (!text || text.length > MAX_ADDRESS_LENGTH || !/^https?:\/\/\S+$/i.test(text) || !URL.canParse(text))
    return undefined;
  return text;
}
