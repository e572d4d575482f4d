import { operatorLocale } from "../../base/locale/operator.js";
import { printable } from "../../base/text/clip.js";
import { lines } from "../../base/text/markdown.js";
import { isoTime } from "../../base/time/iso.js";
import { localTime } from "../../base/time/wall-clock.js";
import type { Config } from "../../config/schema.js";
import { hasLiveFolder, liveSource, realFolder } from "../../knowledge/live-folder.js";
import { describeFault } from "../../knowledge/sources/describe.js";
import { scanFolder } from "../../knowledge/sources/folder.js";
import { documentsIn } from "../../knowledge/sources/tree.js";
import { hasStore, withStore } from "../../store/open.js";
import type { Source } from "../../store/tables/sources.js";
import { sourceTexts } from "./texts.js";

export async function list(config: Config, json: boolean): Promise<void> {
  const stored = hasStore(config) ? await withStore(config, ({ sources }) => sources.all()) : [];
  const synced = stored.filter(({ kind }) => kind !== "live");
  const sources = hasLiveFolder(config) ? [counted(liveSource(stored, config), config), ...synced] : synced;
  const text = json
    ? JSON.stringify(sources.map(asData))
    : printable(sources.map((source) => asText(source, config.TIMEZONE)).join("\n\n") || sourceTexts().none);
  process.stdout.write(`${text}\n`);
}

export function describeScope({ server, only }: Source): string {
  return only.join(", ") || server || sourceTexts().everywhere;
}

function counted(source: Source, { DATA_DIR }: Config): Source {
  const tree = scanFolder(source.address, { exclude: source.exclude, closedFolders: [realFolder(DATA_DIR)] });
  return { ...source, state: { ...source.state, documents: documentsIn(tree, source).paths.length } };
}

function asData({
  id,
  name,
  kind,
  address,
  branch,
  include,
  exclude,
  linkBase,
  login,
  only,
  server,
  state,
}: Source): object {
  const { documents, skippedCount, skipped, syncedAt, failures, fault, isPending } = state;
  return {
    id,
    name,
    kind: kind === "live" ? "folder" : kind,
    address,
    branch: branch ?? null,
    include,
    exclude,
    linkBase: linkBase ?? null,
    hasToken: login !== undefined,
    only,
    server: server ?? null,
    documents,
    skippedCount,
    skipped,
    syncedAt: syncedAt === undefined ? null : isoTime(syncedAt),
    isPending,
    failures,
    error: fault ? describeFault(fault, "en") : null,
  };
}

function asText(source: Source, timeZone: string): string {
  const texts = sourceTexts();
  const { id, name, kind, address, branch, include, exclude, server, state } = source;
  const { documents, skippedCount, syncedAt, fault, isPending } = state;
  const when =
    syncedAt === undefined ? undefined : localTime(syncedAt, timeZone).slice(0, 16).replace("T", " ");
  const details = [
    [address, branch && `#${branch}`].filter(Boolean).join(""),
    [...include.map((one) => `--include ${one}`), ...exclude.map((one) => `--exclude ${one}`)].join(" "),
    texts.usedIn(describeScope(source)),
    server !== undefined && texts.ofManager(server, id),
    [
      texts.count(documents, skippedCount),
      kind === "live" ? texts.isLive : when && texts.syncedAt(when),
      isPending && texts.pending,
    ]
      .filter(Boolean)
      .join(" "),
    fault && texts.failed(name, describeFault(fault, operatorLocale())),
  ];
  return lines([name, ...details.map((line) => line && `  ${line}`)]);
}
