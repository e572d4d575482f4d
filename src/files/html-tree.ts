import { type DefaultTreeAdapterTypes, defaultTreeAdapter, parse } from "parse5";
import { Refusal } from "./problem.js";

export type HtmlElement = DefaultTreeAdapterTypes.Element;
export type HtmlPage = DefaultTreeAdapterTypes.Document;
export type Attributes = Partial<Record<string, string>>;

/** The parser slows with the square of the depth. */
const MAX_DEPTH = 5000;

export function attributesOf({ attrs }: HtmlElement): Attributes {
  const attributes: Attributes = {};
  for (const { name, value } of attrs) attributes[name] = value;
  return attributes;
}

/** In order, without what is inside the elements that `closed` names. */
export function* descendantsOf(
  root: DefaultTreeAdapterTypes.ParentNode,
  closed?: RegExp,
): Generator<DefaultTreeAdapterTypes.ChildNode> {
  const left = root.childNodes.toReversed();
  for (let node = left.pop(); node !== undefined; node = left.pop()) {
    yield node;
    if (!defaultTreeAdapter.isElementNode(node) || closed?.test(node.tagName)) continue;
    for (const child of node.childNodes.toReversed()) left.push(child);
  }
}

export function textOf(element: HtmlElement): string {
  return [...descendantsOf(element)].map((node) => ("value" in node ? node.value : "")).join("");
}

/** The page as a browser has it, once it has mended the markup. */
export function parseHtml(html: string): HtmlPage {
  let depth = 0;
  const treeAdapter: typeof defaultTreeAdapter = {
    ...defaultTreeAdapter,
    onItemPush(): void {
      if (++depth > MAX_DEPTH) throw new Refusal("too_large");
    },
    onItemPop(element: HtmlElement): void {
      depth--;
      // An array that grew by pushing has room for 16 more, which adds up over the cells of a large table.
      element.attrs = element.attrs.slice();
      element.childNodes = element.childNodes.slice();
    },
  };
  return parse(html, { treeAdapter });
}
