import { inEveryLocale } from "../../base/locale/catalogue.js";
import { languageOf } from "../../base/locale/detect.js";
import { admit, newTurn } from "../../conversation/arrival/admission.js";
import type { Answer, Command } from "../../conversation/commands/command.js";
import type { Feature } from "../../conversation/feature.js";
import { preferencesFor } from "../../conversation/preferences.js";
import { CHAT } from "../../conversation/texts.js";
import { task } from "./run-task.js";
import { TASKS } from "./texts.js";

const MAX_GOAL_LENGTH = 6000;

export const taskCommand: Command = {
  name: "task",
  typedAs: { "zh-CN": "任务", "zh-TW": "任務" },
  description: inEveryLocale(TASKS, (texts) => texts.command),
  options: [{ name: "goal", description: inEveryLocale(TASKS, (texts) => texts.goalOption), required: true }],
  atOnce: true,
  isImpersonal: true,
  repeatable: true,
  async run({ id, place, member, options, locale, names }, bot): Promise<Answer> {
    const texts = TASKS[locale];
    const goal = options.goal?.trim() ?? "";
    if (!goal || goal.length > MAX_GOAL_LENGTH) return { text: texts.needsGoal(MAX_GOAL_LENGTH) };

    // From here on the task speaks through ordinary messages, which outlive the command's token.
    const { preferences, remember } = await preferencesFor(bot, { place, member, locale }, languageOf(goal));
    const turn = newTurn(task, { id, place, member, text: goal }, preferences, bot.now());
    const verdict = await admit(bot, turn, { names });
    if (verdict === "accepted") await remember();
    if (verdict === "accepted" || verdict === "duplicate") return { text: texts.started };
    return { text: verdict === "queue_full" ? texts.busy : CHAT[locale].refused[verdict] };
  },
};

export const tasks: Feature = {
  name: "tasks",
  commands: [taskCommand],
  open: () => ({ kinds: [task] }),
};
