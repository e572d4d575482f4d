import type { APIApplication, APIGatewayBotInfo, APIInteraction } from "discord.js";
import { LRUCache } from "lru-cache";
import { SetupError } from "../../base/errors.js";
import { abortable, sleep } from "../../base/flow/async.js";
import type { Share } from "../../base/place.js";
import { MINUTE, SECOND } from "../../base/time/clock.js";
import { Connection, type ConnectionSteps } from "../connection.js";
import { downloadFrom } from "../download.js";
import type { AdapterContext, Host, Platform, PlatformLimits } from "../platform.js";
import { Api, type Credentials, ownUrl, standaloneApi } from "./api.js";
import { channelsNamedIn, conversationsIn } from "./channels.js";
import { registerCommands } from "./commands.js";
import { Gateway } from "./gateway.js";
import { messagesSince, recentMessages, starterOf } from "./history.js";
import { listenForMessages } from "./inbox.js";
import { handleInteraction } from "./interactions.js";
import { GatewayDispatchEvents, messageLink, Routes } from "./library.js";
import { fetchMembership, fetchParents, isManager, isMember, isModerator, mayPingRole } from "./look-up.js";
import { MESSAGE_LENGTH } from "./outgoing.js";
import { forumOf, PLATFORM, threadsSince } from "./places.js";
import { edit, openDirectChat, remove, send, tell } from "./sender.js";
import { listServers, ownersOf, reportServers } from "./servers.js";
import { FRESH_ROLES, Nicknames, type Session } from "./session.js";
import { badTokenError, hasMessageContent, inviteUrl, startError } from "./setup.js";
import { discordTexts } from "./setup-texts.js";
import { leastSightOf, sightOf } from "./sight.js";
import { HOW_TO_HEAR } from "./texts.js";
import { sentSince, Webhooks } from "./webhooks.js";

export interface DiscordOptions extends Credentials, AdapterContext {
  shardIds?: readonly number[] | undefined;
  shardCount?: number | undefined;
}

const WRITE_WINDOWS = [{ writes: 5, ms: 5 * SECOND }];

const LIMITS: PlatformLimits = {
  messageLength: MESSAGE_LENGTH,
  messagesPerAnswer: 8,
  requestsPerSecond: 50,
  writeWindows: () => WRITE_WINDOWS,
  drafts: true,
  buttons: true,
  spoilers: true,
  files: "attached",
  typingLastsMs: 10 * SECOND,
};

type Connected = Session & { host: Host; gateway: Gateway; webhooks: Webhooks; shardIds: Share["shardIds"] };

function chooseShare({ shardIds, shardCount }: DiscordOptions, recommended: number): Share {
  const count = shardCount ?? recommended;
  const ids = shardIds ? [...new Set(shardIds)] : Array.from({ length: count }, (_, id) => id);
  if (ids.length === 0 || ids.some((id) => id >= count)) {
    throw new SetupError(discordTexts().noSuchShard(count - 1));
  }
  return { platform: PLATFORM, shardIds: ids, shardCount: count };
}

function checkLoginsLeft({ session_start_limit: limit }: APIGatewayBotInfo, share: Share): void {
  if (limit.remaining >= share.shardIds.length) return;
  throw new SetupError(discordTexts().noLoginsLeft(Math.ceil(limit.reset_after / MINUTE)));
}

/**
 * Something that restarts a failing bot, as a container does, would use up the day's logins, and Discord
 * would then reset the token. Once half are gone, the rest are spread over the time until they are renewed.
 */
function loginPauseMs({ session_start_limit: limit }: APIGatewayBotInfo, share: Share): number {
  if (limit.remaining >= limit.total / 2) return 0;
  return Math.ceil(limit.reset_after / Math.floor(limit.remaining / share.shardIds.length));
}

export function createDiscordPlatform(options: DiscordOptions): Platform {
  const { log, announce } = options;
  /** Asked for by `share`, and used up by the `start` that follows. */
  let facts: Promise<[APIApplication, APIGatewayBotInfo]> | undefined;
  // Fixed once known: the caller holds locks for these shards.
  let share: Share | undefined;
  let readsContent = false;
  /** Discord's time when `performance.now()` was zero. */
  let clockOrigin: number | undefined;

  function fetchFacts(): Promise<[APIApplication, APIGatewayBotInfo]> {
    const api = standaloneApi(options);
    api.rest.once("response", (_request, { headers }) => {
      clockOrigin = Date.parse(headers.get("date") ?? "") - performance.now() || undefined;
    });
    return Promise.all([
      api.get<APIApplication>(Routes.currentApplication()),
      api.get<APIGatewayBotInfo>(Routes.gatewayBot()),
    ]).catch((error: unknown) => {
      api.close();
      facts = undefined;
      throw startError(error);
    });
  }

  async function openSession(host: Host, stopped: AbortSignal): Promise<Connected> {
    const asking = facts ?? fetchFacts();
    facts = undefined;
    const [application, gatewayInfo] = await abortable(asking, stopped);
    share ??= chooseShare(options, gatewayInfo.shards);
    checkLoginsLeft(gatewayInfo, share);
    const waitMs = loginPauseMs(gatewayInfo, share);
    if (waitMs > 0) {
      const loginsLeft = gatewayInfo.session_start_limit.remaining;
      log.warn({ loginsLeft, waitMs }, "Waiting to log in, as something keeps restarting the bot");
      await sleep(waitMs, stopped);
    }
    readsContent = hasMessageContent(application);
    announce(discordTexts().invite(inviteUrl(application.id)));

    const gateway = new Gateway(options, share, readsContent, stopped);
    const { client } = gateway;
    const session: Session = {
      client,
      api: new Api(client.rest.setToken(options.token), () => gateway.fail(badTokenError())),
      log,
      applicationId: application.id,
      botId: application.bot?.id ?? application.id,
      readsContent,
      nicknames: new Nicknames(),
      freshRoles: new LRUCache(FRESH_ROLES),
      now: () => Math.max(Date.now(), (clockOrigin ?? 0) + performance.now()),
    };
    const once = standaloneApi(options, { retries: 0 });
    for (const api of [session.api, once]) stopped.addEventListener("abort", () => api.close());
    const webhooks = new Webhooks(session, once);
    listenForMessages(session, host);
    client.ws.on(GatewayDispatchEvents.InteractionCreate, (event: APIInteraction) => {
      void handleInteraction(session, event, host);
    });
    client.ws.on(GatewayDispatchEvents.WebhooksUpdate, ({ channel_id }: { channel_id: string }) =>
      webhooks.forget(channel_id),
    );
    return { ...session, host, gateway, webhooks, shardIds: share.shardIds };
  }

  const steps: ConnectionSteps<Connected> = {
    service: "Discord",
    open: openSession,
    listen: ({ gateway, host }, onConnected) => gateway.run(onConnected, () => host.reconnected()),
    isConnected: ({ gateway }) => gateway.connected,
    onStarted(session): void {
      const { client, host, shardIds } = session;
      reportServers(session, host);
      log.info({ shards: shardIds, servers: client.guilds.cache.size, readsContent }, "Connected to Discord");
      if (shardIds.includes(0)) void registerCommands(session, host.commands);
    },
  };
  const connection = new Connection(PLATFORM, steps);

  return {
    name: PLATFORM,
    limits: LIMITS,
    ...connection.lifecycle,
    async share(): Promise<Share> {
      if (share) return share;
      facts ??= fetchFacts();
      const [, { shards }] = await facts;
      share = chooseShare(options, shards);
      return share;
    },

    send: async (place, message, once) => send(connection.session, place, message, once),
    edit: async (place, id, message) => edit(connection.session, place, id, message),
    delete: async (place, id) => remove(connection.session, place, id),
    sentSince: async (place, since) => sentSince(connection.session, place, since),
    aliases: {
      send: async (place, name, message, once) =>
        connection.session.webhooks.send(place, name, message, once),
      edit: async (place, id, message) => connection.session.webhooks.edit(place, id, message),
      delete: async (place, id) => connection.session.webhooks.delete(place, id),
    },
    linkTo: ({ ref }) => ref,
    showTyping: async (place) => connection.session.api.post(Routes.channelTyping(place.channel)),
    directPlace: async (memberId) => openDirectChat(connection.session.api, memberId),
    tell: (memberId, text) => tell(options, memberId, text),
    download: (file, signal) => downloadFrom(ownUrl, options, file.ref, signal),
    formatTime: (epochMs: number): string => {
      const seconds = Math.floor(epochMs / SECOND);
      return `<t:${seconds}:F> (<t:${seconds}:R>)`;
    },

    hasMessageMenus: true,
    howToHear: HOW_TO_HEAR,
    hearsEverything: (place) => place.server === undefined || readsContent,
    isMember: async (server, id) => isMember(connection.session, server, id),
    isModerator: async (place, id) => isModerator(connection.session, place, id),
    mayPingRole: async (place, role) => mayPingRole(connection.session, place, role),
    isManager: async (server, id) => isManager(connection.session, server, id),
    owners: () => ownersOf(options),
    listServers: async () => listServers(connection.session),
    servers: () => [...connection.session.client.guilds.cache.keys()],
    parentsOf: async (place) => fetchParents(connection.session, place),
    rolesOf: async ({ server }, { id }) =>
      server === undefined ? [] : (await fetchMembership(connection.session, server, id))?.roles,
    messagesSince: async (...args) => messagesSince(connection.session, ...args),
    threadsSince: (since) => (connection.current ? threadsSince(connection.current.client, since) : []),
    serviceTime: () => (clockOrigin === undefined ? undefined : clockOrigin + performance.now()),
    recentMessages: async (place, count, span) => recentMessages(connection.session, place, count, span),
    channelsNamedIn: async (text, from) => channelsNamedIn(connection.session, text, from),
    conversationsIn: async (place, since, most) => conversationsIn(connection.session, place, since, most),
    sightOf: async (place, member, isThere) => sightOf(connection.session, place, member, isThere),
    leastSightOf: (place, from) =>
      connection.current ? leastSightOf(connection.current.client, place, from) : "none",
    starterOf: async (place) => starterOf(connection.session, place),
    linkToMessage: ({ server = "@me", channel }, id) => messageLink(channel, id, server),
    forumOf: (place) => connection.current && forumOf(connection.current.client, place),
  };
}
