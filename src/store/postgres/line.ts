/** Lets a few through at a time, in the order they came. */
export class Line {
  readonly #waiting: (() => void)[] = [];

  constructor(private places: number) {}

  async enter(): Promise<void> {
    if (this.places > 0) this.places--;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }

  leave(): void {
    const next = this.#waiting.shift();
    if (next) next();
    else this.places++;
  }
}

/** A long wait is no fault while the work ahead gets done. It is once nothing has got done for a while. */
export class Patience {
  #progressAt = 0;

  constructor(private readonly ms: number) {}

  noteProgress(): void {
    this.#progressAt = performance.now();
  }

  /** Called as a wait begins. What it returns is called as the wait ends, and throws if it was in vain. */
  begin(): () => void {
    const since = performance.now();
    return (): void => {
      if (performance.now() - Math.max(since, this.#progressAt) > this.ms)
        throw new Error("The database has made no progress for too long.");
    };
  }
}
