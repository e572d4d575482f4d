import type { RawBuilder } from "kysely";
import type { Share } from "../../base/place.js";
import { sql } from "../library.js";

/** Rows keep their route rather than their shard, so ownership follows a change of the shard count. */
export function inShare({ platform, shardIds, shardCount }: Share): RawBuilder<boolean> {
  return sql`platform = ${platform} and route % ${shardCount} in (${sql.join(shardIds)})`;
}
