/**
 * Why a turn is aborted.
 * "lost" means that its row is no longer ours to write, as when a later turn has taken it over.
 */
export class Interruption extends Error {
  override readonly name = "Interruption";
  readonly kind: "stopped" | "erased" | "denied" | "shutdown" | "lost";

  constructor(kind: Interruption["kind"]) {
    super(`The turn was interrupted: ${kind}`);
    this.kind = kind;
  }
}
