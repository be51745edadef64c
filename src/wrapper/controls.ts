import { NO_SECTION } from '../config/accounts.ts';
import { suspicionOf } from '../results/classify.ts';
import type { Outcome } from '../results/driver.ts';
import type { Job } from '../results/events.ts';
import type { Sweep } from '../results/sweep.ts';
import type { Control } from './decide-next.ts';

/** Tries a job, and records no result. */
type Try = (job: Job) => Promise<Outcome>;

/** Whether another route works, which makes the trouble this job's own. */
export async function controlWorks(kind: Control, job: Job, sweep: Sweep, attempt: Try): Promise<boolean> {
  for (const control of controlsFor(kind, job, sweep)) {
    if ((await attempt(control)).kind !== 'audited') continue;
    if (kind !== 'guarded') return true;
    if ((await attempt({ ...control, section: NO_SECTION, role: '' })).kind === 'signed-out') return true;
  }
  return false;
}

/** The error of a route that passed before, if it now meets an outage too: the pages are up, and their API is not. */
export async function backendTrouble(job: Job, sweep: Sweep, attempt: Try): Promise<string | undefined> {
  const [control] = controlsFor('proven', job, sweep);
  const outcome = control && (await attempt(control));
  if (outcome?.kind !== 'audited' || suspicionOf(outcome) !== 'outage') return undefined;
  return `${control?.route} passed before, and now fails too: ${outcome.checks.errors[0]}`;
}

function controlsFor(kind: Control, job: Job, { jobs, results }: Sweep): Set<Job> {
  const isOfRole = kind === 'same-role' || kind === 'guarded';
  const others = [...jobs.values()].filter(
    ({ route, role, id }) =>
      route !== job.route && results.get(id)?.status !== 'skipped' && (!isOfRole || role === job.role),
  );
  const passed = others.filter(({ id }) => results.get(id)?.status === 'passed');
  // An unproven route may be as bad as its neighbour, and any may be public, so a few from all over get a turn.
  const few = (some: Job[]): Job[] => [some[0], some[some.length >> 1], some.at(-1)].flatMap((one) => one ?? []);
  if (kind === 'guarded') return new Set([...few(passed), ...few(others.filter(({ id }) => !results.has(id)))]);
  return new Set(passed.length > 0 || kind === 'proven' ? passed.slice(-1) : few(others));
}
