import { z } from "zod";
import type { Failure, Outcome, Shortfall } from "../agent/outcome.js";
import type { Step } from "../agent/step.js";
import type { OffTheClock } from "../base/flow/async.js";
import { LOCALES } from "../base/locale/catalogue.js";
import { memberSchema, originSchema, placeSchema } from "../base/place.js";

const fileSchema = z.object({
  name: z.string(),
  ref: z.string(),
  size: z.number().optional(),
  isVoice: z.boolean().optional(),
  transcript: z.string().optional(),
  /** It belongs to a quote, so its words are not the member's. */
  isQuoted: z.boolean().optional(),
  /** What was understood of a recording. Empty for silence. */
  heard: z.string().optional(),
});

const quoteSchema = z.object({
  id: z.string().optional(),
  author: z.string(),
  authorId: z.string().optional(),
  /** The bot or a web page wrote it. */
  isByNoMember: z.boolean().optional(),
  isByBot: z.boolean().optional(),
  origin: originSchema.optional(),
  text: z.string(),
  /** The names of its files, among the request's. */
  files: z.array(z.string()).optional(),
});

/** What was asked. Time, zone and language are frozen here, so that the prompt never changes later. */
export const requestSchema = z.object({
  place: placeSchema,
  member: memberSchema,
  /** The message to reply to. A command has none. */
  messageId: z.string().optional(),
  text: z.string(),
  /** The title of the thread that it was asked in. */
  title: z.string().optional(),
  quotes: z.array(quoteSchema),
  /** The message's own files, then those of its quotes. */
  files: z.array(fileSchema),
  localTime: z.string(),
  timeZone: z.string(),
  locale: z.enum(LOCALES),
  /** When the message was sent, by the platform's clock. */
  sentAt: z.number().optional(),
  /** The messages that came before `messageId` and are part of this request, oldest first. */
  earlierIds: z.array(z.string()).optional(),
  /** The member's client cut the text here, so a further message goes straight on. */
  isCutOff: z.boolean().optional(),
  /** Nobody asked the bot outright, so it need not answer. */
  mayBeSilent: z.boolean().optional(),
  /** Nor may it post a notice: only an answer. */
  isOverheard: z.boolean().optional(),
  /** The remembered turn that this one asks again. It is erased once this one is remembered. */
  replaces: z.string().optional(),
  /** The entry of a schedule that asks. The member is not there, and the text is a model's wording, not theirs. */
  schedule: z.object({ id: z.string(), dueAt: z.number() }).optional(),
  /** The members whose messages it passes on, each with their fraction of its cost. */
  relays: z.array(z.object({ member: memberSchema, fraction: z.number() })).optional(),
});

export const traceModeSchema = z.enum(["off", "compact", "full"]);

export const replySchema = z.object({
  text: z.string(),
  /** The bot's own remarks, in the member's language. */
  notices: z.array(z.string()),
  /** Under the answer's last part. */
  buttons: z
    .array(z.object({ label: z.string(), command: z.string(), options: z.record(z.string(), z.string()) }))
    .optional(),
  trace: traceModeSchema,
  /** What the provider said, if its refusal ended the turn. For the operator alone. */
  reason: z.string().optional(),
  /** Where replies are limited, how many were left for it. Stored, so that it is always split alike. */
  room: z.number().optional(),
  /** Its file was refused, so it goes out as text however long it is. */
  isAllText: z.boolean().optional(),
  /**
   * By key, the other conversations that may see all that it drew on, and those that may see what later turns
   * are shown of this one.
   */
  audience: z.object({ ofAnswer: z.array(z.string()), ofTurn: z.array(z.string()) }).optional(),
});

export type Request = z.infer<typeof requestSchema>;
export type RequestFile = z.infer<typeof fileSchema>;
export type Reply = z.infer<typeof replySchema>;
export type TraceMode = z.infer<typeof traceModeSchema>;

/** Once it is heard, its words are part of the request's text. */
export function isOwnVoice({ isVoice = false, isQuoted }: RequestFile): boolean {
  return isVoice && !isQuoted;
}

/** The request's text, and what was heard in the recordings that came with it. */
export function wordsOfRequest({ text, files }: Request): string {
  const recordings = files.filter((file) => file.heard && !isOwnVoice(file));
  return [text, ...recordings.map(({ name, heard }) => `[Heard in ${name}: ${heard}]`)].join("\n");
}

/** How turns of one kind are treated. How they run is for `conversation/` to know. */
export interface KindRules {
  /** Stored with each turn. */
  name: string;
  /**
   * What the conversation remembers. With "nothing" no text is even stored, so the turn does not outlive a
   * crash, and its reply goes to whoever waits for it rather than to the channel.
   */
  keeps: "steps" | "result" | "nothing";
  /** Set if each turn runs beside the conversation rather than in its line: how many may at once. */
  ownLane?: { perMember: number; inAll: number };
  /** Its member is not there: nobody watches a draft, approves a tool or has just shown that they see the channel. */
  isUnattended?: boolean;
  /** The bot starts it on a member's budget, so it does not count against their rate. */
  isUnrated?: boolean;
  /** For `Turn.state`. A stored turn whose state fails it is dropped as damaged. */
  stateSchema?: z.ZodType;
}

/** queued → running → answered → delivered. A turn that is refused, erased or undeliverable is dropped. */
export type TurnStatus = "queued" | "running" | "answered" | "delivered" | "dropped";

export type Refusal = "rate_limited" | "queue_full" | "withheld" | "blocked_words";
type Abandonment = "stopped" | "expired" | "crashed";
/** The request went on in the turn of the member's next message, before its work began or after. */
export type Handover = "joined" | "restarted";
/** "silent" is an answer too: there was nothing to say, so nothing is sent. */
export type Ending =
  | "answered"
  | "silent"
  | Handover
  | Shortfall
  | Failure
  | Refusal
  | Abandonment
  | "denied"
  | "erased"
  | "unheard"
  | "undeliverable";

export function endingOf(outcome: Outcome): Ending {
  if (outcome.kind === "aborted") return "stopped";
  return outcome.kind === "answered" ? "answered" : outcome.reason;
}

/** The provider would not take this text, and would not take it another time either. */
export function isRefusedByProvider(ending: string): boolean {
  return ["refusal", "filtered", "rejected", "too_long"].includes(ending);
}

/** One request and everything that came of it: one row, and the only record of any of it. */
export interface Turn {
  /** The platform's name and message id, so that storing a message twice is impossible. */
  id: string;
  kind: KindRules["name"];
  status: TurnStatus;
  /** On an unanswered turn, "stopped" is a stop that has been asked for. */
  ending: Ending | undefined;
  /** Restarts since the turn last made progress. */
  recoveries: number;
  /** It had begun before this run of it, so a message may have gone out unrecorded. */
  resumed: boolean;
  /** Its place in the conversation's memory, if it has one. */
  position: number | undefined;
  createdAt: number;
  request: Request;
  steps: readonly Step[];
  /** Whatever its kind keeps between rounds. The kind validates it. */
  state: unknown;
  reply: Reply | undefined;
  /** The ids of the messages sent so far, by part. */
  sent: Readonly<Record<string, string>>;
}

/** What the work of a turn comes to. */
export interface Result {
  ending: Ending;
  text: string;
  notices: string[];
  /** What stands last, after the reason for the ending too. */
  footnotes?: string[];
  buttons?: Reply["buttons"];
  audience?: Reply["audience"];
  /** The member has been told of such an ending already, so nothing is sent. */
  needsNoNotice?: boolean;
  /** Upkeep that runs once the answer is out, beside the conversation's next turn. */
  afterwards?(signal: AbortSignal, offTheClock: OffTheClock): Promise<void>;
}

export function unanswered(ending: Ending, notices: string[] = []): Result {
  return { ending, text: "", notices };
}

/** The id of the turn that a message gets if an edit addresses it after the bot has kept silent. */
export function secondTurnIdOf(turnId: string): string {
  return `${turnId}:edited`;
}
