// A fact that was told in a private channel must not come up in front of those who cannot see that channel.
import type { Place } from "../../base/place.js";
import { maySee, type Sights } from "../../conversation/access/visibility.js";
import type { Fact } from "./table.js";

/**
 * The channel that a new fact is kept to. For a public thread that is its parent channel, whose permissions
 * are still known after the thread is archived.
 */
export async function channelToKeep(platform: Sights, place: Place): Promise<Fact["channel"]> {
  if (place.server === undefined || (await maySee(platform, "server", place, "live"))) return null;
  const [channel, ...parents] = place.parents;
  if (channel === undefined) return place.channel;
  const parent = { ...place, channel, parents };
  const isSameAudience =
    (await maySee(platform, { place: parent }, place, "live")) &&
    (await maySee(platform, { place }, parent, "live"));
  return isSameAudience ? channel : place.channel;
}

export async function factsFor<Kept extends Fact>(
  platform: Sights,
  place: Place,
  facts: readonly Kept[],
): Promise<Kept[]> {
  const open = new Set<Fact["channel"]>([null]);
  for (const channel of new Set(facts.flatMap((fact) => fact.channel ?? [])))
    if (await maySee(platform, { place }, { ...place, channel, parents: [] }, "live")) open.add(channel);
  return facts.filter(({ channel }) => open.has(channel));
}
