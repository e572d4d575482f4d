import type {
  APIMessage,
  GatewayMessageCreateDispatchData,
  GatewayMessageDeleteBulkDispatchData,
  GatewayMessageDeleteDispatchData,
} from "discord.js";
import type { Incoming } from "../message.js";
import type { Host } from "../platform.js";
import { isFromPerson, toIncoming } from "./incoming.js";
import { ChannelType, Events, GatewayDispatchEvents, MessageType, Routes } from "./library.js";
import { cachedChannel, placeOf } from "./places.js";
import type { Session } from "./session.js";

type MessageEvent = GatewayMessageCreateDispatchData;
type PlaceEvent = { id: string; type: number; guild_id?: string; parent_id?: string | null };

/** Discord sends null for a deleted message, and nothing when it did not look. */
function lacksReference(message: APIMessage): boolean {
  return message.type === MessageType.Reply && message.referenced_message === undefined;
}

export async function fetchReference({ api, log }: Session, message: APIMessage): Promise<void> {
  const id = message.message_reference?.message_id;
  if (!id || !lacksReference(message)) return;
  try {
    message.referenced_message = await api.get<APIMessage>(Routes.channelMessage(message.channel_id, id));
  } catch (err) {
    log.warn({ err, channel: message.channel_id }, "Could not read the message that was replied to");
  }
}

/** Hands messages, edits and deletions to the host: at once if it can, and in each channel's order. */
export function listenForMessages(
  session: Session,
  host: Pick<Host, "receive" | "edited" | "deleted" | "placeDeleted">,
): void {
  const { client, log } = session;
  const waiting = new Map<string, Promise<void>>();
  // A session that is resumed replays what it missed, and only then says so.
  const replaying = new Set<number>();
  client.on(Events.ShardReconnecting, (shard) => replaying.add(shard));
  for (const caughtUp of [GatewayDispatchEvents.Resumed, GatewayDispatchEvents.Ready])
    client.ws.on(caughtUp, (_: unknown, shard: number) => replaying.delete(shard));

  function lacksChannel(event: MessageEvent): boolean {
    return event.guild_id !== undefined && !cachedChannel(client, event.channel_id);
  }

  async function fetchChannel(event: MessageEvent): Promise<void> {
    if (!lacksChannel(event)) return;
    await client.channels
      .fetch(event.channel_id)
      .catch((err: unknown) => log.warn({ err, channel: event.channel_id }, "Could not look up a channel"));
  }

  function inOrder(channel: string, lookUps: Promise<void>[], hand: () => Promise<void>): void {
    const handNow = (): void =>
      void hand().catch((err: unknown) => log.error({ err, channel }, "A message could not be accepted"));
    const earlier = waiting.get(channel);
    if (!earlier && lookUps.length === 0) {
      handNow();
      return;
    }
    const handed = Promise.all([earlier, ...lookUps]).then(() => {
      if (waiting.get(channel) === handed) waiting.delete(channel);
      handNow();
    });
    waiting.set(channel, handed);
  }

  function take(event: MessageEvent, shard: number, hand: (message: Incoming) => Promise<void>): void {
    // An update may be partial: the id, and a link's preview.
    if (!event.author || !isFromPerson(event)) return;
    const backlog = replaying.has(shard);
    if (!backlog && event.member)
      session.freshRoles.set(`${event.guild_id}:${event.author.id}`, event.member.roles);
    const isWhole = !lacksChannel(event) && !lacksReference(event);
    const lookUps = isWhole ? [] : [fetchChannel(event), fetchReference(session, event)];
    inOrder(event.channel_id, lookUps, async () => {
      const place = placeOf(client, event.channel_id, event.guild_id);
      const incoming = toIncoming(session, event, place, event.member);
      if (incoming) await hand({ ...incoming, backlog, parentsUnknown: lacksChannel(event) });
    });
  }

  function takeDeletion({ channel_id, guild_id, ids }: GatewayMessageDeleteBulkDispatchData): void {
    inOrder(channel_id, [], async () => host.deleted(placeOf(client, channel_id, guild_id), ids));
  }

  function takePlaceDeletion({ id, type, guild_id, parent_id }: PlaceEvent): void {
    // The channels in a category outlive it.
    if (guild_id === undefined || type === ChannelType.GuildCategory) return;
    const place = placeOf(client, id, guild_id, parent_id);
    inOrder(id, [], async () => host.placeDeleted(place));
  }

  // Raw events come before discord.js builds its objects, and need no cached channel, member or message.
  client.ws.on(GatewayDispatchEvents.MessageCreate, (event: MessageEvent, shard: number) =>
    take(event, shard, (message) => host.receive(message)),
  );
  client.ws.on(GatewayDispatchEvents.MessageUpdate, (event: MessageEvent, shard: number) =>
    take(event, shard, (message) => host.edited(message)),
  );
  client.ws.on(GatewayDispatchEvents.MessageDelete, (event: GatewayMessageDeleteDispatchData) =>
    takeDeletion({ ...event, ids: [event.id] }),
  );
  client.ws.on(GatewayDispatchEvents.MessageDeleteBulk, takeDeletion);
  client.ws.on(GatewayDispatchEvents.ThreadDelete, takePlaceDeletion);
  client.ws.on(GatewayDispatchEvents.ChannelDelete, takePlaceDeletion);
}
