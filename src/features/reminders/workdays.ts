import { CHINA_WORKDAYS } from "../../base/time/repeat/rule.js";
import type { Bot } from "../../conversation/bot.js";
import { Reminders } from "./table.js";

export async function correctDueDates({ store, share, holidays, log, now }: Bot): Promise<void> {
  for await (const reminder of store.of(Reminders).withRepeat(CHINA_WORKDAYS, share)) {
    const { correctedDueAt } = await import("../../base/time/repeat/occurrences.js");
    const dueAt = correctedDueAt(reminder, reminder.dueAt, now(), holidays);
    if (dueAt !== reminder.dueAt && (await store.of(Reminders).changeTimes(reminder, { dueAt })))
      log.info({ reminder: reminder.id }, "corrected a due date by the holidays");
  }
}
