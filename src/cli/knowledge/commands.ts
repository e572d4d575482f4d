// `liaobot knowledge`. It writes the database beside any running bot, which follows.

import { SetupError } from "../../base/errors.js";
import { NEVER } from "../../base/flow/async.js";
import { operatorLocale } from "../../base/locale/operator.js";
import { printable } from "../../base/text/clip.js";
import type { Variables } from "../../config/environment.js";
import type { Config } from "../../config/schema.js";
import { liveSource } from "../../knowledge/live-folder.js";
import { isSameName } from "../../knowledge/sources/address.js";
import { describeFault, describeReason } from "../../knowledge/sources/describe.js";
import { Lease, LeaseLost } from "../../knowledge/sources/lease.js";
import { removeSource } from "../../knowledge/sources/remove.js";
import { sync } from "../../knowledge/sources/sync.js";
import { openStore } from "../../store/open.js";
import type { Store } from "../../store/store.js";
import type { Source } from "../../store/tables/sources.js";
import { print, warn } from "../output.js";
import { describeScope } from "./list.js";
import { showProgress } from "./progress.js";
import { type AddOptions, sourceToAdd } from "./settings.js";
import { sourceTexts } from "./texts.js";

export interface Setting {
  config: Config;
  variables: Variables;
}

const SKIPPED_SHOWN = 10;

/** Resolves to the exit code. */
export function add(setting: Setting, typed: string, options: AddOptions): Promise<number> {
  return withStore(setting, async (store) => {
    const texts = sourceTexts();
    const { source, lease, isNew } = await store.transaction(async (tables) => {
      const stored = await tables.sources.all();
      const source = sourceToAdd(typed, options, stored, setting);
      const earlier = stored.find(({ id }) => id === source.id);
      const lease = new Lease(store, source.id, Date.now);
      if (source.kind === "live") await tables.sources.put(source);
      else await lease.take(tables, source);
      return { source, lease, isNew: !earlier };
    });
    const scope = describeScope(source);
    if (source.kind === "live") {
      print(texts.followed(source.name, scope));
      return 0;
    }

    const synced = await syncAndReport(setting, store, source, lease);
    if (synced?.state.fault && isNew && synced.state.documents === 0) {
      await removeSource(store, source.id);
      warn(texts.notAdded);
    } else if (synced) print(texts.usedIn(scope));
    return synced && !synced.state.fault ? 0 : 1;
  });
}

export function syncNow(setting: Setting, name: string | undefined): Promise<number> {
  return withStore(setting, async (store) => {
    const stored = await store.sources.all();
    const wanted = name === undefined ? stored : [named(name, stored, setting)];
    const fetched = wanted.filter(({ kind }) => kind !== "live" && kind !== "file");
    if (fetched.length === 0) print(sourceTexts().nothingToSync);
    let exitCode = 0;
    for (const { id } of fetched) {
      const lease = new Lease(store, id, Date.now);
      const source = await store.transaction(async (tables) => {
        const current = await tables.sources.get(id);
        if (current) await lease.take(tables, current);
        return current;
      });
      const synced = source && (await syncAndReport(setting, store, source, lease));
      if (source && (!synced || synced.state.fault)) exitCode = 1;
    }
    return exitCode;
  });
}

export function remove(setting: Setting, name: string): Promise<void> {
  return withStore(setting, async (store) => {
    const source = named(name, await store.sources.all(), setting);
    // Without its row, the folder would be open to every place.
    if (source.kind === "live") throw new SetupError(sourceTexts().liveStays(source.address));
    await removeSource(store, source.id);
    print(sourceTexts().removed(source.name));
  });
}

/** The operator's own by name, or anyone's by id. */
function named(name: string, stored: readonly Source[], { config }: Setting): Source {
  const all = [liveSource(stored, config), ...stored];
  const alike = all.filter((source) => isSameName(source.name, name) || source.address === name);
  const source =
    all.find(({ id, kind }) => id === name && kind !== "live") ??
    alike.find(({ server }) => server === undefined) ??
    (alike.length === 1 ? alike[0] : undefined);
  if (!source) throw new SetupError(sourceTexts().unknown, 1);
  return source;
}

/** Undefined if another sync took over. */
async function syncAndReport(
  setting: Setting,
  store: Store,
  { name }: Source,
  lease: Lease,
): Promise<Source | undefined> {
  const texts = sourceTexts();
  const progress = showProgress(printable(name));
  try {
    const running = sync({ ...setting, store, now: Date.now }, lease, NEVER, progress.update);
    const { source, tally } = await running.finally(progress.end);
    const { fault, documents } = source.state;
    for (const { file, reason } of tally.skipped.slice(0, SKIPPED_SHOWN))
      warn(texts.skipped(file, describeReason(reason, operatorLocale())));
    if (tally.skippedCount > SKIPPED_SHOWN) warn(texts.moreSkipped(tally.skippedCount - SKIPPED_SHOWN));
    if (fault) warn(texts.failed(name, describeFault(fault, operatorLocale())));
    if (documents > 0) print(texts.synced(name, documents, tally.changed, tally.removed));
    return source;
  } catch (error) {
    if (!(error instanceof LeaseLost)) throw error;
    warn(texts.takenOver(name));
    return undefined;
  }
}

async function withStore<T>({ config }: Setting, work: (store: Store) => Promise<T>): Promise<T> {
  const store = await openStore(config);
  return work(store).finally(() => store.database.close());
}
