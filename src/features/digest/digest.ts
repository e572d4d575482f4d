import { z } from "zod";
import { LOCALES } from "../../base/locale/catalogue.js";
import { type Place, placeSchema } from "../../base/place.js";

export const LIMITS = {
  digestsPerServer: 10,
  channels: 20,
  /** Runs that `now` starts in one server. */
  askedPerDay: 10,
  // The rest hold for one run.
  conversations: 200,
  messages: 10_000,
  pieces: 16,
  /** Also those that fail, or that an erasure wastes. */
  calls: 40,
} as const;

/** Large pieces cost least, since each has its own summary. */
export function pieceTokens(contextTokens: number): number {
  return Math.min(24_000, contextTokens * 0.75);
}

const runSchema = z.object({
  id: z.string(),
  /** It covers what was written up to this time. */
  until: z.number(),
  /** A manager asked for it, and so is told even if there is nothing to sum up. */
  isAsked: z.boolean(),
  calls: z.number(),
  failures: z.number(),
  retryAt: z.number(),
});

export const digestSchema = z.object({
  /** Where it is posted. A place has one digest, which names no member, as it is the server's. */
  place: placeSchema,
  /** The ids of the channels that it sums up, each with its threads. */
  channels: z.array(z.string()),
  languages: z.tuple([z.enum(LOCALES)], z.enum(LOCALES)),
  schedule: z.object({
    repeat: z.string(),
    startMs: z.number(),
    timeZone: z.string(),
    /** Such as "09:00". */
    wallTime: z.string(),
  }),
  nextAt: z.number(),
  /** The last digest covered what was written up to this time. */
  since: z.number(),
  /** How many in a row the chat has refused. */
  refusals: z.number(),
  /** Set while one is being made. */
  run: runSchema.optional(),
});

export type Digest = z.infer<typeof digestSchema>;
export type Run = z.infer<typeof runSchema>;
export type Running = Digest & { run: Run };

export function covers({ channels }: Digest, { channel, parents: [parent = ""] }: Place): boolean {
  return channels.includes(channel) || channels.includes(parent);
}
