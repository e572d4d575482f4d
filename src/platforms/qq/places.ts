import type { Place } from "../../base/place.js";
import { DeliveryError } from "../platform.js";
import type { Message } from "./events.js";

export const PLATFORM = "qq";

export function groupPlace(id: string): Place {
  return { platform: PLATFORM, channel: id, parents: [], server: id, route: 0 };
}

export function directPlace(userId: string): Place {
  return { platform: PLATFORM, channel: userId, parents: [], route: 0 };
}

export function placeOf({ group_openid, author }: Message): Place {
  return group_openid ? groupPlace(group_openid) : directPlace(author.id);
}

/** An id that is all digits is a QQ number or another platform's, and means nothing to a bot. */
export function isOpenId(id: string): boolean {
  return /^[\w-]{1,128}$/.test(id) && !/^-?\d{1,20}$/.test(id);
}

/** The start of every route that concerns a chat. */
export function pathOf({ channel, server }: Place): string {
  return `/v2/${server === undefined ? "users" : "groups"}/${encodeURIComponent(channel)}`;
}

export function directChatWith(memberId: string): Place {
  if (!isOpenId(memberId)) throw new DeliveryError("unreachable");
  return directPlace(memberId);
}
