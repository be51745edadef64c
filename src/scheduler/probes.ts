import { NO_SECTION } from '../config/accounts.ts';
import type { Job } from '../results/job.ts';
import type { Outcome } from '../results/outcome.ts';
import { failedRequestsOf } from '../results/outcome.ts';
import { hasSteps } from '../results/subject.ts';
import type { Sweep } from '../results/sweep.ts';
import { canProbe } from './task.ts';

/** Which other route to try. A `passed` one has passed in this sweep. A `guarded` one opens only for the role. */
export type ProbeKind = 'passed' | 'same-role' | 'guarded' | 'any';

/** Whether another route works, which makes the trouble this job's own. `probe` tries a job, and records no result. */
export async function anotherRouteWorks(
  kind: ProbeKind,
  job: Job,
  sweep: Sweep,
  probe: (job: Job) => Promise<Outcome>,
): Promise<boolean> {
  for (const other of candidates(kind, job, sweep)) {
    if ((await probe(other)).kind !== 'checked') continue;
    if (kind !== 'guarded') return true;
    const signedOut = await probe({ ...other, section: NO_SECTION, role: '' });
    if (signedOut.kind === 'signed-out' || failedRequestsOf(signedOut).some(({ status }) => status === 401))
      return true;
  }
  return false;
}

export function candidates(kind: ProbeKind, job: Job, { jobs, results }: Sweep): Job[] {
  const isOfRole = kind === 'same-role' || kind === 'guarded';
  const others = [...jobs.values()].filter(
    (other) =>
      other.subject.name !== job.subject.name &&
      // That another browser works says nothing about this one.
      (other.browser === job.browser || hasSteps(job.subject)) &&
      canProbe(other) &&
      results.get(other.id)?.status !== 'skipped' &&
      (!isOfRole || other.role === job.role),
  );
  const passed = others.filter(({ id }) => results.get(id)?.status === 'passed');
  // An untried route may be as broken as its neighbour, and any may be public. So a few from all over are tried.
  const few = (some: Job[]): Job[] => [
    ...new Set([some[0], some[some.length >> 1], some.at(-1)].flatMap((one) => one ?? [])),
  ];
  if (kind === 'guarded') return [...few(passed), ...few(others.filter(({ id }) => !results.has(id)))];
  return passed.length > 0 || kind === 'passed' ? passed.slice(-1) : few(others);
}
