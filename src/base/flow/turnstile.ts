/**
 * Lets a number of callers through in each pass of the event loop, in order. SQLite is synchronous, so a
 * thousand awaits on it would otherwise run back to back, with no socket or timer served between them.
 */
export class Turnstile {
  readonly #waiting: (() => void)[] = [];
  #passed = 0;

  constructor(private readonly perPass: number) {}

  async pass(): Promise<void> {
    if (this.#passed === 0) setImmediate(() => this.#nextPass());
    if (this.#passed < this.perPass) this.#passed++;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }

  #nextPass(): void {
    const next = this.#waiting.splice(0, this.perPass);
    this.#passed = next.length;
    if (next.length > 0) setImmediate(() => this.#nextPass());
    for (const release of next) release();
  }
}
