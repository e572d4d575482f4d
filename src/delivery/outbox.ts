import { abortable, backoffMs, retrying, sleep, waitAtMost } from "../base/flow/async.js";
import type { Locale } from "../base/locale/catalogue.js";
import type { Logger } from "../base/log.js";
import type { Place } from "../base/place.js";
import { paragraphs } from "../base/text/markdown.js";
import { type Clock, HOUR, MINUTE, SECOND } from "../base/time/clock.js";
import { typedForm } from "../platforms/command-line.js";
import type { Outgoing } from "../platforms/message.js";
import {
  DeliveryError,
  type DeliveryFault,
  type Platform,
  type PlatformLimits,
  type SendKey,
} from "../platforms/platform.js";
import { Interruption } from "../turn/interruption.js";
import type { Pace } from "./pace.js";
import type { Claim, ReplyQuota } from "./reply-quota.js";
import { splitMarkdown } from "./split.js";
import { withSpoilersHandled } from "./spoilers.js";
import { DELIVERY } from "./texts.js";

export interface Envelope extends Omit<SendKey, "reply">, Claim {
  message: Outgoing;
  /** A message to turn into this one. If it has been deleted, a new one is sent. Without edits, it stays. */
  replacing?: string | undefined;
  /** The language of any words that are added for what the platform cannot show. */
  locale?: Locale | undefined;
  /** Told the id of the message's file, where that is a message of its own. */
  onFileSent?(id: string): void;
}

/** One of the bot's messages. */
interface Posted {
  id: string;
  /** It was sent with `putAs`. */
  isAliased?: boolean;
}

interface OutboxHooks {
  censor(text: string): string;
  onWrite(place: Place, message: Outgoing, error?: unknown): void;
}

const RETRY_FOR_MS = 15 * MINUTE;
const LONGEST_BACKOFF_MS = 30 * SECOND;
const STOP_GRACE_MS = SECOND;
/** A reply number above any stored one, so that the platform cannot take it for a duplicate. */
const UNSTORED_REPLY = 99;

export function faultOf(error: unknown): DeliveryFault | undefined {
  return error instanceof DeliveryError ? error.kind : undefined;
}

/** Passes all that a reader sees of a message through `censor`. */
export function censored(message: Outgoing, censor: OutboxHooks["censor"]): Outgoing {
  const { text, file, ping, pingStaff, buttons } = message;
  return {
    ...message,
    text: censor(text),
    ...(file && { file: { ...file, content: censor(file.content) } }),
    ...(ping && { ping: { ...ping, name: censor(ping.name) } }),
    ...(pingStaff &&
      "members" in pingStaff && {
        pingStaff: { members: pingStaff.members.map(({ id, name }) => ({ id, name: censor(name) })) },
      }),
    ...(buttons && { buttons: buttons.map((button) => ({ ...button, label: censor(button.label) })) }),
  };
}

/**
 * Everything that the bot sends goes through here, so that `pace` knows how much is left to spend, and
 * nothing else needs to know what the platform cannot do.
 */
export class Outbox {
  constructor(
    readonly platform: Platform,
    readonly pace: Pace,
    readonly log: Logger,
    private readonly now: Clock,
    private readonly hooks: OutboxHooks,
    /** Where replies are limited. */
    readonly replyQuota: ReplyQuota | undefined,
  ) {}

  /** One attempt. Resolves to the id of the message that holds the text. */
  async put(envelope: Envelope): Promise<string> {
    const { key, replacing, locale } = envelope;
    const { limits } = this.platform;
    if (replacing !== undefined && !this.platform.edit) return replacing;
    const shown = withSpoilersHandled(envelope.message, limits, locale);
    const { file, main, overflow } = piecesOf({ ...envelope, message: shown }, limits);
    if (file) {
      const id = await this.#send({ ...envelope, key: `${key}:file`, message: file });
      envelope.onFileSent?.(id);
    }
    const id = await this.#sendOrEdit({ ...envelope, message: main });
    for (const [index, message] of overflow.entries())
      await this.#send({ ...envelope, key: `${key}:more${index}`, message });
    return id;
  }

  /** Like `put`, under another name. Undefined, with nothing sent, if the bot may not do that there. */
  async putAs(
    name: string,
    { place, message, ...once }: Omit<Envelope, "replacing">,
  ): Promise<string | undefined> {
    const { aliases } = this.platform;
    const { censor } = this.hooks;
    return (
      aliases && this.#write(place, message, (shown) => aliases.send(place, censor(name), shown, once), false)
    );
  }

  /** Changes a message where that can be done, and never sends it anew. */
  async correct(place: Place, { id, isAliased }: Posted, changed: Outgoing, locale?: Locale): Promise<void> {
    const message = withSpoilersHandled(changed, this.platform.limits, locale);
    const poster = isAliased ? this.platform.aliases : this.platform;
    const edit = poster?.edit?.bind(poster);
    if (edit) await this.#write(place, message, (shown) => edit(place, id, shown), !isAliased);
  }

  /** Deletes a message where that can be done. It rejects only if another attempt may succeed. */
  async delete(place: Place, { id, isAliased }: Posted): Promise<void> {
    this.pace.countRequest();
    await (isAliased ? this.platform.aliases : this.platform)?.delete?.(place, id).catch((err: unknown) => {
      if (faultOf(err) === "unavailable") throw err;
      if (faultOf(err) !== "message_gone") this.log.warn({ message: id, err }, "a message was not deleted");
    });
  }

  /** After a `needs_trigger`: resolves when it is worth trying again. */
  async awaitMessage(place: Place, signal: AbortSignal): Promise<void> {
    await (this.replyQuota?.awaitSpare(place, signal) ?? sleep(HOUR, signal));
  }

  /**
   * Keeps trying through an outage. The key keeps a repeated attempt from making a second message.
   * @param beforeEach runs before every attempt, and calls the sending off by throwing
   */
  putReliably(envelope: Envelope, signal: AbortSignal, beforeEach?: () => Promise<void>): Promise<string> {
    const startedAt = this.now();
    const attempt = async (failures: number): Promise<string> => {
      if (beforeEach) await beforeEach();
      const maybeSentSince = envelope.maybeSentSince ?? (failures > 0 ? startedAt : undefined);
      const sending = this.put({ ...envelope, maybeSentSince });
      return abortable(sending, signal).catch(async (error: unknown) => {
        // A stop lets a send arrive, as not every platform can absorb its repeat after the next start.
        const mayArrive = signal.aborted && !(signal.reason instanceof Interruption);
        return (mayArrive && (await waitAtMost(STOP_GRACE_MS, sending))) || Promise.reject(error);
      });
    };
    const waitMs = (error: unknown, failures: number): number | undefined => {
      if (faultOf(error) === undefined) return undefined;
      this.log.warn({ key: envelope.key, failures, err: error }, "a message was not delivered");
      const worthIt = faultOf(error) === "unavailable" && this.now() - startedAt < RETRY_FOR_MS;
      return worthIt ? backoffMs(failures, LONGEST_BACKOFF_MS) : undefined;
    };
    return retrying(attempt, waitMs, signal);
  }

  /** For what may be lost without harm. A failure is logged, and gives undefined. */
  async tryPut(envelope: Envelope): Promise<string | undefined> {
    try {
      return await this.put({ ...envelope, priority: "notice" });
    } catch (err) {
      this.log.warn({ key: envelope.key, err }, "an optional message was not delivered");
      return undefined;
    }
  }

  async directPlace(memberId: string): Promise<Place> {
    if (!this.platform.directPlace) throw new DeliveryError("unreachable");
    return this.platform.directPlace(memberId);
  }

  showTyping(place: Place): void {
    if (!this.platform.showTyping || !this.pace.hasSpare(place)) return;
    this.pace.countRequest();
    this.platform.showTyping(place).catch((err: unknown) => this.log.debug({ err }, "could not show typing"));
  }

  async #sendOrEdit(envelope: Envelope): Promise<string> {
    const { place, message, key, replacing } = envelope;
    if (replacing === undefined) return this.#send(envelope);
    try {
      await this.correct(place, { id: replacing }, message);
      return replacing;
    } catch (error) {
      if (faultOf(error) !== "message_gone") throw error;
      // Staff were pinged by the message that is gone.
      return this.#send({ ...envelope, key: `${key}:again`, message: { ...message, pingStaff: undefined } });
    }
  }

  /** Where replies are limited: as a reply to its own trigger, else to a spare one, else unprompted. */
  async #send(envelope: Envelope): Promise<string> {
    const { place, message, key, maybeSentSince, otherIds } = envelope;
    const reply = this.replyQuota && (await this.#takeReply(this.replyQuota, envelope));
    const once = { key, maybeSentSince, otherIds, reply };
    try {
      return await this.#write(place, message, (shown) => this.platform.send(place, shown, once), !reply);
    } catch (error) {
      const isSpent = faultOf(error) === "reply_spent" || faultOf(error) === "needs_trigger";
      const isRefusedFile = faultOf(error) === "blocked" && message.text === "";
      if (!reply || reply.number === UNSTORED_REPLY || !(isSpent || isRefusedFile)) throw error;
      await this.replyQuota?.giveBack(place, reply, isSpent);
      if (isSpent) return this.#send(envelope);
      throw error;
    }
  }

  /** A notice needs no store, as it may be the one that says that the store is down. */
  #takeReply(replyQuota: ReplyQuota, envelope: Envelope): Promise<SendKey["reply"]> {
    const { trigger, priority } = envelope;
    return replyQuota.take(envelope).catch((error: unknown) => {
      if (priority !== "notice" || trigger === undefined) throw error;
      return { to: trigger, number: UNSTORED_REPLY };
    });
  }

  /** @param spendsRate false for a write that has a rate of its own */
  async #write<T>(
    place: Place,
    message: Outgoing,
    request: (shown: Outgoing) => Promise<T>,
    spendsRate = true,
  ): Promise<T> {
    const { censor, onWrite } = this.hooks;
    try {
      const write = (): Promise<T> => request(censored(message, censor));
      const result = await (spendsRate ? this.pace.write(place, write) : write());
      onWrite(place, message);
      return result;
    } catch (error) {
      onWrite(place, message, error);
      throw error;
    }
  }
}

/** A message as a platform can take it: its text, and what has to be sent before and after that. */
interface Pieces {
  /** First, so that no text speaks of a file that is then refused. */
  file?: Outgoing | undefined;
  main: Outgoing;
  overflow: Outgoing[];
}

/** On a platform without files, a message with one is "blocked", as in a channel that forbids them. */
function piecesOf(
  { message, place, locale = "en" }: { message: Outgoing; place: Place; locale?: Locale | undefined },
  { files, buttons, messageLength }: PlatformLimits,
): Pieces {
  const pieces: Pieces = { main: message, overflow: [] };
  const { file, attachment, replyTo } = message;
  if ((file || attachment) && files !== "attached") {
    if (!files) throw new DeliveryError("blocked");
    pieces.file = { text: "", file, attachment, replyTo };
    pieces.main = { ...message, file: undefined, attachment: undefined };
  }
  if (buttons || !message.buttons?.length) return pieces;

  const where = message.actsOn ? "forGroup" : place.server === undefined ? "direct" : "group";
  const lines = message.buttons.map((button) => `- ${button.label} · \`${typedForm(button)}\``);
  const menu = [DELIVERY[locale].toType[where], ...lines].join("\n");
  const whole = paragraphs(message.text, menu);
  const fits = whole.length <= messageLength;
  return {
    file: pieces.file,
    main: { ...pieces.main, text: fits ? whole : message.text, buttons: undefined, actsOn: undefined },
    overflow: fits ? [] : splitMarkdown(menu, messageLength).map((text) => ({ text })),
  };
}
