import { plain, preview } from "../../base/text/markdown.js";
import type { Outgoing } from "../../platforms/message.js";
import type { Turn } from "../../turn/turn.js";
import { currentItem, newTask, type PlanItem, taskStateOf } from "./state.js";
import { TASKS } from "./texts.js";

const MARKS: Record<PlanItem["status"], string> = { pending: "⬜", done: "✅", failed: "❌", dropped: "➖" };
/** With the lengths below, this keeps the checklist within one message even if all of it is escaped. */
const MAX_ITEMS_SHOWN = 12;

export function checklistOf(turn: Turn): Outgoing {
  const { request, reply } = turn;
  const texts = TASKS[request.locale];
  const state = taskStateOf(turn) ?? newTask(request.text);
  const current = state.phase === "execute" && !reply ? currentItem(state) : undefined;
  const items = state.plan.map(
    (item) => `${item === current ? "▶️" : MARKS[item.status]} ${preview(item.title, 55)}`,
  );
  const lines = [
    texts.title(plain(request.member.name, 32), preview(state.goal, 120)),
    ...(items.length > MAX_ITEMS_SHOWN ? ["…"] : []),
    ...items.slice(-MAX_ITEMS_SHOWN),
    reply && state.phase !== "finished" ? texts.ended : texts.phases[state.phase],
  ];
  return { text: lines.join("\n") };
}
