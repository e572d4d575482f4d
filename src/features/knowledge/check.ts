import { setTimeout as delay } from "node:timers/promises";
import { type Finding, messageOf, SetupError } from "../../base/errors.js";
import { createLogger } from "../../base/log.js";
import { SECOND } from "../../base/time/clock.js";
import { translateReason } from "../../knowledge/documents/reason-texts.js";
import type { KnowledgeStatus } from "../../knowledge/indexing/indexer.js";
import type { KnowledgePlace, LiveIndex } from "../../knowledge/indexing/live-index.js";
import { openKnowledge } from "../../knowledge/knowledge.js";
import { knowledgeTexts } from "../../knowledge/texts.js";
import { loadVectorLibrary } from "../../search/vectors.js";

const PATIENCE_MS = 15 * SECOND;
const MAX_FILES_NAMED = 20;

/** Reads the folder as the bot would. The index that this builds is kept for the bot. */
export async function checkKnowledge({ folder, dataDir }: KnowledgePlace): Promise<Finding[]> {
  let knowledge: LiveIndex | undefined;
  try {
    knowledge = await openKnowledge({ folder, dataDir, log: createLogger("silent") });
    if (knowledge === undefined) {
      return [{ status: "ok", detail: knowledgeTexts().off(folder) }];
    }
    await Promise.race([knowledge.whenCurrent(), delay(PATIENCE_MS, undefined, { ref: false })]);
    const status = knowledge.status();
    return [summarize(folder, status), ...nameSkipped(status)];
  } catch (error) {
    const fix =
      error instanceof SetupError ? knowledgeTexts().chooseFolder : knowledgeTexts().checkDataDir(dataDir);
    return [{ status: "failure", detail: knowledgeTexts().notIndexed(messageOf(error)), fix }];
  } finally {
    await knowledge?.close();
  }
}

export function checkVectorLibrary(): Finding {
  try {
    loadVectorLibrary();
    return { status: "ok", detail: knowledgeTexts().byMeaning };
  } catch (error) {
    return { status: "failure", detail: messageOf(error) };
  }
}

function summarize(folder: string, { files, passages, isCurrent }: KnowledgeStatus): Finding {
  const detail = knowledgeTexts().size(folder, files, passages);
  if (!isCurrent) {
    const fix = knowledgeTexts().indexesTheRest;
    return { status: "warning", detail: knowledgeTexts().soFar(detail), fix };
  }
  if (files > 0) return { status: "ok", detail: knowledgeTexts().whole(detail) };
  return { status: "warning", detail: knowledgeTexts().whole(detail), fix: knowledgeTexts().addFiles };
}

function nameSkipped({ skipped }: KnowledgeStatus): Finding[] {
  const findings = skipped.slice(0, MAX_FILES_NAMED).map(
    ({ file, reason }): Finding => ({
      status: "warning",
      detail: knowledgeTexts().skipped(file, translateReason(reason)),
      fix: knowledgeTexts().mendFile,
    }),
  );
  if (skipped.length <= MAX_FILES_NAMED) return findings;
  const detail = knowledgeTexts().moreSkipped(skipped.length - MAX_FILES_NAMED);
  return [...findings, { status: "warning", detail, fix: knowledgeTexts().listSkipped }];
}
