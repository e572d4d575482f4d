// What the Discord stand-in knows: users, servers, channels and messages, and who may do what.

const PERMISSION_BITS = {
  Administrator: 3,
  ManageGuild: 5,
  ViewChannel: 10,
  SendMessages: 11,
  ManageMessages: 13,
  EmbedLinks: 14,
  AttachFiles: 15,
  ReadMessageHistory: 16,
  MentionEveryone: 17,
  ManageWebhooks: 29,
  ManageThreads: 34,
  SendMessagesInThreads: 38,
};
export type Permission = keyof typeof PERMISSION_BITS;

export const CHAT_PERMISSIONS: Permission[] = [
  "ViewChannel",
  "SendMessages",
  "AttachFiles",
  "ReadMessageHistory",
  "SendMessagesInThreads",
];

export const CHANNEL_TYPES = { text: 0, dm: 1, category: 4, thread: 11, privateThread: 12, forum: 15 };

export interface User {
  id: string;
  name: string;
  mention: string;
  bot: boolean;
  locale: string;
  /** Set it to refuse the bot's direct messages. */
  closedDms: boolean;
}

export interface Role {
  id: string;
  name: string;
  mention: string;
  permissions: bigint;
  botId?: string;
  mentionable?: boolean;
}

export interface Guild {
  id: string;
  name: string;
  locale: string;
  owner: User;
  everyone: Role;
  botRole: Role;
  roles: Role[];
  /** Everyone is a member; those missing here have no roles. */
  members: Map<string, { roles: Role[]; nick?: string | undefined; left?: boolean }>;
  channels: Set<Channel>;
}

export interface Channel {
  id: string;
  name: string;
  type: keyof typeof CHANNEL_TYPES;
  guild?: Guild | undefined;
  parent?: Channel | undefined;
  recipient?: User;
  topic?: string;
  /** Who opened a thread. */
  owner?: User;
  createdAt: number;
  overwrites: Map<string, { type: number; allow: bigint; deny: bigint }>;
  threadMembers: User[];
  /** Set it on a thread to refuse sends and edits. */
  locked: boolean;
  /** Set it on a thread to refuse edits until the next send. */
  archived: boolean;
  /** Oldest first. */
  messages: Message[];
  typingAt: number[];
}

export interface StoredFile {
  id: string;
  name: string;
  data: Buffer;
  readonly text: string;
}

export interface Message {
  id: string;
  channel: Channel;
  author: User;
  content: string;
  sentAt: number;
  editedAt?: number;
  /** The first text and every edit. */
  versions: { content: string; at: number }[];
  files: StoredFile[];
  buttons: { label: string; customId: string }[];
  embeds: object[];
  extra?: object;
  /** Whom a send or any edit has really pinged: user ids, role ids, "everyone". */
  pings: string[];
  replyTo?: Message | undefined;
  pingsReply?: boolean;
  forward?: Message | undefined;
  flags: number;
  type: number;
  webhook?: boolean | undefined;
  viaBotsWebhook?: boolean;
  interactionId?: string;
  /** Leaves `referenced_message` out of events, as Discord may. */
  bareReference?: boolean | undefined;
  deleted: boolean;
}

export interface Webhook {
  id: string;
  token: string;
  name: string;
  channel: Channel;
  /** Only the application that made a webhook is shown its token. */
  isBots: boolean;
}

export interface DiscordOptions {
  /** Whether the application has the Message Content intent. Default: false. */
  messageContent?: boolean;
  /** 50 requests a second, and 5 writes in 5 seconds a channel. Default: true. */
  rateLimits?: boolean;
  /** The shard count that Discord recommends. Default: 1. */
  shards?: number;
  nonceWindowMs?: number;
  linkLifetimeMs?: number;
  heartbeatMs?: number;
  /** Of 1,000. Each login takes one. */
  loginsRemaining?: number;
  loginsRenewedInMs?: number;
}

export function bits(permissions: readonly Permission[] = []) {
  return permissions.reduce((all, name) => all | (1n << BigInt(PERMISSION_BITS[name])), 0n);
}

export function isThread(channel: Channel) {
  return channel.type === "thread" || channel.type === "privateThread";
}

export function permissionsOf(user: User, channel: Channel) {
  const { guild } = channel;
  if (!guild) return bits(CHAT_PERMISSIONS);
  const roles = guild.members.get(user.id)?.roles ?? [];
  let held = roles.reduce((all, role) => all | role.permissions, guild.everyone.permissions);
  if (guild.owner === user || held & bits(["Administrator"])) return (1n << 50n) - 1n;
  const { overwrites } = isThread(channel) && channel.parent ? channel.parent : channel;
  for (const ids of [[guild.id], roles.map((role) => role.id), [user.id]]) {
    for (const id of ids) held &= ~(overwrites.get(id)?.deny ?? 0n);
    for (const id of ids) held |= overwrites.get(id)?.allow ?? 0n;
  }
  return held;
}

export function may(user: User, channel: Channel, permission: Permission) {
  return (permissionsOf(user, channel) & bits([permission])) !== 0n;
}

export function shardOf(guild: Guild | undefined, count: number) {
  return guild ? Number((BigInt(guild.id) >> 22n) % BigInt(count)) : 0;
}

export class World {
  readonly token = "MTAwMDAwMDAwMDAwMDAwMDAw.stand.in-token-for-tests";
  /** May be changed while running. */
  readonly options: Required<DiscordOptions>;
  readonly users = new Map<string, User>();
  readonly guilds = new Map<string, Guild>();
  readonly channels = new Map<string, Channel>();
  readonly files = new Map<string, StoredFile>();
  readonly webhooks = new Map<string, Webhook>();
  /** Everything the bot did that a correct bot never does. */
  readonly violations: string[] = [];
  readonly bot: User;
  /** Owns the application, unless a team does. */
  readonly operator: User;
  readonly teamAccount: User;
  team: { user: User; role?: string; isInvited?: boolean }[] | null = null;
  origin = "";
  private serial = 0;

  constructor(options: DiscordOptions) {
    this.options = {
      messageContent: false,
      rateLimits: true,
      shards: 1,
      nonceWindowMs: 120_000,
      linkLifetimeMs: 86_400_000,
      heartbeatMs: 41_250,
      loginsRemaining: 1000,
      loginsRenewedInMs: 3_600_000,
      ...options,
    };
    this.bot = this.addUser("liaobot", { bot: true });
    this.operator = this.addUser("Operator");
    this.teamAccount = this.addUser("team1");
  }

  nextId(at = Date.now()) {
    return String((BigInt(at - 1_420_070_400_000) << 22n) + BigInt(this.serial++ % 2 ** 22));
  }

  addUser(name: string, { bot = false, locale = "en-US" } = {}) {
    const id = this.nextId();
    const user: User = { id, name, mention: `<@${id}>`, bot, locale, closedDms: false };
    this.users.set(id, user);
    return user;
  }

  addChannel(fields: Pick<Channel, "name" | "type"> & Partial<Channel>) {
    const channel: Channel = {
      id: this.nextId(),
      createdAt: Date.now(),
      overwrites: new Map(),
      threadMembers: [],
      locked: false,
      archived: false,
      messages: [],
      typingAt: [],
      ...fields,
    };
    this.channels.set(channel.id, channel);
    channel.guild?.channels.add(channel);
    return channel;
  }

  dm(user: User) {
    const known = [...this.channels.values()].find((channel) => channel.recipient === user);
    return known ?? this.addChannel({ name: user.name, type: "dm", recipient: user });
  }

  addWebhook(channel: Channel, { name = "Another's", isBots = false } = {}) {
    const id = this.nextId();
    const webhook: Webhook = { id, token: `webhook-secret-${this.nextId()}`, name, channel, isBots };
    this.webhooks.set(id, webhook);
    return webhook;
  }

  addFile(name: string, content: string | Uint8Array) {
    const data = Buffer.from(content);
    const file: StoredFile = {
      id: this.nextId(),
      name,
      data,
      get text() {
        return data.toString();
      },
    };
    this.files.set(file.id, file);
    return file;
  }

  /** A message that is in no channel's history yet. */
  newMessage(channel: Channel, author: User, fields: Partial<Message> = {}): Message {
    const sentAt = fields.sentAt ?? Date.now();
    const blank = { content: "", files: [], buttons: [], embeds: [], pings: [], versions: [], flags: 0 };
    const type = fields.replyTo ? 19 : 0;
    return { id: this.nextId(sentAt), channel, author, ...blank, type, deleted: false, ...fields, sentAt };
  }

  store(message: Message) {
    const { messages } = message.channel;
    messages.splice(messages.findLastIndex((other) => other.sentAt <= message.sentAt) + 1, 0, message);
  }

  remove(message: Message) {
    message.deleted = true;
    message.channel.messages = message.channel.messages.filter((other) => other !== message);
  }
}
