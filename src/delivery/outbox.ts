import { abortable, backoffMs, retrying } from "../base/flow/async.js";
import type { Logger } from "../base/log.js";
import type { Place } from "../base/place.js";
import { type Clock, MINUTE, SECOND } from "../base/time/clock.js";
import {
  DeliveryError,
  type DeliveryFault,
  type Outgoing,
  type Platform,
  type SendKey,
} from "../platforms/platform.js";
import type { Pace } from "./pace.js";

export interface Envelope extends SendKey {
  place: Place;
  message: Outgoing;
  /** A message to turn into this one. If it has been deleted, a new one is sent. */
  replacing?: string | undefined;
}

interface Oversight {
  censor(text: string): string;
  onWrite(place: Place, message: Outgoing, error?: unknown): void;
}

const RETRY_FOR_MS = 15 * MINUTE;
const LONGEST_BACKOFF_MS = 30 * SECOND;

export function faultOf(error: unknown): DeliveryFault | undefined {
  return error instanceof DeliveryError ? error.kind : undefined;
}

/** Passes all that a reader sees of a message through `censor`. */
export function censored(message: Outgoing, censor: Oversight["censor"]): Outgoing {
  const { text, file, ping, buttons } = message;
  return {
    ...message,
    text: censor(text),
    ...(file && { file: { ...file, content: censor(file.content) } }),
    ...(ping && { ping: { ...ping, name: censor(ping.name) } }),
    ...(buttons && { buttons: buttons.map((button) => ({ ...button, label: censor(button.label) })) }),
  };
}

/** Everything that the bot sends goes through here, so that `pace` knows how much is left to spend. */
export class Outbox {
  constructor(
    readonly platform: Platform,
    readonly pace: Pace,
    readonly log: Logger,
    private readonly now: Clock,
    private readonly oversight: Oversight,
  ) {}

  /** One attempt. Resolves to the message's id. */
  async put({ place, message, replacing, ...once }: Envelope): Promise<string> {
    if (replacing === undefined)
      return this.#write(place, message, (shown) => this.platform.send(place, shown, once));
    try {
      await this.#write(place, message, async (shown) => this.platform.edit?.(place, replacing, shown));
      return replacing;
    } catch (error) {
      if (faultOf(error) !== "message_gone") throw error;
      return this.put({ ...once, key: `${once.key}:again`, place, message });
    }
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
      return abortable(this.put({ ...envelope, maybeSentSince }), signal);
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
      return await this.put(envelope);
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
    if (!this.pace.hasSpare(place)) return;
    this.pace.countRequest();
    this.platform
      .showTyping?.(place)
      .catch((err: unknown) => this.log.debug({ err }, "could not show typing"));
  }

  async #write<T>(place: Place, message: Outgoing, request: (shown: Outgoing) => Promise<T>): Promise<T> {
    const { censor, onWrite } = this.oversight;
    try {
      const result = await this.pace.write(place, () => request(censored(message, censor)));
      onWrite(place, message);
      return result;
    } catch (error) {
      onWrite(place, message, error);
      throw error;
    }
  }
}
