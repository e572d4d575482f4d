import { runsOf } from "../base/runs.js";
import type { ImageBlock } from "../models/messages.js";

/** Why a file gave no text. */
export const FILE_PROBLEMS = [
  "unsupported",
  "old_format",
  "too_large",
  "unreadable",
  "unclosed_quote",
  "unknown_encoding",
  "needs_scripts",
  "empty",
  "no_text",
  "garbled",
  "encrypted",
] as const;
export type FileProblem = (typeof FILE_PROBLEMS)[number];

export interface Reading {
  text: string;
  /** Pages or slides, counted from 1, that are pictures or garbled. */
  unreadPages?: number[];
}

/** What a web page says of itself. */
export interface PageHead {
  title?: string;
  siteName?: string;
  /** The likeliest first. */
  addresses: string[];
  isNoindex?: boolean;
  isRedirect?: boolean;
}

export type Refused = { kind: "refused"; problem: FileProblem } & Pick<Reading, "unreadPages">;
export type Extraction = ({ kind: "text"; truncated: boolean; head?: PageHead } & Reading) | Refused;

export type ImageType = "png" | "jpeg" | "gif" | "webp" | "avif" | "heic" | "bmp" | "tiff";

export interface Image {
  mediaType: ImageBlock["mediaType"];
  bytes: Uint8Array;
}

export type PageImage = Image & { page: number };

/** A long screenshot gives several images, from top to bottom. */
export type Inspection = Extraction | { kind: "images"; images: Image[] };

export interface Recording {
  kind: "recording";
  seconds: number;
  /** The usual ending of a file of its format. */
  ending: string;
}

export function refused(problem: FileProblem, unreadPages: number[] = []): Refused {
  return { kind: "refused", problem, ...(unreadPages.length > 0 && { unreadPages }) };
}

/** Thrown by a reader to refuse a file. */
export class Refusal extends Error {
  constructor(
    readonly problem: FileProblem,
    readonly unreadPages?: number[],
  ) {
    super(`The file is refused: ${problem}.`);
  }
}

/** "2-4, 7", and an ellipsis after the first ten runs. */
export function listPages(pages: readonly number[]): string {
  const runs = runsOf(pages, (page, previous) => page === previous + 1).map((run) =>
    run.length === 1 ? `${run[0]}` : `${run[0]}-${run.at(-1)}`,
  );
  return runs.slice(0, 10).join(", ") + (runs.length > 10 ? "…" : "");
}
