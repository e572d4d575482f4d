import { waitAtMost } from "../../base/flow/async.js";
import { Throttle } from "../../base/flow/throttle.js";
import type { Logger } from "../../base/log.js";
import type { Member, Place } from "../../base/place.js";
import { DAY, HOUR, MINUTE, SECOND } from "../../base/time/clock.js";
import type { Invocation } from "../command.js";
import type { PlaceNames } from "../message.js";
import type { Server } from "../platform.js";
import { remember } from "../remember.js";
import { type Api, SCOPES } from "./api.js";
import { CachedCall } from "./cached-call.js";
import { is, isMissingRoute, isRefusal } from "./errors.js";
import { fallbackName, isChat, isPerson } from "./places.js";

const KEEP_MS = { name: 7 * DAY, groupName: DAY, rights: MINUTE, moderators: HOUR, presence: 10 * MINUTE };
/** The wait for a name is limited, so that the event is still acknowledged in time. */
const NAME_WAIT_MS = SECOND;
const BYSTANDERS_PER_HOUR = 30;
const GROUPS_PER_PAGE = 100;
const MEMBER_PAGES = { most: 10, size: 100 };

/**
 * How long a group's member list is cached. A long one costs more calls, so it is kept longer. An absence is
 * cached longest, or strangers could spend the allowance, but ends when that person writes in the group.
 */
const LIST_KEPT_MS = { onePage: MINUTE, perPage: 10 * MINUTE, absent: 6 * HOUR };

interface MemberList {
  ids: Set<string>;
  /** False if Feishu has more members than it listed. */
  isWhole: boolean;
  readAt: number;
  keptMs: number;
}

interface Group {
  names: PlaceNames;
  moderators: string[];
}

/** What people and groups are called, who is in a group and who runs it. No event tells any of it. */
export class Directory {
  readonly #names: CachedCall<string | undefined>;
  readonly #groups: CachedCall<Group>;
  readonly #members: CachedCall<MemberList>;
  readonly #bystanders = new Throttle(BYSTANDERS_PER_HOUR, HOUR, Date.now);
  readonly #lastHeard = new Map<string, number>();

  constructor(
    private readonly api: Api,
    log: Logger,
  ) {
    this.#names = new CachedCall((id) => this.#fetchName(id), SCOPES.names[0], log);
    this.#groups = new CachedCall((id) => this.#fetchGroup(id), SCOPES.groups[0], log);
    this.#members = new CachedCall((id) => this.#fetchMembers(id), SCOPES.members[0], log);
  }

  /** A mention includes the name, which saves a call. */
  learnName(id: string, name: string): void {
    if (isPerson(id) && name) this.#names.set(id, name);
  }

  noteSpeaker({ server }: Place, id: string): void {
    if (server !== undefined) remember(this.#lastHeard, `${server}/${id}`, Date.now());
  }

  /** Never rejects. */
  async member(id: string, isBystander = false): Promise<Member> {
    const asking =
      this.#names.known(id, KEEP_MS.name) ??
      (isBystander && !this.#bystanders.allows("") ? undefined : this.#names.get(id, KEEP_MS.name));
    const name = asking && (await waitAtMost(NAME_WAIT_MS, asking, this.api.stopped));
    return { id, name: name || fallbackName(id), roles: [] };
  }

  async namesOf({ server }: Place): Promise<PlaceNames | undefined> {
    if (server === undefined) return undefined;
    return (await waitAtMost(NAME_WAIT_MS, this.#groups.get(server, KEEP_MS.groupName), this.api.stopped))
      ?.names;
  }

  /** Cheap enough to ask for every message. Any command in the group renews what it goes by. Rejects if it is not known. */
  async isModerator({ server }: Place, id: string, maxAgeMs: number = KEEP_MS.moderators): Promise<boolean> {
    return server === undefined || (await this.#groups.get(server, maxAgeMs)).moderators.includes(id);
  }

  /** Rejects if it is not known. */
  isManager(place: Place, id: string): Promise<boolean> {
    return this.isModerator(place, id, KEEP_MS.rights);
  }

  async moderatorsOf({ server }: Place): Promise<Member[]> {
    if (server === undefined) return [];
    const { moderators } = await this.#groups.get(server, KEEP_MS.moderators);
    return Promise.all([...new Set(moderators)].filter(isPerson).map((id) => this.member(id)));
  }

  async rightsOf(place: Place, id: string): Promise<Invocation["may"]> {
    const may = await this.isManager(place, id).catch(() => false);
    return { manageMessages: may, manageServer: may };
  }

  /** Where Feishu will not say, someone who has just written in the group counts as its member. */
  async isMember(server: string, id: string): Promise<boolean | undefined> {
    if (!isChat(server) || !isPerson(id)) return undefined;
    const heardAt = this.#lastHeard.get(`${server}/${id}`) ?? 0;
    const found = await this.#findMember(server, id, heardAt).catch((error: unknown) => {
      if (!isRefusal(error) && !isMissingRoute(error)) throw error;
      return undefined;
    });
    return found ?? (Date.now() - heardAt < KEEP_MS.presence || undefined);
  }

  async #findMember(server: string, id: string, heardAt: number): Promise<boolean | undefined> {
    let list = await this.#members.get(server, LIST_KEPT_MS.absent);
    const mayHaveJoined = !list.ids.has(id) && heardAt > list.readAt;
    if (list.ids.has(id) || mayHaveJoined) list = await this.#members.get(server, list.keptMs);
    if (list.ids.has(id) || heardAt > list.readAt) return true;
    return list.isWhole ? false : undefined;
  }

  /** Empty without the permission: each group is then discovered by its first message. */
  async listGroups(): Promise<Server[]> {
    const groups: Server[] = [];
    let page_token: string | undefined;
    try {
      do {
        const params = { page_size: GROUPS_PER_PAGE, page_token };
        const { data = {} } = await this.api.call(({ im }) => im.v1.chat.list({ params }));
        groups.push(...(data.items ?? []).flatMap(({ chat_id: id, name }) => (id ? { id, name } : [])));
        page_token = data.has_more ? data.page_token : undefined;
      } while (page_token);
    } catch (error) {
      if (!isRefusal(error) && !isMissingRoute(error) && !is("scopeMissing", error)) throw error;
    }
    return groups;
  }

  async #fetchName(id: string): Promise<string | undefined> {
    const request = { params: { user_id_type: "open_id" as const }, data: { user_ids: [id] } };
    try {
      return (await this.api.call(({ contact }) => contact.v3.user.basicBatch(request))).data?.users?.[0]
        ?.name;
    } catch (error) {
      // A guest from another organisation would otherwise cost a call with every message.
      if (isRefusal(error) && !is("scopeMissing", error) && !isMissingRoute(error)) return undefined;
      throw error;
    }
  }

  async #fetchGroup(chat_id: string): Promise<Group> {
    const request = { path: { chat_id }, params: { user_id_type: "open_id" as const } };
    const { data = {} } = await this.api.call(({ im }) => im.v1.chat.get(request));
    return {
      names: { server: data.name, channel: data.name, topic: data.description || undefined },
      moderators: [data.owner_id ?? [], data.user_manager_id_list ?? []].flat(),
    };
  }

  /** Feishu can only list a group's members. */
  async #fetchMembers(chat_id: string): Promise<MemberList> {
    const [ids, readAt] = [new Set<string>(), Date.now()];
    let page_token: string | undefined;
    for (let pages = 1; ; pages++) {
      const params = { member_id_type: "open_id" as const, page_size: MEMBER_PAGES.size, page_token };
      const { data = {} } = await this.api.call(({ im }) =>
        im.v1.chatMembers.get({ path: { chat_id }, params }),
      );
      for (const { member_id } of data.items ?? []) if (member_id) ids.add(member_id);
      page_token = data.page_token;
      if (data.has_more && pages < MEMBER_PAGES.most) continue;
      const isWhole = !data.has_more && !data.trigger_security_conf_limit && data.items !== undefined;
      return {
        ids,
        isWhole,
        readAt,
        keptMs: pages === 1 ? LIST_KEPT_MS.onePage : pages * LIST_KEPT_MS.perPage,
      };
    }
  }
}
