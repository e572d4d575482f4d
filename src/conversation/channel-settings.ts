import { conversationKey, type Place } from "../base/place.js";
import type { Incoming } from "../platforms/message.js";
import type { Tables } from "../store/store.js";
import type { ChannelSettings } from "../store/tables/records.js";
import type { TraceMode } from "../turn/turn.js";

export type SettingsInForce = ChannelSettings & { trace: TraceMode };

async function ofParent({ channels }: Pick<Tables, "channels">, place: Place): Promise<ChannelSettings> {
  const [channel] = place.parents;
  return channel === undefined ? {} : channels.get(conversationKey({ ...place, channel }));
}

/** A thread takes its channel's persona, model and trace unless it has its own. The rest does not spread. */
export async function settingsIn(tables: Pick<Tables, "channels">, place: Place): Promise<SettingsInForce> {
  const [own, parent] = await Promise.all([
    tables.channels.get(conversationKey(place)),
    ofParent(tables, place),
  ]);
  return {
    ...own,
    persona: own.persona ?? parent.persona,
    model: own.model ?? parent.model,
    trace: own.trace ?? parent.trace ?? "off",
  };
}

/** Whether this is the first message of a post, in a forum where each new post is answered. */
export async function isPostToAnswer(tables: Pick<Tables, "channels">, message: Incoming): Promise<boolean> {
  if (!message.opensPost) return false;
  const { answerPostsSince } = await ofParent(tables, message.place);
  return answerPostsSince !== undefined && (!message.backlog || message.sentAt >= answerPostsSince);
}
