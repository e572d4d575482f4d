import { z } from "zod";
import { defineTool, type Tool } from "../../agent/tool.js";
import { ToolError } from "../../base/errors.js";
import { memberKey } from "../../base/place.js";
import type { Store } from "../../store/store.js";
import { lineForMembers, scheduleLine, type TimeFormat } from "./describe.js";
import { REMINDERS } from "./texts.js";

export function cancelReminderTool(store: Store, platform: TimeFormat): Tool {
  return defineTool({
    name: "cancel_reminder",
    description: "Cancel one of the speaking member's reminders.",
    input: z.object({
      id: z.coerce.string().trim().toLowerCase().max(64).describe("From list_reminders or set_reminder."),
    }),
    recovery: "safe",
    async run({ id }, { place, member, locale, now }) {
      const reminder = await store.reminders.find(memberKey(place, member), id);
      if (!reminder)
        throw new ToolError(`The member has no reminder "${id}". Use list_reminders to find the id.`);
      await store.reminders.end(reminder, now());
      const describe = reminder.place.channel === place.channel ? lineForMembers : scheduleLine;
      return {
        content: `Reminder ${id} is cancelled.`,
        display: REMINDERS[locale].cancelled(describe(reminder, platform, locale)),
      };
    },
  });
}
