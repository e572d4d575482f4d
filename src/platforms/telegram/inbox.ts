import type { Message, Update } from "grammy/types";
import { Serial, waitAtMost } from "../../base/flow/async.js";
import type { Member, Place } from "../../base/place.js";
import { SECOND } from "../../base/time/clock.js";
import type { TypedCommand } from "../command.js";
import { remember } from "../remember.js";
import { Albums } from "./albums.js";
import { readCaption, readCommand, runPress, toInvocation } from "./commands.js";
import { mentionedIn, speakerOf, toIncoming } from "./incoming.js";
import { addsBot, moveOf, placeOf } from "./places.js";
import type { Session } from "./session.js";

/** How long a slow command or press may keep later updates waiting. */
const COMMAND_HOLD_MS = SECOND / 2;
const LONGEST_TEXT = 4096;

/** Hands updates to the bot, those of one conversation in the order they came. */
export class Inbox {
  readonly #conversations = new Serial();
  readonly #albums: Albums;
  /** By `@username`, of those who have written lately. A bot cannot look one up. */
  readonly #ids = new Map<string, string>();

  constructor(private readonly session: Session) {
    this.#albums = new Albums(session.stopped);
  }

  /** Resolves once the update may be confirmed. The bot recognises one that comes again. */
  async handle(
    { message, edited_message: edited, callback_query: press }: Update,
    isBacklog: boolean,
  ): Promise<void> {
    const session = this.session;
    const said = message ?? edited;
    if (said) session.groups.noteTopic(said);
    if (press) return this.#waitBriefly(runPress(session, press));
    if (edited) return this.#receiveEdit(edited, isBacklog);
    const move = message && moveOf(message);
    if (move) return this.#move(move);
    if (message && addsBot(message, session.me)) return this.#join(message, isBacklog);
    const member = message && speakerOf(message);
    if (!message || !member) return;
    if (message.from?.username) remember(this.#ids, `@${message.from.username.toLowerCase()}`, member.id);
    const typed = readCommand(session, message);
    if (typed === "for_another_bot") return session.host.passed(placeOf(message), message.text ?? "");
    return typed ? this.#command(typed, message, member) : this.#receive(message, member, isBacklog);
  }

  async #command(typed: TypedCommand, message: Message, member: Member): Promise<void> {
    const { host, stopped } = this.session;
    // Begun before its turn comes, so that commands that come together share one look-up of rights.
    const invocation = toInvocation(this.session, typed, message, member);
    const lookedUp = waitAtMost(COMMAND_HOLD_MS, invocation, stopped);
    let running = Promise.resolve();
    await this.#conversations.run(placeOf(message).channel, () => {
      running = invocation.then((ready) => host.respond(ready));
      running.catch(() => undefined);
      return lookedUp;
    });
    const isRepeatable = host.commands.find(({ name }) => name === typed.command)?.repeatable;
    await (isRepeatable ? running : this.#waitBriefly(running));
  }

  /** Telegram hands out only 99 updates after an unconfirmed one, so a slow command is confirmed while it runs. */
  #waitBriefly(running: Promise<void>): Promise<void> {
    const { log, stopped } = this.session;
    const ran = running.catch((err: unknown) => log.error({ err }, "A command was not run"));
    return waitAtMost(COMMAND_HOLD_MS, ran, stopped);
  }

  #receive(message: Message, member: Member, isBacklog: boolean): Promise<void> {
    return this.#albums.gather(message, (whole) =>
      // The host keeps the order from here on.
      this.#conversations.begin(placeOf(message).channel, async () => {
        const { host, me, groups } = this.session;
        const parts = await whole;
        const command = readCaption(this.session, parts);
        if (command) {
          const invocation = toInvocation(this.session, command.typed, command.message, member, parts);
          return { rest: this.#waitBriefly(invocation.then((ready) => host.respond(ready))) };
        }
        const incoming = toIncoming(parts, member, me);
        const isCutOff = !message.forward_origin && message.text?.length === LONGEST_TEXT;
        const more = { backlog: isBacklog, isCutOff, mentions: mentionedIn(message, this.#ids) };
        return incoming && { rest: host.receive({ ...incoming, names: groups.namesOf(message), ...more }) };
      }),
    );
  }

  #join(message: Message, isBacklog: boolean): Promise<void> {
    const { chat, date } = message;
    const server = { id: String(chat.id), name: chat.title, memberId: speakerOf(message)?.id };
    return this.#conversations.run(placeOf(message).channel, () =>
      this.session.host.joined(server, isBacklog ? date * SECOND : undefined),
    );
  }

  /** Holds back messages under the group's new id until its stored data has moved there. */
  #move({ from, to }: { from: Place; to: Place }): Promise<void> {
    const earlier = this.#conversations.run(from.channel, async () => undefined);
    return this.#conversations.run(to.channel, async () => {
      await earlier;
      await this.session.host.moved?.(from, to);
    });
  }

  /** An edited command is not run again. */
  async #receiveEdit(message: Message, backlog: boolean): Promise<void> {
    // A live location is edited each time its sender moves, and has no words that could change.
    if (message.location) return;
    const { host, me, groups } = this.session;
    const member = speakerOf(message);
    const isCommand = readCommand(this.session, message) ?? readCaption(this.session, [message]);
    const incoming = member && !isCommand && toIncoming([message], member, me);
    if (!incoming) return;
    const editedAt = message.edit_date && message.edit_date * SECOND;
    await this.#conversations.begin(incoming.place.channel, async () => ({
      rest: host.edited({ ...incoming, names: groups.namesOf(message), backlog, editedAt }),
    }));
  }
}
