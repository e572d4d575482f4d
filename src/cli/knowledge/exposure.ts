// Finds what the operator meant to keep back, but would be found all the same.
import { rootOf } from "../../knowledge/sources/address.js";
import { scanFolder } from "../../knowledge/sources/folder.js";
import { matcherOf } from "../../knowledge/sources/patterns.js";
import { chooserFor } from "../../knowledge/sources/sync.js";
import type { Tables } from "../../store/store.js";
import type { Source } from "../../store/tables/sources.js";

export interface Overlap {
  open: string;
  scoped: string;
  /** The scoped source's documents that the open one reads too. */
  paths: string[];
  isWhole: boolean;
}

/** Between a source and the operator's others, where one has a scope and the other has none. */
export async function overlapsOf(source: Source, { sources, documents }: Tables): Promise<Overlap[]> {
  const overlaps: Overlap[] = [];
  for (const other of await sources.all()) {
    if (other.id === source.id || other.server !== undefined || other.branch !== source.branch) continue;
    const [open, scoped] = source.only.length === 0 ? [source, other] : [other, source];
    if (open.only.length > 0 || scoped.only.length === 0) continue;
    const [root, inner, isChosen] = [`${rootOf(open)}/`, rootOf(scoped), chooserFor(open)];
    const all = [...(await documents.entriesOf(scoped.id)).keys()];
    const paths = all.filter((path) => {
      const whole = `${inner}/${path}`;
      return whole.startsWith(root) && isChosen(whole.slice(root.length));
    });
    if (paths.length > 0)
      overlaps.push({ open: open.name, scoped: scoped.name, paths, isWhole: paths.length === all.length });
  }
  return overlaps;
}

/** A folder's `--exclude` patterns that match none of its documents, as a mistyped one does. */
export function idleExcludes({ kind, address, exclude }: Source): string[] {
  if (exclude.length === 0 || (kind !== "folder" && kind !== "live")) return [];
  const paths = [...scanFolder(address, { exclude: [], closedFolders: [] }).stamps.keys()];
  return exclude.filter((pattern) => !paths.some(matcherOf([pattern])));
}
