// What the two simulated platforms have in common.
import {
  DeliveryError,
  type Host,
  type Incoming,
  type Invocation,
  type Outgoing,
  type Place,
  type Platform,
  type Quote,
} from "../app.js";
import type { BotProcess } from "./bot-process.js";
import { START } from "./clock.js";
import {
  type Channel,
  DIRECT_CHATS,
  FORUM,
  isDirect,
  memberOf,
  PEOPLE,
  type PlatformName,
  personIn,
  rightsOf,
} from "./community.js";
import { type Command, isPost, type Message, type Post, textOf, type Version } from "./journal.js";
import type { World } from "./world.js";

const LATENCY_MS = 40;
export const BOT_ID = "1";

/** A process's connection, from `start` until `stop` or the process's end. */
export interface Link {
  host: Host;
  process: BotProcess;
}

export abstract class Service {
  #link: Link | undefined;

  constructor(
    protected readonly world: World,
    readonly name: PlatformName,
  ) {}

  /** The adapter for a new process. */
  abstract connect(process: BotProcess): Platform;
  /** Tells the bot of a message, or of its last edit. */
  abstract written(message: Message): void;
  abstract commanded(command: Command): void;
  /** Events flow again, after a start or an outage. */
  abstract resume(link: Link, isStart: boolean): void;

  /** The connection on which events reach the bot now, if any. */
  get link(): Link | undefined {
    return this.#link?.process.isAlive && this.outage !== "disconnected" ? this.#link : undefined;
  }

  protected get outage() {
    return this.world.faults.now(this.name);
  }

  protected deletedByBot(_post: Post): void {}

  protected isOpen(link: Link): boolean {
    return link === this.#link && link.process.isAlive;
  }

  protected commonParts(process: BotProcess) {
    const read = <T>(answer: () => T) => this.request(process, "read", answer);
    const rankIn = (server: string | undefined, id: string) => personIn(server, id)?.rank ?? "member";
    return {
      name: this.name,
      share: async () => ({ platform: this.name, shardIds: [0], shardCount: 1 }),
      start: async (host) => {
        await read(() => {});
        this.#link = { host, process };
        this.resume(this.#link, true);
      },
      stop: async () => {
        if (this.#link?.process === process) this.#link = undefined;
      },
      isConnected: () => this.link?.process === process,
      edit: (_place, id, message) =>
        this.request(process, "write", () => this.change(this.standing(id), message)),
      delete: (_place, id) =>
        this.request(process, "write", () => {
          const post = this.standing(id);
          post.deletedAt = this.world.clock.moment();
          this.world.note(() => `bot deletes ${id}`);
          this.deletedByBot(post);
        }),
      showTyping: async () => {},
      directPlace: async (id) => {
        const chat = DIRECT_CHATS.find(({ people }) => people[0]?.id === id);
        if (!chat) throw new DeliveryError("unreachable");
        return chat.place;
      },
      download: ({ ref }) => read(() => this.world.docs.download(ref)),
      formatTime: (epochMs) => new Date(epochMs).toISOString(),
      hearsEverything: () => true,
      isMember: (server, id) => read(() => personIn(server, id) !== undefined),
      isModerator: ({ server }, id) => read(() => rankIn(server, id) !== "member"),
      isManager: (server, id) => read(() => ["manager", "stranger"].includes(rankIn(server, id))),
    } satisfies Partial<Platform>;
  }

  /** One request to the service. It takes time each way, and either way may fail. */
  protected async request<T>(process: BotProcess, kind: "read" | "write", effect: () => T): Promise<T> {
    const { clock } = this.world;
    const failure = () => new DeliveryError("unavailable");
    process.passKillPoint();
    if (!process.isAlive) throw failure();
    this.world.lastRequestAt = clock.elapsed;
    await clock.sleep(LATENCY_MS);
    const { outage } = this;
    const takesEffect = kind === "write" && outage !== "down" && outage !== "disconnected";
    if (!process.isAlive || (outage && !takesEffect)) throw failure();
    if (outage === "breaks down") this.world.faults.worsen(this.name, "down");
    const result = effect();
    process.passKillPoint();
    await clock.sleep(LATENCY_MS);
    if (!process.isAlive || (outage && outage !== "fails reads")) throw failure();
    return result;
  }

  /** A request that sends a message, unless `earlier` finds that it has been sent. */
  protected async send(
    process: BotProcess,
    place: Place,
    message: Outgoing,
    { key, alias, earlier }: { key: string; alias?: string; earlier?: () => Post | undefined },
  ): Promise<Post> {
    const { journal, clock } = this.world;
    const channel = this.world.channelAt(place);
    const { text, replyTo: replyToId, pingStaff } = message;
    const attempt = { channel, text, replyToId, pingStaff, at: clock.moment() };
    if (process.isAlive) journal.attempts.push(attempt);
    let isNew = false;
    const post = await this.request(process, "write", () => {
      if (this.world.isDeleted(channel)) throw new DeliveryError("unreachable");
      const found = earlier?.();
      isNew = !found;
      const post = found ?? this.#newPost(channel, message, key, alias);
      this.change(post, message);
      return post;
    });
    if (isNew) post.isUnconfirmed = false;
    return post;
  }

  #newPost(channel: Channel, { replyTo, pingStaff }: Outgoing, key: string, alias: string | undefined): Post {
    const { journal, clock } = this.world;
    const replyToId = this.isGone(replyTo) ? undefined : replyTo;
    const id = this.world.newId("p");
    const post = { id, channel, alias, key, replyToId, pingStaff, text: "", history: [], at: clock.moment() };
    journal.posts.push({ ...post, isDraft: false, isUnconfirmed: true });
    return journal.posts.at(-1) as Post;
  }

  protected change(post: Post, { text, file, buttons, pingStaff, draft = false }: Outgoing): void {
    const whole = file ? `${text}\n${file.content}` : text;
    const verb = post.history.length === 0 ? (pingStaff ? "pings staff with" : "posts") : "edits";
    Object.assign(post, { text, buttons, isDraft: draft });
    post.history.push({ text: whole, file: file?.content, at: this.world.clock.moment() });
    const where = `${post.channel.name}${post.replyToId ? `, replying to ${post.replyToId}` : ""}`;
    this.world.note(
      () => `${post.alias ?? "bot"} ${verb} ${post.id} in ${where}: ${text}${draft ? " ▌" : ""}`,
    );
  }

  protected isGone(id: string | undefined): boolean {
    const { messages, posts } = this.world.journal;
    return [...messages, ...posts].some((entry) => entry.id === id && entry.deletedAt !== undefined);
  }

  protected standing(id: string): Post {
    const post = this.world.journal.posts.find((one) => one.id === id && one.deletedAt === undefined);
    if (!post) throw new DeliveryError("message_gone");
    return post;
  }

  protected timeOf(moment: number): number {
    return START + Math.floor(moment);
  }

  #editTimeOf({ versions }: Message): number | undefined {
    return versions.length > 1 ? this.timeOf(versions.at(-1)?.at ?? 0) : undefined;
  }

  protected quoteOf(entry: Message | Post): Quote {
    const sent = { id: entry.id, sentAt: this.timeOf(entry.at) };
    entry.wasReadBack = true;
    if (!isPost(entry))
      return {
        ...sent,
        editedAt: this.#editTimeOf(entry),
        author: entry.author.name,
        authorId: entry.author.id,
        ...contentOf(entry),
      };
    entry.wasReadUnconfirmed ||= entry.isUnconfirmed;
    const poster = entry.alias
      ? { author: entry.alias, authorId: "2" }
      : { author: "liaobot", authorId: BOT_ID };
    return { ...sent, ...poster, isOwn: !entry.alias, isByBot: true, text: entry.text, files: [] };
  }

  /** A message as it reads now. */
  protected incomingOf(message: Message): Incoming {
    const { id, channel, author, replyTo, isQuestion, opensPost } = message;
    const quote = replyTo && replyTo.deletedAt === undefined ? this.quoteOf(replyTo) : undefined;
    const isAddressedByReply = !isQuestion && quote?.isOwn === true;
    return {
      id,
      place: channel.place,
      member: memberOf(author),
      ...contentOf(message),
      quotes: quote ? [quote] : [],
      repliesTo: replyTo && { id: replyTo.id, authorId: quote?.authorId },
      names: isDirect(channel)
        ? undefined
        : { channel: channel.name, thread: channel.parent === FORUM ? "A question" : undefined },
      opensPost,
      sentAt: this.timeOf(message.at),
      editedAt: this.#editTimeOf(message),
      addressed: isQuestion || isAddressedByReply,
      isAddressedByReply: isAddressedByReply || undefined,
    };
  }

  /** Hands a message or an edit to the bot, and records whether the bot took it. */
  protected async offer(link: Link, version: Version, incoming: Incoming): Promise<void> {
    const { clock } = this.world;
    version.offeredAt ??= clock.moment();
    await (incoming.editedAt === undefined ? link.host.receive(incoming) : link.host.edited(incoming));
    if (link.process.isAlive) version.takenAt ??= clock.moment();
  }

  protected invocationOf({
    id,
    name,
    options,
    files,
    target,
    pressedOn,
    channel,
    author,
  }: Command): Invocation {
    const named = PEOPLE.find((one) => one.id === options.member);
    const [member, may] = [memberOf(author), rightsOf(author, channel)];
    const earlier = target && !isPost(target) ? target.replyTo : undefined;
    // Only Discord tells what the target replies to.
    const isTold = this.name === "discord" && earlier && earlier.deletedAt === undefined;
    return {
      id,
      command: name,
      options,
      files,
      place: channel.place,
      member,
      may,
      named: named && memberOf(named),
      target: target && this.quoteOf(target),
      targetRepliesTo: isTold ? this.quoteOf(earlier) : undefined,
      pressed: pressedOn !== undefined,
    };
  }
}

/** A recording comes with the platform's transcript, as the bot's own transcriber needs a child process. */
function contentOf(message: Message): Pick<Incoming, "text" | "files"> {
  const text = textOf(message);
  if (!message.isVoice) return { text, files: [] };
  return { text: "", files: [{ name: "voice.ogg", ref: message.id, isVoice: true, transcript: text }] };
}
