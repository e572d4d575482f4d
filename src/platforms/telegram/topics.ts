import type { Message } from "grammy/types";
import type { Incoming } from "../message.js";
import { remember } from "../remember.js";
import { speakerOf } from "./incoming.js";
import { placeOf } from "./places.js";

interface Topic {
  name: string;
  ownerId: string | undefined;
}

/** A bot cannot look up a topic. Its first name and its opener come with each message that replies to nothing else. */
export class Topics {
  readonly #byChannel = new Map<string, Topic>();

  note(message: Message): void {
    if (!message.is_topic_message) return;
    const { channel } = placeOf(message);
    const known = this.#byChannel.get(channel);
    const opening = [message, message.reply_to_message].find((one) => one?.forum_topic_created);
    const name = message.forum_topic_edited?.name ?? known?.name ?? opening?.forum_topic_created?.name;
    const ownerId = known?.ownerId ?? (opening && speakerOf(opening)?.id);
    if (name !== undefined) remember(this.#byChannel, channel, { name, ownerId });
  }

  /** What people call the place of a message that has been noted, and who opened it. */
  describe(message: Message): Pick<Incoming, "names" | "threadOwnerId"> {
    const { chat } = message;
    if (chat.type === "private") return {};
    const topic = this.#byChannel.get(placeOf(message).channel);
    return {
      names: { server: chat.title, channel: chat.title, thread: topic?.name },
      threadOwnerId: topic?.ownerId,
    };
  }
}
