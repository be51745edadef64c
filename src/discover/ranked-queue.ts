const LAST_RANK = 200;

/** A priority queue: the lowest rank first, and then the oldest. An item's rank may rise while it waits. */
export class RankedQueue<Item> {
  readonly #byRank = Array.from({ length: LAST_RANK + 1 }, () => new Set<Item>());

  constructor(private readonly rankOf: (item: Item) => number) {}

  get size(): number {
    return this.#byRank.reduce((sum, { size }) => sum + size, 0);
  }

  add(item: Item): void {
    this.#byRank[this.#rank(item)]?.add(item);
  }

  take(): Item | undefined {
    for (const [rank, items] of this.#byRank.entries()) {
      for (const item of items) {
        items.delete(item);
        if (this.#rank(item) <= rank) return item;
        this.add(item);
      }
    }
    return undefined;
  }

  #rank(item: Item): number {
    return Math.min(this.rankOf(item), LAST_RANK);
  }
}
