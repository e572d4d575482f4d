import type { Outgoing, Platform } from "../app.js";
import type { BotProcess } from "./bot-process.js";
import { MINUTE, SECOND } from "./clock.js";
import { type Channel, GROUP, isStaff } from "./community.js";
import type { Command, Message, Post, Version } from "./journal.js";
import { type Link, Service } from "./service.js";

const CHAT_WINDOWS = [{ writes: 5, ms: 5 * SECOND }];
const GROUP_WINDOWS = [...CHAT_WINDOWS, { writes: 20, ms: MINUTE }];
const POLL_MS = 100;
const TOAST_LENGTH = 200;
const TOAST_WITHIN_MS = 15 * SECOND;

interface Update {
  channel: Channel;
  hand(link: Link, backlog: boolean): Promise<void>;
  /** The connection that has been given it, and whether the bot has taken it there. */
  link?: Link;
  isTaken?: boolean;
}

/** Like Telegram: there is no history and no word of deletions, but events are kept until they are confirmed. */
export class Telegram extends Service {
  /** The bot was added to the group before its first start. */
  readonly #unconfirmed: Update[] = [{ channel: GROUP, hand: ({ host }) => host.joined({ id: GROUP.name }) }];
  #chats = new Map<Channel, Promise<void>>();

  get hasUpdates(): boolean {
    return this.#unconfirmed.some(({ isTaken }) => !isTaken);
  }

  connect(process: BotProcess): Platform {
    // There is no nonce, so a key is known only to the process that was told its message's id.
    const sent = new Map<string, Post>();
    return {
      ...this.commonParts(process),
      limits: {
        messageLength: 3800,
        messagesPerAnswer: 4,
        requestsPerSecond: 30,
        writeWindows: ({ server }) => (server === undefined ? CHAT_WINDOWS : GROUP_WINDOWS),
        drafts: true,
        buttons: true,
        files: "attached",
        typingLastsMs: 5 * SECOND,
        repeatsSends: true,
      },
      moderatorsOf: () =>
        this.request(process, "read", () =>
          GROUP.people.filter(isStaff).map(({ id, name }) => ({ id, name })),
        ),
      directReplies: { publicPerMinute: 5, link: () => "https://chat.example/liaobot" },
      send: async (place, message, { key }) => {
        const known = `${place.channel} ${key}`;
        const earlier = () => (sent.get(known)?.deletedAt === undefined ? sent.get(known) : undefined);
        const post = await this.send(process, place, message, { key, earlier });
        sent.set(known, post);
        return post.id;
      },
    };
  }

  resume(link: Link, isStart: boolean): void {
    if (isStart) this.#chats = new Map();
    for (const update of this.#unconfirmed) if (update.link !== link) this.#deliver(link, update, true);
  }

  written(message: Message): void {
    const incoming = this.incomingOf(message);
    const version = message.versions.at(-1) as Version;
    this.#add({
      channel: message.channel,
      hand: (link, backlog) => this.offer(link, version, { ...incoming, backlog }),
    });
  }

  commanded(command: Command): void {
    const { world } = this;
    const { pressedOn } = command;
    const invocation = this.invocationOf(command);
    const hand = async ({ host, process }: Link) => {
      const toast = (text: string) => {
        if (text.length > TOAST_LENGTH || world.clock.elapsed - command.at > TOAST_WITHIN_MS) return false;
        if (!process.isAlive) return true;
        command.reply ??= { text, at: world.clock.moment() };
        world.note(() => `bot shows a toast for /${command.name}: ${text}`);
        return true;
      };
      // A press that fails is not offered again.
      if (!pressedOn) await host.respond(invocation);
      else
        await host
          .respond(invocation, { place: pressedOn.channel.place, messageId: pressedOn.id, toast })
          .catch(() => {});
      command.endedAt = world.clock.moment();
    };
    this.#add({ channel: command.channel, hand });
  }

  /** A reply is an ordinary message, whose key begins with the command's id. */
  protected override change(post: Post, message: Outgoing): void {
    super.change(post, message);
    const command = this.world.journal.commands.find(({ id }) => post.key.startsWith(`${id}:reply:0`));
    if (command) command.reply ??= { text: message.text, at: this.world.clock.moment() };
  }

  protected override timeOf(moment: number): number {
    return Math.floor(super.timeOf(moment) / SECOND) * SECOND;
  }

  #add(update: Update): void {
    this.#unconfirmed.push(update);
    if (this.link) this.#deliver(this.link, update, false);
  }

  /** A chat's updates go in order, and each is offered until the bot takes it. */
  #deliver(link: Link, update: Update, isBacklog: boolean): void {
    const { clock } = this.world;
    const arrivedAt = clock.elapsed;
    Object.assign(update, { link, isTaken: false });
    const persist = async () => {
      for (let waitMs = 500; this.isOpen(link); waitMs = Math.min(2 * waitMs, 30 * SECOND)) {
        try {
          await update.hand(link, isBacklog || clock.elapsed - arrivedAt > MINUTE);
          if (!this.isOpen(link)) return;
          update.isTaken = true;
          return void clock.sleep(POLL_MS).then(() => this.#confirm(link));
        } catch {
          if (this.isOpen(link)) await clock.sleep(waitMs);
        }
      }
    };
    this.#chats.set(update.channel, (this.#chats.get(update.channel) ?? Promise.resolve()).then(persist));
  }

  /** The next poll confirms all before the oldest update that is not taken. The rest come again after a kill. */
  #confirm(link: Link): void {
    while (this.link === link && this.#unconfirmed[0]?.isTaken) this.#unconfirmed.shift();
  }
}
