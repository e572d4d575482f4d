import { MEBIBYTE } from "../../base/bytes.js";
import { HOUR, MINUTE } from "../../base/time/clock.js";
import type { SourceLimits } from "./fetching.js";

/** A document is one row, which is read and written on the event loop. */
export const MAX_DOCUMENT_BYTES: number = 5 * MEBIBYTE;
export const MAX_SOURCES = { operator: 100, server: 30, inAll: 2000 };

const OPERATOR_LIMITS: SourceLimits = {
  documents: 30_000,
  downloadBytes: 16_384 * MEBIBYTE,
  textBytes: 300 * MEBIBYTE,
  depth: 50,
  ms: 4 * HOUR,
};

/** For what a manager adds. `textBytes` is shared by all of a server's sources. */
export const SERVER_LIMITS: SourceLimits = {
  documents: 3000,
  downloadBytes: 2048 * MEBIBYTE,
  textBytes: 50 * MEBIBYTE,
  depth: 50,
  ms: 30 * MINUTE,
};

export const MAX_NAME_LENGTH = 60;

export function limitsOf({ server }: { server?: string | undefined }): SourceLimits {
  return server === undefined ? OPERATOR_LIMITS : SERVER_LIMITS;
}
