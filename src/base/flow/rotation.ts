/** A queue in which members take turns, and each member's items keep their order. */
export class Rotation<T> {
  size = 0;
  readonly #items = new Map<string, Set<T>>();

  add(member: string, item: T): void {
    this.#items.set(member, (this.#items.get(member) ?? new Set<T>()).add(item));
    this.size++;
  }

  delete(member: string, item: T): void {
    const items = this.#items.get(member);
    if (items?.delete(item)) this.size--;
    if (items?.size === 0) this.#items.delete(member);
  }

  /** The oldest item of the first member who is eligible. That was the member's turn. */
  next(isEligible: (member: string) => boolean): [string, T] | undefined {
    for (const [member, [oldest]] of this.#items) {
      if (!isEligible(member)) continue;
      this.sendBack(member);
      return [member, oldest as T];
    }
    return undefined;
  }

  sendBack(member: string): void {
    const items = this.#items.get(member);
    if (!items) return;
    this.#items.delete(member);
    this.#items.set(member, items);
  }

  /** At most how many items would be served before one more of this member's. */
  aheadOfNext(member: string): number {
    const rounds = (this.#items.get(member)?.size ?? 0) + 1;
    return Math.min(this.size, rounds * this.#items.size);
  }

  /** Everyone's first, then everyone's second, and so on. */
  inOrder(): T[] {
    const rounds: T[][] = [];
    for (const items of this.#items.values()) {
      for (const [round, item] of [...items].entries()) {
        rounds[round] ??= [];
        rounds[round].push(item);
      }
    }
    return rounds.flat();
  }
}
