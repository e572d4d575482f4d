// Who is there, and where. Every history starts from the same community.
import type { Member, Place, Sight } from "../app.js";

export type PlatformName = "discord" | "telegram";

export interface Person extends Member {
  platform: PlatformName;
  rank: "manager" | "moderator" | "member" | "stranger";
  writesChinese: boolean;
}

export interface Channel {
  name: string;
  place: Place & { platform: PlatformName };
  /** Those who can write there. */
  people: readonly Person[];
  /** The bot can post under other names. */
  hasAliases?: boolean;
  isPrivate?: boolean;
  /** Set on a thread, and on a forum's post. */
  parent?: Channel;
  openedAt?: number;
}

function person(
  platform: PlatformName,
  id: number,
  name: string,
  rank: Person["rank"],
  writesChinese = false,
) {
  return { platform, id: String(id), name, roles: [], rank, writesChinese } satisfies Person;
}

const mei = person("discord", 1001, "Mei", "member", true);
const bob = person("discord", 1002, "Bob", "member");
const mod = person("discord", 1003, "Mod", "moderator");
const boss = person("discord", 1004, "Boss", "manager", true);
const eve = person("discord", 1005, "Eve", "stranger");
export const STAFF_ROLE = "support";
const sam: Person = { ...person("discord", 1006, "Sam", "member"), roles: [STAFF_ROLE] };
const lin = person("telegram", 2001, "Lin", "member", true);
const tom = person("telegram", 2002, "Tom", "member");
const admin = person("telegram", 2003, "Admin", "manager");

export const PEOPLE = [mei, bob, mod, boss, eve, sam, lin, tom, admin];
/** The bot's operator, who says nothing and gets its alerts. */
export const OPERATOR_ID = "9000";

function channel(
  name: string,
  server: string,
  people: readonly Person[],
  more: Partial<Channel> = {},
): Channel {
  const platform = people[0]?.platform ?? "discord";
  return { name, people, place: { platform, channel: name, parents: [], server, route: 0 }, ...more };
}

export const GENERAL = channel("general", "100", [mei, bob, mod, boss, sam], { hasAliases: true });
export const LOBBY = channel("lobby", "100", GENERAL.people);
export const STAFF = channel("staff", "100", [mei, boss], { isPrivate: true });
/** Nobody writes in it, but only in its posts. */
export const FORUM = channel("forum", "100", GENERAL.people);
export const HALL = channel("hall", "200", [mei, bob, boss], { hasAliases: true });
/** In a server that a stranger has added the bot to, and that waits to be let in. */
export const DEN = channel("den", "300", [eve]);
export const GROUP = channel("group", "group", [lin, tom, admin]);

export const SERVER_CHANNELS = [GENERAL, LOBBY, STAFF, FORUM, HALL, DEN, GROUP];

export const DIRECT_CHATS = PEOPLE.map((owner): Channel => {
  const name = `dm-${owner.name}`;
  return { name, people: [owner], place: { platform: owner.platform, channel: name, parents: [], route: 0 } };
});

export function isDirect({ place }: Channel): boolean {
  return place.server === undefined;
}

export function sightOf({ id }: Pick<Member, "id">, where: Channel): Sight {
  if (!where.people.some((one) => one.id === id)) return "none";
  // Bob lacks Read Message History there.
  return where === LOBBY && id === bob.id ? "live" : "history";
}

export function personIn(server: string | undefined, id: string): Person | undefined {
  const channels = SERVER_CHANNELS.filter(({ place }) => place.server === server);
  return channels.flatMap(({ people }) => people).find((one) => one.id === id);
}

export function rightsOf({ rank }: Person, where: Channel) {
  const manageServer = isDirect(where) || rank === "manager" || rank === "stranger";
  return { manageServer, manageMessages: manageServer || rank === "moderator" };
}

export function isStaff({ rank, roles }: Person): boolean {
  return rank === "manager" || rank === "moderator" || roles.includes(STAFF_ROLE);
}

export function managerOf({ people }: Channel): Person {
  return people.find(({ rank }) => rank === "manager") as Person;
}

export function memberOf({ id, name, roles }: Person): Member {
  return { id, name, roles };
}
