import { Serial, sleep } from "../../base/flow/async.js";
import type { Host } from "../platform.js";
import { remember } from "../remember.js";
import { toInvocation } from "./commands.js";
import type { Directory } from "./directory.js";
import { type Message, messageSchema } from "./events.js";
import { toIncoming } from "./incoming.js";
import { placeOf } from "./places.js";

const DIRECT = "C2C_MESSAGE_CREATE";
const MENTIONED = "GROUP_AT_MESSAGE_CREATE";
const OVERHEARD = "GROUP_MESSAGE_CREATE";

/** One message may come as both group events, and only one of them is sure to show that it mentions the bot. */
const DUPLICATE_WAIT_MS = 250;

interface Arrival {
  isMentioned: boolean;
  isDispatched: boolean;
}

/** Hands messages to the bot, each once, and those of one conversation in the order they came. */
export class Inbox {
  readonly #conversations = new Serial();
  readonly #arrivals = new Map<string, Arrival>();

  constructor(
    private readonly host: Host,
    private readonly directory: Directory,
    private readonly stopped: AbortSignal,
  ) {}

  /** Resolves once the event is stored or ignored, to whether it was for the bot. */
  async handle(type: string, data: unknown, isReplayed: boolean): Promise<boolean> {
    if (![DIRECT, MENTIONED, OVERHEARD].includes(type)) return false;
    const message = messageSchema.parse(data);
    // It would be taken for a direct message.
    if (type !== DIRECT && !message.group_openid) throw new TypeError("A group's message names no group");
    const place = placeOf(message);
    this.directory.noteMessage(place, message);
    if (type === OVERHEARD) this.directory.noteHearsEverything(place);
    if (message.author.isBot) return false;

    const isMentioned = type !== OVERHEARD || message.mentions.some(({ isThisBot }) => isThisBot);
    const earlier = this.#arrivals.get(message.id);
    if (earlier && (earlier.isMentioned || !isMentioned)) return false;
    if (earlier) earlier.isMentioned = true;
    if (earlier && !earlier.isDispatched) return false;
    const arrival = { isMentioned, isDispatched: false };
    remember(this.#arrivals, message.id, arrival);
    return this.#dispatch(message, arrival, isReplayed);
  }

  async #dispatch(message: Message, arrival: Arrival, isReplayed: boolean): Promise<boolean> {
    const { host, directory, stopped } = this;
    // Timed from the arrival, so that the waits of many messages do not add up.
    const waitUntil = performance.now() + DUPLICATE_WAIT_MS;
    let isCommand = false;
    await this.#conversations.begin(placeOf(message).channel, async () => {
      const waitMs = waitUntil - performance.now();
      if (!arrival.isMentioned && waitMs > 0) await sleep(waitMs, stopped);
      arrival.isDispatched = true;
      const incoming = toIncoming(message, arrival.isMentioned, directory);
      const invocation = toInvocation(message, incoming, host, directory);
      isCommand = invocation !== undefined;
      // The host keeps the order from here on.
      return {
        rest: invocation ? host.respond(invocation) : host.receive({ ...incoming, backlog: isReplayed }),
      };
    });
    return arrival.isMentioned || isCommand;
  }
}
