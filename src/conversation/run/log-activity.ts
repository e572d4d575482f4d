import { costOfSteps, exchangesOf, usageOfSteps } from "../../agent/step.js";
import { safeToolName } from "../../agent/tool.js";
import type { Logger } from "../../base/log.js";
import { conversationKey } from "../../base/place.js";
import type { Activity } from "../bot.js";

/** One line for each step and one for each turn: figures and ids, never what was said. */
export function logActivity(activity: Activity, log: Logger): void {
  activity.on("step", (turn, index, step) => {
    const { model, insteadOf, stop, guard, usage, cost, ms } = step;
    const tools = exchangesOf(step).map(({ call, result }) => ({
      name: safeToolName(call.name),
      ok: result?.isError === false,
      ms: result?.ms,
    }));
    log.info(
      { turn: turn.id, step: index + 1, model, insteadOf, stop, guard, tokens: usage, cost, ms, tools },
      "step",
    );
  });

  activity.on("turn", ({ id, kind, ending, steps, request }, ms) => {
    const tokens = usageOfSteps(steps);
    const conversation = conversationKey(request.place);
    log.info(
      { turn: id, conversation, kind, ending, steps: steps.length, tokens, cost: costOfSteps(steps), ms },
      "turn",
    );
  });
}
