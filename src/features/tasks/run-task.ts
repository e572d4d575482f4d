import type { Limits } from "../../agent/guards.js";
import type { Outcome } from "../../agent/outcome.js";
import { costOfSteps } from "../../agent/step.js";
import { plain } from "../../base/text/markdown.js";
import { MINUTE, SECOND } from "../../base/time/clock.js";
import { loadVisibleWindow } from "../../conversation/access/visible-window.js";
import type { Kind, Work } from "../../conversation/run/kind.js";
import { contextOf, preambleOf, runRound } from "../../conversation/run/turn-agent.js";
import { LiveMessage } from "../../delivery/live-message.js";
import { showProgress } from "../../delivery/progress.js";
import { PROGRESS } from "../../delivery/slots.js";
import { emptied } from "../../memory/memory.js";
import { Prompt } from "../../memory/prompt.js";
import type { Message } from "../../models/messages.js";
import type { Ending, Result, Turn } from "../../turn/turn.js";
import { checklistOf } from "./checklist.js";
import { instructionFor } from "./instructions.js";
import { afterRound, unchecked, withinLimits } from "./rules.js";
import { newTask, type TaskState, taskStateOf, taskStateSchema } from "./state.js";
import { TASKS } from "./texts.js";

/** For writing down the result after a limit has been reached. */
const LAST_ROUND: Limits = { steps: 1, tokens: Infinity, dollars: Infinity, ms: MINUTE };

export const task: Kind = {
  name: "task",
  keeps: "result",
  ownLane: { perMember: 1, inAll: 20 },
  stateSchema: taskStateSchema,
  run: runTask,
  progress: checklistOf,
};

/** Rounds of the ordinary loop, with the rules choosing each next one. */
async function runTask(work: Work): Promise<Result> {
  const { bot, journal, signal } = work;
  let state = taskStateOf(journal.turn) ?? newTask(journal.turn.request.text);
  await showProgress(bot.outbox, journal, checklistOf(journal.turn), signal);
  const { messages: context, beforeSend } = await contextOf(work);
  const checklist = new LiveMessage(bot.outbox, journal, PROGRESS);
  try {
    while (state.phase !== "finished") {
      let startedAt = bot.now();
      const outcome = await playRound({ ...work, beforeSend }, state, context, (queuedMs) => {
        startedAt += queuedMs;
      });
      if (outcome.kind === "aborted") return resultOf(journal.turn, unchecked(state), "stopped");
      // Only an item can fail and leave the task with a way forward.
      const endsTask =
        outcome.kind === "failed" && !(state.phase === "execute" && outcome.reason === "malformed");
      if (endsTask) return resultOf(journal.turn, unchecked(state), outcome.reason);

      const next = afterRound(state, outcome.kind === "failed" ? "" : outcome.text);
      const counts = { ...next.counts, elapsedMs: next.counts.elapsedMs + bot.now() - startedAt };
      state = { ...next, counts, roundStart: journal.turn.steps.length };
      if (state.phase !== "finished") state = withinLimits(state, limitsLeft(work, state));
      await journal.save({ state });
      checklist.update(() => checklistOf(journal.turn));
    }
    return resultOf(journal.turn, state, "answered");
  } finally {
    await checklist.close();
  }
}

async function playRound(
  work: Work,
  state: TaskState,
  context: readonly Message[],
  onQueued: (ms: number) => void,
): Promise<Outcome> {
  const { bot, journal } = work;
  const { request, steps } = journal.turn;
  const offered = preambleOf(work);
  const mayUseTools = state.phase === "execute" && !state.repair;
  const sendsImages = state.phase !== "check" && bot.models.maySendImages(work.channel.model);
  const window = await loadVisibleWindow(work, sendsImages);
  const prompt = new Prompt({
    preamble: mayUseTools ? offered : { ...offered, toolChoice: "none", maxSearches: 0 },
    // The check stands apart: it sees the goal with its context, the tool results and the result, and nothing else.
    window: state.phase === "check" ? emptied(window) : window,
    request,
    files: [],
    context,
    requestTokens: bot.memory.requestTokens,
    instruction: instructionFor(state, steps.slice(0, state.roundStart)),
  });
  const left = limitsLeft(work, state);
  const limits = state.halt ? LAST_ROUND : { ...left, steps: Math.min(left.steps, bot.config.MAX_STEPS) };
  return runRound(work, {
    prompt,
    tools: mayUseTools ? offered.tools : [],
    limits,
    firstStep: state.roundStart,
    earlierSteps: window.turns.flatMap(({ turn }) => turn.steps),
    onQueued,
  });
}

function limitsLeft({ bot: { config }, journal }: Work, { roundStart, counts }: TaskState): Limits {
  return {
    steps: config.TASK_MAX_STEPS - roundStart,
    tokens: config.TURN_TOKENS,
    dollars: config.TASK_USD - costOfSteps(journal.turn.steps.slice(0, roundStart)),
    ms: config.TASK_TIMEOUT_SECONDS * SECOND - counts.elapsedMs,
  };
}

/** The verdict is the bot's own line, so the model's text cannot claim more than was achieved. */
function resultOf({ request }: Turn, state: TaskState, ending: Ending): Result {
  const texts = TASKS[request.locale];
  const text = state.result || state.findings.map((finding) => `- ${finding}`).join("\n");
  const verdict = [
    texts.verdicts[state.verdict ?? "not_met"],
    state.halt && texts.halts[state.halt],
    state.verdict !== "met" && state.reason && plain(state.reason, 500),
    text && !state.checked && texts.unchecked,
  ];
  return { ending, text, notices: [verdict.filter(Boolean).join(" ")] };
}
