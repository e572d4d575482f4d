// A turn may outlast a taught answer that it has found, while it runs, queues or retries.
import { exchangesOf, type ToolResult } from "../../agent/step.js";
import { serverKey } from "../../base/place.js";
import type { Work } from "../../conversation/run/kind.js";
import { withResultsEmptied } from "../../knowledge/quoting.js";
import { Interruption } from "../../turn/interruption.js";
import type { HelpDesks } from "./state.js";
import { describeTaught, hasAnyGone } from "./taught.js";

/** Empties the turn's searches that quote a taught answer that has gone, and makes it start over when another goes. */
export async function withoutGoneTaught(work: Work, state: HelpDesks): Promise<Work> {
  const { journal } = work;
  const { request, steps } = journal.turn;
  const stored = await state.taughtIn(serverKey(request.place) ?? "");
  const quotesGone = ({ content, passages = [] }: ToolResult): boolean =>
    passages.some(
      ({ digest, number }) =>
        digest === undefined &&
        !stored.some((taught) => `${content}\n\n`.includes(`[${number}] ${describeTaught(taught)}\n\n`)),
    );
  const gone = new Set<unknown>(
    steps.flatMap(exchangesOf).flatMap(({ result }) => (result && quotesGone(result) ? result : [])),
  );
  if (gone.size > 0) await journal.save({ steps: withResultsEmptied(steps, gone) });

  const beforeSend = async (): Promise<void> => {
    if (await hasAnyGone(state, request.place, stored)) throw new Interruption("outdated");
    await work.beforeSend();
  };
  return { ...work, beforeSend };
}
