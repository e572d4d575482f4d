import { posix } from "node:path";
import type { Parts } from "./archive.js";
import { parseXml, type XmlElement } from "./xml.js";

/** One XML file of an Office archive, which names others by id. */
export class Part {
  #root: XmlElement | undefined;
  readonly #links: XmlElement[];

  private constructor(
    private readonly parts: Parts,
    private readonly path: string,
    /** Shared by the archive's parts, since every slide links to the same few layouts. */
    private readonly layouts: Map<string, Part> = new Map(),
  ) {
    const links = parts.get(posix.join(posix.dirname(path), "_rels", `${posix.basename(path)}.rels`));
    this.#links = parseXml(links?.toString() ?? "").children;
  }

  /** The document, the show or the workbook. */
  static main(parts: Parts, usualPath: string): Part | undefined {
    return new Part(parts, "").linked("officeDocument", usualPath);
  }

  get bytes(): Buffer {
    return this.parts.get(this.path) ?? Buffer.alloc(0);
  }

  get root(): XmlElement {
    this.#root ??= parseXml(this.bytes.toString());
    return this.#root;
  }

  /** @param usualTarget where to look if there is no such link */
  linked(idOrType: string | undefined, usualTarget?: string): Part | undefined {
    const link = this.#links.find(
      ({ attribs }) => attribs.Id === idOrType || attribs.Type?.endsWith(`/${idOrType}`),
    );
    const target = link?.attribs.Target ?? usualTarget;
    if (target === undefined) return undefined;
    const path = posix.resolve("/", posix.dirname(this.path), target).slice(1);
    if (!this.parts.has(path)) return undefined;
    const part = this.layouts.get(path) ?? new Part(this.parts, path, this.layouts);
    if (idOrType === "slideLayout" || idOrType === "slideMaster") this.layouts.set(path, part);
    return part;
  }
}
