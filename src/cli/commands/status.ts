import { isLatest, progressOfFix } from '../../report/fix-progress.ts';
import { fixStatus, runStatus, sweepStatus } from '../../report/status-text.ts';
import type { Fix } from '../../results/fix.ts';
import { isUnderWay, type Progress, progressOfRun, type RunKind, type RunProgress } from '../../results/progress.ts';
import { readFix } from '../../state/fix-file.ts';
import { folderOfRun } from '../../state/folder.ts';
import { readProgress } from '../../state/journal.ts';
import { currentRun } from '../../state/lock.ts';
import { EXIT } from '../exit.ts';
import { print, printJson, shown, warn } from '../output.ts';
import { type ConfigFlag, projectPaths } from '../project-paths.ts';

interface Status {
  kind: RunKind;
  progress: Progress;
  text: string;
}

export async function status(flags: ConfigFlag & { json?: boolean }): Promise<number> {
  const { stateDir } = await projectPaths(flags);
  const found = currentStatus(stateDir);
  if (flags.json) printJson(found ? { ...found.progress, kind: found.kind } : { state: 'none' });
  else print(found?.text ?? `No sweep yet in ${shown(stateDir)}. Start one with: claude-runner`);
  return EXIT.ok;
}

/** The status of the run in progress or, if nothing is running, of the latest results. */
export function currentStatus(stateDir: string): Status | undefined {
  const run = currentRun(stateDir);
  return run ? statusOfRun(run, stateDir) : latestStatus(stateDir);
}

/** The status of a running command. Stored progress files count only if they are its own, and not an earlier run's. */
function statusOfRun(run: RunProgress, stateDir: string): Status {
  const { kind } = run;
  const fix = kind === 'fix' ? readFix(stateDir, warn) : undefined;
  if (fix && isUnderWay(fix.state)) return statusOfFix(fix);
  const progress = run.sweep ? readProgress(folderOfRun(stateDir, kind)) : undefined;
  if (progress && progress.sweep === run.sweep) return { kind, progress, text: sweepStatus(progress, kind) };
  return { kind, progress: progressOfRun(run), text: runStatus(run) };
}

/** The sweep, review or fix that was updated last. */
function latestStatus(stateDir: string): Status | undefined {
  const [sweep, review] = (['sweep', 'review'] as const).map((kind) => readProgress(folderOfRun(stateDir, kind)));
  const fix = readFix(stateDir, warn);
  if (fix && isLatest(fix, sweep, review)) return statusOfFix(fix);
  const isReview = review && review.updatedAt > (sweep?.updatedAt ?? '');
  const [kind, progress] = isReview ? (['review', review] as const) : (['sweep', sweep] as const);
  return progress && { kind, progress, text: sweepStatus(progress, kind) };
}

function statusOfFix(fix: Fix): Status {
  return { kind: 'fix', progress: progressOfFix(fix), text: fixStatus(fix) };
}
