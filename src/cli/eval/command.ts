// `liaobot eval`: the operator's questions, through the real help desk and the real model.
import { SetupError } from "../../base/errors.js";
import { abortable } from "../../base/flow/async.js";
import { createLogger } from "../../base/log.js";
import { formatDollars } from "../../base/text/figures.js";
import { readDollars } from "../../config/fields.js";
import { mainModelId } from "../../config/models.js";
import type { Knowledge } from "../../knowledge/knowledge.js";
import { withStore } from "../../store/open.js";
import { waitForIndex } from "../knowledge/wait.js";
import { print, warn } from "../output.js";
import { readSettings } from "../settings.js";
import { shutdownController } from "../shutdown.js";
import { RunBudget } from "./budget.js";
import { readCases } from "./cases.js";
import { withRehearsal } from "./rehearsal.js";
import { describeJudged, describeTotals, totalsOf } from "./report.js";
import { askAll } from "./run.js";
import { type Scope, scopeOf } from "./scope.js";
import { evalTexts } from "./texts.js";

export interface EvalOptions {
  in?: string;
  maxUsd: string;
  json?: boolean;
}

/** Resolves to the exit code: 0 if all are right, 3 if any went unasked, and otherwise 1. */
export async function evaluate(path: string, options: EvalOptions): Promise<number> {
  const texts = evalTexts();
  const cap = readDollars(options.maxUsd.normalize("NFKC").trim());
  if (cap === undefined || cap === Infinity) throw new SetupError(texts.badCap);
  const { cases, ignored } = readCases(path);
  const { config } = readSettings(["model"]);
  const log = createLogger(config.LOG_LEVEL ?? "error", process.stderr);
  const { signal: stop } = shutdownController(log);
  return withStore(config, async (store) => {
    const scope = await scopeOf(store, options.in);
    const model = config.MODEL_CHOICES.find((id) => id === scope.settings.model) ?? mainModelId(config);
    warn(texts.plan(cases.length, model, formatDollars(cap)));
    if (ignored.length > 0) warn(texts.ignored(ignored.join(", ")));
    const budget = new RunBudget(store, config, log, cap);
    const results = await withRehearsal({ config, store, budget, scope, log, stop }, async (rehearsal) => {
      announceScope(rehearsal.knowledge, scope, options.in);
      await abortable(waitForIndex(rehearsal.knowledge), stop).catch((error: unknown) => {
        if (!stop.aborted) throw error;
      });
      return askAll(rehearsal, cases, stop, (result) => {
        if (!options.json && result.verdict !== "unasked") print(`${describeJudged(result)}\n`);
      });
    });
    const totals = totalsOf(results, budget.spent);
    if (options.json)
      process.stdout.write(`${JSON.stringify({ model, maxUsd: cap, totals, results }, null, 2)}\n`);
    else print(describeTotals(results, totals, cap));
    return totals.unasked > 0 ? 3 : Number(totals.right < totals.questions);
  });
}

/** Throws a SetupError if there is nothing to answer from. */
function announceScope(
  knowledge: Knowledge,
  { desk, isRealDesk, taught }: Scope,
  typed: string | undefined,
): void {
  const texts = evalTexts();
  const [used, all] = [knowledge.sourcesIn(desk.place), knowledge.sourcesIn("everywhere")];
  if (used.length + taught.length === 0)
    throw new SetupError(typed ? texts.nothingIn(typed) : texts.nothingOpen());
  warn(texts.scope(used.map(({ name }) => name).join(", ") || "-", taught.length));
  const hasOwn =
    isRealDesk || taught.length > 0 || used.some(({ server, only }) => server || only.length > 0);
  if (typed && !hasOwn) warn(texts.nothingOwn(typed));
  if (!isRealDesk && used.length < all.length) warn(texts.leftOut(all.length - used.length));
}
