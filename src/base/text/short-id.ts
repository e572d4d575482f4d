import { createHash } from "node:crypto";

/** Without the letters and digits that are mistaken for each other. */
export const ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz";

/** An id that people can read and type, and that the same seed always gives. */
export function shortId(seed: string, length: number): string {
  const bytes = createHash("sha256").update(seed).digest().subarray(0, length);
  return Array.from(bytes, (byte) => ALPHABET[byte % ALPHABET.length]).join("");
}

/** Such an id as a member or a model gave it back: perhaps in capitals, in full-width letters or as code. */
export function readShortId(typed: string): string {
  return typed
    .normalize("NFKC")
    .replace(/[\s`#]/g, "")
    .toLowerCase();
}
