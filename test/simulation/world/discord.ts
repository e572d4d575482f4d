import {
  DeliveryError,
  type Incoming,
  type Outgoing,
  type Place,
  type Platform,
  type SendKey,
} from "../app.js";
import type { BotProcess } from "./bot-process.js";
import { MINUTE, SECOND } from "./clock.js";
import { DEN, FORUM, OPERATOR_ID, personIn, SERVER_CHANNELS, sightOf } from "./community.js";
import { type Command, type Deletion, isPost, type Message, type Post, type Version } from "./journal.js";
import { type Link, Service } from "./service.js";

const NONCE_KEPT_MS = 2 * MINUTE;
const NONCE_TRUSTED_MS = MINUTE;
const CLOCK_SKEW_MS = 5 * SECOND;
const AUTHOR_LOOK_UP_MS = 300;

/** Like Discord: each event is told once or never, but a channel's history can be read. */
export class Discord extends Service {
  readonly #servers = ["100", "200"];
  #lastLink: Link | undefined;

  connect(process: BotProcess): Platform {
    const { world } = this;
    const read = <T>(answer: () => T) => this.request(process, "read", answer);
    const common = this.commonParts(process);
    return {
      ...common,
      limits: {
        messageLength: 2000,
        messagesPerAnswer: 8,
        requestsPerSecond: 50,
        writeWindows: () => [{ writes: 5, ms: 5 * SECOND }],
        drafts: true,
        buttons: true,
        spoilers: true,
        files: "attached",
        typingLastsMs: 10 * SECOND,
      },
      send: (place, message, once) => this.#send(process, place, message, once),
      aliases: {
        send: (place, name, message, once) => this.#sendAs(process, place, name, message, once),
        edit: common.edit,
        delete: common.delete,
      },
      linkTo: ({ ref }) => `https://files.example/${ref}`,
      tell: (_id, text) =>
        this.request(process, "write", () => {
          world.journal.alerts.push(text);
          world.note(() => `bot alerts the operator: ${text}`);
        }),
      owners: async () => [OPERATOR_ID],
      servers: () => [...this.#servers],
      listServers: () => read(() => this.#servers.map((id) => ({ id }))),
      parentsOf: async (place) => (world.isDeleted(world.channelAt(place)) ? undefined : place.parents),
      rolesOf: ({ server }, { id }) => read(() => personIn(server, id)?.roles),
      mayPingRole: () => read(() => true),
      sightOf: async (place, member) => {
        const channel = world.channelAt(place);
        return world.isDeleted(channel) ? "none" : sightOf(member, channel);
      },
      leastSightOf: (place, from) => {
        const channel = world.channelAt(place);
        const audience = from ? world.channelAt(from).people : world.peopleIn(place.server);
        const sights = audience.map((person) => sightOf(person, channel));
        return sights.includes("none") ? "none" : sights.includes("live") ? "live" : "history";
      },
      messagesSince: (place, since, isWanted) => this.#messagesSince(process, place, since, isWanted),
      recentMessages: (place, count, { since = 0, until = Infinity, before } = {}) =>
        read(() =>
          this.#shownSince(place, since)
            .filter(({ id, at }) => (before ? id.slice(1) < before.slice(1) : this.timeOf(at) <= until))
            .slice(-count)
            .map((entry) => this.quoteOf(entry)),
        ),
      channelsNamedIn: async (text, from) =>
        [...SERVER_CHANNELS, ...world.journal.openings.keys()]
          .filter((one) => one.name === text && one.place.server === from.server && !world.isDeleted(one))
          .map(({ place, name }) => ({ place, name })),
      conversationsIn: (place) =>
        read(() => {
          const channel = world.channelAt(place);
          const all = [channel, ...world.journal.threadsIn(channel)];
          return all
            .filter((one) => one !== FORUM && !world.isDeleted(one))
            .map(({ place, name }) => ({ place, name }));
        }),
      hasMessageMenus: true,
      forumOf: (place) => (world.channelAt(place).parent === FORUM ? FORUM.place : undefined),
      threadsSince: (since) =>
        [...world.journal.openings.keys()]
          .filter((thread) => !world.isDeleted(thread) && this.timeOf(thread.openedAt ?? 0) >= since)
          .map(({ place }) => place)
          .reverse(),
      serviceTime: () => this.timeOf(world.clock.elapsed),
      sentSince: async (place, since) =>
        (await this.#postsSince(process, place, since)).map(({ id, text, alias }) => ({
          id,
          text: text.trim(),
          isAliased: alias !== undefined,
        })),
      starterOf: async (place) => {
        const opening = world.journal.openings.get(world.channelAt(place));
        return opening ? read(() => (opening.deletedAt === undefined ? [this.quoteOf(opening)] : [])) : [];
      },
    };
  }

  resume(link: Link, isStart: boolean): void {
    this.#lastLink = link;
    if (!isStart) link.host.reconnected();
  }

  written(message: Message): void {
    const { link } = this;
    const { server = "" } = DEN.place;
    if (message.channel === DEN && !this.#servers.includes(server)) {
      this.#servers.push(server);
      link?.host.joined({ id: server, memberId: message.author.id }).catch(() => {});
    }
    if (link) this.offer(link, message.versions.at(-1) as Version, this.incomingOf(message)).catch(() => {});
  }

  deleted(deletion: Deletion): void {
    const { link, world } = this;
    const { channel, entries, isOfThread } = deletion;
    const bind = () => {
      deletion.bindsFrom = world.clock.moment();
    };
    if (!link) {
      // Discord tells nobody who is away. But a running bot that hangs up has itself to blame.
      const process = this.#lastLink?.process;
      if (process?.isAlive && !process.isStopping && !this.outage) bind();
      return;
    }
    const { host } = link;
    const ids = entries.map(({ id }) => id);
    const told = isOfThread ? host.placeDeleted(channel.place) : host.deleted(channel.place, ids);
    // Discord tells once, so a deletion is lost with a process that ends before it could store it.
    void told.then(
      () => link.process.isAlive && bind(),
      () => link.process.isAlive && !(link.process.isStopping && world.faults.now("database")) && bind(),
    );
  }

  /** Discord reports the bot's own deletions to it too. */
  protected override deletedByBot({ channel, id }: Post): void {
    this.link?.host.deleted(channel.place, [id]).catch(() => {});
  }

  commanded(command: Command): void {
    const { link, world } = this;
    if (!link) {
      command.endedAt = command.at;
      return;
    }
    void link.host.invoke(this.invocationOf(command)).then(({ messages }) => {
      command.endedAt = world.clock.moment();
      const text = messages.map(({ text, file }) => `${text}\n${file?.content ?? ""}`.trim()).join("\n");
      if (!link.process.isAlive) return;
      command.reply = { text, at: command.endedAt };
      world.note(() => `bot replies to /${command.name}: ${text}`);
    });
  }

  #shownSince(place: Place, since: number): (Message | Post)[] {
    return this.world.journal
      .shownIn(this.world.channelAt(place))
      .filter(({ at }) => this.timeOf(at) >= since);
  }

  #postsSince(process: BotProcess, place: Place, since: number): Promise<Post[]> {
    return this.request(process, "read", () => this.#shownSince(place, since - CLOCK_SKEW_MS).filter(isPost));
  }

  /** A recent attempt is known by its key, and an older one only by the signs that `SendKey` gives. */
  async #send(process: BotProcess, place: Place, message: Outgoing, once: SendKey): Promise<string> {
    const { journal, clock } = this.world;
    const { key, maybeSentSince, otherIds = [] } = once;
    let found: Post | undefined;
    const now = Math.max(clock.wallTime, this.timeOf(clock.elapsed));
    if (maybeSentSince !== undefined && now - maybeSentSince > NONCE_TRUSTED_MS) {
      const posts = await this.#postsSince(process, place, maybeSentSince);
      const own = posts.filter(({ id, alias }) => !alias && otherIds.every((other) => id > other));
      const isSame = ({ text, isDraft }: Post) =>
        !isDraft && (message.buttons?.length ? message.text.startsWith(text) : message.text === text);
      // A draft carries a mark of its key. A reply goes out as a plain message once its question is deleted.
      found =
        posts.find((post) => post.isDraft && post.key === key && !otherIds.includes(post.id)) ??
        own.find((post) => isSame(post) && post.replyToId === message.replyTo) ??
        own.find((post) => isSame(post) && !post.replyToId && this.isGone(message.replyTo));
    }
    const hasNonce = (post: Post) =>
      post.key === key &&
      !post.alias &&
      post.deletedAt === undefined &&
      clock.elapsed - post.at < NONCE_KEPT_MS;
    const earlier = () => (found?.deletedAt === undefined && found) || journal.posts.find(hasNonce);
    return (await this.send(process, place, message, { key, earlier })).id;
  }

  /** A webhook has no nonce, and cannot reply. */
  async #sendAs(process: BotProcess, place: Place, alias: string, message: Outgoing, once: SendKey) {
    const { key, maybeSentSince, otherIds = [] } = once;
    if (!this.world.channelAt(place).hasAliases) return undefined;
    const posts = maybeSentSince === undefined ? [] : await this.#postsSince(process, place, maybeSentSince);
    const found = posts.find(
      (post) => post.alias === alias && post.text === message.text && !otherIds.includes(post.id),
    );
    return (found ?? (await this.send(process, place, { ...message, replyTo: undefined }, { key, alias })))
      .id;
  }

  async #messagesSince(
    process: BotProcess,
    place: Place,
    since: number,
    isWanted: (message: Incoming) => Promise<boolean> = async () => true,
  ): Promise<Incoming[]> {
    const page = await this.request(process, "read", () =>
      this.#shownSince(place, since)
        .flatMap((entry) => (isPost(entry) ? [] : [{ ...this.incomingOf(entry), backlog: true }]))
        .slice(-300),
    );
    const found: Incoming[] = [];
    for (const message of page) {
      if (!(await isWanted(message))) continue;
      // History carries no roles, so each author is looked up. Meanwhile the page may go out of date.
      if (!found.some(({ member }) => member.id === message.member.id))
        await this.world.clock.sleep(AUTHOR_LOOK_UP_MS);
      found.push(message);
      for (const one of this.world.journal.messages) if (one.id === message.id) one.wasReadBack = true;
    }
    if (!process.isAlive) throw new DeliveryError("unavailable");
    for (const { id, versions } of this.world.journal.messages)
      if (found.some((message) => message.id === id)) versions[0].foundAt ??= this.world.clock.elapsed;
    return found;
  }
}
