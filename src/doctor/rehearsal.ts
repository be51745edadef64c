import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { traitsOf } from '../config/driver-traits.ts';
import type { Config } from '../config/resolve.ts';
import type { AppCopy } from '../copy/app-copy.ts';
import type { Driver } from '../drivers/driver.ts';
import { driverContextOfCopy, newDriverContext } from '../drivers/driver-context.ts';
import type { Flow } from '../flows/files/flow.ts';
import { planRoutes } from '../planning/jobs.ts';
import { createRecovery } from '../recovery/recovery.ts';
import type { Job, JobResult } from '../results/job.ts';
import type { Sweep } from '../results/sweep.ts';
import { openRun } from '../run/run.ts';
import type { RunEnd } from '../run/run-control.ts';
import { SETUP_REMEDIES } from '../scheduler/failure-streaks.ts';
import { sweepJobs } from '../sweep/sweep-jobs.ts';
import { TestedApp } from '../sweep/tested-app.ts';
import { plural, shortList } from '../system/text.ts';
import { type Check, fault, fine, risk } from './check.ts';
import { estimate } from './estimate.ts';

const MAX_ROUTES_PER_ROLE = 3;
/** Retry settings for doctor's trial sweep: few retries and no waits, as attempts can cost money and the user waits. */
const QUICK = { maxAuthRetries: 1, retries: 0, delayBetweenRoutes: 0, budget: { maxWait: 0 } };

/** Runs a trial sweep of one route per role, in a temporary state folder. `flows` are used only for the estimate. */
export async function* rehearse(config: Config, flows: Flow[], signal: AbortSignal): AsyncGenerator<Check> {
  const { hasOwnBrowser } = traitsOf(config);
  const jobs = planRoutes(config);
  const results: JobResult[] = [];
  const unchecked = new Set<string>();

  for (const [role, own] of Map.groupBy(jobs, (job) => job.role)) {
    let check: Check | undefined;
    let left = own;
    for (let attempt = 0; attempt < MAX_ROUTES_PER_ROLE && left[0] && check?.verdict !== 'fine'; attempt++) {
      // A skipped route may say nothing about the role's sign-in, so try the next route.
      const [job, ...rest] = left as [Job, ...Job[]];
      const { sweep, end, driver } = await sweepAside(config, [job], { signal });
      signal.throwIfAborted();
      const [result] = sweep.results.values();
      check = judge(role ? `As ${role}` : 'Rehearsal', job, result, end);
      if (result && result.status !== 'skipped') results.push(result);
      for (const other of own) if (driver.hasChecksFor?.(other) === false) unchecked.add(other.subject.name);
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
      `The extension has no checks for ${shortList([...unchecked], 10)}. ${effect}; add them to ROUTES in the extension's tests.js.`,
    );
  }
  const count = jobs.filter(({ subject }) => hasOwnBrowser || !unchecked.has(subject.name)).length;
  if (results.length > 0) yield estimate(config, count, results, flows);
  else if (jobs.length === 0 && flows.length > 0)
    yield fine('Estimate', 'There is no estimate, because doctor runs no flows.');
}

interface Rehearsed {
  sweep: Sweep;
  end: RunEnd;
  driver: Driver;
}

/** Sweeps these jobs in the user's app or in a copy, which must be running. Uses a temporary state folder. */
export async function sweepAside(
  config: Config,
  jobs: Job[],
  { signal, copy }: { signal: AbortSignal; copy?: AppCopy },
): Promise<Rehearsed> {
  using scratch = mkdtempDisposableSync(join(tmpdir(), 'claude-runner-doctor-'));
  await using run = await openRun(config, 'sweep', { signal, stateDir: scratch.path });
  const { state, children } = run;
  const context = copy ? driverContextOfCopy(copy, children) : newDriverContext(config, state, children);
  // Pass no dev server here, so that the trial sweep waits for an app that goes down instead of restarting it.
  const recovery = createRecovery(context.config, { url: context.config.appUrl, logFile: state.devServerLog });
  await using app = new TestedApp({ ...context, snapshotDir: join(scratch.path, 'snapshots') }, recovery);
  const swept = await sweepJobs(run, jobs, app, { mustFinish: true, retrySettings: QUICK });
  return { ...swept, driver: app.driverFor(jobs[0] as Job) };
}

function judge(
  topic: string,
  { subject: { name: route } }: Job,
  result: JobResult | undefined,
  { detail }: RunEnd,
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
