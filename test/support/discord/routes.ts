// The REST routes that a chatbot uses.
import type { Gateway } from "./gateway.js";
import type { Callback, Interactions } from "./interactions.js";
import { channelJson, guildJson, memberJson, messageJson, userJson } from "./payloads.js";
import { type Command, checkCommands, demand, type MessageBody, Refusal, write } from "./rules.js";
import { createWebhooks } from "./webhooks.js";
import { type Channel, isThread, type Message, may, type StoredFile, type World } from "./world.js";

export interface Call {
  /** The path's variable parts. */
  ids: [string, string, string];
  query: URLSearchParams;
  body: unknown;
  uploads: StoredFile[];
}

/** As if it was archived right after its last message. */
function archivedAt({ messages, createdAt }: Channel) {
  return messages.at(-1)?.sentAt ?? createdAt;
}

function listedThreadJson(thread: Channel) {
  const json = channelJson(thread) as { thread_metadata: object };
  const archive_timestamp = new Date(archivedAt(thread)).toISOString();
  return {
    ...json,
    last_message_id: thread.messages.at(-1)?.id ?? null,
    thread_metadata: { ...json.thread_metadata, archive_timestamp },
  };
}

export class Routes {
  commands: Command[] = [];
  /** The bot's messages that match are refused. */
  autoMod: RegExp | undefined;
  /** Called after each send and edit of the bot's. */
  onWrite: (message: Message) => void = () => {};
  private readonly nonces = new Map<string, Message>();
  private readonly world: World;
  private readonly gateway: Gateway;
  readonly table: Record<string, (call: Call) => unknown>;

  constructor(world: World, gateway: Gateway, interactions: Interactions) {
    this.world = world;
    this.gateway = gateway;
    const webhooks = createWebhooks(world, gateway, (message) => this.onWrite(message));
    const application = () => ({
      id: world.bot.id,
      name: world.bot.name,
      bot: userJson(world.bot),
      bot_public: true,
      owner: userJson(world.team ? world.teamAccount : world.operator),
      team: world.team && {
        id: world.teamAccount.id,
        members: world.team.map(({ user, role = "developer", isInvited }) => ({
          user: userJson(user),
          role,
          membership_state: isInvited ? 1 : 2,
        })),
      },
      flags: world.options.messageContent ? 1 << 19 : 0,
    });
    this.table = {
      "GET /gateway/bot": () => ({
        url: gateway.url,
        shards: world.options.shards,
        session_start_limit: {
          total: 1000,
          remaining: world.options.loginsRemaining,
          reset_after: world.options.loginsRenewedInMs,
          max_concurrency: 16,
        },
      }),
      "GET /applications/@me": application,
      "GET /oauth2/applications/@me": application,
      "GET /applications/*/commands": () => this.commands,
      "PUT /applications/*/commands": ({ ids, body }) => {
        if (ids[0] !== world.bot.id) throw new Refusal(404, 10002, "Unknown Application", true);
        checkCommands(body as Command[]);
        const hasEntryPoint = (commands: Command[]) => commands.some(({ type }) => type === 4);
        if (hasEntryPoint(this.commands) && !hasEntryPoint(body as Command[]))
          throw new Refusal(400, 50240, "You cannot remove this app's Entry Point command in a bulk update");
        this.commands = body as Command[];
        return this.commands;
      },
      "GET /users/@me": () => userJson(world.bot),
      "GET /users/@me/guilds": ({ query }) =>
        [...world.guilds.values()]
          .filter(({ id }) => BigInt(id) > BigInt(query.get("after") ?? 0))
          .slice(0, Math.min(200, Number(query.get("limit") ?? 200)))
          .map((guild) => ({
            id: guild.id,
            name: guild.name,
            permissions: String(guild.everyone.permissions | guild.botRole.permissions),
          })),
      "POST /users/@me/channels": ({ body }) => {
        const user = world.users.get((body as { recipient_id: string }).recipient_id);
        if (!user) throw new Refusal(400, 50033, "Invalid Recipient(s)");
        return channelJson(world.dm(user));
      },
      "GET /guilds/*": ({ ids }) => guildJson(this.guild(ids[0])),
      "GET /guilds/*/members/*": ({ ids }) => {
        const [guild, user] = [this.guild(ids[0]), world.users.get(ids[1])];
        if (!user || guild.members.get(user.id)?.left) throw new Refusal(404, 10007, "Unknown Member");
        return { ...memberJson(guild, user), user: userJson(user) };
      },
      "GET /guilds/*/threads/active": ({ ids }) => ({
        threads: [...this.guild(ids[0]).channels]
          .filter((one) => isThread(one) && !one.archived && may(world.bot, one, "ViewChannel"))
          .map(listedThreadJson),
        members: [],
      }),
      "GET /channels/*/threads/archived/public": (call) => this.archivedThreads(call),
      "GET /channels/*": ({ ids }) => channelJson(this.channel(ids[0])),
      "GET /channels/*/thread-members/*": ({ ids: [id, userId] }) => {
        const joined = this.channel(id).threadMembers.some((user) => user.id === userId);
        if (!joined) throw new Refusal(404, 10007, "Unknown Member");
        return { id, user_id: userId, flags: 0, join_timestamp: new Date().toISOString() };
      },
      "POST /channels/*/typing": ({ ids }) => void this.writable(ids[0]).typingAt.push(Date.now()),
      "GET /channels/*/messages": (call) => this.history(call),
      "GET /channels/*/messages/*": ({ ids }) => {
        const channel = this.channel(ids[0]);
        if (!may(world.bot, channel, "ReadMessageHistory")) throw new Refusal(403, 50001, "Missing Access");
        return this.json(this.message(channel, ids[1]));
      },
      "POST /channels/*/messages": (call) => this.send(call),
      "PATCH /channels/*/messages/*": (call) => this.edit(call),
      "POST /interactions/*/*/callback": ({ ids, body, uploads }) =>
        interactions.acknowledge(ids[1], body as Callback, uploads),
      "DELETE /channels/*/messages/*": ({ ids }) => {
        const message = this.message(this.channel(ids[0]), ids[1]);
        if (message.author !== world.bot && !may(world.bot, message.channel, "ManageMessages"))
          throw new Refusal(403, 50013, "Missing Permissions");
        this.remove(message);
      },
      "GET /channels/*/webhooks": ({ ids }) => webhooks.list(this.channel(ids[0])),
      "POST /channels/*/webhooks": ({ ids, body }) => webhooks.create(this.channel(ids[0]), body as object),
      "POST /webhooks/*/*": (call) =>
        call.ids[0] === world.bot.id
          ? interactions.followUp(call.ids[1], call.body as MessageBody, call.uploads)
          : webhooks.execute(call),
      "PATCH /webhooks/*/*/messages/@original": ({ ids, body, uploads }) =>
        interactions.editOriginal(ids[1], body as MessageBody, uploads),
      "DELETE /webhooks/*/*/messages/@original": ({ ids }) => interactions.deleteOriginal(ids[1]),
      "PATCH /webhooks/*/*/messages/*": webhooks.edit,
      "DELETE /webhooks/*/*/messages/*": (call) => this.remove(webhooks.own(call)),
    };
  }

  private json(message: Message) {
    return messageJson(this.world, message, { content: this.world.options.messageContent });
  }

  private remove(message: Message) {
    const { id, channel } = message;
    this.world.remove(message);
    this.gateway.dispatch(channel.guild, "MESSAGE_DELETE", {
      id,
      channel_id: channel.id,
      guild_id: channel.guild?.id,
    });
  }

  private guild(id: string) {
    const guild = this.world.guilds.get(id);
    if (!guild) throw new Refusal(404, 10004, "Unknown Guild");
    return guild;
  }

  private channel(id: string) {
    const channel = this.world.channels.get(id);
    if (!channel) throw new Refusal(404, 10003, "Unknown Channel");
    if (!may(this.world.bot, channel, "ViewChannel")) throw new Refusal(403, 50001, "Missing Access");
    return channel;
  }

  private message(channel: Channel, id: string) {
    const message = channel.messages.findLast((candidate) => candidate.id === id);
    if (!message) throw new Refusal(404, 10008, "Unknown Message");
    return message;
  }

  private writable(id: string) {
    const channel = this.channel(id);
    if (channel.type === "forum" || channel.type === "category")
      throw new Refusal(400, 50008, "Not a text channel");
    if (channel.recipient?.closedDms) throw new Refusal(403, 50007, "Cannot send messages to this user");
    if (channel.locked) throw new Refusal(403, 160005, "Thread is locked");
    if (!may(this.world.bot, channel, isThread(channel) ? "SendMessagesInThreads" : "SendMessages")) {
      throw new Refusal(403, 50013, "Missing Permissions");
    }
    return channel;
  }

  private screen(channel: Channel, { body, uploads }: Call) {
    if (uploads.length > 0 && !may(this.world.bot, channel, "AttachFiles")) {
      throw new Refusal(403, 50013, "Missing Permissions");
    }
    if (channel.guild && this.autoMod?.test((body as MessageBody).content ?? "")) {
      throw new Refusal(400, 200000, "Message was blocked by automatic moderation");
    }
  }

  private archivedThreads({ ids, query }: Call) {
    const channel = this.channel(ids[0]);
    const limit = Number(query.get("limit") ?? 50);
    const before = query.has("before") ? Date.parse(query.get("before") ?? "") : Infinity;
    demand(Number.isInteger(limit) && limit >= 2 && limit <= 100, "limit must be 2 to 100");
    demand(!Number.isNaN(before), "before is not a timestamp");
    demand(channel.type === "text" || channel.type === "forum", "this type of channel has no threads");
    if (!may(this.world.bot, channel, "ReadMessageHistory")) throw new Refusal(403, 50001, "Missing Access");
    const threads = [...this.world.channels.values()]
      .filter((one) => one.parent === channel && one.type === "thread" && one.archived)
      .filter((one) => archivedAt(one) < before)
      .sort((a, b) => archivedAt(b) - archivedAt(a));
    return {
      threads: threads.slice(0, limit).map(listedThreadJson),
      members: [],
      has_more: threads.length > limit,
    };
  }

  private history({ ids, query }: Call) {
    const channel = this.channel(ids[0]);
    demand(channel.type !== "forum", "a forum has no messages of its own");
    const limit = Number(query.get("limit") ?? 50);
    const [after, before] = [query.get("after"), query.get("before")];
    demand(Number.isInteger(limit) && limit >= 1 && limit <= 100, "limit must be 1 to 100");
    demand(/^\d+$/.test(after ?? before ?? "0"), "not a snowflake");
    if (!may(this.world.bot, channel, "ReadMessageHistory")) return [];
    const page = after
      ? channel.messages.filter(({ id }) => BigInt(id) > BigInt(after)).slice(0, limit)
      : channel.messages.filter(({ id }) => !before || BigInt(id) < BigInt(before)).slice(-limit);
    return page.reverse().map((message) => this.json(message));
  }

  private send(call: Call) {
    const { world } = this;
    const body = call.body as MessageBody;
    const channel = this.writable(call.ids[0]);
    this.screen(channel, call);
    const earlier = body.enforce_nonce ? this.nonces.get(String(body.nonce)) : undefined;
    if (earlier && Date.now() - earlier.sentAt < world.options.nonceWindowMs) return this.json(earlier);

    const reference = body.message_reference;
    if (reference && !may(world.bot, channel, "ReadMessageHistory")) {
      throw new Refusal(400, 160002, "Cannot reply without permission to read message history");
    }
    demand(/^\d+$/.test(reference?.message_id ?? "0"), "message_reference is not a snowflake");
    const replyTo = reference && channel.messages.findLast(({ id }) => id === reference.message_id);
    demand(!reference || replyTo || reference.fail_if_not_exists === false, "unknown message_reference");
    const message = world.newMessage(channel, world.bot, { replyTo });
    write(message, body, call.uploads);
    if (body.nonce) this.nonces.set(String(body.nonce), message);
    channel.archived = false;
    world.store(message);
    this.gateway.dispatchMessage(message);
    this.onWrite(message);
    return this.json(message);
  }

  private edit(call: Call) {
    const channel = this.channel(call.ids[0]);
    const message = this.message(channel, call.ids[1]);
    if (message.author !== this.world.bot) throw new Refusal(403, 50005, "Not the bot's message", true);
    if (channel.locked) throw new Refusal(403, 160005, "Thread is locked");
    if (channel.archived) throw new Refusal(400, 50083, "Thread is archived");
    this.screen(channel, call);
    write(message, call.body as MessageBody, call.uploads);
    this.gateway.dispatchMessage(message, "MESSAGE_UPDATE");
    this.onWrite(message);
    return this.json(message);
  }
}
