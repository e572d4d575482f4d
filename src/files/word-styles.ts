import { childOf, childrenOf, isTrue, settingOf, type XmlElement } from "./xml.js";

/** Word's own chains are at most this long, and a damaged file's may be a loop. */
const MAX_ANCESTORS = 12;

export class WordStyles {
  readonly #byId: Map<string | undefined, XmlElement>;

  constructor(root: XmlElement | undefined) {
    const styles = childrenOf(root, "style");
    this.#byId = new Map(styles.map((style) => [style.attribs.styleId, style]));
  }

  /** The style and those that it is based on, nearest first. */
  chain(id: string | undefined): XmlElement[] {
    const chain: XmlElement[] = [];
    let style = id === undefined ? undefined : this.#byId.get(id);
    while (style !== undefined && chain.length < MAX_ANCESTORS) {
      chain.push(style);
      style = this.#byId.get(settingOf(style, "basedOn") ?? "");
    }
    return chain;
  }

  /** From 1 to 6, or 0 if the style is no heading's. Chinese Word gives its headings the ids 1, 2 and 3. */
  headingLevel(id = ""): number {
    const names = [settingOf(this.#byId.get(id), "name") ?? "", id];
    const match = names.map((name) => /^(?:title|heading ?([1-6])?)$/i.exec(name)).find(Boolean);
    return match ? Number(match[1] ?? 1) : 0;
  }
}

/** Whether the nearest of these properties that has a switch, such as `strike`, turns it on. */
export function isOn(name: string, ...properties: (XmlElement | undefined)[]): boolean {
  const setting = properties.map((each) => childOf(each, name)).find(Boolean);
  return setting !== undefined && isTrue(setting.attribs.val ?? "on");
}
