import type { APIApplication, APIGatewayBotInfo, APIInteraction } from "discord.js";
import { SetupError } from "../../base/errors.js";
import type { Share } from "../../base/place.js";
import { MINUTE, SECOND } from "../../base/time/clock.js";
import {
  type AdapterContext,
  DeliveryError,
  type Host,
  type Platform,
  type PlatformLimits,
} from "../platform.js";
import { Api, type Credentials, download, restOptions, standaloneApi } from "./api.js";
import { channelsNamedIn, conversationsIn } from "./channels.js";
import { registerCommands } from "./commands.js";
import { Gateway } from "./gateway.js";
import { messagesSince, recentMessages, starterOf } from "./history.js";
import { listenForMessages } from "./inbox.js";
import { handleInteraction } from "./interactions.js";
import { GatewayDispatchEvents, Routes } from "./library.js";
import { fetchMembership, fetchParents, isManager, isMember, isModerator, mayPingRole } from "./look-up.js";
import { MESSAGE_LENGTH } from "./outgoing.js";
import { forumOf, PLATFORM, threadsSince } from "./places.js";
import { edit, openDirectChat, remove, send, tell } from "./sender.js";
import { listServers, ownersOf, reportServers } from "./servers.js";
import { FreshRoles, Nicknames, type Session } from "./session.js";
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

/** Everything that `stop` throws away. */
interface Link {
  gateway: Gateway;
  api: Api;
  facts: Promise<[APIApplication, APIGatewayBotInfo]>;
  /** For requests that must not be repeated. */
  once: Api;
  session?: Session;
  webhooks?: Webhooks;
  fail?: (error: Error) => void;
  stopProxying?: (() => void) | undefined;
}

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
  const { token, network, log, announce } = options;
  let link: Link | undefined;
  // Fixed once known: the caller holds locks for these shards.
  let share: Share | undefined;
  let readsContent = false;
  /** Discord's time when `performance.now()` was zero. */
  let clockOrigin: number | undefined;

  function openLink(): Link {
    const gateway = new Gateway(restOptions(options), log);
    const api = new Api(gateway.client.rest.setToken(token), () => opened.fail?.(badTokenError()));
    gateway.client.rest.once("response", (_request, { headers }) => {
      clockOrigin = Date.parse(headers.get("date") ?? "") - performance.now() || undefined;
    });
    const facts = Promise.all([
      api.get<APIApplication>(Routes.currentApplication()),
      api.get<APIGatewayBotInfo>(Routes.gatewayBot()),
    ]).catch((error: unknown) => Promise.reject(startError(error)));
    const opened: Link = { gateway, api, once: standaloneApi(options, { retries: 0 }), facts };
    return opened;
  }

  async function close(closing: Link): Promise<void> {
    if (link !== closing) return;
    link = undefined;
    closing.api.close();
    closing.once.close();
    closing.gateway.client.ws.removeAllListeners();
    closing.stopProxying?.();
    await closing.gateway.close();
  }

  /** A link that has failed is never used again. */
  async function withLink<T>(use: (current: Link) => Promise<T>): Promise<T> {
    link ??= openLink();
    const current = link;
    try {
      return await use(current);
    } catch (error) {
      await close(current);
      throw error;
    }
  }

  async function connect(current: Link, host: Host): Promise<void> {
    const { gateway, api } = current;
    const { client } = gateway;
    const [application, gatewayInfo] = await current.facts;
    if (link !== current) throw new Error("Stopped while connecting to Discord");
    share ??= chooseShare(options, gatewayInfo.shards);
    checkLoginsLeft(gatewayInfo, share);
    const waitMs = loginPauseMs(gatewayInfo, share);
    if (waitMs > 0) {
      const loginsLeft = gatewayInfo.session_start_limit.remaining;
      log.warn({ loginsLeft, waitMs }, "Waiting to log in, as something keeps restarting the bot");
      await gateway.pause(waitMs);
    }
    readsContent = hasMessageContent(application);
    announce(discordTexts().invite(inviteUrl(application.id)));

    const botId = application.bot?.id ?? application.id;
    const session: Session = {
      client,
      api,
      log,
      applicationId: application.id,
      botId,
      readsContent,
      nicknames: new Nicknames(),
      freshRoles: new FreshRoles(),
      now: () => Math.max(Date.now(), (clockOrigin ?? 0) + performance.now()),
    };
    listenForMessages(session, host);
    client.ws.on(GatewayDispatchEvents.InteractionCreate, (event: APIInteraction) => {
      void handleInteraction(session, event, host);
    });
    current.session = session;
    current.webhooks = new Webhooks(session, current.once);
    client.ws.on(GatewayDispatchEvents.WebhooksUpdate, ({ channel_id }: { channel_id: string }) =>
      current.webhooks?.forget(channel_id),
    );
    current.stopProxying = network.proxyWebSockets?.();

    const failed = (error: Error): void => {
      if (link !== current) return;
      void close(current);
      host.failed(error);
    };
    await gateway.open(token, share, readsContent, { reconnected: () => host.reconnected(), failed });
    current.fail = failed;
    reportServers(session, host);
    log.info(
      { shards: share.shardIds, servers: client.guilds.cache.size, readsContent },
      "Connected to Discord",
    );
    if (share.shardIds.includes(0)) void registerCommands(session, host.commands);
  }

  function session(): Session {
    if (!link?.session) throw new DeliveryError("unavailable");
    return link.session;
  }

  function webhooks(): Webhooks {
    if (!link?.webhooks) throw new DeliveryError("unavailable");
    return link.webhooks;
  }

  return {
    name: PLATFORM,
    limits: LIMITS,
    share: async (): Promise<Share> => {
      share ??= await withLink(async ({ facts }) => chooseShare(options, (await facts)[1].shards));
      return share;
    },
    start: (host) => withLink((current) => connect(current, host)),
    stop: async () => link && close(link),
    isConnected: () => link?.gateway.connected ?? false,

    send: async (place, message, once) => send(session(), place, message, once),
    edit: async (place, id, message) => edit(session(), place, id, message),
    delete: async (place, id) => remove(session(), place, id),
    sentSince: async (place, since) => sentSince(session(), place, since),
    aliases: {
      send: async (place, name, message, once) => webhooks().send(place, name, message, once),
      edit: async (place, id, message) => webhooks().edit(place, id, message),
      delete: async (place, id) => webhooks().delete(place, id),
    },
    linkTo: ({ ref }) => ref,
    showTyping: async (place) => session().api.post(Routes.channelTyping(place.channel)),
    directPlace: async (memberId) => openDirectChat(session().api, memberId),
    tell: (memberId, text) => tell(options, memberId, text),
    download: (file, signal) => download(options, file.ref, signal),
    formatTime: (epochMs: number): string => {
      const seconds = Math.floor(epochMs / SECOND);
      return `<t:${seconds}:F> (<t:${seconds}:R>)`;
    },

    hasMessageMenus: true,
    howToHear: HOW_TO_HEAR,
    hearsEverything: (place) => place.server === undefined || readsContent,
    isMember: async (server, id) => isMember(session(), server, id),
    isModerator: async (place, id) => isModerator(session(), place, id),
    mayPingRole: async (place, role) => mayPingRole(session(), place, role),
    isManager: async (server, id) => isManager(session(), server, id),
    owners: () => ownersOf(options),
    listServers: async () => listServers(session()),
    servers: () => [...session().client.guilds.cache.keys()],
    parentsOf: async (place) => fetchParents(session(), place),
    rolesOf: async ({ server }, { id }) =>
      server === undefined ? [] : (await fetchMembership(session(), server, id))?.roles,
    messagesSince: async (...args) => messagesSince(session(), ...args),
    threadsSince: (since) => (link ? threadsSince(link.gateway.client, since) : []),
    serviceTime: () => (clockOrigin === undefined ? undefined : clockOrigin + performance.now()),
    recentMessages: async (place, count, span) => recentMessages(session(), place, count, span),
    channelsNamedIn: async (text, from) => channelsNamedIn(session(), text, from),
    conversationsIn: async (place, since, most) => conversationsIn(session(), place, since, most),
    sightOf: async (place, member, isThere) => sightOf(session(), place, member, isThere),
    leastSightOf: (place, from) => (link ? leastSightOf(link.gateway.client, place, from) : "none"),
    starterOf: async (place) => starterOf(session(), place),
    linkToMessage: ({ server = "@me", channel }, id) =>
      `https://discord.com/channels/${server}/${channel}/${id}`,
    forumOf: (place) => link && forumOf(link.gateway.client, place),
  };
}
