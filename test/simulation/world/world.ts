import type { Place } from "../app.js";
import { BotProcess } from "./bot-process.js";
import { Clock, MINUTE, SECOND } from "./clock.js";
import {
  type Channel,
  DIRECT_CHATS,
  FORUM,
  GENERAL,
  isDirect,
  PEOPLE,
  type Person,
  personIn,
  SERVER_CHANNELS,
} from "./community.js";
import { Discord } from "./discord.js";
import { Docs } from "./docs.js";
import { Faults } from "./faults.js";
import { takeOverGlobals } from "./globals.js";
import { type Command, Journal, type Message, type Post } from "./journal.js";
import type { Storage } from "./storage.js";
import { Telegram } from "./telegram.js";

/** Longer than the bot waits between two attempts at anything. */
const QUIET_MS = 70 * SECOND;
const LONGEST_SETTLING_MS = 30 * MINUTE;

export interface Writing {
  /** What follows the marker. */
  text?: string;
  isQuestion?: boolean;
  isVoice?: boolean;
  replyTo?: Message | Post | undefined;
}

/** Everything but the bot. It outlives the bot's processes, and starts the next when one has ended. */
export class World {
  readonly clock: Clock;
  readonly faults: Faults;
  readonly journal = new Journal();
  readonly docs = new Docs();
  readonly services = { discord: new Discord(this, "discord"), telegram: new Telegram(this, "telegram") };
  readonly transcript: string[] = [];
  process: BotProcess | undefined;

  /** When the bot last called a platform, a site or the model. */
  lastRequestAt = 0;
  #nextStartAt = 0;
  #downtimeMs = SECOND;
  #pointsUntilKill = Infinity;
  #ids = 0;

  constructor(
    readonly storage: Storage,
    /** As in `.env`. */
    readonly settings: Record<string, string>,
    /** How much the transcript holds. */
    private noting: "nothing" | "events" | "detail",
  ) {
    this.clock = new Clock(storage);
    this.faults = new Faults(this.clock);
  }

  get isVerbose(): boolean {
    return this.noting === "detail";
  }

  /** Starts the bot for the first time, on an empty database. */
  async begin(): Promise<void> {
    takeOverGlobals(this.clock);
    await this.storage.reset({
      fault: () => this.faults.now("database"),
      refused: () => {
        this.clock.noteActivity();
        this.journal.refusedWrites.push(this.clock.moment());
      },
      committing: () => this.process?.passKillPoint(),
    });
    await this.pass(400);
  }

  async end(): Promise<void> {
    this.noting = "nothing";
    this.process?.kill();
    await this.process?.cleanUp();
  }

  note(line: () => string, level: "events" | "detail" = "events"): void {
    if (this.noting !== level && !this.isVerbose) return;
    const text = line().replaceAll("\n", " ⏎ ");
    const shown = this.isVerbose || text.length <= 170 ? text : `${text.slice(0, 140)}…${text.slice(-29)}`;
    this.transcript.push(`${(this.clock.elapsed / SECOND).toFixed(2).padStart(9)}  ${shown}`);
  }

  // Time

  /** Lets time pass, until `isDone` if that comes sooner. */
  async pass(ms: number, isDone = () => false): Promise<void> {
    const { clock } = this;
    const until = clock.elapsed + ms;
    await clock.drain();
    for (;;) {
      await this.#replaceDeadProcess();
      if (isDone()) return;
      const hasFired = await clock.step(this.process ? until : Math.min(until, this.#nextStartAt));
      if (!hasFired && clock.elapsed >= until) return;
    }
  }

  /** Lets a long time pass at once, as if the machine had slept. */
  async skip(ms: number): Promise<void> {
    this.clock.elapsed += ms;
    this.clock.noteActivity();
    await this.pass(SECOND);
  }

  /** Waits for the faults to end and the bot to fall quiet. False if it never does. */
  async settle(): Promise<boolean> {
    const { clock, faults, services } = this;
    this.#pointsUntilKill = Infinity;
    await this.pass(Math.max(0, faults.lastEnd - clock.elapsed));
    clock.noteActivity();
    this.lastRequestAt = clock.elapsed;
    // Writes do not count, as an entry that is put off is written again each minute.
    const untilQuiet = () => this.lastRequestAt + QUIET_MS - clock.elapsed;
    const isReady = () => services.discord.link && services.telegram.link && !services.telegram.hasUpdates;
    const deadline = clock.elapsed + LONGEST_SETTLING_MS;
    while (clock.elapsed < deadline && (untilQuiet() > 0 || !isReady()))
      await this.pass(Math.max(SECOND, untilQuiet()));
    return clock.elapsed < deadline;
  }

  // The bot's processes

  /** Kills the bot at one of its next kill points, or at once for 0. */
  killAfter(points: number, downtimeMs: number): void {
    this.#downtimeMs = downtimeMs;
    this.#pointsUntilKill = points || Infinity;
    if (points === 0) this.process?.kill();
  }

  isKillDue(): boolean {
    return --this.#pointsUntilKill === 0;
  }

  /** Stops the bot as a container's runtime does: in good order, and by force after ten seconds. */
  async stopBot(downtimeMs: number): Promise<void> {
    const { process } = this;
    this.#downtimeMs = downtimeMs;
    process?.stop();
    await this.pass(10 * SECOND, () => !process?.isAlive);
    process?.kill();
  }

  async #replaceDeadProcess(): Promise<void> {
    if (this.process && !this.process.isAlive) {
      await this.process.cleanUp();
      this.process = undefined;
      this.#nextStartAt = this.clock.elapsed + this.#downtimeMs;
      this.#downtimeMs = SECOND;
    }
    if (this.process || this.clock.elapsed < this.#nextStartAt) return;
    this.note(() => "the bot starts");
    this.clock.noteActivity();
    this.process = new BotProcess(this);
    this.process.start();
    await this.clock.drain();
    if (!this.process.isAlive) await this.#replaceDeadProcess();
  }

  // Places

  channelAt({ channel }: Place): Channel {
    const all = [...SERVER_CHANNELS, ...DIRECT_CHATS, ...this.journal.openings.keys()];
    const found = all.find(({ place }) => place.channel === channel);
    if (!found) throw new Error(`There is no channel ${channel}.`);
    return found;
  }

  peopleIn(server: string | undefined): Person[] {
    return PEOPLE.filter(({ id }) => personIn(server, id));
  }

  isDeleted(channel: Channel): boolean {
    return this.journal.deletions.some((deletion) => deletion.isOfThread && deletion.channel === channel);
  }

  /** The thread that is open. If none is, one is opened on the last message in its channel. */
  thread(): Channel {
    const { openings } = this.journal;
    const open = this.journal.threadsIn(GENERAL).find((thread) => !this.isDeleted(thread));
    if (open) return open;
    const thread = this.#newThread(GENERAL, "thread");
    openings.set(thread, this.journal.shownIn(GENERAL).at(-1));
    this.note(() => `▶ ${thread.name} is opened on ${openings.get(thread)?.id ?? "nothing"}`);
    return thread;
  }

  #newThread(parent: Channel, kind: string): Channel {
    const name = `${kind}-${this.journal.threadsIn(parent).length + 1}`;
    const place = { ...parent.place, channel: name, parents: [parent.place.channel] };
    const thread = { ...parent, name, place, parent, openedAt: this.clock.moment() };
    this.journal.openings.set(thread, undefined);
    return thread;
  }

  // What members do

  /** Opens a post in the forum, and returns its first message. */
  openPost(author: Person, writing: Writing = {}): Message {
    return this.write(author, this.#newThread(FORUM, "post"), writing);
  }

  newId(prefix: string): string {
    return prefix + String(++this.#ids).padStart(4, "0");
  }

  write(
    author: Person,
    channel: Channel,
    { text = "", isVoice = false, replyTo, ...more }: Writing = {},
  ): Message {
    const at = this.clock.moment();
    const version = this.journal.newVersion(at, (marker) => wordsOf(author, marker, text));
    const isQuestion = more.isQuestion === true || isDirect(channel);
    const message: Message = {
      id: this.newId("m"),
      channel,
      author,
      versions: [version],
      at,
      isQuestion,
      isVoice,
      opensPost: channel.parent === FORUM && !this.journal.openings.get(channel),
      replyTo,
    };
    if (message.opensPost) this.journal.openings.set(channel, message);
    this.journal.messages.push(message);
    const how = `${isQuestion ? "asks" : "says"}${isVoice ? " by voice" : ""}`;
    const reply = replyTo ? `, replying to ${replyTo.id}` : "";
    this.note(() => `▶ ${author.name} ${how} ${message.id} in ${channel.name}${reply}: ${version.text}`);
    this.#publish(message);
    return message;
  }

  edit(message: Message): void {
    const version = this.journal.newVersion(this.clock.moment(), (marker) =>
      wordsOf(message.author, marker, ""),
    );
    message.versions.push(version);
    this.note(() => `▶ ${message.author.name} edits ${message.id}: ${version.text}`);
    this.#publish(message);
  }

  /** Deletes some messages, or without them a whole thread. Only Discord reports either. */
  delete(channel: Channel, some?: (Message | Post)[]): void {
    const entries = some ?? this.journal.shownIn(channel);
    const deletion = { channel, entries, at: this.clock.moment(), isOfThread: !some };
    for (const entry of entries) entry.deletedAt = deletion.at;
    this.journal.deletions.push(deletion);
    this.note(() => `▶ ${some ? some.map(({ id }) => id).join(", ") : channel.name} is deleted`);
    this.services.discord.deleted(deletion);
  }

  command(
    author: Person,
    channel: Channel,
    name: string,
    options: Record<string, string> = {},
    more: Pick<Command, "files" | "target" | "pressedOn"> = {},
  ): Command {
    const command = { id: this.newId("c"), name, options, ...more, channel, author, at: this.clock.moment() };
    this.journal.commands.push(command);
    const typed = Object.entries(options).map(([option, value]) => ` ${option}:${value}`);
    for (const file of more.files ?? []) typed.push(` file:${file.name} (${file.ref})`);
    if (more.target) typed.push(` on ${more.target.id}`);
    if (more.pressedOn) typed.push(` by a button of ${more.pressedOn.id}`);
    this.note(() => `▶ ${author.name} runs /${name}${typed.join("")} in ${channel.name}`);
    this.services[author.platform].commanded(command);
    return command;
  }

  #publish(message: Message): void {
    this.journal.index(message);
    this.services[message.author.platform].written(message);
  }
}

function wordsOf({ writesChinese }: Person, marker: string, text: string): string {
  return `${marker} ${writesChinese ? "今天天气很好" : "what a fine day"} ${text}`.trim();
}
