import { z } from "zod";
import { FILE_PROBLEMS } from "./problem.js";

/** For all recordings of one message together. */
export const MAX_RECORDING_MINUTES = 10;

/** Every recording starts as "not_transcribed", and stays so if there is no model for it. */
const RECORDING_PROBLEMS = [
  "not_transcribed",
  "transcription_failed",
  "no_speech",
  "too_long",
  "unknown_audio",
] as const;

const problemSchema = z.enum([
  "too_many",
  "download_failed",
  "timed_out",
  ...FILE_PROBLEMS,
  ...RECORDING_PROBLEMS,
]);

/** A file as it was read on receipt, so that history never depends on a link. */
export const attachmentSchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("image"),
    name: z.string(),
    mediaType: z.enum(["image/jpeg", "image/png", "image/gif", "image/webp"]),
    base64: z.string(),
    /** On the picture of a page that gave no text. Pages come after all other attachments. */
    page: z.object({ file: z.string(), number: z.number() }).optional(),
  }),
  z.object({
    kind: z.literal("text"),
    name: z.string(),
    text: z.string(),
    truncated: z.boolean(),
    unreadPages: z.array(z.number()).optional(),
  }),
  z.object({
    kind: z.literal("refused"),
    name: z.string(),
    problem: problemSchema,
    unreadPages: z.array(z.number()).optional(),
    /** Which of the request's files it is, on a recording that has yet to be transcribed. */
    ref: z.string().optional(),
  }),
]);

export type Attachment = z.infer<typeof attachmentSchema>;
export type AttachmentProblem = z.infer<typeof problemSchema>;

export function isPage(file: Attachment): boolean {
  return file.kind === "image" && file.page !== undefined;
}

export function withoutPages(files: readonly Attachment[]): Attachment[] {
  return files.filter((file) => !isPage(file));
}
