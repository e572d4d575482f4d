import { DAY } from "../../base/time/clock.js";
import type { Feature } from "../../conversation/feature.js";
import { runSchedule } from "../../conversation/scheduler.js";
import { remindersCommand } from "./command.js";
import { reminderSchedule } from "./send.js";
import { cancelReminderTool, listRemindersTool, setReminderTool } from "./tools.js";

export const reminders: Feature = {
  commands: [remindersCommand],
  tools: (parts) => [
    setReminderTool(parts),
    listRemindersTool(parts.store),
    cancelReminderTool(parts.store, parts.platform),
  ],
  background: (bot, signal) => runSchedule(reminderSchedule(bot), bot, signal),
  forget: (member, tables) => tables.reminders.deleteAllOf(member),
  tidy: ({ store, now }) => store.reminders.deleteEnded(now() - DAY),
};
