import { html } from "hono/html";
import { costOfSteps, type Exchange, exchangesOf, type Step, usageOfSteps } from "../../agent/step.js";
import { clip } from "../../base/text/clip.js";
import { textOf } from "../../models/messages.js";
import type { TurnView } from "../../store/stats/turn-view.js";
import { dollars, duration, isWorthShowing } from "../format.js";
import { TOKEN_KINDS } from "../totals.js";
import type { View } from "../view.js";
import { badge, bar, type Cell, type Html } from "./parts.js";
import { storedText, tokensOf } from "./turn-parts.js";

/** Draws one row of the timeline: a label, a bar from `start` to `end`, and the time taken. */
type Lane = (label: Cell, start: number, end: number, tone: string) => Html;

/** Every call on one time axis, so that concurrent calls overlap. Their details follow side by side. */
export function timeline(view: View, turn: TurnView, steps: readonly Step[]): Html {
  const { turn: texts } = view.texts;
  const lastEnd = Math.max(turn.createdAt, ...steps.map(endOf));
  const end = Math.max(turn.finishedAt ?? view.now, lastEnd);
  const scale = (time: number): number => (time - turn.createdAt) / Math.max(1, end - turn.createdAt);
  const lane: Lane = (label, from, to, tone) =>
    html`<div class="lane"><span>${label}</span>${bar(scale(from), scale(Math.max(to, from + 1)), tone)}
      <span class="muted">${duration(to - from)}</span></div>`;

  const running = turn.state === "running";
  const awaitsModel =
    running &&
    steps
      .slice(-1)
      .flatMap(exchangesOf)
      .every(({ result }) => result);
  const unlisted = chargeOutsideSteps(view, turn, steps);
  if (steps.length === 0 && !awaitsModel && !unlisted) return html`<p class="empty">${texts.noSteps}</p>`;
  const lanes = steps.map((step, index) => {
    const modelEnd = step.startedAt + step.ms;
    const calls = exchangesOf(step).map(({ call, result }) => {
      const name = html`<code>${clip(call.name, 64)}</code>`;
      if (!result) return lane(name, modelEnd, running ? end : modelEnd, "pending");
      return lane(name, result.startedAt, result.startedAt + result.ms, result.isError ? "bad" : "good");
    });
    return html`${lane(texts.step(index + 1), step.startedAt, modelEnd, "accent")}${calls}`;
  });
  if (awaitsModel) lanes.push(lane(texts.waiting, lastEnd, end, "pending"));
  // A call that was cut short at the end took the time that is left. One cut short by a restart left no trace.
  else if (unlisted && turn.state !== "answered") lanes.push(lane(texts.unlisted, lastEnd, end, "pending"));
  return html`<div class="lanes">${lanes}</div>
    ${steps.map((step, index) => stepDetails(view, step, index))}${unlisted}`;
}

/** Only a call that returns becomes a step, but the turn is charged for every one. A retry's cost is in its step, its tokens not. */
function chargeOutsideSteps(view: View, turn: TurnView, steps: readonly Step[]): Html | false {
  const cost = turn.cost - costOfSteps(steps);
  // While a turn runs, a call is charged a moment before its step is stored.
  if (turn.finishedAt === undefined) return false;
  const listed = usageOfSteps(steps);
  const tokens = { ...turn.tokens };
  for (const kind of TOKEN_KINDS) tokens[kind] = Math.floor(tokens[kind] - listed[kind]);
  const { unlisted, whyUnlisted } = view.texts.turn;
  const facts = [tokensOf(view, tokens), isWorthShowing(cost) && dollars(cost)].filter(Boolean).join(" · ");
  if (!facts) return false;
  return html`<div class="step" id="unlisted"><strong>${unlisted}</strong> <span class="muted">${facts}</span>
    <p class="muted">${whyUnlisted}</p></div>`;
}

function endOf(step: Step): number {
  const calls = [step, ...exchangesOf(step).flatMap(({ result }) => result ?? [])];
  return Math.max(...calls.map(({ startedAt, ms }) => startedAt + ms));
}

function stepDetails(view: View, step: Step, index: number): Html {
  const { turn: texts } = view.texts;
  const said = textOf(step.content).trim();
  const facts = [
    step.model,
    step.insteadOf && texts.insteadOf(step.insteadOf),
    step.guard && view.terms.states[step.guard],
    tokensOf(view, step.usage),
    dollars(costOfSteps([step])),
  ];
  return html`<details class="step" open>
    <summary><strong>${texts.step(index + 1)}</strong> <span class="muted">${facts.filter(Boolean).join(" · ")}</span></summary>
    ${said && storedText(view, said, "prose")}
    <div class="calls">${exchangesOf(step).map((exchange) => callDetails(view, exchange))}</div>
  </details>`;
}

function callDetails(view: View, { call, result }: Exchange): Html {
  const { turn: texts } = view.texts;
  return html`<article class="call">
    <header><code>${clip(call.name, 64)}</code>
      ${result?.isError && badge(texts.failed, "bad")}
      <span class="muted">${result ? duration(result.ms) : texts.unfinished}</span></header>
    <h3>${texts.arguments}</h3>${storedText(view, call.arguments, "code")}
    ${result && html`<h3>${texts.result}</h3>${storedText(view, result.content, "code")}`}
  </article>`;
}
