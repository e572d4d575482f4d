// The stand-in's world in Discord's wire format.
import {
  CHANNEL_TYPES,
  type Channel,
  type Guild,
  isThread,
  type Message,
  type Role,
  type StoredFile,
  type User,
  type World,
} from "./world.js";

const LONG_AGO = "2024-01-01T00:00:00.000Z";

export function userJson(user: User) {
  const names = { username: user.name.toLowerCase(), global_name: user.bot ? null : user.name };
  return { id: user.id, ...names, discriminator: "0", avatar: null, ...(user.bot && { bot: true }) };
}

export function memberJson(guild: Guild, user: User) {
  const member = guild.members.get(user.id);
  const roles = member?.roles.map((role) => role.id) ?? [];
  return { roles, nick: member?.nick ?? null, joined_at: LONG_AGO, deaf: false, mute: false, flags: 0 };
}

export function roleJson(role: Role) {
  return {
    id: role.id,
    name: role.name,
    permissions: String(role.permissions),
    mentionable: role.mentionable ?? false,
    position: 0,
    color: 0,
    colors: { primary_color: 0, secondary_color: null, tertiary_color: null },
    flags: 0,
    managed: role.botId !== undefined,
    ...(role.botId && { tags: { bot_id: role.botId } }),
  };
}

export function channelJson(channel: Channel) {
  const { id, name, guild, archived, locked } = channel;
  const type = CHANNEL_TYPES[channel.type];
  if (channel.recipient) return { id, type, recipients: [userJson(channel.recipient)] };
  const common = { id, type, name, guild_id: guild?.id, parent_id: channel.parent?.id ?? null };
  if (isThread(channel)) {
    const metadata = { archived, locked, auto_archive_duration: 1440, archive_timestamp: LONG_AGO };
    const create_timestamp = new Date(channel.createdAt).toISOString();
    return { ...common, owner_id: channel.owner?.id, thread_metadata: { ...metadata, create_timestamp } };
  }
  const overwrites = [...channel.overwrites].map(([target, { type, allow, deny }]) => ({
    id: target,
    type,
    allow: String(allow),
    deny: String(deny),
  }));
  return { ...common, position: 0, topic: channel.topic, permission_overwrites: overwrites };
}

export function guildJson(guild: Guild) {
  return {
    id: guild.id,
    name: guild.name,
    owner_id: guild.owner.id,
    preferred_locale: guild.locale,
    features: [],
    roles: guild.roles.map(roleJson),
    emojis: [],
    stickers: [],
  };
}

export function guildCreateJson(world: World, guild: Guild) {
  const channels = [...guild.channels];
  return {
    ...guildJson(guild),
    unavailable: false,
    joined_at: LONG_AGO,
    member_count: world.users.size,
    members: [{ ...memberJson(guild, world.bot), user: userJson(world.bot) }],
    channels: channels.filter((channel) => !isThread(channel)).map(channelJson),
    threads: channels.filter((channel) => isThread(channel) && !channel.archived).map(channelJson),
  };
}

export function mentionsIn(content: string) {
  const ids = (pattern: RegExp) => [
    ...new Set([...content.matchAll(pattern)].map((match) => match[1] ?? "")),
  ];
  return { users: ids(/<@!?(\d+)>/g), roles: ids(/<@&(\d+)>/g), everyone: /@(everyone|here)/.test(content) };
}

export function attachmentJson(world: World, channel: Channel, file: StoredFile) {
  const expiry = Math.floor((Date.now() + world.options.linkLifetimeMs) / 1000).toString(16);
  const url = `${world.origin}/attachments/${channel.id}/${file.id}/${encodeURIComponent(file.name)}?ex=${expiry}`;
  return { id: file.id, filename: file.name, size: file.data.length, url, proxy_url: url };
}

function contentJson(world: World, message: Message, visible: boolean) {
  if (!visible) return { content: "", embeds: [], attachments: [], components: [] };
  const attachments = message.files.map((file) => attachmentJson(world, message.channel, file));
  const buttons = message.buttons.map(({ label, customId }) => ({
    type: 2,
    style: 2,
    label,
    custom_id: customId,
  }));
  const components = [];
  while (buttons.length > 0) components.push({ type: 1, components: buttons.splice(0, 5) });
  return { content: message.content, embeds: message.embeds, attachments, components, ...message.extra };
}

function isVisibleWithoutIntent(world: World, message: Message) {
  const { replyTo } = message;
  if (!message.channel.guild || message.author === world.bot) return true;
  if (mentionsIn(message.content).users.includes(world.bot.id)) return true;
  return Boolean(message.pingsReply && replyTo?.author === world.bot && !replyTo.interactionId);
}

interface View {
  /** The reader has the Message Content intent. */
  content: boolean;
  /** Only gateway events say which server a message is in, and what its author is there. */
  event?: boolean;
  nested?: boolean;
}

export function messageJson(world: World, message: Message, view: View): Record<string, unknown> {
  const { channel, replyTo, forward } = message;
  const guild = view.event ? channel.guild : undefined;
  const visible = view.content || isVisibleWithoutIntent(world, message);
  const mentions = mentionsIn(message.content);
  const users = new Set(mentions.users.flatMap((id) => world.users.get(id) ?? []));
  if (replyTo && message.pingsReply) users.add(replyTo.author);
  const timestamp = new Date(message.sentAt).toISOString();
  const json: Record<string, unknown> = {
    id: message.id,
    channel_id: channel.id,
    type: message.type,
    flags: message.flags,
    author: userJson(message.author),
    ...contentJson(world, message, visible),
    timestamp,
    edited_timestamp: message.editedAt ? new Date(message.editedAt).toISOString() : null,
    mentions: [...users].map((user) => ({ ...userJson(user), member: guild && memberJson(guild, user) })),
    mention_roles: mentions.roles,
    mention_everyone: mentions.everyone,
    pinned: false,
    tts: false,
    guild_id: guild?.id,
    member: guild && !message.webhook ? memberJson(guild, message.author) : undefined,
    webhook_id: message.webhook || message.interactionId ? message.author.id : undefined,
    application_id: message.interactionId || message.viaBotsWebhook ? world.bot.id : undefined,
  };
  if (message.webhook) json.author = { ...userJson(message.author), username: message.author.name };
  const source = replyTo ?? forward;
  if (source) {
    json.message_reference = { type: forward ? 1 : 0, message_id: source.id, channel_id: source.channel.id };
  }
  if (replyTo && !view.nested && !message.bareReference) {
    const nested = { content: view.content, nested: true };
    json.referenced_message = replyTo.deleted ? null : messageJson(world, replyTo, nested);
  }
  if (forward) {
    const snapshot = { type: 0, timestamp, mentions: [], mention_roles: [] };
    json.message_snapshots = [{ message: { ...snapshot, ...contentJson(world, forward, visible) } }];
  }
  return json;
}
