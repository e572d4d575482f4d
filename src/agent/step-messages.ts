import type { Message } from "../models/messages.js";
import { defuse, element } from "./framing.js";
import { type BudgetFault, isBudgetFault } from "./outcome.js";
import { exchangesOf, type Guard, type Step } from "./step.js";

const GUARD_REASONS: Record<Exclude<Guard, BudgetFault>, string> = {
  steps: "The limit on steps is reached.",
  tokens: "The limit on tokens is reached.",
  cost: "The limit on cost is reached.",
  deadline: "Time is up.",
  repetition: "You are repeating the same calls.",
};

export function userText(text: string): Message {
  return { role: "user", content: [{ type: "text", text }] };
}

export function closingNotice(guard: Guard): Message {
  const order = "Call no more tools. Answer now from what you know so far, and say what is still open.";
  const reason = isBudgetFault(guard) ? "The budget is nearly spent, so be brief." : GUARD_REASONS[guard];
  return userText(element("notice", {}, `${reason} ${order}`));
}

/** Every call gets a result here, finished or not, so no request can hold one without the other. */
export function messagesOfSteps(steps: readonly Step[]): Message[] {
  return steps.flatMap((step): Message[] => {
    if (step.content.length === 0) return [];
    const answers = exchangesOf(step).map(({ call, result }) => ({
      callId: call.id,
      content: result ? defuse(result.content) : "The call did not finish.",
      isError: result?.isError ?? true,
    }));
    const messages: Message[] = step.guard ? [closingNotice(step.guard)] : [];
    messages.push({ role: "assistant", content: step.content, model: step.model });
    if (answers.length > 0) messages.push({ role: "tool", answers });
    return messages;
  });
}
