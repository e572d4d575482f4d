import { z } from "zod";
import { defineTool, type Tool } from "../../agent/tool.js";
import { memberKey } from "../../base/place.js";
import type { Store } from "../../store/store.js";
import { lineForModel } from "./describe.js";

export function listRemindersTool(store: Store): Tool {
  return defineTool({
    name: "list_reminders",
    description: "List the pending reminders of the member who is speaking.",
    input: z.object({}),
    recovery: "safe",
    async run(_input, { place, member }) {
      const reminders = await store.reminders.pending(memberKey(place, member));
      // The answer is public here, so what was set in another conversation keeps its text to itself.
      const isShareable = (channel: string): boolean =>
        place.server === undefined || channel === place.channel;
      const lines = reminders.map((reminder) =>
        lineForModel(
          isShareable(reminder.place.channel)
            ? reminder
            : { ...reminder, text: "(set elsewhere: see /reminders)" },
        ),
      );
      return lines.join("\n") || "The member has no reminders.";
    },
  });
}
