import { setTimeout as delay } from "node:timers/promises";
import { commandLine } from "../../base/command-line.js";
import { type Finding, messageOf, SetupError } from "../../base/errors.js";
import { createLogger } from "../../base/log.js";
import { loadVectorLibrary } from "../../base/search/vectors.js";
import { SECOND } from "../../base/time/clock.js";
import type { KnowledgeStatus } from "./indexer.js";
import { openKnowledge } from "./knowledge.js";
import type { KnowledgePlace, LiveIndex } from "./live-index.js";

const PATIENCE_MS = 15 * SECOND;
const MAX_FILES_NAMED = 20;

/** Reads the folder as the bot would. The index that this builds is kept for the bot. */
export async function checkKnowledge({ folder, dataDir }: KnowledgePlace): Promise<Finding[]> {
  let knowledge: LiveIndex | undefined;
  try {
    knowledge = await openKnowledge({ folder, dataDir, log: createLogger("silent") });
    if (knowledge === undefined) {
      return [{ status: "ok", detail: `There is no folder at ${folder}, so knowledge search is off.` }];
    }
    await Promise.race([knowledge.whenCurrent(), delay(PATIENCE_MS, undefined, { ref: false })]);
    const status = knowledge.status();
    return [summarize(folder, status), ...nameSkipped(status)];
  } catch (error) {
    const fix =
      error instanceof SetupError
        ? "Set KNOWLEDGE_DIR to a folder that the bot can read."
        : `Check that DATA_DIR (${dataDir}) is writable and has room.`;
    return [{ status: "failure", detail: `Knowledge cannot be indexed: ${messageOf(error)}`, fix }];
  } finally {
    await knowledge?.close();
  }
}

export function checkVectorLibrary(): Finding {
  try {
    loadVectorLibrary();
    return {
      status: "ok",
      detail: `Search by meaning is on. \`${commandLine("doctor --live")}\` tries its model.`,
    };
  } catch (error) {
    return { status: "failure", detail: messageOf(error) };
  }
}

function summarize(folder: string, { files, passages, isCurrent }: KnowledgeStatus): Finding {
  const detail = `Knowledge in ${folder}: ${files} file(s), ${passages} passage(s)`;
  if (!isCurrent) {
    const fix = `The bot indexes the rest as it runs. To check every file now, run: ${commandLine("search test")}`;
    return { status: "warning", detail: `${detail} so far.`, fix };
  }
  if (files > 0) return { status: "ok", detail: `${detail}.` };
  return { status: "warning", detail: `${detail}.`, fix: "Add Markdown, text, HTML, PDF or Office files." };
}

function nameSkipped({ skipped }: KnowledgeStatus): Finding[] {
  const findings = skipped.slice(0, MAX_FILES_NAMED).map(
    ({ file, reason }): Finding => ({
      status: "warning",
      detail: `The knowledge file ${file} is skipped: ${reason}.`,
      fix: "Mend the file, or move it out of the folder.",
    }),
  );
  if (skipped.length <= MAX_FILES_NAMED) return findings;
  const detail = `${skipped.length - MAX_FILES_NAMED} more knowledge file(s) are skipped.`;
  return [
    ...findings,
    { status: "warning", detail, fix: `To list them all, run: ${commandLine("search test")}` },
  ];
}
