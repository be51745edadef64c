import type { Target } from '../../results/job.ts';

/** Counts what has been chosen for one role, browser and device, so that a comparison does not repeat itself. */
export interface Quota {
  has(what: string): boolean;
  /** Whether `what` has been taken fewer than `most` times. If so, it is taken once more. */
  take(what: string, most?: number): boolean;
}

export class Quotas {
  readonly #counts = new Map<string, Map<string, number>>();

  of({ browser, device }: Target, role: string): Quota {
    const counts = this.#counts.getOrInsert(JSON.stringify([role, browser, device]), new Map());
    return {
      has: (what) => counts.has(what),
      take(what, most = 1) {
        const count = counts.get(what) ?? 0;
        counts.set(what, count + 1);
        return count < most;
      },
    };
  }
}

/** The first `most` items that are accepted. Later items are not asked about. */
export function firstThat<Item>(items: Item[], most: number, accepts: (item: Item) => boolean): Item[] {
  return items.values().filter(accepts).take(most).toArray();
}

/** Up to `count` items, evenly spaced from the first to the last, since neighbours tend to be alike. */
export function spread<Item>(items: Item[], count: number): Item[] {
  if (items.length === 0) return [];
  const indices = Array.from({ length: count }, (_, step) =>
    Math.round((step * (items.length - 1)) / (count - 1 || 1)),
  );
  return [...new Set(indices)].map((index) => items[index] as Item);
}
