import type { Message, Update } from "grammy/types";
import { backoffMs, retrying, Serial, sleep, waitAtMost } from "../../base/flow/async.js";
import type { Member } from "../../base/place.js";
import { SECOND } from "../../base/time/clock.js";
import type { Incoming } from "../platform.js";
import { readCommand, runCommand, runPress } from "./commands.js";
import { speakerOf, toIncoming } from "./incoming.js";
import { placeOf } from "./places.js";
import type { Session } from "./session.js";

/** Telegram does not say how many parts an album has. It counts as whole after this much silence. */
const ALBUM_SILENCE_MS = SECOND;
/** How long a command holds back the later messages of its conversation. */
const COMMAND_HOLD_MS = 2 * SECOND;
const LONGEST_BACKOFF_MS = 30 * SECOND;
const FAILURES_OF_A_HOPELESS_MESSAGE = 20;

/** Hands updates to the bot, those of one conversation in the order they came. */
export class Inbox {
  readonly #conversations = new Serial();
  readonly #albums = new Map<string, { parts: Message[]; stored: Promise<void> }>();
  #storedCount = 0;

  constructor(private readonly session: Session) {}

  /**
   * A message is stored and then confirmed, since storing it twice does no harm. A command is confirmed
   * and then run: a second /reset after a crash would erase what was said since the first.
   */
  async handle({ message, callback_query: press }: Update, confirm: () => Promise<void>): Promise<void> {
    const session = this.session;
    if (press) return confirm().then(() => runPress(session, press));
    const member = message && speakerOf(message);
    if (!message || !member) return;
    const typed = readCommand(session, message);
    if (typed === "for_another_bot") return;
    if (!typed) return this.#receive(message, member);

    const isRepeatable = session.host.commands.find(({ name }) => name === typed.command)?.repeatable;
    // Asked for before its turn comes, so that one poll confirms all the commands that are waiting.
    const confirmed = isRepeatable ? undefined : confirm();
    let running: Promise<void> | undefined;
    const inTurn = this.#conversations.run(placeOf(message).channel, async () => {
      await confirmed;
      running = runCommand(session, typed, message, member);
      await waitAtMost(COMMAND_HOLD_MS, running, session.stopped);
    });
    await Promise.all([confirmed, inTurn]);
    await running;
  }

  #receive(message: Message, member: Member): Promise<void> {
    const { channel } = placeOf(message);
    const albumKey = message.media_group_id && `${channel}:${message.media_group_id}`;
    const album = albumKey ? this.#albums.get(albumKey) : undefined;
    if (album) {
      album.parts.push(message);
      return album.stored;
    }
    const parts: [Message, ...Message[]] = [message];
    const stored = this.#conversations.run(channel, async () => {
      if (albumKey) await this.#awaitSilence(parts).finally(() => this.#albums.delete(albumKey));
      const incoming = toIncoming(parts, member, this.session.me);
      if (incoming) await this.#store(incoming);
    });
    if (albumKey) this.#albums.set(albumKey, { parts, stored });
    return stored;
  }

  async #awaitSilence(parts: readonly Message[]): Promise<void> {
    for (let known = 0; known < parts.length; ) {
      known = parts.length;
      await sleep(ALBUM_SILENCE_MS, this.session.stopped);
    }
  }

  /** Outlasts any outage. Only a message that keeps failing while others succeed is given up, or it would block them. */
  async #store(incoming: Incoming): Promise<void> {
    const { host, log, stopped } = this.session;
    let storedBefore = 0;
    const waitMs = (err: unknown, failures: number): number | undefined => {
      log.error({ err, message: incoming.id, failures }, "Could not store a message");
      if (failures === 1) storedBefore = this.#storedCount;
      const isHopeless = failures >= FAILURES_OF_A_HOPELESS_MESSAGE && this.#storedCount > storedBefore;
      return isHopeless ? undefined : backoffMs(failures, LONGEST_BACKOFF_MS);
    };
    await retrying(() => host.receive(incoming), waitMs, stopped);
    if (incoming.addressed) this.#storedCount++;
  }
}
