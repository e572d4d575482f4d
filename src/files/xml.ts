import { Parser } from "htmlparser2";

/** Names have no prefix, since each program may choose its own. */
export interface XmlElement {
  name: string;
  attribs: Record<string, string>;
  children: XmlElement[];
  text: string;
}

/**
 * The root element. Entities that the document defines are not expanded.
 * @param unwanted names of elements to leave out, to save memory
 */
export function parseXml(xml: string, unwanted?: ReadonlySet<string>): XmlElement {
  const top: XmlElement = { name: "", attribs: {}, children: [], text: "" };
  const open = [top];
  const handlers = {
    onopentag(name: string, attributes: Record<string, string>): void {
      const element: XmlElement = { name: localName(name), attribs: {}, children: [], text: "" };
      for (const [key, value] of Object.entries(attributes)) {
        element.attribs[localName(key)] = value;
        // A slide has both an id and an r:id.
        if (key.endsWith(":id")) element.attribs.relationship = value;
      }
      if (!unwanted?.has(element.name)) open.at(-1)?.children.push(element);
      open.push(element);
    },
    ontext(text: string): void {
      (open.at(-1) ?? top).text += text;
    },
    onclosetag: (): void => void open.pop(),
  };
  new Parser(handlers, { xmlMode: true }).end(xml);
  return top.children[0] ?? top;
}

export function childrenOf(element: XmlElement | undefined, name?: string): XmlElement[] {
  return (element?.children ?? []).filter((child) => name === undefined || child.name === name);
}

export function childOf(element: XmlElement | undefined, ...path: string[]): XmlElement | undefined {
  return path.reduce((parent, name) => parent?.children.find((child) => child.name === name), element);
}

/** The outermost elements of that name, at any depth. */
export function findAll(element: XmlElement | undefined, name: string): XmlElement[] {
  return childrenOf(element).flatMap((child) => (child.name === name ? [child] : findAll(child, name)));
}

/** Most of Word's settings are an element with one value. */
export function settingOf(element: XmlElement | undefined, ...path: string[]): string | undefined {
  return childOf(element, ...path)?.attribs.val;
}

export function isTrue(flag: string | undefined): boolean {
  return flag === "1" || flag === "true" || flag === "on";
}

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}
