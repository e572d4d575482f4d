import { messageOf } from "../../base/errors.js";
import { NEVER } from "../../base/flow/async.js";
import { operatorLocale } from "../../base/locale/operator.js";
import { SECOND } from "../../base/time/clock.js";
import type { Knowledge } from "../../knowledge/knowledge.js";
import { LIVE_FOLDER } from "../../knowledge/live-folder.js";
import { describeReason } from "../../knowledge/sources/describe.js";
import { warn } from "../output.js";
import { cliTexts } from "../texts.js";
import { sourceTexts } from "./texts.js";

const PROGRESS_EVERY_MS = 5 * SECOND;

/** Waits until every document can be found, and names the folder's skipped files on standard error. */
export async function waitForIndex(knowledge: Knowledge): Promise<void> {
  const { index, meaning } = knowledge;
  if (!index) return;
  const files = (): number =>
    knowledge.sourcesIn("everywhere").reduce((sum, { id }) => sum + index.statusOf(id).files, 0);
  await reporting(() => cliTexts().indexing(files()), index.whenCurrent());
  for (const { file, reason } of index.statusOf(LIVE_FOLDER).skipped)
    warn(sourceTexts().skipped(file, describeReason(reason, operatorLocale())));
  if (!meaning) return;
  await reporting(() => cliTexts().embedding(meaning.size), meaning.catchUp(NEVER)).catch((error: unknown) =>
    warn(cliTexts().byWordsAlone(messageOf(error))),
  );
}

function reporting(describe: () => string, work: Promise<void>): Promise<void> {
  const timer = setInterval(() => warn(describe()), PROGRESS_EVERY_MS);
  return work.finally(() => clearInterval(timer));
}
