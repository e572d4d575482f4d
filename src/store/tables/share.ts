import type { Expression, SqlBool } from "kysely";
import type { Share } from "../../base/place.js";
import { expressionBuilder } from "../library.js";
import type { Placeholders } from "../prepared.js";

/** Rows keep their route rather than their shard, so ownership follows a change of the shard count. */
export function inShare({
  platform,
  shardIds,
  shardCount,
}: Share | Placeholders<Share>): Expression<SqlBool> {
  const eb = expressionBuilder<{ rows: { platform: string; route: number } }, "rows">();
  return eb("platform", "=", platform).and(eb("route", "%", shardCount), "in", shardIds);
}
