import type { Config } from '../config/resolve.ts';
import { teamPolicy } from '../flows/policy.ts';
import type { Job } from '../results/job.ts';
import { openRun, type RunOptions } from '../run/run.ts';
import type { RunEnd } from '../run/run-control.ts';
import type { EventRecorder } from '../sweep/event-recorder.ts';
import { checkSweepSetup, type SweepRequest, type SweepResult, sweepInRun } from '../sweep/run-sweep.ts';
import { SetupError } from '../system/errors.ts';
import { compareJobs } from './compare-jobs.ts';
import { type BaseChoice, findComparedCode } from './compared-code.ts';
import { configOfComparison, openVersions } from './open-versions.ts';

export type CompareRequest = Omit<SweepRequest, 'base' | 'baseline' | 'review' | 'runJobs'> & BaseChoice & RunOptions;

/**
 * Starts or resumes a comparison: a sweep whose jobs run on two versions of the app. Rejects with a `SetupError` if the
 * versions cannot be compared. If the sweep had begun by then, its reports and mail give the reason too.
 */
export async function runCompare(usersConfig: Config, options: CompareRequest): Promise<SweepResult> {
  const config = configOfComparison(usersConfig);
  const { base, versions: wanted } = await findComparedCode(config, options);
  const request = { ...options, base, policies: { flows: teamPolicy(config, { useClaude: false }) } };
  // Flows and controls need no `testData` here: without it, a comparison leaves them out and only opens pages.
  const setup = await checkSweepSetup({ ...config, testData: [config.appUrl] }, request);
  await using run = await openRun(config, 'compare', options);

  let badSetup: SetupError | undefined;
  const runJobs = async (jobs: Job[], recorder: EventRecorder): Promise<RunEnd> => {
    if (jobs.length === 0) return { ending: 'finished' };
    try {
      await using versions = await openVersions(run, wanted, { isShard: (options.shard?.count ?? 1) > 1 });
      return await compareJobs(run, jobs, versions, { recorder, bail: options.bail });
    } catch (error) {
      if (!(error instanceof SetupError) || run.signal.aborted) throw error;
      badSetup = new SetupError(run.redactor.redact(error.message));
      return { ending: 'halted', detail: badSetup.message };
    }
  };
  const result = await sweepInRun(run, { ...request, runJobs }, setup);
  if (badSetup) throw badSetup;
  return result;
}
