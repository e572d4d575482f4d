// What is kept from a private channel must not come up in front of those who cannot see that channel.
import type { Place } from "../../base/place.js";
import { type Audience, maySee, type Sights } from "./visibility.js";

/** The channel that something is kept to, or null for the whole server. */
export type Reach = string | null;

/**
 * The reach of what is said in a place. For a public thread that is its parent channel, whose permissions
 * are still known after the thread is archived.
 */
export async function reachOf(platform: Sights, place: Place): Promise<Reach> {
  if (place.server === undefined || (await maySee(platform, "server", place, "live"))) return null;
  const [channel, ...parents] = place.parents;
  if (channel === undefined) return place.channel;
  const parent = { ...place, channel, parents };
  const isSameAudience =
    (await maySee(platform, { place: parent }, place, "live")) &&
    (await maySee(platform, { place }, parent, "live"));
  return isSameAudience ? channel : place.channel;
}

/** Those of a server's items that may be shown at a place: to all who are there, or to one reader. */
export async function withinReach<Item extends { channel: Reach }>(
  platform: Sights,
  place: Place,
  items: readonly Item[],
  audience: Audience = { place },
): Promise<Item[]> {
  const open = new Set<Reach>([null]);
  for (const channel of new Set(items.flatMap((item) => item.channel ?? [])))
    if (await maySee(platform, audience, { ...place, channel, parents: [] }, "live")) open.add(channel);
  return items.filter(({ channel }) => open.has(channel));
}
