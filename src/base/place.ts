import { z } from "zod";

/** Where a conversation happens. Ids are the platform's own. */
export const placeSchema = z.object({
  platform: z.string(),
  /** The channel, thread, topic or direct chat. */
  channel: z.string(),
  /** What the channel lies in, innermost first: a thread's channel, a category. */
  parents: z.array(z.string()),
  /** Absent in a direct chat. */
  server: z.string().optional(),
  /** Shard `route % count` owns the conversation. 0 on a platform without shards. */
  route: z.number().int().nonnegative(),
});

export const memberSchema = z.object({
  id: z.string(),
  /** Chosen by the member, so untrusted. */
  name: z.string(),
  roles: z.array(z.string()),
});

export type Place = z.infer<typeof placeSchema>;
export type Member = z.infer<typeof memberSchema>;

// Keys carry the platform's name, so that equal ids on two platforms never meet.

export function conversationKey(place: Place): string {
  return `${place.platform}:${place.channel}`;
}

export function memberKey(place: Place, member: Pick<Member, "id">): string {
  return `${place.platform}:${member.id}`;
}

export function serverKey(place: Place): string | undefined {
  return place.server === undefined ? undefined : `${place.platform}:${place.server}`;
}

/** The platform's own id in a key: "123" in "discord:123". */
export function idIn(key: string): string {
  return key.slice(key.indexOf(":") + 1);
}

/** The conversations of one platform that one process owns. */
export interface Share {
  platform: string;
  shardIds: readonly number[];
  shardCount: number;
}

/** How much of the whole bot a share is, and so of any limit that all its processes have in common. */
export function fractionOf({ shardIds, shardCount }: Share): number {
  return shardIds.length / shardCount;
}

export function messageKey({ platform }: Place, id: string): string {
  return `${platform}:${id}`;
}

/** The message that one of the bot's messages is a copy of and its author, both by key, and when it was sent. */
export const originSchema = z.object({
  message: z.string(),
  member: z.string(),
  sentAt: z.number().optional(),
  /** The original is the bot's answer to this member. */
  isAnswer: z.boolean().optional(),
});
export type Origin = z.infer<typeof originSchema>;
