import { costOfSteps, exchangesOf, type Step, usageOfSteps, withoutInput } from "../agent/step.js";
import { formatCount, formatDollars, formatDuration } from "../base/text/figures.js";
import { code } from "../base/text/markdown.js";
import { hasSpoiler, hidden, withSpoilerClosed } from "../base/text/marks.js";
import { promptTokens, type Usage } from "../models/messages.js";
import type { Outgoing } from "../platforms/message.js";
import type { Turn } from "../turn/turn.js";
import { splitMarkdown } from "./split.js";
import { DELIVERY } from "./texts.js";

type Texts = (typeof DELIVERY)["en"]["trace"];

/** Characters shown of each call's arguments and of its result. */
const DETAIL = { compact: 80, full: 600 };

/** Always one message of its own, so that it cannot crowd out the answer. What is left goes in a file. */
export function traceMessage(turn: Turn, mode: keyof typeof DETAIL, limit: number): Outgoing | undefined {
  const { steps } = turn;
  if (steps.length === 0) return undefined;
  const texts = DELIVERY[turn.request.locale].trace;
  const usage = usageOfSteps(steps);
  const lines = [
    `🔎 **${texts.title(steps.length)}** · ${figures(usage, costOfSteps(steps), texts)}`,
    ...steps.flatMap((step, index) => describeStep(step, index + 1, mode, texts)),
  ];
  const text = lines.join("\n");
  if (text.length <= limit) return { text };
  const [opening = ""] = splitMarkdown(text, limit / 2, 1);
  return { text: `${opening}\n…`, file: { name: "trace.md", content: text } };
}

function describeStep(step: Step, number: number, mode: keyof typeof DETAIL, texts: Texts): string[] {
  const facts = [formatDuration(step.ms), figures(step.usage, costOfSteps([step]), texts)];
  if (step.insteadOf) facts.push(texts.fallback(code(step.model, 80), code(step.insteadOf, 80)));
  else if (mode === "full") facts.push(code(step.model, 80));
  if (step.usage.searches > 0) facts.push(texts.searches(step.usage.searches));

  const calls = exchangesOf(step).map(({ call, result }) => {
    const shown = result?.confidential ? withoutInput(call) : call;
    const asked = `${code(call.name, 64)} ${excerpt(shown.arguments, DETAIL[mode])}`;
    if (!result) return `✗ ${asked} → ${texts.unfinished}`;
    const content = result.isRestricted ? texts.restricted : excerpt(result.content, DETAIL[mode]);
    return `${result.isError ? "✗" : "✓"} ${asked} → ${content} · ${formatDuration(result.ms)}`;
  });
  return [`**${texts.step(number)}** · ${facts.join(" · ")}`, ...calls];
}

/** Marks mean nothing in code, so one that holds a spoiler is hidden whole. */
function excerpt(text: string, length: number): string {
  const shown = code(text, length);
  return hasSpoiler(withSpoilerClosed(shown.slice(1, -1))) ? hidden(shown) : shown;
}

function figures(usage: Usage, cost: number, texts: Texts): string {
  const cached = usage.cacheRead > 0 ? formatCount(usage.cacheRead) : undefined;
  return `${texts.tokens(formatCount(promptTokens(usage)), formatCount(usage.output), cached)} · ${formatDollars(cost)}`;
}
