import type { Member, Place } from "../../base/place.js";
import { isModerator } from "../../conversation/access/rights.js";
import type { Bot } from "../../conversation/bot.js";
import type { Call } from "../../conversation/commands/command.js";
import type { Desk } from "./desks-table.js";
import type { HelpDesks } from "./state.js";

/** Staff hold a desk's role, or moderate. If the platform cannot tell, they are taken for a member. */
export async function isStaff(
  bot: Bot,
  desks: readonly Desk[],
  place: Place,
  member: Member,
): Promise<boolean> {
  return holdsRole(desks, member) || ((await isModerator(bot, place, member).catch(() => false)) ?? false);
}

/** For a command, which the staff of any of the server's desks may run anywhere in it. */
export async function isStaffCall(
  state: HelpDesks,
  { place, member, may }: Pick<Call, "place" | "member" | "may">,
): Promise<boolean> {
  return may.manageMessages || may.manageServer || holdsRole(await state.inServerOf(place), member);
}

function holdsRole(desks: readonly Desk[], { roles }: Member): boolean {
  return desks.some(({ role }) => role !== undefined && roles.includes(role));
}
