import { NO_SECTION } from '../config/accounts.ts';
import type { Job } from '../results/job.ts';
import type { Outcome } from '../results/outcome.ts';
import { failedRequestsOf } from '../results/outcome.ts';
import { hasSteps } from '../results/subject.ts';
import type { Sweep } from '../results/sweep.ts';
import { canProbe } from './task.ts';

/** Which other route to open as a test. `passed`: one that has passed. `guarded`: one that needs a sign-in. */
export type ProbeKind = 'passed' | 'same-role' | 'guarded' | 'any';

/** Whether another route works, so that the problem lies with `job`. `probe` runs a job without recording a result. */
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
      // A route that works in another browser says nothing about this browser.
      (other.browser === job.browser || hasSteps(job.subject)) &&
      canProbe(other) &&
      results.get(other.id)?.status !== 'skipped' &&
      (!isOfRole || other.role === job.role),
  );
  const passed = others.filter(({ id }) => results.get(id)?.status === 'passed');
  // Neighbouring routes are often broken together, or all public. So the first, the middle and the last are tried.
  const few = (some: Job[]): Job[] => [
    ...new Set([some[0], some[some.length >> 1], some.at(-1)].flatMap((one) => one ?? [])),
  ];
  if (kind === 'guarded') return [...few(passed), ...few(others.filter(({ id }) => !results.has(id)))];
  return passed.length > 0 || kind === 'passed' ? passed.slice(-1) : few(others);
}
