// `liaobot knowledge`. It writes the database beside any running bot, which follows.

import { SetupError } from "../../base/errors.js";
import { NEVER } from "../../base/flow/async.js";
import { operatorLocale } from "../../base/locale/operator.js";
import { printable } from "../../base/text/clip.js";
import { liveSource } from "../../knowledge/live-folder.js";
import { sourcesCalled } from "../../knowledge/sources/address.js";
import { describeFault, describeReason } from "../../knowledge/sources/describe.js";
import { Lease, LeaseLost } from "../../knowledge/sources/lease.js";
import { removeSource } from "../../knowledge/sources/remove.js";
import { sync } from "../../knowledge/sources/sync.js";
import { withStore } from "../../store/open.js";
import type { Store } from "../../store/store.js";
import type { Source } from "../../store/tables/sources.js";
import { print, warn } from "../output.js";
import type { LoadedSettings } from "../settings.js";
import { idleExcludes, overlapsOf } from "./exposure.js";
import { describeScope } from "./list.js";
import { showProgress } from "./progress.js";
import { type AddOptions, folderAt, sourceToAdd } from "./settings.js";
import { sourceTexts } from "./texts.js";

const SKIPPED_SHOWN = 10;

/** Resolves to the exit code. */
export function add(settings: LoadedSettings, typed: string, options: AddOptions): Promise<number> {
  return withStore(settings.config, async (store) => {
    const texts = sourceTexts();
    const { source, lease, earlier } = await store.transaction(async (tables) => {
      const stored = await tables.sources.all();
      const source = sourceToAdd(typed, options, stored, settings);
      const earlier = stored.find(({ id }) => id === source.id);
      const undone = (await overlapsOf(source, tables)).find(({ isWhole }) => isWhole);
      if (undone && source.only.length === 0)
        throw new SetupError(texts.undoesScope(undone.scoped, undone.paths[0] ?? ""));
      const lease = new Lease(store, source.id, Date.now);
      if (source.kind === "live") await tables.sources.put(source);
      else await lease.take(tables, source);
      return { source, lease, earlier };
    });
    const scope = describeScope(source);
    for (const pattern of idleExcludes(source)) warn(texts.idleExclude(pattern));
    if (source.kind === "live") {
      print(texts.followed(source.name, scope));
      return 0;
    }

    const synced = await syncAndReport(settings, store, source, lease);
    if (synced?.state.fault && !earlier && synced.state.documents === 0) {
      await removeSource(store, source.id);
      warn(texts.notAdded);
    } else if (synced) {
      if (earlier) await undoRefusedChange(store, synced, earlier);
      print(texts.usedIn(scope));
      for (const { open, scoped, paths } of await overlapsOf(synced, store))
        warn(texts.alsoOpen(scoped, open, paths.length, paths[0] ?? ""));
    }
    return synced && !synced.state.fault ? 0 : 1;
  });
}

/** A mistyped token or branch must not take the place of one that works. A new scope and new patterns stay. */
async function undoRefusedChange(store: Store, { id, state }: Source, earlier: Source): Promise<void> {
  const { address, login, branch } = earlier;
  const isRefused = state.fault?.problem === "login_refused" || state.fault?.problem === "no_branch";
  if (!isRefused || earlier.state.fault) return;
  await store.transaction(async ({ sources }) => {
    const current = await sources.get(id);
    // It stays pending, so that the bot reads it with the other changes.
    if (current)
      await sources.put({ ...current, address, login, branch, state: { ...current.state, isPending: true } });
  });
  warn(sourceTexts().keptAsBefore);
}

export function syncNow(settings: LoadedSettings, name: string | undefined): Promise<number> {
  return withStore(settings.config, async (store) => {
    const stored = await store.sources.all();
    const isAll = name === undefined || (name === "all" && sourcesCalled(name, stored).length === 0);
    const wanted = isAll ? stored : [named(name, stored, settings)];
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
      const synced = source && (await syncAndReport(settings, store, source, lease));
      if (source && (!synced || synced.state.fault)) exitCode = 1;
    }
    return exitCode;
  });
}

export function remove(settings: LoadedSettings, name: string): Promise<void> {
  return withStore(settings.config, async (store) => {
    const source = named(name, await store.sources.all(), settings);
    // Without its row, the folder would be open to every place.
    if (source.kind === "live") throw new SetupError(sourceTexts().liveStays(source.address));
    await removeSource(store, source.id);
    print(sourceTexts().removed(source.name));
  });
}

/** The operator's own by name or address, or anyone's by id. */
function named(name: string, stored: readonly Source[], { config }: LoadedSettings): Source {
  const synced = stored.filter(({ kind }) => kind !== "live");
  const own = [liveSource(stored, config), ...synced.filter(({ server }) => server === undefined)];
  const alike = [name, folderAt(name)]
    .map((typed) => sourcesCalled(typed, own))
    .find(({ length }) => length === 1);
  const source = synced.find(({ id }) => id === name) ?? (name.trim() ? alike?.[0] : undefined);
  if (!source) throw new SetupError(sourceTexts().unknown, 1);
  return source;
}

/** Undefined if another sync took over. */
async function syncAndReport(
  settings: LoadedSettings,
  store: Store,
  { name }: Source,
  lease: Lease,
): Promise<Source | undefined> {
  const texts = sourceTexts();
  const progress = showProgress(printable(name));
  try {
    const running = sync({ ...settings, store, now: Date.now }, lease, NEVER, progress.update);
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
