import { conversationKey, type Member, memberKey, type Place, serverKey } from "../base/place.js";
import type { Incoming } from "../platforms/message.js";
import type { Tables } from "../store/store.js";
import type { ChannelSettings } from "../store/tables/records.js";
import type { TraceMode } from "../turn/turn.js";
import type { Services } from "./bot.js";

export const MAX_PERSONA_LENGTH = 4000;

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

/** What a member has asked to see of their own answers here, or in the channel that this thread lies in. */
export async function ownTraceIn(
  { members, servers }: Pick<Tables, "members" | "servers">,
  place: Place,
  member: Member,
): Promise<TraceMode> {
  const server = serverKey(place);
  if (server === undefined) return "off";
  const { traces = {} } = await members.get(memberKey(place, member));
  const channels = [place.channel, ...place.parents.slice(0, 1)];
  const mode =
    channels.map((channel) => traces[conversationKey({ ...place, channel })]).find(Boolean) ?? "off";
  return mode === "off" || (await servers.get(server)).traceIsRestricted ? "off" : mode;
}

/** The settings for one member's turn, whose trace is the channel's or their own, whichever shows more. */
export async function settingsFor(
  tables: Pick<Tables, "channels" | "members" | "servers">,
  { place, member }: { place: Place; member: Member },
): Promise<SettingsInForce> {
  const [channel, own] = await Promise.all([settingsIn(tables, place), ownTraceIn(tables, place, member)]);
  return own === "off" || channel.trace === "full" ? channel : { ...channel, trace: own };
}

/** The same, with the server's persona where the channel has none. */
export async function settingsOfTurn(
  { store, access }: Pick<Services, "store" | "access">,
  request: { place: Place; member: Member },
): Promise<SettingsInForce> {
  const [settings, policy] = await Promise.all([
    settingsFor(store, request),
    access.policies.of(request.place),
  ]);
  return { ...settings, persona: settings.persona ?? policy.persona };
}

/** Whether this is the first message of a post, in a forum where each new post is answered. */
export async function isPostToAnswer(tables: Pick<Tables, "channels">, message: Incoming): Promise<boolean> {
  if (!message.opensPost) return false;
  const { answerPostsSince } = await ofParent(tables, message.place);
  return answerPostsSince !== undefined && (!message.backlog || message.sentAt >= answerPostsSince);
}
