import { type Finding, failure, messageOf, ok, SetupError, warning } from "../../base/errors.js";
import { waitAtMost } from "../../base/flow/async.js";
import { operatorLocale } from "../../base/locale/operator.js";
import { createLogger } from "../../base/log.js";
import { printable } from "../../base/text/clip.js";
import { SECOND } from "../../base/time/clock.js";
import type { IndexStatus } from "../../knowledge/indexing/indexer.js";
import { indexerThread } from "../../knowledge/indexing/indexer-thread.js";
import { LiveIndex } from "../../knowledge/indexing/live-index.js";
import { type Folders, hasLiveFolder, indexedFolder, liveSource } from "../../knowledge/live-folder.js";
import { describeFault, describeReason } from "../../knowledge/sources/describe.js";
import { knowledgeTexts } from "../../knowledge/texts.js";
import { loadVectorLibrary } from "../../search/vectors.js";
import { readDatabase } from "../../store/read.js";
import type { StoreSettings } from "../../store/settings.js";
import { type Source, Sources } from "../../store/tables/sources.js";

const PATIENCE_MS = 15 * SECOND;
const MAX_FILES_NAMED = 20;

export async function checkKnowledge(config: Folders & StoreSettings): Promise<Finding[]> {
  // The database has a check of its own.
  const stored = await readDatabase(config, ({ db }) => new Sources(db).all()).catch(() => []);
  const synced = stored.filter(({ kind }) => kind !== "live");
  return [...(await checkFolder(config, stored)), ...synced.flatMap(checkSource)];
}

/** Reads the folder as the bot would. The index that this builds is kept for the bot. */
async function checkFolder(config: Folders, stored: readonly Source[]): Promise<Finding[]> {
  const texts = knowledgeTexts();
  const { KNOWLEDGE_DIR: folder, DATA_DIR: dataDir } = config;
  const index = new LiveIndex(indexerThread(), createLogger("silent"));
  try {
    if (!hasLiveFolder(config)) return stored.length > 0 ? [] : [ok(texts.off(folder))];
    const source = liveSource(stored, config);
    index.follow([indexedFolder(source, dataDir)]);
    await waitAtMost(PATIENCE_MS, index.whenCurrent());
    const status = index.statusOf(source.id);
    if (status.failure) throw status.failure;
    return [summarize(folder, status), ...nameSkipped(status)];
  } catch (error) {
    const fix = error instanceof SetupError ? texts.chooseFolder : texts.checkDataDir(dataDir);
    return [failure(texts.notIndexed(messageOf(error)), fix)];
  } finally {
    await index.close();
  }
}

/** It makes no request: `liaobot knowledge sync` is the live check. A server's source is named only if it fails. */
function checkSource({ name, server, state: { fault, documents } }: Source): Finding[] {
  const texts = knowledgeTexts();
  if (!fault) return server === undefined ? [ok(texts.source(name, documents))] : [];
  return [
    warning(printable(texts.sourceFailed(name, describeFault(fault, operatorLocale()))), texts.syncAgain),
  ];
}

export function checkVectorLibrary(): Finding {
  try {
    loadVectorLibrary();
    return ok(knowledgeTexts().byMeaning);
  } catch (error) {
    return { status: "failure", detail: messageOf(error) };
  }
}

function summarize(folder: string, { files, passages, isCurrent }: IndexStatus): Finding {
  const texts = knowledgeTexts();
  const size = texts.size(folder, files, passages);
  if (!isCurrent) return warning(texts.soFar(size), texts.indexesTheRest);
  return files > 0 ? ok(texts.whole(size)) : warning(texts.whole(size), texts.addFiles);
}

function nameSkipped({ skipped }: IndexStatus): Finding[] {
  const texts = knowledgeTexts();
  const findings = skipped
    .slice(0, MAX_FILES_NAMED)
    .map(({ file, reason }) =>
      warning(texts.skipped(file, describeReason(reason, operatorLocale())), texts.mendFile),
    );
  if (skipped.length <= MAX_FILES_NAMED) return findings;
  return [...findings, warning(texts.moreSkipped(skipped.length - MAX_FILES_NAMED), texts.listSkipped)];
}
