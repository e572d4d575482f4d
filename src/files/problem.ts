import type { ImageBlock } from "../models/messages.js";

/** Why a file gave no text. */
export type FileProblem = "unsupported" | "too_large" | "unreadable" | "no_text" | "encrypted";

export type Extraction =
  { kind: "text"; text: string; truncated: boolean } | { kind: "refused"; problem: FileProblem };

export interface Image {
  mediaType: ImageBlock["mediaType"];
  bytes: Uint8Array;
}

/** A long screenshot gives several images, from top to bottom. */
export type Inspection = Extraction | { kind: "images"; images: Image[] };

export function refused(problem: FileProblem): Extraction {
  return { kind: "refused", problem };
}
