import { z } from "zod";

const problemSchema = z.enum([
  "too_many",
  "too_large",
  "download_failed",
  "unsupported",
  "unreadable",
  "no_text",
  "encrypted",
]);

/** A file as it was read on receipt, so that history never depends on a link. */
export const attachmentSchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("image"),
    name: z.string(),
    mediaType: z.enum(["image/jpeg", "image/png", "image/gif", "image/webp"]),
    base64: z.string(),
  }),
  z.object({ kind: z.literal("text"), name: z.string(), text: z.string(), truncated: z.boolean() }),
  z.object({ kind: z.literal("refused"), name: z.string(), problem: problemSchema }),
]);

export type Attachment = z.infer<typeof attachmentSchema>;
export type AttachmentProblem = z.infer<typeof problemSchema>;
