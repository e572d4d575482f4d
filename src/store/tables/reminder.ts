import { z } from "zod";
import { LOCALES } from "../../base/locale/catalogue.js";
import { memberSchema, placeSchema } from "../../base/place.js";

export const reminderDetailsSchema = z.object({
  text: z.string(),
  place: placeSchema,
  member: memberSchema,
  locale: z.enum(LOCALES),
  /** A repeat keeps to the wall clock of the zone that it was set in. */
  timeZone: z.string(),
  startMs: z.number(),
  wallTime: z.string().optional(),
  repeat: z.string().optional(),
});

export interface Reminder extends z.infer<typeof reminderDetailsSchema> {
  /** Short, and unique among the member's reminders. */
  id: string;
  dueAt: number;
}
