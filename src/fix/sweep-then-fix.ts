// `start --fix`: a sweep, and then a fix of what the sweep has found, in one run.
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
  /** Called between the two parts. It is not called if the run only resumes a fix. */
  onSwept(result: SweepResult): void;
}

/** `fixed` is missing if the sweep did not get to its end, or found nothing to fix. */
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

/** An unfinished fix is resumed without sweeping again, unless there is a new commit to sweep. */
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

/** A run with a filter fixes only what it has swept. */
function findingsOfSelectedJobs({ sweep: { selection, jobs }, summary }: SweepResult): Finding[] {
  const swept = new Set([...(selection?.jobs ?? jobs.keys())].map((id) => jobs.get(id)?.subject.name));
  return findingsToFix(summary).filter(({ routes }) => routes.some((route) => swept.has(route)));
}
