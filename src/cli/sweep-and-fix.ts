import type { Config } from '../config/resolve.ts';
import { checkCanFix } from '../fix/check-setup.ts';
import { checkIsPushed } from '../fix/pull-request.ts';
import { findingsToFix } from '../fix/request.ts';
import { commitOf } from '../git/commits.ts';
import { openGitHub } from '../github/client.ts';
import { summarize } from '../results/summary.ts';
import type { Finding, Summary } from '../results/summary-types.ts';
import type { Sweep } from '../results/sweep.ts';
import { readComparisonData } from '../state/comparison-data.ts';
import { readFix } from '../state/fix-file.ts';
import { stateFolder } from '../state/folder.ts';
import { readSweep } from '../state/journal.ts';
import type { Lock } from '../state/lock.ts';
import { isRequested } from '../state/requests.ts';
import { lockForRun } from '../sweep/run-lock.ts';
import { printable } from '../system/text.ts';
import { EXIT } from './exit.ts';
import { fixAndReport, pullRequestTarget } from './fix-and-report.ts';
import { say, warn } from './output.ts';

export interface EndedSweep {
  sweep: Sweep;
  summary: Summary;
  exitCode: number;
}

/** `start --fix`: a sweep, and then a fix of what it has found, under one lock. Returns the exit code. */
export async function sweepAndFix(
  config: Config,
  { fresh, pr, signal }: { fresh?: boolean; pr?: boolean; signal: AbortSignal },
  sweepUnder: (lock: Lock) => Promise<EndedSweep>,
): Promise<number> {
  // Now, while the user is still there to be told.
  await checkCanFix(config);
  const github =
    pr && (await openGitHub({ projectDir: config.projectDir, signal, say: (text) => say(printable(text)) }));
  const pullRequest = github ? await pullRequestTarget(config, github) : undefined;
  if (pullRequest) await checkIsPushed(config.projectDir, 'HEAD', pullRequest);
  const state = stateFolder(config.stateDir);
  const startedAt = new Date();
  await using lock = await lockForRun(state, { fresh }, warn);

  const { sweep, summary, exitCode } = (!fresh && (await sweepOfUnfinishedFix(config))) || (await sweepUnder(lock));
  const findings = findingsOfRun(sweep, summary);
  if (!isOver(sweep) || findings.length === 0 || isRequested(state, 'stop')) return exitCode;

  say('');
  const ofFix = await fixAndReport(config, {
    findings,
    sweep: sweep.id,
    spent: sweep.usage,
    startedAt,
    fresh,
    pullRequest,
    lock,
    signal,
  });
  // No fix mends a route that was skipped.
  return ofFix === EXIT.ok && sweep.counts.skipped > 0 ? exitCode : ofFix;
}

/** The same command resumes a fix that has not ended, and does not sweep again first, unless there is new code to sweep. */
async function sweepOfUnfinishedFix(config: Config): Promise<EndedSweep | undefined> {
  const fix = readFix(config.stateDir);
  if (!fix || fix.state === 'finished' || fix.base.commit !== (await commitOf(config.projectDir))) return undefined;
  const sweep = readSweep(stateFolder(config.stateDir).journal, warn);
  if (!sweep || sweep.id !== fix.sweep || !isOver(sweep)) return undefined;
  return { sweep, summary: summarize(sweep, readComparisonData(config, warn)), exitCode: EXIT.failed };
}

function isOver({ phase }: Sweep): boolean {
  return phase === 'finished' || phase === 'bailed';
}

/** A narrowed run fixes only what it has swept. */
function findingsOfRun({ selection, jobs }: Sweep, summary: Summary): Finding[] {
  const swept = new Set([...(selection?.jobs ?? jobs.keys())].map((id) => jobs.get(id)?.subject.name));
  return findingsToFix(summary).filter(({ routes }) => routes.some((route) => swept.has(route)));
}
