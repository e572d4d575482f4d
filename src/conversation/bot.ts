import type { EventEmitter } from "node:events";
import type { ToolExecutor } from "../agent/executor.js";
import type { Step } from "../agent/step.js";
import type { Tool } from "../agent/tool.js";
import type { Throttle } from "../base/flow/throttle.js";
import type { Locale, Localized } from "../base/locale/catalogue.js";
import type { Logger } from "../base/log.js";
import type { Member, Origin, Place, Share } from "../base/place.js";
import type { Clock } from "../base/time/clock.js";
import type { Holidays } from "../base/time/holidays.js";
import type { TimeSource } from "../base/time/steady-clock.js";
import type { Budget } from "../budget/budget.js";
import type { Embedder } from "../budget/embedder.js";
import type { ModelGateway } from "../budget/gateway.js";
import type { Transcriber } from "../budget/transcriber.js";
import type { Config } from "../config/schema.js";
import type { SentPart } from "../delivery/deliver.js";
import type { Outbox } from "../delivery/outbox.js";
import type { Knowledge } from "../knowledge/knowledge.js";
import type { ContextBlock } from "../memory/context.js";
import type { Memory } from "../memory/memory.js";
import type { CommandSpec, Invocation } from "../platforms/command.js";
import type { Button, Incoming, Outgoing, Quote } from "../platforms/message.js";
import type { Platform } from "../platforms/platform.js";
import type { Store } from "../store/store.js";
import type { Erasure } from "../turn/erasure.js";
import type { KindRules, Reply, Turn } from "../turn/turn.js";
import type { Access } from "./access/access.js";
import type { DailyQuota } from "./access/daily-quota.js";
import type { AttachmentReader } from "./chat/attachments.js";
import type { RecentMessages } from "./chat/recent-messages.js";
import type { Shown } from "./chat/shown.js";
import type { Eraser } from "./erasure.js";
import type { Approvals } from "./run/approvals.js";
import type { TurnQueue } from "./run/queue.js";

/** For logs, metrics and alerts. */
export type Activity = EventEmitter<{
  step: [turn: Turn, index: number, step: Step];
  turn: [turn: Turn, ms: number];
  /** A send or an edit, with its error if it failed. */
  write: [place: Place, message: Outgoing, error?: unknown];
  /** For the operators. A cause is one word. While it lasts it may be emitted again, and is told once a day. */
  trouble: [cause: string, words: { trouble: Localized; over: Localized }];
  over: [cause: string];
  /** Turns that an erasure has just closed, and those of them that were unfinished. */
  turnsErased: [ids: readonly string[], cutOff: readonly Turn[]];
  /** The tables are clear of it. */
  erased: [erasure: Erasure];
  platformTime: [epochMs: number, source: TimeSource];
}>;

/** A member in a conversation, with their language and zone. */
export interface Asker {
  place: Place;
  member: Member;
  locale: Locale;
  timeZone: string;
}

/** Something that a member may want done next. */
export interface Offer {
  text: string;
  forModel: string;
  buttons: Button[];
}

/** Someone who runs `/help`, with their rights there. */
export type HelpAsker = Asker & Pick<Invocation, "may">;

/** A feature's part of `/help`, for one member in one place. */
export interface HelpEntry {
  /** What the feature does here, in a sentence or two. */
  about?: string | undefined;
  /** Its commands that are of no use to this member here, beyond what `shownTo` says. */
  unusable?: readonly string[];
  /** The feature answers here in its own way, without the usual tools. */
  replacesChat?: boolean;
}

/** What all platforms share. */
export interface Services {
  readonly config: Config;
  readonly access: Access;
  readonly store: Store;
  readonly memory: Memory;
  readonly knowledge: Knowledge;
  readonly budget: Budget;
  readonly models: ModelGateway;
  /** Absent without TRANSCRIBE_MODEL. */
  readonly transcriber?: Transcriber | undefined;
  /** Absent without EMBEDDING_MODEL. */
  readonly embedder?: Embedder | undefined;
  readonly executor: ToolExecutor;
  readonly activity: Activity;
  readonly holidays: Holidays;
  readonly log: Logger;
  readonly now: Clock;
  readonly eraser: Eraser;
  readonly hooks: ProcessHooks;
  /** Prints a line on the operator's console. It does not go to the log. */
  announce(line: string): void;
}

/** What the features answer together, on any platform. `hooks.ts` asks them. */
export interface ProcessHooks {
  kindOf(turn: Turn): KindRules;
  /** The names of the kinds that count against no rate. */
  unratedKinds(): string[];
  /** The text with what may not be posted hidden. */
  censor(text: string): string;
}

/** A feature's claim on a place. It is also given the messages that were missed there. */
export interface Attention {
  /** Takes the place of an ordinary chat turn. */
  kind: KindRules;
  /** Undefined leaves it to the usual rules. */
  isForBot?: boolean | undefined;
  /** Nobody asked the bot, so it posts an answer or nothing. */
  isOverheard?: boolean | undefined;
}

/** A message that another refers to, as far as the platform shows it. */
export type Referred = Partial<Quote> & { id: string };

/** The same on one platform. `Events` in `feature.ts` says what each event is. */
export interface PlatformHooks extends ProcessHooks {
  readonly commands: readonly CommandSpec[];
  /** What the model is told of those commands. */
  readonly manual: string;
  /** Sorted by name, as their order is part of the cached prompt. */
  toolsFor(place: Place, member: Member, isUnattended?: boolean): Tool[];
  /** Of every tool, whoever is offered it and wherever it is off. */
  toolNames(): string[];
  ready(): Promise<unknown>;
  message(message: Incoming): Promise<unknown>;
  attention(message: Incoming): Promise<Attention | undefined>;
  edit(message: Incoming): Promise<unknown>;
  sent(turn: Turn, text: string, part?: SentPart): Promise<unknown>;
  audience(turn: Turn, shown: Shown, answer: string): Promise<Reply["audience"]>;
  erased(erasure: Erasure): Promise<unknown>;
  moved(): Promise<unknown>;
  origins(place: Place, messages: readonly Referred[]): Promise<Map<string, Origin>>;
  context(turn: Turn): Promise<{ blocks: ContextBlock[]; isWhole: boolean }>;
  publicText(place: Place, text: string | undefined): Promise<Localized | undefined>;
  zoneSet(asker: Asker): Promise<Offer[]>;
  help(asker: HelpAsker): Promise<HelpEntry[]>;
}

/** A channel of which a feature must get every message, also those written while the bot was away. */
export interface FollowedChannel {
  /** Resolves once what was missed there has been offered, or its gap reported. */
  caughtUp(): Promise<void>;
  unfollow(): void;
}

/** The bot on one platform, for as long as this process holds its share of the conversations. */
export interface Bot extends Services {
  readonly platform: Platform;
  readonly hooks: PlatformHooks;
  readonly share: Share;
  /** Marks the turns that this bot may write to. */
  readonly owner: string;
  /** Aborts when this process stops serving the platform. */
  readonly stopping: AbortSignal;
  readonly queue: TurnQueue;
  /** The only way to send, edit or delete a message. */
  readonly outbox: Outbox;
  readonly quota: DailyQuota;
  readonly attachmentReader: AttachmentReader;
  readonly approvals: Approvals;
  readonly recent: RecentMessages;
  /** A refusal is said once, not once for each message of a flood. */
  readonly refusals: { readonly minutely: Throttle; readonly hourly: Throttle };
  /**
   * @param since nothing older is wanted
   * @param onGap stores that messages after this time may be lost for good
   */
  follow(place: Place, since: number, onGap: (after: number) => Promise<void>): FollowedChannel;
}
