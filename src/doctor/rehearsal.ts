import { existsSync, mkdtempDisposableSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { traitsOf } from '../config/driver-traits.ts';
import { routeFinder } from '../config/named-routes.ts';
import type { Config } from '../config/resolve.ts';
import type { Driver } from '../drivers/driver.ts';
import type { Flow } from '../flows/files/flow.ts';
import { planJobs } from '../planning/jobs.ts';
import type { Job, JobResult } from '../results/job.ts';
import type { Sweep } from '../results/sweep.ts';
import { SETUP_REMEDIES } from '../scheduler/failure-streaks.ts';
import { runSweep } from '../sweep/run-sweep.ts';
import { plural, some } from '../system/text.ts';
import { type Check, fault, fine, risk } from './check.ts';
import { estimate } from './estimate.ts';

const MAX_ROUTES_PER_ROLE = 3;
/** Each further try costs quota, and the person is waiting. */
const QUICK = { maxAuthRetries: 1, retries: 0, delayBetweenRoutes: 0, until: undefined };

/** Sweeps a real route as each role, in a state folder of its own. `flows` are only for the estimate. */
export async function* rehearse(config: Config, flows: Flow[], signal: AbortSignal): AsyncGenerator<Check> {
  const { hasOwnBrowser } = traitsOf(config);
  const jobs = planRoutes(config);
  const results: JobResult[] = [];
  const unchecked = new Set<string>();

  for (const [role, own] of Map.groupBy(jobs, (job) => job.role)) {
    let check: Check | undefined;
    let left = own;
    for (let tries = 0; tries < MAX_ROUTES_PER_ROLE && left[0] && check?.verdict !== 'fine'; tries++) {
      // A route that is skipped for reasons of its own says nothing about the role, so the next one gets a turn.
      const [job, ...rest] = left as [Job, ...Job[]];
      const { sweep, driver } = await sweepAside(config, [job], signal);
      signal.throwIfAborted();
      const [result] = sweep.results.values();
      check = judge(role ? `As ${role}` : 'Rehearsal', job, result, sweep);
      if (result && result.status !== 'skipped') results.push(result);
      for (const other of own) if (driver?.hasChecksFor?.(other) === false) unchecked.add(other.subject.name);
      left = result
        ? rest.filter(({ subject }) => subject.name !== job.subject.name && !unchecked.has(subject.name))
        : [];
    }
    if (check) yield check;
  }

  if (unchecked.size > 0) {
    const effect = hasOwnBrowser ? 'Only the page checks will see them' : 'They will be skipped';
    yield risk(
      'Coverage',
      `The extension has no checks for ${some([...unchecked], 10)}. ${effect}; add them to its ROUTES.`,
    );
  }
  const count = jobs.filter(({ subject }) => hasOwnBrowser || !unchecked.has(subject.name)).length;
  if (results.length > 0) yield estimate(config, count, results, flows);
  else if (jobs.length === 0 && flows.length > 0) yield fine('Estimate', 'There is none, as doctor runs no flow.');
}

/** The jobs of the routes. It reads no flow, so a mistake in one does not keep the routes from being checked. */
export function planRoutes(config: Config): Job[] {
  return planJobs(withoutFlows(config));
}

function withoutFlows(config: Config): Config {
  return { ...config, flows: { ...config.flows, dir: '' } };
}

/** Sweeps the routes of these jobs, in a state folder of its own. The app has to be up. */
export async function sweepAside(
  config: Config,
  jobs: Job[],
  signal: AbortSignal,
): Promise<{ sweep: Sweep; driver?: Driver }> {
  using scratch = mkdtempDisposableSync(join(tmpdir(), 'claude-runner-doctor-'));
  const logins = join(config.stateDir, 'logins');
  // No copy: a token that works only once has to be saved where the next sweep looks for it.
  if (existsSync(logins)) symlinkSync(logins, join(scratch.path, 'logins'), 'junction');
  const sections = [...Map.groupBy(jobs, ({ section }) => section)];
  const aside: Config = {
    ...withoutFlows(config),
    ...QUICK,
    stateDir: scratch.path,
    snapshotDir: join(scratch.path, 'snapshots'),
    routes: Object.fromEntries(sections.map(([section, own]) => [section, [...new Set(own.map(routeFinder(config)))]])),
    notifications: { ...config.notifications, enabled: false },
    budget: { maxWait: 0 },
    devServer: undefined,
    reporters: [],
  };
  let driver: Driver | undefined;
  const { sweep } = await runSweep(aside, {
    signal,
    openDriver: (kind, context) => (driver = kind.openDriver(context)),
  });
  return { sweep, driver };
}

function judge(
  topic: string,
  { subject: { name: route } }: Job,
  result: JobResult | undefined,
  { detail }: Sweep,
): Check {
  if (!result) return fault(topic, `${route} could not be swept. ${detail}`);
  const { status, passCount, failCount, errors, reason } = result;
  if (reason)
    return fault(topic, `${route} was skipped (${reason}). ${errors[0]} ${SETUP_REMEDIES[reason] ?? ''}`.trim());
  if (result.lacksPanel)
    return fault(topic, `${route} ran only the page checks (no-panel). ${result.note} ${SETUP_REMEDIES['no-panel']}`);
  const outcome = status === 'passed' ? 'all passed' : `${failCount} failed, which a sweep will report: ${errors[0]}`;
  return fine(topic, `${route} ran ${plural(passCount + failCount, 'check')}; ${outcome}.`);
}
