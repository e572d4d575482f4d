import { z } from "zod";
import { LOCALES } from "../../base/locale/catalogue.js";
import { memberSchema, type Place, placeSchema } from "../../base/place.js";

export interface MirroredMessageRow {
  id: string;
  /** The original's key. It has a row for each channel that it goes to. */
  message: string;
  /** Set for an answer of the bot's. */
  turn: string | null;
  /** Empty for a notice of the bot's own. */
  source: string;
  target: string;
  // The target's, so that the process that serves it finds the row.
  platform: string;
  route: number;
  /** JSON: the target's place. */
  destination: string;
  member: string | null;
  /** waiting (to be translated) → ready (to be posted) → done. An edit starts it again. */
  state: "waiting" | "ready" | "deleted" | "done";
  /** Rises with every change to the message, so that work on an older text is not taken for done. */
  revision: number;
  sent_at: number;
  // Its place in line.
  due_at: number;
  arrival: number;
  /** Set from just before a part is sent until its id is saved. */
  tried_at: number | null;
  /** JSON. Null once it is erased. */
  content: string | null;
  /** JSON: the messages that it became. */
  copies: string | null;
}

const contentSchema = z.object({
  /** Who wrote it, and where. A notice has no author. */
  author: z.object({ member: memberSchema, place: placeSchema, avatar: z.string().optional() }).optional(),
  /** The bot wrote it, in answer to the author. */
  isAnswer: z.boolean().optional(),
  /** The language of the channel that it goes to. */
  locale: z.enum(LOCALES),
  text: z.string(),
  files: z.array(
    z.object({ name: z.string(), ref: z.string(), size: z.number().optional(), link: z.string().optional() }),
  ),
  /** The id, in its own channel, of the message that it replies to. */
  repliesTo: z.string().optional(),
  /** What is posted, once that is known. */
  shown: z.string().optional(),
  /** Whether that is a translation, and not the words as they were written. */
  isTranslated: z.boolean().optional(),
  /** The places among `files` of those whose bytes are stored, to be posted after the text. */
  carried: z.array(z.number()).optional(),
});

const copiesSchema = z.record(
  z.string(),
  z.object({
    id: z.string(),
    isAliased: z.boolean(),
    /** Set if the name that it was posted under does not call it a translation. A name cannot be edited. */
    isNamedAsMirrored: z.boolean().optional(),
  }),
);

export type Content = z.infer<typeof contentSchema>;
export type Author = NonNullable<Content["author"]>;
/** By part, in the order in which they were posted. */
export type Copies = z.infer<typeof copiesSchema>;

/** A message on its way to one channel, and afterwards the link between it and its copies there. */
export interface MirroredMessage extends Pick<MirroredMessageRow, "id" | "message" | "source" | "target"> {
  state: MirroredMessageRow["state"];
  revision: number;
  destination: Place;
  sentAt: number;
  triedAt: number | undefined;
  content: Content | undefined;
  copies: Copies;
}

/** One that is still to be translated. */
export type Waiting = MirroredMessage & { content: Content & { author: Author } };

export function readMirroredMessage(row: MirroredMessageRow): MirroredMessage {
  return {
    id: row.id,
    message: row.message,
    source: row.source,
    target: row.target,
    state: row.state,
    revision: row.revision,
    destination: placeSchema.parse(JSON.parse(row.destination)),
    sentAt: row.sent_at,
    triedAt: row.tried_at ?? undefined,
    content: row.content === null ? undefined : contentSchema.parse(JSON.parse(row.content)),
    copies: readCopies(row.copies),
  };
}

export function readCopies(json: string | null): Copies {
  return copiesSchema.parse(JSON.parse(json ?? "{}"));
}
