import { choosesScreen, purposeOf, segmentsOf } from '../config/address-parts.ts';
import type { Patterns } from './patterns.ts';

/**
 * How many duplicate screens a family may show per new screen before the crawl skips the rest of it. The limit is
 * higher for the last segment, because pages in the same folder usually differ.
 */
const SEGMENT_LIMIT = { innerSegment: 3, lastSegment: 10 };
/**
 * The same limit for a family that differs in one parameter, by the parameter's purpose: on one path, and across all
 * paths.
 */
const PARAMETER_LIMIT = {
  listing: { here: 2, anywhere: 4 },
  unknown: { here: 3, anywhere: 6 },
  screen: { here: 5, anywhere: Number.POSITIVE_INFINITY },
};

/** How much a parameter delays an address in the queue, by the parameter's purpose. */
const LIKENESS = { screen: 1, unknown: 4, listing: 11 };

interface Family {
  key: string;
  limit: number;
}

interface Tally {
  opened: number;
  new: number;
  known: number;
}

/** Records whether opening an address showed a new screen. */
export type ResultCallback = (isNew: boolean) => void;

/**
 * Counts the new and duplicate screens of each family of addresses. A family is the addresses that differ only in one
 * parameter or one segment, such as `/list?sort=*`.
 */
export class Families {
  readonly #tallies = new Map<string, Tally>();

  constructor(private readonly patterns: Patterns) {}

  noteOpening(route: string): ResultCallback {
    const families = this.#familiesOf(route).flat();
    for (const key of [...families.map(({ key }) => key), ...this.#traitsOf(route)]) this.#tally(key).opened++;
    return (isNew) => {
      for (const { key } of families) this.#tally(key)[isNew ? 'new' : 'known']++;
    };
  }

  /**
   * Scores how similar an address is to those already opened. Low scores are opened first, and short addresses score
   * lower because they make better routes.
   */
  likenessOf(route: string): number {
    const parameters = this.patterns.parametersOf(route);
    const queryScore = Math.max(0, ...parameters.map(([name]) => LIKENESS[purposeOf(name)])) + parameters.length;
    const [samePath = 0, sameEnd = 0] = this.#traitsOf(route).map((key) => this.#peek(key).opened);
    const familyScores = this.#familiesOf(route).map((views) =>
      Math.max(...views.map(({ key }) => this.#peek(key)).map(({ opened, known }) => Math.log2(1 + opened) + known)),
    );
    const familyScore = parameters.length > 0 ? Math.min(...familyScores) : Math.max(0, ...familyScores);
    const historyScore = 3 * Math.log2(1 + samePath) + 2 * Math.log2(1 + sameEnd) + familyScore;
    return Math.round(segmentsOf(route).length + queryScore + historyScore);
  }

  /**
   * Whether similar addresses keep showing duplicate screens. One untried parameter that may still show a new screen is
   * enough to continue.
   */
  isExhausted(route: string): boolean {
    const isSpent = ({ key, limit }: Family): boolean =>
      this.#peek(key).known >= limit * Math.max(1, this.#peek(key).new);
    const spent = this.#familiesOf(route).map((views) => views.some(isSpent));
    return this.hasUntriedValue(route) ? spent.every(Boolean) : spent.some(Boolean);
  }

  hasUntriedValue(route: string): boolean {
    return this.#untriedParameters(route).length > 0;
  }

  /** The families of an address, grouped by the parameter or segment that may make it different from others. */
  #familiesOf(route: string): Family[][] {
    const path = this.patterns.pathPatternOf(route);
    const all = this.patterns.parametersOf(route);
    if (all.length === 0) return familiesOfPath(path).map((family) => [family]);
    const untried = this.#untriedParameters(route);
    // Duplicates across many record ids say nothing about untried values of a parameter such as `do`.
    const suspects = [untried, all.filter((pair) => !choosesScreen(pair))].find(({ length }) => length > 0) ?? all;
    return suspects.map(([name]) => {
      const { here, anywhere } = PARAMETER_LIMIT[purposeOf(name)];
      return [
        { key: `${path}?${name}`, limit: here },
        { key: `?${name}`, limit: anywhere },
      ];
    });
  }

  /**
   * The parameters whose value has not been opened on this path. If `?do=list&sort=name` is a duplicate and `do=list`
   * was opened before, only `sort` is to blame.
   */
  #untriedParameters(route: string): [string, string][] {
    const path = this.patterns.pathPatternOf(route);
    return this.patterns
      .parametersOf(route)
      .filter((pair) => pair[1] !== '' && this.#peek(`value ${path} ${pair}`).opened === 0);
  }

  /** The tally keys of an address: its path, the last two segments, and each parameter's value. */
  #traitsOf(route: string): string[] {
    const path = this.patterns.pathPatternOf(route);
    const values = this.patterns.parametersOf(route).map((pair) => `value ${path} ${pair}`);
    return [`path ${path}`, `end ${path.split('/').slice(-2).join('/')}`, ...values];
  }

  #peek(key: string): Tally {
    return this.#tallies.get(key) ?? { opened: 0, new: 0, known: 0 };
  }

  #tally(key: string): Tally {
    return this.#tallies.getOrInsert(key, this.#peek(key));
  }
}

function familiesOfPath(path: string): Family[] {
  const segments = path.split('/').slice(1);
  const segmentFamilies = segments.map((_, index) => ({
    key: `/${segments.with(index, '*').join('/')}`,
    limit: index < segments.length - 1 ? SEGMENT_LIMIT.innerSegment : SEGMENT_LIMIT.lastSegment,
  }));
  const hashFamily = path.includes('#') ? [{ key: path.replace(/#.*/, '#'), limit: SEGMENT_LIMIT.lastSegment }] : [];
  return [...segmentFamilies, ...hashFamily];
}
