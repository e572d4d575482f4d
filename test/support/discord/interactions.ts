import type { Gateway } from "./gateway.js";
import { channelJson, memberJson, messageJson, userJson } from "./payloads.js";
import { checkChoices, demand, EPHEMERAL, type MessageBody, Refusal, write } from "./rules.js";
import {
  type Channel,
  type Message,
  permissionsOf,
  type StoredFile,
  type User,
  type World,
} from "./world.js";

const ACKNOWLEDGE_MS = 3000;
const TOKEN_LIFETIME_MS = 15 * 60_000;
/** An interaction counts as answered once the bot has been quiet about it for this long. */
const QUIET_MS = 60;

/** What a member sees after a command or a press. It stays up to date if more arrives. */
export class Interaction {
  readonly startedAt = Date.now();
  acknowledgedAt: number | undefined;
  deferred = false;
  /** The message that held the button was changed. */
  replaced = false;
  choices: { name: string; value: string }[] = [];
  original: Message | undefined;
  /** "The bot is thinking…" is showing. */
  loading = false;
  readonly shown = new Set<Message>();
  onActivity = () => {};
  readonly id: string;
  readonly channel: Channel;
  readonly source: Message | undefined;

  constructor(id: string, channel: Channel, source: Message | undefined) {
    this.id = id;
    this.channel = channel;
    this.source = source;
  }

  get messages() {
    return [...this.shown].filter((message) => !message.deleted);
  }
  get text() {
    return this.messages.map((message) => message.content).join("\n");
  }
  get files() {
    return this.messages.flatMap((message) => message.files);
  }
  get buttons() {
    return this.messages.flatMap((message) => message.buttons);
  }
  get private() {
    return this.messages.every((message) => message.flags & EPHEMERAL);
  }
}

export interface Callback {
  type: number;
  data?: MessageBody & { choices?: Interaction["choices"] };
}

export class Interactions {
  private readonly byToken = new Map<string, Interaction>();
  private readonly world: World;
  private readonly gateway: Gateway;

  constructor(world: World, gateway: Gateway) {
    this.world = world;
    this.gateway = gateway;
  }

  /** Resolves once the member sees an answer; rejects if the bot does not acknowledge in time. */
  begin(type: number, data: object, by: { user: User; channel: Channel; locale?: string }, source?: Message) {
    const { world } = this;
    const { user, channel } = by;
    const { guild } = channel;
    const interaction = new Interaction(world.nextId(), channel, source);
    const token = `token-${interaction.id}-x`;
    this.byToken.set(token, interaction);
    const permissions = String(permissionsOf(user, channel));
    this.gateway.dispatch(guild, "INTERACTION_CREATE", {
      id: interaction.id,
      application_id: world.bot.id,
      type,
      token,
      version: 1,
      data,
      channel: channelJson(channel),
      channel_id: channel.id,
      guild_id: guild?.id,
      guild_locale: guild?.locale,
      locale: by.locale ?? user.locale,
      member: guild && { ...memberJson(guild, user), user: userJson(user), permissions },
      user: guild ? undefined : userJson(user),
      message: source && messageJson(world, source, { content: true }),
      app_permissions: String(permissionsOf(world.bot, channel)),
      entitlements: [],
      authorizing_integration_owners: {},
      context: guild ? 0 : 1,
      attachment_size_limit: 10 * 2 ** 20,
    });
    return new Promise<Interaction>((resolve, reject) => {
      let timer = setTimeout(() => {
        world.violations.push("An interaction was not acknowledged within 3 seconds");
        reject(new Error("The application did not respond"));
      }, ACKNOWLEDGE_MS);
      interaction.onActivity = () => {
        clearTimeout(timer);
        if (type === 4) resolve(interaction);
        else if (interaction.messages.length > 0) timer = setTimeout(() => resolve(interaction), QUIET_MS);
      };
    });
  }

  acknowledge(token: string, { type, data = {} }: Callback, uploads: StoredFile[]) {
    const interaction = this.byToken.get(token);
    if (interaction?.acknowledgedAt) throw new Refusal(400, 40060, "Already acknowledged", true);
    if (!interaction || Date.now() - interaction.startedAt > ACKNOWLEDGE_MS) {
      throw new Refusal(404, 10062, "Unknown interaction");
    }
    if (type === 8) {
      checkChoices(data.choices ?? []);
      interaction.choices = data.choices ?? [];
    } else if (type === 4 || type === 5) {
      interaction.original = this.blank(interaction, data);
    } else {
      demand((type === 6 || type === 7) && interaction.source, `callback type ${type}`);
      interaction.original = interaction.source;
    }
    if (interaction.original && (type === 4 || type === 7)) {
      this.show(interaction, interaction.original, data, uploads);
    }
    interaction.deferred = type === 5 || type === 6;
    interaction.loading = type === 5;
    interaction.acknowledgedAt = Date.now();
    interaction.onActivity();
  }

  followUp(token: string, body: MessageBody, uploads: StoredFile[]) {
    const interaction = this.acknowledged(token);
    // The first follow-up fills a deferred reply, and takes its visibility whatever the flags say.
    const pending = interaction.loading ? interaction.original : undefined;
    return this.show(interaction, pending ?? this.blank(interaction, body), body, uploads);
  }

  editOriginal(token: string, body: MessageBody, uploads: StoredFile[]) {
    const interaction = this.acknowledged(token);
    if (!interaction.original || interaction.original.deleted)
      throw new Refusal(404, 10008, "Unknown Message");
    return this.show(interaction, interaction.original, body, uploads);
  }

  deleteOriginal(token: string) {
    const interaction = this.acknowledged(token);
    if (interaction.original) this.world.remove(interaction.original);
    interaction.onActivity();
  }

  private acknowledged(token: string) {
    const interaction = this.byToken.get(token);
    if (!interaction?.acknowledgedAt) throw new Refusal(404, 10015, "Unknown Webhook");
    if (Date.now() - interaction.startedAt > TOKEN_LIFETIME_MS)
      throw new Refusal(401, 50027, "Invalid token");
    return interaction;
  }

  private blank({ id, channel }: Interaction, { flags = 0 }: MessageBody) {
    return this.world.newMessage(channel, this.world.bot, { interactionId: id, flags, type: 20 });
  }

  private show(interaction: Interaction, message: Message, body: MessageBody, uploads: StoredFile[]) {
    write(message, body, uploads);
    if (message.versions.length === 1 && !(message.flags & EPHEMERAL)) {
      this.world.store(message);
      this.gateway.dispatchMessage(message);
    }
    interaction.shown.add(message);
    interaction.loading = false;
    interaction.replaced ||= message === interaction.source;
    interaction.onActivity();
    return messageJson(this.world, message, { content: true });
  }
}
