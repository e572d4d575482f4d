import {
  type APIMessage,
  Events,
  GatewayDispatchEvents,
  type GatewayMessageCreateDispatchData,
  MessageType,
  Routes,
} from "discord.js";
import type { Host } from "../platform.js";
import { isFromPerson, toIncoming } from "./incoming.js";
import { cachedChannel, placeOf } from "./places.js";
import type { Session } from "./session.js";

type MessageEvent = GatewayMessageCreateDispatchData;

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

/** Returns the listener that hands messages to the host: at once if it can, and in each channel's order. */
export function createInbox(
  session: Session,
  host: Pick<Host, "receive">,
): (event: MessageEvent, shard: number) => void {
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

  async function hand(event: MessageEvent, backlog: boolean): Promise<void> {
    try {
      const place = placeOf(client, event.channel_id, event.guild_id);
      const incoming = toIncoming(session, event, place, event.member);
      if (incoming) await host.receive({ ...incoming, backlog, parentsUnknown: lacksChannel(event) });
    } catch (err) {
      log.error({ err, channel: event.channel_id, message: event.id }, "A message could not be accepted");
    }
  }

  return (event, shard) => {
    if (!isFromPerson(event)) return;
    const backlog = replaying.has(shard);
    const channel = event.channel_id;
    const earlier = waiting.get(channel);
    if (!earlier && !lacksChannel(event) && !lacksReference(event)) return void hand(event, backlog);

    const handed = Promise.all([earlier, fetchChannel(event), fetchReference(session, event)]).then(() => {
      if (waiting.get(channel) === handed) waiting.delete(channel);
      void hand(event, backlog);
    });
    waiting.set(channel, handed);
  };
}
