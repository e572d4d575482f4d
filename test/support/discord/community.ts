// What people do on Discord: set up servers, and talk.
import type { Gateway } from "./gateway.js";
import { channelJson, guildCreateJson, memberJson, roleJson, userJson } from "./payloads.js";
import {
  bits,
  CHAT_PERMISSIONS,
  type Channel,
  type Guild,
  isThread,
  type Message,
  type Permission,
  type Role,
  type User,
  type World,
} from "./world.js";

export interface SayOptions {
  channel?: Channel;
  user?: User;
  replyTo?: Message;
  /** Whether a reply pings the author it answers. Default: true, as in Discord's client. */
  pingsReply?: boolean;
  bareReference?: boolean;
  forward?: Message;
  files?: { name: string; content: string | Uint8Array }[];
  embeds?: object[];
  /** Further fields of the message, as Discord sends them. */
  extra?: object;
  webhook?: boolean;
  flags?: number;
  /** Discord's message type, for system messages. */
  type?: number;
  sentAt?: number;
  /** Stores the message without telling any bot, as if the event were lost. */
  silent?: boolean;
}

export function createCommunity(world: World, gateway: Gateway) {
  const owner = world.addUser("Owner");
  const alice = world.addUser("Alice");

  function newRole(id: string, name: string, permissions: Permission[]): Role {
    return { id, name, mention: `<@&${id}>`, permissions: bits(permissions) };
  }

  /** Servers take turns on the shards: the first is on shard 0, the second on shard 1, whatever the count. */
  function addGuild({
    name = "Server",
    locale = "en-US",
    permissions = CHAT_PERMISSIONS,
    ownedBy = owner,
  } = {}) {
    const id = String((720_720n * 400_000n + BigInt(world.guilds.size)) << 22n);
    const everyone = newRole(id, "@everyone", permissions);
    const botRole = { ...newRole(world.nextId(), world.bot.name, []), botId: world.bot.id };
    const members = new Map([[world.bot.id, { roles: [botRole] }]]);
    const roles = [everyone, botRole];
    const guild: Guild = {
      id,
      name,
      locale,
      owner: ownedBy,
      everyone,
      botRole,
      roles,
      members,
      channels: new Set(),
    };
    world.guilds.set(id, guild);
    gateway.dispatch(guild, "GUILD_CREATE", guildCreateJson(world, guild));
    return guild;
  }

  function addChannel(fields: Partial<Channel> = {}) {
    const guild = fields.guild ?? fields.parent?.guild ?? home;
    const channel = world.addChannel({ name: "channel", type: "text", ...fields, guild });
    if (!channel.archived) {
      gateway.dispatch(guild, isThread(channel) ? "THREAD_CREATE" : "CHANNEL_CREATE", channelJson(channel));
    }
    return channel;
  }

  function say(content: string, options: SayOptions = {}) {
    const { channel = options.replyTo?.channel ?? general, user, files = [], silent, ...fields } = options;
    const message = world.newMessage(channel, user ?? channel.recipient ?? alice, {
      content,
      pingsReply: true,
      files: files.map((file) => world.addFile(file.name, file.content)),
      ...fields,
    });
    world.store(message);
    if (!silent) gateway.dispatchMessage(message);
    return message;
  }

  function tell({ channel }: Message, type: string, data: object) {
    gateway.dispatch(channel.guild, type, { ...data, channel_id: channel.id, guild_id: channel.guild?.id });
  }

  const home = addGuild();
  const general = addChannel({ name: "general" });

  return {
    /** The server, channel and member that every call uses unless it is given others. */
    guild: home,
    channel: general,
    user: alice,
    /** Owns every server, so has every permission. */
    owner,
    addGuild,
    addChannel,
    addThread: (parent: Channel = general, fields: Partial<Channel> = {}) =>
      addChannel({ name: "thread", type: "thread", parent, ...fields }),
    /** A new post in a forum. Its first message has the thread's id. */
    post(forum: Channel, name: string, content: string, user = alice) {
      const channel = addChannel({
        name,
        type: "thread",
        parent: forum,
        owner: user,
      });
      const message = world.newMessage(channel, user, { id: channel.id, content });
      world.store(message);
      gateway.dispatchMessage(message);
      return message;
    },
    addUser: world.addUser.bind(world),
    dm: (user: User = alice) => world.dm(user),

    addRole(name: string, permissions: Permission[] = [], guild: Guild = home) {
      const role = newRole(world.nextId(), name, permissions);
      guild.roles.push(role);
      gateway.dispatch(guild, "GUILD_ROLE_CREATE", { guild_id: guild.id, role: roleJson(role) });
      return role;
    },

    setMentionable(role: Role, mentionable: boolean, guild: Guild = home) {
      role.mentionable = mentionable;
      gateway.dispatch(guild, "GUILD_ROLE_UPDATE", { guild_id: guild.id, role: roleJson(role) });
    },

    /** A file for a command's option, whose value is the id that this returns. */
    upload: (name: string, content: string | Uint8Array) => world.addFile(name, content).id,

    setMember(user: User, member: { roles?: Role[]; nick?: string; left?: boolean }, guild: Guild = home) {
      guild.members.set(user.id, { roles: [], ...guild.members.get(user.id), ...member });
      const update = { guild_id: guild.id, user: userJson(user), ...memberJson(guild, user) };
      if (user === world.bot) gateway.dispatch(guild, "GUILD_MEMBER_UPDATE", update);
    },

    /** Sets a channel's permission overwrite for a user or a role. */
    permit(
      channel: Channel,
      target: User | Role,
      { allow, deny }: { allow?: Permission[]; deny?: Permission[] },
    ) {
      channel.overwrites.set(target.id, {
        type: "bot" in target ? 1 : 0,
        allow: bits(allow),
        deny: bits(deny),
      });
      gateway.dispatch(channel.guild, "CHANNEL_UPDATE", channelJson(channel));
    },

    /** A channel takes its threads with it, and no event names them. A thread's event has only its ids. */
    deleteChannel(channel: Channel) {
      const { id, type, guild_id, parent_id } = channelJson(channel) as Record<string, unknown>;
      const threads = [...world.channels.values()].filter((one) => isThread(one) && one.parent === channel);
      for (const gone of [channel, ...threads]) {
        world.channels.delete(gone.id);
        gone.guild?.channels.delete(gone);
      }
      if (isThread(channel))
        gateway.dispatch(channel.guild, "THREAD_DELETE", { id, type, guild_id, parent_id });
      else gateway.dispatch(channel.guild, "CHANNEL_DELETE", channelJson(channel));
    },

    removeBot(guild: Guild) {
      gateway.dispatch(guild, "GUILD_DELETE", { id: guild.id });
      world.guilds.delete(guild.id);
    },

    /** Posts a message. It is in the channel's history whether or not a bot is connected. */
    say,
    /** Like `say`, with a mention of the bot in front. */
    ask: (content: string, options?: SayOptions) => say(`${world.bot.mention} ${content}`, options),
    /** Sends a message's event again. */
    replay: (message: Message) => gateway.dispatchMessage(message),
    editMessage(message: Message, content: string) {
      Object.assign(message, { content, editedAt: Date.now() });
      gateway.dispatchMessage(message, "MESSAGE_UPDATE");
    },
    /** Discord's own update of a message. It may send only what has changed. */
    addPreview(message: Message, embed: object, { partial = false } = {}) {
      message.embeds.push(embed);
      if (partial) tell(message, "MESSAGE_UPDATE", { id: message.id, embeds: message.embeds });
      else gateway.dispatchMessage(message, "MESSAGE_UPDATE");
    },
    /** Several at once are a bulk deletion. With `silent` no bot is told, as if the event were lost. */
    deleteMessage(messages: Message | Message[], { silent = false } = {}) {
      const all = [messages].flat();
      for (const message of all) world.remove(message);
      if (!all[0] || silent) return;
      if (all.length === 1) tell(all[0], "MESSAGE_DELETE", { id: all[0].id });
      else tell(all[0], "MESSAGE_DELETE_BULK", { ids: all.map(({ id }) => id) });
    },
  };
}
