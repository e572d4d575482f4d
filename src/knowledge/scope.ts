import { isListed } from "../base/id-list.js";
import { type Place, serverKey } from "../base/place.js";
import type { Source } from "../store/tables/sources.js";

/** Whether an answer that appears in this place may draw on a source. Who asks makes no difference. */
export function reaches({ server, only }: Pick<Source, "server" | "only">, place: Place): boolean {
  if (server !== undefined && server !== serverKey(place)) return false;
  if (only.length === 0) return true;
  const { platform, channel, parents } = place;
  return place.server !== undefined && isListed(only, platform, [place.server, channel, ...parents]);
}
