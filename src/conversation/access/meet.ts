import type { Incoming } from "../../platforms/message.js";
import type { Bot } from "../bot.js";

/** Decides whether a new server is served or waits, before access is judged for its message or command. */
export async function meet(
  { access, platform }: Bot,
  { place, member, names, sentAt, backlog }: Pick<Incoming, "place" | "member" | "names"> & Partial<Incoming>,
  isOverheard = false,
): Promise<void> {
  if (place.server === undefined) return;
  const server = { id: place.server, name: names?.server };
  const backlogAt = backlog ? sentAt : undefined;
  await access.standings.meet(platform, { ...server, memberId: member.id, isOverheard, backlogAt });
  if (!isOverheard && !platform.isMember) await access.noteUse({ place, member });
}
