import type { Message } from "grammy/types";
import type { Incoming } from "../message.js";
import { remember } from "../remember.js";
import { placeOf } from "./places.js";

/** A bot cannot look up a topic's name. Its first name comes with each message that replies to nothing else. */
export class Topics {
  readonly #names = new Map<string, string>();

  note(message: Message): void {
    if (!message.is_topic_message) return;
    const { channel } = placeOf(message);
    const created = message.forum_topic_created ?? message.reply_to_message?.forum_topic_created;
    const name = message.forum_topic_edited?.name ?? this.#names.get(channel) ?? created?.name;
    if (name !== undefined) remember(this.#names, channel, name);
  }

  /** What people call the place of a message that has been noted. */
  describe(message: Message): Pick<Incoming, "names"> {
    const { chat } = message;
    if (chat.type === "private") return {};
    const thread = this.#names.get(placeOf(message).channel);
    return { names: { server: chat.title, channel: chat.title, thread } };
  }
}
