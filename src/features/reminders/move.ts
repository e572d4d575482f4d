import { z } from "zod";
import { defineTool, type Tool } from "../../agent/tool.js";
import { ToolError } from "../../base/errors.js";
import { memberKey } from "../../base/place.js";
import { code, preview } from "../../base/text/markdown.js";
import { readShortId } from "../../base/text/short-id.js";
import { followsWallClock } from "../../base/time/repeat/rule.js";
import { spellTime } from "../../base/time/wall-clock.js";
import type { Asker, Offer, Services } from "../../conversation/bot.js";
import type { Answer, Call } from "../../conversation/commands/command.js";
import { namedMember } from "../../conversation/commands/command.js";
import { option } from "../../conversation/commands/options.js";
import type { OptionSpec } from "../../platforms/command.js";
import { mayShowText } from "./describe.js";
import type { Reminder } from "./reminder.js";
import { Reminders } from "./table.js";
import { ZONE_AND_DATES } from "./zone-texts.js";

const MOST_NAMED = 10;
const ALL = "all";

/** The member's reminders that keep to the clock of a zone other than theirs. */
async function inOtherZones({ store }: Services, { place, member, timeZone }: Asker): Promise<Reminder[]> {
  const pending = await store.of(Reminders).pending(memberKey(place, member));
  return pending.filter(
    (each) => each.timeZone !== timeZone && (!each.repeat || followsWallClock(each.repeat)),
  );
}

function listOf(reminders: Reminder[], { place, locale }: Asker): string[] {
  const lines = reminders.slice(0, MOST_NAMED).map((reminder) => {
    const { id, text, dueAt, timeZone } = reminder;
    const name = mayShowText(reminder, place) ? `${preview(text, 60)} · ` : "";
    return `- ${name}${spellTime(dueAt, timeZone, locale)} · \`${id}\``;
  });
  const rest = reminders.length - lines.length;
  return [...lines, ...(rest > 0 ? [`- ${ZONE_AND_DATES[locale].more(rest)}`] : []), ""];
}

/** A new zone moves nothing by itself: someone who travels still wants the call home at its old hour. */
export async function offerToMove(services: Services, asker: Asker): Promise<Offer | undefined> {
  const left = await inOtherZones(services, asker);
  if (left.length === 0) return undefined;
  const texts = ZONE_AND_DATES[asker.locale];
  const ids = left.map(({ id, timeZone }) => `${id} (${timeZone})`).join(", ");
  return {
    text: [texts.notMoved, ...listOf(left, asker), texts.offer(code(asker.timeZone, 64))].join("\n"),
    forModel: `These reminders keep their old zone: ${ids}. Offer to move them; move_reminders does it.`,
    buttons: [
      { label: texts.moveAll, command: "reminders", options: { move: ALL, member: asker.member.id } },
    ],
  };
}

/** Gives them the same time of day in the member's zone. Resolves to what the member is told. */
async function move(services: Services, asker: Asker, ids: readonly string[] | undefined): Promise<string> {
  const { planInZone } = await import("./schedule.js");
  const texts = ZONE_AND_DATES[asker.locale];
  const moved: Reminder[] = [];
  const stayed: Reminder[] = [];
  for (const reminder of await inOtherZones(services, asker)) {
    if (ids && !ids.includes(reminder.id)) continue;
    try {
      const plan = planInZone(reminder, asker.timeZone, services);
      // One that is being sent would be moved on by its old zone.
      const isIdle = reminder.dueAt > services.now() || reminder.job?.isPaused;
      const isMoved = isIdle && (await services.store.of(Reminders).changeTimes(reminder, plan));
      if (isMoved) moved.push({ ...reminder, ...plan });
      else stayed.push(reminder);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      stayed.push(reminder);
    }
  }
  const lines = [
    ...(moved.length > 0 ? [texts.moved, ...listOf(moved, asker)] : []),
    ...(stayed.length > 0 ? [texts.tooLate, ...listOf(stayed, asker)] : []),
  ];
  return lines.join("\n").trim() || texts.nothingToMove(code(asker.timeZone, 64));
}

export function moveRemindersTool(services: Services): Tool {
  return defineTool({
    name: "move_reminders",
    description:
      "When the member agrees, move their reminders to their present time zone, at the same time of day.",
    input: z.object({
      ids: z
        .array(z.coerce.string().trim().toLowerCase().max(64))
        .max(100)
        .nullish()
        .describe("All by default."),
    }),
    recovery: "safe",
    async run({ ids }, context) {
      const outcome = await move(services, context, ids ?? undefined);
      return { content: outcome, display: outcome };
    },
  });
}

export const MOVE_OPTION: OptionSpec = option(ZONE_AND_DATES, "move", ["换时区", "換時區"]);

export async function moveByCommand(call: Call, services: Services): Promise<Answer> {
  // The button names its member, as anyone in a group can press it.
  if (call.options.member !== undefined && namedMember(call)?.id !== call.member.id)
    return { text: ZONE_AND_DATES[call.locale].onlyOwn };
  const ids = (call.options.move ?? "").split(/[\s,，、]+/).map(readShortId);
  return { text: await move(services, call, ids.includes(ALL) ? undefined : ids) };
}
