import type { ChatMemberAdministrator, ChatMemberOwner, Message, UserFromGetMe } from "grammy/types";
import type { RawApi } from "grammy/web";
import { LRUCache } from "lru-cache";
import type { Logger } from "../../base/log.js";
import type { Member, Place } from "../../base/place.js";
import { MINUTE } from "../../base/time/clock.js";
import type { Invocation } from "../command.js";
import type { PlaceNames } from "../message.js";
import { remember } from "../remember.js";
import { statusOf } from "./api.js";
import { memberOf } from "./incoming.js";
import { isPerson, placeOf } from "./places.js";

type Administrator = ChatMemberOwner | ChatMemberAdministrator;
type Right = "can_delete_messages" | "can_change_info";

const MODERATING: readonly Right[] = ["can_delete_messages", "can_change_info"];
const MODERATORS_KEPT_MS = MINUTE;

function hasAny(one: Administrator, rights: readonly Right[]): boolean {
  return one.status === "creator" || rights.some((right) => one[right]);
}

/** What groups are called, who is in them and what they may do. A command asks each time, so that a demotion holds at once. */
export class Groups {
  /** The groups in which the bot was an administrator at their last command. */
  readonly #administered = new Set<string>();
  /** Commands that come together share one request, and so keep their order. */
  readonly #asking = new Map<string, Promise<Administrator[]>>();
  readonly #lists = new LRUCache<string, Promise<Administrator[]>>({ max: 5000, ttl: MODERATORS_KEPT_MS });
  readonly #titles = new Map<string, string>();
  readonly #topics = new Map<string, string>();

  constructor(
    private readonly api: RawApi,
    private readonly me: UserFromGetMe,
    private readonly log: Logger,
  ) {}

  noteTitle({ server }: Place, title: string | undefined): void {
    if (server !== undefined && title !== undefined) remember(this.#titles, server, title);
  }

  /** As of the group's last command. */
  titleOf({ server = "" }: Place): string {
    return this.#titles.get(server) ?? "";
  }

  /** A bot cannot look up a topic's name. Its first name comes with each message that replies to nothing else. */
  noteTopic(message: Message): void {
    if (!message.is_topic_message) return;
    const { channel } = placeOf(message);
    const created = message.forum_topic_created ?? message.reply_to_message?.forum_topic_created;
    const name = message.forum_topic_edited?.name ?? this.#topics.get(channel) ?? created?.name;
    if (name !== undefined) remember(this.#topics, channel, name);
  }

  /** What people call the place of a message whose topic has been noted. */
  namesOf(message: Message): PlaceNames | undefined {
    const { type, title } = message.chat;
    if (type === "private") return undefined;
    return { server: title, channel: title, thread: this.#topics.get(placeOf(message).channel) };
  }

  hearsEverything({ server }: Place): boolean {
    return server === undefined || this.me.can_read_all_group_messages || this.#administered.has(server);
  }

  async rightsOf({ server }: Place, member: Member): Promise<Invocation["may"]> {
    if (server === undefined) return { manageMessages: true, manageServer: true };
    const asking =
      this.#asking.get(server) ?? this.#administrators(server).finally(() => this.#asking.delete(server));
    this.#asking.set(server, asking);
    const all = await asking;
    // Which anonymous administrator speaks is not known, so only what all of them may do counts.
    const candidates = all.filter(({ user, is_anonymous }) =>
      member.id === server ? is_anonymous && !user.is_bot : String(user.id) === member.id,
    );
    const have = (right: Right): boolean =>
      candidates.length > 0 && candidates.every((one) => hasAny(one, [right]));
    return { manageMessages: have("can_delete_messages"), manageServer: have("can_change_info") };
  }

  async includes({ server = "" }: Place, member: Member): Promise<boolean> {
    try {
      return (await this.isMember(server, member.id)) === true;
    } catch (err) {
      this.log.warn({ err, server }, "Could not look up a group's member");
      return false;
    }
  }

  /** Undefined if Telegram will not say, as when the bot has left or the group hides its members. */
  async isMember(server: string, id: string): Promise<boolean | undefined> {
    if (!isPerson(id)) return undefined;
    try {
      const found = await this.api.getChatMember({ chat_id: Number(server), user_id: Number(id) });
      return found.status === "restricted" ? found.is_member : !["left", "kicked"].includes(found.status);
    } catch (error) {
      if ([400, 403, 404].includes(statusOf(error) ?? 0)) return undefined;
      throw error;
    }
  }

  async isModerator({ server = "" }: Place, id: string): Promise<boolean> {
    // Anonymous administrators speak as the group.
    return id === server || (await this.#moderators(server)).some(({ user }) => String(user.id) === id);
  }

  /** A mention would give an anonymous administrator away. */
  async moderatorsOf({ server }: Place): Promise<Pick<Member, "id" | "name">[]> {
    if (server === undefined) return [];
    return (await this.#moderators(server))
      .filter(({ user, is_anonymous }) => !user.is_bot && !is_anonymous)
      .sort((a, b) => Number(b.status === "creator") - Number(a.status === "creator"))
      .map(({ user }) => memberOf(user));
  }

  async isManager(server: string, id: string): Promise<boolean> {
    const all = await this.#list(server);
    return all.some((one) => String(one.user.id) === id && hasAny(one, ["can_change_info"]));
  }

  async #moderators(server: string): Promise<Administrator[]> {
    return (await (this.#lists.get(server) ?? this.#list(server))).filter((one) => hasAny(one, MODERATING));
  }

  #list(server: string): Promise<Administrator[]> {
    const all = this.api.getChatAdministrators({ chat_id: Number(server) });
    this.#lists.set(server, all);
    all.catch(() => this.#lists.delete(server));
    return all;
  }

  async #administrators(server: string): Promise<Administrator[]> {
    try {
      const all = await this.#list(server);
      if (all.some(({ user }) => user.id === this.me.id)) this.#administered.add(server);
      else this.#administered.delete(server);
      return all;
    } catch (err) {
      this.log.warn({ err, server }, "Could not look up a group's administrators");
      return [];
    }
  }
}
