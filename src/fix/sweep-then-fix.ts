// `start --fix`: runs a sweep, and then fixes the sweep's findings, all in one run.
import { commitOf } from '../git/commits.ts';
import { summarize } from '../results/summary.ts';
import type { Finding } from '../results/summary-types.ts';
import type { Sweep } from '../results/sweep.ts';
import type { Run } from '../run/run.ts';
import { readFix } from '../state/fix-file.ts';
import { readComparisonData } from '../state/history.ts';
import { readSweep } from '../state/journal.ts';
import { isRequested } from '../state/requests.ts';
import { type SweepRequest, type SweepResult, sweepInRun } from '../sweep/run-sweep.ts';
import type { PullRequestTarget } from './pull-request.ts';
import { findingsToFix } from './request.ts';
import { type Fixed, runFix } from './run-fix.ts';

interface Options extends SweepRequest {
  pullRequest?: PullRequestTarget;
  /** Called after the sweep and before the fix. Not called if the run skips the sweep to resume an unfinished fix. */
  onSwept(result: SweepResult): void;
}

/** Sweeps, then fixes. The result has no `fixed` if the sweep ended early, or found nothing to fix. */
export async function sweepThenFix(
  run: Run,
  { pullRequest, onSwept, ...request }: Options,
): Promise<SweepResult & { fixed?: Fixed }> {
  const { fresh } = request;
  const earlier = fresh ? undefined : await sweepOfUnfinishedFix(run);
  const swept = earlier ?? (await sweepInRun(run, request));
  if (earlier) run.control.addEarlierCost(earlier.sweep.usage);
  else onSwept(swept);

  const findings = findingsOfSelectedJobs(swept);
  if (!isOver(swept.sweep) || findings.length === 0 || isRequested(run.state, 'stop')) return swept;
  run.continueAs('fix');
  return { ...swept, fixed: await runFix(run, { findings, sweep: swept.sweep.id, fresh, pullRequest }) };
}

/** The stored sweep that an unfinished fix came from, so that it need not be repeated. Undefined after a new commit. */
async function sweepOfUnfinishedFix({ config, state, warn }: Run): Promise<SweepResult | undefined> {
  const fix = readFix(config.stateDir);
  if (!fix || fix.state === 'finished' || fix.base.commit !== (await commitOf(config.projectDir))) return undefined;
  const sweep = readSweep(state.journal, warn);
  if (!sweep || sweep.id !== fix.sweep || !isOver(sweep)) return undefined;
  return { sweep, summary: summarize(sweep, readComparisonData(config, warn)) };
}

function isOver({ phase }: Sweep): boolean {
  return phase === 'finished' || phase === 'bailed';
}

/** The findings to fix. With a filter such as `--route`, only those on the routes that the filter selected. */
function findingsOfSelectedJobs({ sweep: { selection, jobs }, summary }: SweepResult): Finding[] {
  const swept = new Set([...(selection?.jobs ?? jobs.keys())].map((id) => jobs.get(id)?.subject.name));
  return findingsToFix(summary).filter(({ routes }) => routes.some((route) => swept.has(route)));
}
