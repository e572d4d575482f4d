import { z } from "zod";
import { defineTool, type Tool } from "../../agent/tool.js";
import { ToolError } from "../../base/errors.js";
import { memberKey } from "../../base/place.js";
import { wellFormed } from "../../base/text/clip.js";
import { shortId } from "../../base/text/short-id.js";
import { isMoreThanDaily, repeatSchema } from "../../base/time/repeat/rule.js";
import type { Bot } from "../../conversation/bot.js";
import type { Store } from "../../store/store.js";
import { lineForMembers, lineForModel, mayShowText, scheduleLine, type TimeFormat } from "./describe.js";
import type { Reminder } from "./reminder.js";
import { requireRight } from "./rights.js";
import { Reminders } from "./table.js";
import { REMINDERS } from "./texts.js";

export function listRemindersTool(store: Store): Tool {
  return defineTool({
    name: "list_reminders",
    description: "List the pending reminders of the member who is speaking.",
    input: z.object({}),
    recovery: "safe",
    async run(_input, { place, member }) {
      const reminders = await store.of(Reminders).pending(memberKey(place, member));
      const lines = reminders.map((reminder) =>
        lineForModel(
          mayShowText(reminder, place) ? reminder : { ...reminder, text: "(set elsewhere: see /reminders)" },
        ),
      );
      return lines.join("\n") || "The member has no reminders.";
    },
  });
}

export function cancelReminderTool(store: Store, platform: TimeFormat): Tool {
  return defineTool({
    name: "cancel_reminder",
    description: "Cancel one of the speaking member's reminders.",
    input: z.object({
      id: z.coerce.string().trim().toLowerCase().max(64).describe("From list_reminders or set_reminder."),
    }),
    recovery: "safe",
    async run({ id }, { place, member, locale, now }) {
      const reminder = await store.of(Reminders).find(memberKey(place, member), id);
      if (!reminder)
        throw new ToolError(`The member has no reminder "${id}". Use list_reminders to find the id.`);
      await store.of(Reminders).end(reminder, now());
      const describe = reminder.place.channel === place.channel ? lineForMembers : scheduleLine;
      return {
        content: `Reminder ${id} is cancelled.`,
        display: REMINDERS[locale].cancelled(describe(reminder, platform, locale)),
      };
    },
  });
}

export const MAX_REMINDERS = 50;
const MAX_TEXT_LENGTH = 1000;
const TOO_OFTEN_HERE =
  "Not set: in a shared channel, only moderators may set a reminder that repeats more often than daily. " +
  "Tell the member that they can set it in a direct chat with you.";

export function setReminderTool(bot: Bot): Tool {
  const { store, platform } = bot;
  return defineTool({
    name: "set_reminder",
    description:
      "Set a one-off or repeating reminder for the member who is speaking. It is delivered in this chat.",
    input: z.object({
      reminder_text: z
        .string()
        .trim()
        .min(1)
        .max(MAX_TEXT_LENGTH)
        .describe("What to remind them of, in their language."),
      remind_at_iso: z
        .string()
        .describe(
          "ISO date and time, the first if it repeats. In the member's zone, unless it ends in one: [Asia/Tokyo].",
        ),
      repeat: repeatSchema.nullish(),
    }),
    recovery: "keyed",
    async run({ reminder_text, remind_at_iso, repeat }, { place, member, locale, timeZone, effectId }) {
      const { planSchedule } = await import("./schedule.js");
      const { withNotes } = await import("./notes.js");
      const owner = memberKey(place, member);
      // The id follows from the call, so a call that runs again after a crash finds its own reminder.
      const id = shortId(effectId, 6);

      if (repeat && isMoreThanDaily(repeat) && !(await store.of(Reminders).find(owner, id)))
        await requireRight(bot, place, member, TOO_OFTEN_HERE);
      const reminder = await store.transaction(async (tables): Promise<Reminder> => {
        const reminders = tables.of(Reminders);
        const earlier = await reminders.find(owner, id);
        if (earlier) return earlier;
        const plan = planSchedule({ iso: remind_at_iso, repeat, timeZone }, bot);
        if ((await reminders.pending(owner)).length >= MAX_REMINDERS) {
          throw new ToolError(
            `The member already has ${MAX_REMINDERS} reminders, the limit. They must cancel one first.`,
          );
        }
        const text = wellFormed(reminder_text);
        const created = { ...plan, id, text, place, member, locale };
        await reminders.insert(created);
        return created;
      });
      const content = `Reminder set: ${lineForModel(reminder)}`;
      const display = REMINDERS[locale].set(lineForMembers(reminder, platform, locale));
      return withNotes({ content, display }, reminder, remind_at_iso, bot);
    },
  });
}
