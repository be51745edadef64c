import { asInterrupted, isUnderWay, type Progress, progressOf, progressSchema } from '../results/progress.ts';
import type { Sweep } from '../results/sweep.ts';
import { readJson } from '../system/files.ts';
import type { StateFolder } from './folder.ts';
import { readSweep } from './journal.ts';
import { currentRun } from './lock.ts';

/** Where the sweep stands. progress.json is used unless it is damaged, or its writer was killed. */
export function readProgress(state: StateFolder): Progress | undefined {
  const progress = readJson(state.progress, progressSchema);
  if (progress && (!isUnderWay(progress.state) || isBeingSwept(progress.sweep, state))) return progress;
  const sweep = readSweep(state.journal);
  return sweep && progressOf(withActualState(sweep, state));
}

/** A journal that says `running` with no process behind it belongs to an interrupted sweep. */
export function withActualState(sweep: Sweep, state: StateFolder): Sweep {
  return isUnderWay(sweep.phase) && !isBeingSwept(sweep.id, state) ? asInterrupted(sweep) : sweep;
}

function isBeingSwept(id: string, { root }: StateFolder): boolean {
  return currentRun(root)?.sweep === id;
}
