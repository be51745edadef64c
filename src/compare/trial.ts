import { isError } from '../results/failure.ts';
import type { Capture } from './capture.ts';
import type { Difference } from './difference.ts';
import type { BaseContent } from './judge/base-content.ts';
import { varyingSpots } from './judge/differences.ts';
import { holdsForPath } from './judge/noise.ts';
import type { Look, Seen } from './looking/look.ts';
import type { Probe } from './probe.ts';
import { probeDifferences } from './probe-differences.ts';
import type { Side } from './version.ts';

/** How many captures of each version must agree on an error. A value that flips at random may well agree in two. */
const LOOKS_FOR_ERROR = 3;

/** One probe, with what each version has shown for it so far. */
export class Trial {
  readonly seen: Record<Side, Seen[]> = { base: [], head: [] };
  /** What differed at the first look. Undefined until both versions have had it. */
  suspects?: Difference[];
  /** The result of looking again. Undefined unless that has been done. */
  verdict?: {
    confirmed: Difference[];
    noise: Difference[];
    /** Errors that no look has contradicted, although some look could not be taken. */
    undecided: Difference[];
  };
  /** Differences that are real, but that are reported elsewhere. */
  readonly ruledOut = new Set<Difference>();
  /** The spots at which the base has differed from itself, here or in other trials of the same page. */
  readonly varying = new Set<string>();
  #wanted = 1;
  #mayFetch: boolean;

  constructor(
    readonly probe: Probe,
    { mayFetch = true } = {},
  ) {
    this.#mayFetch = mayFetch;
  }

  get isLookingAgain(): boolean {
    return this.#wanted > 1 && !this.verdict;
  }

  /** Whether both versions were seen, or have sent the same. */
  get isCompared(): boolean {
    return this.pairAt(0) !== undefined || this.seen.head[0]?.isSame === true;
  }

  get suspectsError(): boolean {
    return this.suspects?.some(isError) ?? false;
  }

  /** Whether the fetched answers differed, and the page has still to be rendered. */
  get awaitsRendering(): boolean {
    return !this.#mayFetch && !this.suspects;
  }

  /** The looks that this version has still to get. */
  looksAt(side: Side): Look[] {
    const { probe, suspects } = this;
    const marks = suspects?.length
      ? suspects.filter((one) => isError(one) === this.suspectsError).flatMap((one) => one.marks[side])
      : undefined;
    const count = this.#wanted - this.seen[side].length;
    if (this.seen[side].length === 0) return [{ probe, mayFetch: this.#mayFetch, onBase: this.seen.base[0] }];
    return Array.from({ length: count }, (_, index) => ({ probe, marks: index === 0 ? marks : undefined }));
  }

  /** The captures of both versions at one look. Undefined if either is missing. */
  pairAt(index: number): [base: Capture, head: Capture] | undefined {
    const [base, head] = [this.seen.base.at(index)?.capture, this.seen.head.at(index)?.capture];
    return base && head && [base, head];
  }

  /** Starts again with a browser, if the page was only fetched and the answers differ. */
  renderIfNeeded(): void {
    const [base, head] = [this.seen.base[0], this.seen.head[0]];
    if (!base?.sources || base.capture || !head || head.isSame) return;
    this.#mayFetch = false;
    Object.assign(this.seen, { base: [], head: [] });
  }

  lookAgain(): void {
    this.#wanted = this.suspectsError ? LOOKS_FOR_ERROR : 2;
  }

  /** Judges the looks so far, once both versions have had them all. It may ask for one more. */
  judge(known: BaseContent): void {
    if (this.verdict || this.looksAt('base').length + this.looksAt('head').length > 0) return;
    this.suspects ??= this.seen.head[0]?.isSame ? [] : this.#differencesAt(0, known, this.varying);
    if (this.#wanted === 1) return;
    const count = Math.min(this.#wanted, LOOKS_FOR_ERROR);
    for (const spot of this.#varyingOnLast(count, known)) if (holdsForPath(spot)) this.varying.add(spot);
    const verdict = this.#verdictOnLast(count, known);
    // The first look ran beside others, which may have left a filter in the session. So if only that look disagrees, it is
    // replaced by one from another turn, which also comes after another reset.
    const isDoubtful =
      this.#wanted === LOOKS_FOR_ERROR &&
      this.#errorsOnLast(count - 1, known) > verdict.confirmed.filter(isError).length;
    if (isDoubtful) {
      this.#wanted++;
      return;
    }
    this.verdict = verdict;
    for (const spot of this.#varyingOnLast(count, known)) this.varying.add(spot);
  }

  /** Judges again if other trials have found more noise. A slow figure may stand still in all of this trial's looks. */
  addNoise(spots: Iterable<string>, known: BaseContent): void {
    const { size } = this.varying;
    for (const spot of spots) this.varying.add(spot);
    if (this.varying.size === size || !this.suspects?.length) return;
    if (this.verdict) this.verdict = this.#verdictOnLast(Math.min(this.#wanted, LOOKS_FOR_ERROR), known);
    else if (!this.isLookingAgain) this.suspects = this.#differencesAt(0, known, this.varying);
  }

  #varyingOnLast(count: number, known: BaseContent): Set<string> {
    const [base, ...earlier] = this.seen.base
      .slice(-count)
      .flatMap(({ capture }) => capture ?? [])
      .reverse();
    return this.varying.union(new Set(base && earlier.flatMap((other) => varyingSpots(other, base, known))));
  }

  #errorsOnLast(count: number, known: BaseContent): number {
    return this.#verdictOnLast(count, known).confirmed.filter(isError).length;
  }

  /** A difference is confirmed if each of the last looks shows it, and the base stays the same at its spot. */
  #verdictOnLast(count: number, known: BaseContent): NonNullable<Trial['verdict']> {
    const indices = Array.from({ length: count }, (_, index) => -1 - index);
    const varying = this.#varyingOnLast(count, known);
    const taken = indices.filter((index) => this.pairAt(index));
    const [latest = this.suspects ?? [], ...earlier] = taken.map((index) => this.#differencesAt(index, known, varying));
    const recurs = ({ key }: Difference): boolean => earlier.every((all) => all.some((one) => one.key === key));
    const steady = latest.filter(recurs);
    const isComplete = taken.length === count;
    return {
      confirmed: isComplete ? steady : [],
      undecided: isComplete ? [] : steady.filter(isError),
      noise: (this.suspects ?? []).filter(({ spot }) => varying.has(spot)),
    };
  }

  #differencesAt(index: number, known: BaseContent, noise?: Set<string>): Difference[] {
    const pair = this.pairAt(index);
    return pair ? probeDifferences(this.probe, ...pair, known, noise) : [];
  }
}
