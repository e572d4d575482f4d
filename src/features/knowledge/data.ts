import { conversationKey, type Place, serverKey } from "../../base/place.js";
import type { FeatureData } from "../../conversation/feature.js";
import { deleteOrphans } from "../../knowledge/sources/remove.js";
import type { Source } from "../../store/tables/sources.js";

function isKeptTo({ addedIn, only }: Source, place: Place): boolean {
  if (!addedIn || only.length === 0 || addedIn.platform !== place.platform) return false;
  return addedIn.channel === place.channel || addedIn.parents.includes(place.channel);
}

/** A source is its server's, not its manager's, and names no member. So `/forget`, retention and an export leave it. */
export const knowledgeData: FeatureData = {
  async erase(erasure, { sources, documents }): Promise<boolean> {
    if (erasure.kind !== "place") return false;
    const gone = (await sources.all()).filter((source) => isKeptTo(source, erasure.place));
    for (const { id } of gone) {
      await sources.delete(id);
      await documents.deleteAllOf(id);
    }
    return gone.length > 0;
  },

  async move(from, to, { sources }): Promise<void> {
    const [before, after] = [conversationKey(from), conversationKey(to)];
    for (const source of await sources.all()) {
      const only = source.only.map((entry) => (entry === before || entry === from.channel ? after : entry));
      if (source.server !== undefined && source.server === serverKey(from))
        await sources.put({ ...source, only, server: serverKey(to), addedIn: to });
      else if (only.join() !== source.only.join()) await sources.put({ ...source, only });
    }
  },

  tidy: ({ store }) => deleteOrphans(store),
};
