import type { Tool } from "../agent/tool.js";
import type { Check } from "../base/errors.js";
import type { Localized } from "../base/locale/catalogue.js";
import type { Network } from "../base/net/network.js";
import type { Origin, Place } from "../base/place.js";
import type { Variables } from "../config/environment.js";
import type { Config } from "../config/schema.js";
import type { SentPart } from "../delivery/deliver.js";
import type { ContextBlock } from "../memory/context.js";
import type { Incoming } from "../platforms/message.js";
import type { Platform } from "../platforms/platform.js";
import type { Tables } from "../store/store.js";
import type { Erasure } from "../turn/erasure.js";
import type { Reply, Turn } from "../turn/turn.js";
import type { Asker, Attention, Bot, HelpAsker, HelpEntry, Offer, Referred, Services } from "./bot.js";
import type { Shown } from "./chat/shown.js";
import type { Command } from "./commands/command.js";
import type { Kind } from "./run/kind.js";

/** Something that members can name. Only `hooks.ts` calls it. */
export interface Feature {
  name: string;
  /** Those that need no state. */
  commands?: readonly Command[];
  /** For `liaobot doctor`. */
  checks?(config: Config, variables: Variables): Check[];
  /** Those that cost money, for `liaobot doctor --live`. */
  liveChecks?(config: Config, onCost: (dollars: number) => void): Check[];
  data?: FeatureData;
  /** Called once in a process. Its closure holds the feature's state. Undefined if it is not set up. */
  open?(context: FeatureContext): Parts | undefined | Promise<Parts | undefined>;
}

export interface FeatureContext extends Services {
  variables: Variables;
  network: Network;
}

/** Looks after a feature's tables. */
export interface FeatureData {
  /**
   * Deletes what an erasure names, in a transaction that may run again. Every deleted message comes by here,
   * and most are nothing to the bot.
   * @returns whether text may have been deleted, which must then leave the database's files too
   */
  erase?(erasure: Erasure, tables: Tables, now: number): Promise<boolean>;
  /** All that is stored of one member, as JSON under names that they would understand. `member` is `platform:id`. */
  export?(member: string, tables: Tables): Promise<Record<string, unknown>>;
  /** Follows a group to its new id, in the transaction that moves the rest. */
  move?(from: Place, to: Place, tables: Tables): Promise<void>;
  /** Clears out what has expired, once an hour. */
  tidy?(services: Services): Promise<void>;
}

/** What an open feature adds to the bot. */
export interface Parts {
  commands?: readonly Command[];
  kinds?: readonly Kind[];
  /** Called once for each platform. Tools that may change are given as a function, which every turn calls. */
  tools?(bot: Bot): readonly PlacedTool[] | (() => readonly PlacedTool[]);
  /** Hides what may not be posted, and adds no length. A request that it would change is refused. */
  censor?(text: string): string;
  /** Called each time this process begins to serve a platform, before any event. */
  serve?(bot: Bot, on: <Name extends keyof Events>(name: Name, handler: Events[Name]) => void): void;
  /** Runs until the signal aborts, once for the whole process, also while no platform is served. */
  watch?(platforms: readonly PlatformStatus[], signal: AbortSignal): Promise<void>;
  close?(): Promise<unknown>;
}

/** What a feature can be told or asked on one platform. */
export interface Events {
  /** The platform is connected. Work that goes on from here ends when `bot.stopping` aborts. */
  ready(): Promise<void> | void;
  /**
   * A message of an allowed member, addressed or not, in its channel's order. It is offered until this
   * resolves, so it may come twice. The channel's next message waits.
   */
  message(message: Incoming): Promise<void>;
  /** Whether the feature answers in this message's place, and whether it answers this. Asked after `message`. */
  attention(message: Incoming): Promise<Attention | undefined>;
  /** A person's message has changed, whether or not they have access. Offered like a message. */
  edit(message: Incoming): Promise<void>;
  /**
   * A part of a turn's reply is in the chat. After a crash, a part may come twice.
   * @param part absent for a trace, a stand-in for a refused text, and a reply that went to a direct chat
   */
  sent(turn: Turn, text: string, part?: SentPart): Promise<void>;
  /** Which other conversations may see what this answer drew on. */
  audience(turn: Turn, shown: Shown, answer: string): Promise<Reply["audience"]>;
  /** The tables are clear of it, so what the feature holds in memory must go too. */
  erased(erasure: Erasure): void;
  /** A group's data has followed it to its new id. */
  moved(): Promise<void>;
  /** Which of these messages of the bot's are copies of a member's, by id. */
  origins(place: Place, messages: readonly Referred[]): Promise<[id: string, origin: Origin][]>;
  /** What the model is told after the request, for this turn only. */
  context(turn: Turn): Promise<readonly ContextBlock[]>;
  /** A group has seen this text, so any one-time code in it must stop working. Gives what the group is told. */
  publicText(text: string): Promise<Localized | undefined>;
  /** A member has set their time zone. What is offered follows the confirmation. */
  zoneSet(asker: Asker): Promise<Offer | undefined>;
  /** A member has run `/help`. Say only what everyone in the place may know. */
  help(asker: HelpAsker): Promise<HelpEntry | undefined>;
}

/** A platform, and what this process is doing about it. */
export interface PlatformStatus {
  readonly platform: Platform;
  status(): { role: "starting" | "standby" | "serving"; connected: boolean };
}

export type PlacedTool = Tool & {
  /** For a tool that is of use in some places only. */
  worksIn?(place: Place): boolean;
  /** For one whose description names what only some places may know of. */
  descriptionIn?(place: Place): string;
  /** It acts on the member's own word, so a turn that runs without them is not offered it. */
  needsMember?: boolean;
};
