import type { Generated, Kysely } from "kysely";
import type { Ending, TurnStatus } from "../turn/turn.js";

// Times are milliseconds since the epoch, and money is in dollars.

export interface TurnRow {
  id: string;
  platform: string;
  route: number;
  conversation: string;
  server: string | null;
  member: string;
  kind: string;
  status: TurnStatus;
  ending: Ending | null;
  /** The one bot that may write to the turn. Null after an orderly shutdown. */
  owner: string | null;
  recoveries: Generated<number>;
  position: number | null;
  /** The later turn that took up this one's request, so that deleting a message reaches every copy of it. */
  successor: string | null;
  /** When it fell due, if a schedule asked for it and not the member. */
  scheduled_for: number | null;
  created_at: number;
  /** Null while there is work or delivery left. */
  finished_at: number | null;
  step_count: Generated<number>;
  cost: Generated<number>;
  input_tokens: Generated<number>;
  cache_read_tokens: Generated<number>;
  cache_write_tokens: Generated<number>;
  output_tokens: Generated<number>;
  /** JSON: [name, succeeded, milliseconds] for each tool call. It outlives the text. */
  tool_calls: string | null;
  // The turn's text, as JSON. Erasing a turn sets these five to null.
  request: string | null;
  steps: string | null;
  /** Any state of its kind. */
  task: string | null;
  reply: string | null;
  sent: string | null;
  /** JSON. Only on a turn that is stored without its request, and erased as text is. */
  member_name: string | null;
  /** JSON. What the provider said if its refusal ended such a turn. It is erased with the name. */
  reason: string | null;
}

export interface PlaceNameRow {
  /** The key of a server or, for a channel and a thread in it, of the conversation. */
  subject: string;
  scope: "server" | "channel" | "thread" | "parent";
  /** JSON. For "parent" it is no name, but the plain key of the channel that a thread lies in. */
  name: string;
}

interface ContextEntryRow {
  turn: string;
  ordinal: number;
  // Whose words the entry holds. All three are null for one that holds nobody's.
  message: string | null;
  member: string | null;
  sent_at: number | null;
  /** The message that `message` is the bot's copy of. `member` is then its author. */
  origin: string | null;
  /** JSON. */
  details: string;
}

export interface BlockRow {
  server: string;
  member: string;
  /** The act that set it, which retention may since have deleted. */
  act: string;
  created_at: number;
  /** Null if it holds until it is lifted. */
  ends_at: number | null;
}

export interface StandingRow {
  server: string;
  standing: "served" | "waiting" | "denied";
  /**
   * Why it is served: the bot was in it at its first start, it was the first to add the bot, an operator
   * manages it, or an operator allowed it.
   */
  reason: "present" | "first" | "managed" | "allowed" | null;
  /** JSON. Untrusted. */
  name: string | null;
  changed_at: number;
  /** When it became something that the operators should hear of. */
  reported_at: number | null;
  /** When it was told that it waits. */
  told_at: number | null;
}

export interface ActRow {
  id: string;
  kind: string;
  created_at: number;
  server: string | null;
  conversation: string;
  actor: string;
  /** Whom it was done to. Null if it was done to the place. */
  member: string | null;
  ends_at: number | null;
  // These three are stored as JSON. A name goes with its member's `/forget`.
  reason: string | null;
  actor_name: string | null;
  member_name: string | null;
}

export interface ReservationRow {
  id: string;
  day: string;
  platform: string;
  route: number;
  turn: string;
  conversation: string;
  server: string | null;
  member: string;
  /** Set if nobody asked for the work: it is scheduled, or it passes a member's message on. */
  purpose: "scheduled" | "relay" | null;
  amount: number;
  created_at: number;
}

export interface SpendingRow {
  day: string;
  /** "direct" is all direct chats together, and "relay" the part of a member's that went on passing their messages on. */
  scope: "total" | "server" | "direct" | "member" | "relay" | "conversation" | "model";
  /** Empty for the total and for direct chats. */
  subject: string;
  amount: number;
}

export interface SourceRow {
  id: string;
  /** The key of the server whose manager added it. Null for the operator's. */
  server: string | null;
  /** A random number that is drawn again at each change. */
  revision: number;
  // JSON.
  settings: string;
  state: string;
  /** Names the one sync that may write. */
  lease: string | null;
  leased_until: number | null;
}

export interface DocumentRow {
  source: string;
  // JSON, as a source may hold any character.
  path: string;
  /** What tells its source that it need not be fetched again. */
  version: string;
  document: string;
  /** Of `document`. */
  digest: string;
  bytes: number;
}

/** The core's tables. A feature declares its own rows beside its table. */
export interface Schema {
  schema_version: { version: number };
  turns: TurnRow;
  place_names: PlaceNameRow;
  attachments: { turn: string; files: string };
  images: { turn: string; ordinal: number; base64: string };
  unsplit_attachments: { turn: string };
  scenes: ContextEntryRow;
  unfinished_erasures: { id: string; details: string };
  read_positions: { conversation: string; message: string; sent_at: number };
  last_seen: { id: 1; seen_at: number };
  erasures: { subject: string; erased_at: number };
  turn_vectors: { turn: string; model: string; vector: string };
  passage_vectors: { digest: number; model: string; vector: string };
  knowledge_sources: SourceRow;
  knowledge_documents: DocumentRow;
  reservations: ReservationRow;
  blocks: BlockRow;
  past_blocks: { server: string; member: string; created_at: number; ends_at: number };
  standings: StandingRow;
  first_starts: { platform: string; started_at: number };
  /** `member` is the platform's own id. */
  claims: { platform: string; member: string; created_at: number };
  acts: ActRow;
  spending: SpendingRow;
  keyv: { key: string; value: string; expires_at: number | null };
}

export type Db<Rows = unknown> = Kysely<Schema & Rows>;
