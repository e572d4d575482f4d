import { messageOf } from "../../base/errors.js";
import { mapAtMost } from "../../base/flow/async.js";
import type { Ending } from "../../turn/turn.js";
import { isRefusedByProvider } from "../../turn/turn.js";
import { OVER_CAP } from "./budget.js";
import { type Case, type Judgement, judge, type Said } from "./judge.js";
import type { Attempt, Rehearsal } from "./rehearsal.js";

const AT_ONCE = 4;
/** After so many in a row, the rest would fail too. */
const MAX_FAILURES = 4;

export type Judged = Case & Judgement & Said & Pick<Attempt, "firstWordMs" | "ms" | "dollars">;

export interface Unasked extends Case {
  verdict: "unasked";
  /** "failures" are those of other questions. An ending is this question's own. */
  cause: "cap" | "failures" | "error" | Ending;
  detail?: string | undefined;
}

export type Result = Judged | Unasked;

/** The results are in the order of the file. */
export async function askAll(
  { ask }: Rehearsal,
  cases: readonly Case[],
  stop: AbortSignal,
  onResult: (result: Result) => void,
): Promise<Result[]> {
  let halt: Unasked["cause"] | undefined;
  let failures = 0;
  const resultOf = async (one: Case, index: number): Promise<Result> => {
    const unasked = (cause: Unasked["cause"], detail?: string): Unasked => ({
      ...one,
      verdict: "unasked",
      cause,
      detail,
    });
    if (halt || stop.aborted) return unasked(halt ?? "stopped");
    try {
      const { said, ending, reason, ...figures } = await ask(one, index);
      if (said) return { ...one, ...judge(one, said), ...said, ...figures };
      return unasked(ending === OVER_CAP ? "cap" : ending, reason);
    } catch (error) {
      return stop.aborted ? unasked("stopped") : unasked("error", messageOf(error));
    }
  };
  const heed = (result: Result): void => {
    if (result.verdict !== "unasked") failures = 0;
    else if (result.cause === "cap" || result.cause === "total_budget") halt ??= result.cause;
    else if (!stop.aborted && !isRefusedByProvider(result.cause) && ++failures >= MAX_FAILURES)
      halt ??= "failures";
  };

  return mapAtMost(AT_ONCE, cases, async (one, index) => {
    const result = await resultOf(one, index);
    heed(result);
    onResult(result);
    return result;
  });
}
