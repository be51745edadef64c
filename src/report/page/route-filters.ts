import type { Status } from '../../results/job.ts';
import { targetName } from '../../results/labels.ts';
import { allResults, entryOf, resultOf } from '../../results/lookup.ts';
import type { Finding, JobLabel, Summary } from '../../results/summary-types.ts';
import { isOpenWarning, type ShownRun } from '../gallery.ts';

export const FILTERS = {
  all: 'All',
  failed: 'Failed',
  skipped: 'Skipped',
  pending: 'Pending',
  passed: 'Passed',
  newlyFailing: 'Newly failing',
  stillFailing: 'Still failing',
  fixed: 'Fixed',
  notChecked: 'Not checked',
  flaky: 'Flaky',
  slower: 'Much slower',
} as const;
export type Filter = keyof typeof FILTERS;

/** An event on the window, which brings the list of routes into view. */
export const SHOW_ROUTES = 'show-routes';

export function routesByFilter(summary: Summary): Record<Filter, string[]> {
  const { pending, changes, fixedFindings } = summary;
  const results = allResults(summary);
  const withStatus = (status: Status): string[] =>
    Object.keys(results).filter((route) => results[route]?.status === status);
  const [failed, skipped, passed] = [withStatus('failed'), withStatus('skipped'), withStatus('passed')];
  const open = pending.flatMap(({ routes }) => routes);
  return {
    ...changes,
    failed,
    skipped,
    passed,
    pending: open,
    all: [...failed, ...skipped, ...passed, ...open],
    fixed: [...new Set([...changes.fixed, ...fixedFindings.flatMap(({ routes }) => routes)])],
    slower: changes.slower.map(({ route }) => route),
  };
}

/** A route's finished jobs, and those that are still to come. */
export function jobsOf(route: string, summary: Summary): { runs: ShownRun[]; pending: JobLabel[] } {
  const result = resultOf(route, summary);
  return entryOf(summary.unfinished, route) ?? { runs: result?.runs ?? (result ? [result] : []), pending: [] };
}

/** Gives a test for whether a route fits every word of the search. */
export function searchFor(typed: string, summary: Summary): (route: string) => boolean {
  const words = typed
    .toLowerCase()
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => asRoute(word, summary.appUrl));
  if (words.length === 0) return () => true;
  const ofFindings = new Map<string, string>();
  for (const { id, routes, knownOn } of [
    ...summary.findings,
    ...summary.fixedFindings,
    ...summary.uncheckedFindings,
  ] as Finding[]) {
    for (const route of routes) ofFindings.set(route, `${ofFindings.get(route) ?? ''} ${id}`);
    for (const route of knownOn?.routes ?? [])
      ofFindings.set(route, `${ofFindings.get(route)} known ${knownOn?.reason}`);
  }
  return (route) => {
    const { runs, pending } = jobsOf(route, summary);
    const labels = [...runs, ...pending].map((job) => [job.section, job.role, targetName(job)]);
    const results = runs.map((run) => [
      run.reason,
      run.flaky && 'flaky',
      run.recorded && 'recorded',
      run.repaired && 'repaired',
      run.title,
      run.steps?.map(({ item = '', text }) => `${item} ${text}`),
      run.errors,
      run.note && `note ${run.note}`,
      run.findings?.some(isOpenWarning) && 'warning',
      run.findings?.map(({ message }) => message),
    ]);
    const text = [route, decoded(route), ofFindings.get(route), labels, results]
      .flat(3)
      .filter(Boolean)
      .join(' ')
      .toLowerCase();
    return words.every((word) => text.includes(word));
  };
}

// A pasted address, or an id that was copied with its brackets.
function asRoute(word: string, appUrl: string): string {
  const base = appUrl.toLowerCase().replace(/^https?:\/\//, '');
  const bare = word.replace(/^https?:\/\//, '');
  return bare.startsWith(base)
    ? decoded(bare.slice(base.length)).toLowerCase() || '/'
    : word.replace(/^\[(\w{8})\]$/, '$1');
}

function decoded(text: string): string {
  try {
    return decodeURI(text);
  } catch {
    return text;
  }
}
