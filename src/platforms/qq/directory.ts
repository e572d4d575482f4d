// A QQ bot cannot look up members, groups or messages, so this remembers what events say of them. It holds no text.
import type { Member, Place } from "../../base/place.js";
import { remember } from "../remember.js";
import type { Message, User } from "./events.js";

/** A quote refers to a message by its index. Everything else uses the message's id. */
interface Indexed {
  id: string;
  /** Absent for the bot's own. */
  authorId?: string;
}

const MODERATING = ["owner", "admin"];

export class Directory {
  botName = "";
  readonly #botIds = new Map<string, true>();
  readonly #names = new Map<string, string>();
  readonly #roles = new Map<string, string>();
  /** By group, the role of each person who moderates it. Apart from `#roles`, so that a crowd cannot push them out. */
  readonly #moderators = new Map<string, Map<string, string>>();
  readonly #openGroups = new Map<string, true>();
  readonly #messages = new Map<string, Indexed>();
  readonly #indexes = new Map<string, string>();

  noteBot({ id, name }: Pick<User, "id" | "name">): void {
    remember(this.#botIds, id, true);
    this.botName ||= name;
  }

  noteMessage(place: Place, { id, author, mentions, msg_elements, message_scene }: Message): void {
    for (const user of [...msg_elements.flatMap((quoted) => quoted.author ?? []), ...mentions, author]) {
      if (user.isThisBot) this.noteBot(user);
      if (user.name) remember(this.#names, user.id, user.name);
    }
    // A quote's author may have had another role then.
    for (const user of [...mentions, author]) if (user.role) this.#noteRole(place, user);
    if (!this.isBot(author)) this.#index(place, message_scene.index, { id, authorId: author.id });
  }

  noteSent(place: Place, index: string, id: string): void {
    this.#index(place, index, { id });
  }

  noteHearsEverything(place: Place): void {
    remember(this.#openGroups, place.channel, true);
  }

  hearsEverything(place: Place): boolean {
    return place.server === undefined || this.#openGroups.has(place.channel);
  }

  /** In a group the bot goes by another id than at login, which is known only once it has been mentioned. */
  isBot({ id, name, isBot }: Pick<User, "id"> & Partial<User>): boolean {
    return this.#botIds.has(id) || (isBot === true && !!name && name === this.botName);
  }

  memberOf(id: string): Member {
    return { id, name: this.#names.get(id) ?? `QQ-${id.slice(-4)}`, roles: [] };
  }

  /** As of their last message. Undefined if they have not been seen. */
  isModerator(place: Place, memberId: string): boolean | undefined {
    const role = this.#roles.get(`${place.channel} ${memberId}`);
    return role === undefined ? undefined : MODERATING.includes(role);
  }

  /** Only those who have written or been mentioned since the start. */
  moderatorsOf(place: Place): Member[] {
    return [...(this.#moderators.get(place.channel) ?? [])]
      .sort(([, a], [, b]) => MODERATING.indexOf(a) - MODERATING.indexOf(b))
      .map(([id]) => this.memberOf(id));
  }

  messageAt(place: Place, index: string): Indexed | undefined {
    return this.#messages.get(`${place.channel} ${index}`);
  }

  /** @param id that of a member's message, or the index that the bot's own go by */
  indexOf(place: Place, id: string): string | undefined {
    return this.messageAt(place, id) ? id : this.#indexes.get(id);
  }

  #noteRole({ channel }: Place, { id, role, isBot }: User): void {
    remember(this.#roles, `${channel} ${id}`, role);
    const moderators = this.#moderators.get(channel) ?? new Map<string, string>();
    if (MODERATING.includes(role) && !isBot) moderators.set(id, role);
    else moderators.delete(id);
    remember(this.#moderators, channel, moderators);
  }

  #index(place: Place, index: string | undefined, message: Indexed): void {
    if (!index) return;
    remember(this.#messages, `${place.channel} ${index}`, message);
    if (message.authorId) remember(this.#indexes, message.id, index);
  }
}
