import { type DefaultTreeAdapterTypes, defaultTreeAdapter, parse } from "parse5";
import { Refusal } from "./problem.js";

export type HtmlElement = DefaultTreeAdapterTypes.Element;
export type Attributes = Partial<Record<string, string>>;

interface Visitor {
  open(element: HtmlElement, attributes: Attributes): void;
  add(text: string): void;
  close(): void;
}

/** The parser slows with the square of the depth. */
const MAX_DEPTH = 5000;

/** Visits a page's elements and text in order, as a browser has them once it has mended the markup. */
export function walkHtml(html: string, visitor: Visitor): void {
  // Without recursion, which would overflow the stack at the greatest depth.
  const open = [parseHtml(html).childNodes.values()];
  for (let children = open[0]; children !== undefined; children = open.at(-1)) {
    const node = children.next().value;
    if (node === undefined) {
      open.pop();
      visitor.close();
    } else if (defaultTreeAdapter.isTextNode(node)) visitor.add(node.value);
    else if (defaultTreeAdapter.isElementNode(node)) {
      visitor.open(node, Object.fromEntries(node.attrs.map(({ name, value }) => [name, value])));
      open.push(node.childNodes.values());
    }
  }
}

function parseHtml(html: string): DefaultTreeAdapterTypes.Document {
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
