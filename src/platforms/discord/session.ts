import type { APIUser, Client } from "discord.js";
import type { LRUCache } from "lru-cache";
import type { Logger } from "../../base/log.js";
import { SECOND } from "../../base/time/clock.js";
import { remember } from "../remember.js";
import type { Api } from "./api.js";
import { type Membership, nameOf } from "./places.js";

const REMEMBERED = 20_000;

/** Only live events carry nicknames. They are remembered here, so that quotes and history show the same name. */
export class Nicknames {
  readonly #byMember = new Map<string, string | null>();

  learn(server: string | undefined, user: APIUser, membership: Pick<Membership, "nick"> | undefined): void {
    if (server === undefined || !membership) return;
    remember(this.#byMember, `${server}:${user.id}`, membership.nick ?? null, REMEMBERED);
  }

  knows(server: string, user: APIUser): boolean {
    return this.#byMember.has(`${server}:${user.id}`);
  }

  nameOf(server: string | undefined, user: APIUser): string {
    return nameOf(user, { nick: this.#byMember.get(`${server}:${user.id}`), roles: [] });
  }
}

/** Long enough to handle the message that told them, and too short for a change of roles to matter. */
export const FRESH_ROLES = { max: 5000, ttl: 10 * SECOND };

/** What the parts of the adapter share between one `start` and its `stop`. */
export interface Session {
  client: Client;
  api: Api;
  log: Logger;
  applicationId: string;
  botId: string;
  nicknames: Nicknames;
  /** By `server:member`. Each message comes with its author's roles, which saves a request just afterwards. */
  freshRoles: LRUCache<string, string[]>;
  /** The application has the Message Content intent. */
  readsContent: boolean;
  /** The system's time, or Discord's if that is later. */
  now(): number;
}
