import { DAY } from "../../base/time/clock.js";
import type { Feature } from "../../conversation/feature.js";
import { runSchedule } from "../../conversation/scheduler.js";
import { cancelReminderTool } from "./cancel-reminder.js";
import { remindersCommand } from "./command.js";
import { listRemindersTool } from "./list-reminders.js";
import { reminderSchedule } from "./send.js";
import { setReminderTool } from "./set-reminder.js";

export const reminders: Feature = {
  commands: [remindersCommand],
  tools: ({ store, platform }) => [
    setReminderTool(store, platform),
    listRemindersTool(store),
    cancelReminderTool(store, platform),
  ],
  background: (bot, signal) => runSchedule(reminderSchedule(bot), bot, signal),
  forget: (member, tables) => tables.reminders.deleteAllOf(member),
  tidy: ({ store, now }) => store.reminders.deleteEnded(now() - DAY),
};
