/** Why a file gave no text. */
export type FileProblem = "unsupported" | "too_large" | "unreadable" | "no_text" | "encrypted";

export type Extraction =
  { kind: "text"; text: string; truncated: boolean } | { kind: "refused"; problem: FileProblem };

export function refused(problem: FileProblem): Extraction {
  return { kind: "refused", problem };
}
