// The servers that the bot serves, and the sources of its documents.
import { EVERY_ID, partsOf, platformOf } from "../base/id-list.js";
import type { Directory } from "../store/stats/names.js";
import type { Source } from "../store/tables/sources.js";
import type { ServerStanding, Standing } from "../store/tables/standings.js";
import type { Observed } from "./health.js";

/** What needs a decision comes first. */
const ORDER: readonly Standing[] = ["waiting", "served", "denied"];

export interface ServerView {
  id: string;
  standing: Standing;
  /** "lists" if the access lists decide, and not what is stored. */
  reason: ServerStanding["reason"] | "lists";
  since: number | undefined;
}

/** It has no field that could hold a token. */
export interface SourceView extends Pick<Source, "name" | "kind" | "address" | "server" | "only"> {
  hasToken: boolean;
  state: Pick<Source["state"], "documents" | "skippedCount" | "syncedAt" | "isPending" | "fault">;
}

/** Those that the bot has met, and those that ALLOWED_GUILDS names with their platform. */
export async function listServers({ access, config }: Observed, directory: Directory): Promise<ServerView[]> {
  const stored = await access.standings.all();
  const listed = config.ALLOWED_GUILDS.filter((entry) => platformOf(entry) && !entry.endsWith(EVERY_ID));
  const servers: ServerView[] = [];
  for (const id of new Set([...(await directory.servers()), ...listed])) {
    const [platform, [server = ""]] = partsOf(id);
    const own = await access.standings.of(platform, server);
    const isServed = await access.isServed({ platform, server, channel: server, parents: [], route: 0 });
    const standing = own === "served" && !isServed ? "denied" : own;
    const row = stored.get(id);
    const isByLists = own === "served" && (!isServed || access.standings.hasAllowList);
    servers.push(
      isByLists
        ? { id, standing, reason: "lists", since: undefined }
        : { id, standing, reason: row?.reason ?? null, since: row?.changedAt },
    );
  }
  const rank = ({ standing }: ServerView): number => ORDER.indexOf(standing);
  return servers.sort(
    (a, b) => rank(a) - rank(b) || (b.since ?? 0) - (a.since ?? 0) || a.id.localeCompare(b.id),
  );
}

export function listSources({ knowledge }: Observed): SourceView[] {
  return knowledge
    .sourcesIn("everywhere")
    .map(({ id, name, kind, address, branch, server, only, login, state }) => {
      // The knowledge folder is never synced, so only its index has counted it.
      const documents = kind === "live" ? (knowledge.index?.statusOf(id).files ?? 0) : state.documents;
      return {
        name,
        kind,
        address:
          kind === "site" || kind === "git"
            ? withoutSecrets(address) + (branch ? `#${branch}` : "")
            : address,
        server,
        only,
        hasToken: login !== undefined,
        state: { ...state, documents },
      };
    });
}

/** A signed link keeps its secret in the query, under any name. */
function withoutSecrets(address: string): string {
  const { origin, pathname, search } = new URL(address);
  return origin + pathname + (search && "?…");
}
