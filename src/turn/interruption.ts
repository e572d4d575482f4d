/**
 * Why a turn is aborted.
 * "lost" means that its row is no longer ours to write, as when a later turn has taken it over.
 * "outdated" means that words or documents which it has read have gone since, so it must read again.
 */
export class Interruption extends Error {
  override readonly name = "Interruption";

  constructor(readonly kind: "stopped" | "erased" | "denied" | "shutdown" | "lost" | "outdated") {
    super(`The turn was interrupted: ${kind}`);
  }
}
