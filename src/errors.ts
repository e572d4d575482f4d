/** A fault that the operator can mend. Its message says how, and is printed without a stack. */
export class SetupError extends Error {
  override readonly name = "SetupError";
}

/** The result of one of `liaobot doctor`'s checks. */
export interface Finding {
  status: "ok" | "warning" | "failure";
  detail: string;
  /** Required in spirit for everything but "ok". */
  fix?: string;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
