// Pairs the members of two lists, by one rule after another, from the surest to the loosest.

import { overlap } from './words.ts';

/** A feature that more members than this have is too common to find a counterpart by. */
const MAX_WITH_FEATURE = 40;

export class Pairing<Member> {
  readonly pairs: [before: Member, after: Member][] = [];
  /** The members of each side that have no counterpart yet, in their order. */
  readonly lost: Set<Member>;
  readonly added: Set<Member>;

  constructor(base: Member[], head: Member[]) {
    this.lost = new Set(base);
    this.added = new Set(head);
  }

  pair(before: Member, after: Member): void {
    this.pairs.push([before, after]);
    this.lost.delete(before);
    this.added.delete(after);
  }

  /** Pairs members with the same key, in order. A member with no key is left alone. */
  byKey(
    keyOf: (member: Member) => string | false | undefined,
    accepts = (_before: Member[], _after: Member[]): boolean => true,
  ): this {
    if (this.lost.size === 0 || this.added.size === 0) return this;
    const heads = Map.groupBy(this.added, keyOf);
    for (const [key, befores] of Map.groupBy(this.lost, keyOf)) {
      const afters = key ? heads.get(key) : undefined;
      if (!afters || !accepts(befores, afters)) continue;
      for (const [index, before] of befores.entries()) {
        const after = afters[index];
        if (after !== undefined) this.pair(before, after);
      }
    }
    return this;
  }

  /** Pairs members whose features overlap by at least `least`, the most similar ones first. */
  bySimilarity(
    featuresOf: (member: Member) => string[],
    least: number,
    accepts = (_before: Member, _after: Member): boolean => true,
  ): this {
    if (this.lost.size === 0 || this.added.size === 0) return this;
    const describe = (member: Member) => ({ member, features: new Set(featuresOf(member)) });
    const heads = [...this.added].map(describe);
    const holders = Map.groupBy(
      heads.flatMap((head) => [...head.features].map((feature) => ({ feature, head }))),
      ({ feature }) => feature,
    );
    const candidates = [...this.lost].map(describe).flatMap(({ member, features }) => {
      const sharing = [...features].map((feature) => holders.get(feature) ?? []);
      const others = new Set(
        sharing.flatMap((all) => (all.length > MAX_WITH_FEATURE ? [] : all.map(({ head }) => head))),
      );
      return [...others]
        .map((head) => ({ before: member, after: head.member, score: overlap(features, head.features) }))
        .filter(({ score }) => score >= least);
    });
    for (const { before, after } of candidates.sort((a, b) => b.score - a.score)) {
      if (this.lost.has(before) && this.added.has(after) && accepts(before, after)) this.pair(before, after);
    }
    return this;
  }
}

export function areEquallyMany(one: unknown[], other: unknown[]): boolean {
  return one.length === other.length;
}
