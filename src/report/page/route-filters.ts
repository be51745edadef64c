import { allSubjects, bySubject } from '../../results/by-subject.ts';
import type { Status } from '../../results/job.ts';
import { targetName } from '../../results/labels.ts';
import type { Finding, JobLabel, Summary } from '../../results/summary-types.ts';
import { isOpenWarning } from '../gallery.ts';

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

/** The name of the window event that scrolls the list of routes into view. */
export const SHOW_ROUTES = 'show-routes';

export function routesByFilter(summary: Summary): Record<Filter, string[]> {
  const { changes, fixedFindings } = summary;
  const withStatus = (wanted: Filter): string[] =>
    allSubjects(summary).flatMap(({ name, status }) => (status === wanted ? name : []));
  const [failed, skipped, passed] = [withStatus('failed'), withStatus('skipped'), withStatus('passed')];
  const pending = withStatus('pending');
  return {
    ...changes,
    failed,
    skipped,
    passed,
    pending,
    all: [...failed, ...skipped, ...passed, ...pending],
    fixed: [...new Set([...changes.fixed, ...fixedFindings.flatMap(({ routes }) => routes)])],
    slower: changes.slower.map(({ route }) => route),
  };
}

/** A route's finished jobs, and then its pending ones. */
export function jobsOf(route: string, summary: Summary): (JobLabel & { status: Status | 'pending' })[] {
  const { results = [], pendingJobs = [] } = bySubject(summary).get(route) ?? {};
  return [...results, ...pendingJobs.map((job) => ({ ...job, status: 'pending' as const }))];
}

/** Returns a predicate that checks whether a route matches every word of the search text. */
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
    const labels = jobsOf(route, summary).map((job) => [job.section, job.role, targetName(job)]);
    const results = bySubject(summary)
      .get(route)
      ?.results.map((job) => [
        job.reason,
        job.flaky && 'flaky',
        job.recorded && 'recorded',
        job.repaired && 'repaired',
        job.title,
        job.steps?.map(({ item = '', text }) => `${item} ${text}`),
        job.errors,
        job.note && `note ${job.note}`,
        job.findings.some(isOpenWarning) && 'warning',
        job.findings.map(({ message }) => message),
      ]);
    const text = [route, decoded(route), ofFindings.get(route), labels, results]
      .flat(3)
      .filter(Boolean)
      .join(' ')
      .toLowerCase();
    return words.every((word) => text.includes(word));
  };
}

// Normalizes a search word: a pasted app URL becomes its route, and `[3fa9c2d1]` loses its brackets.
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
