import { isUnderWay, type Progress, progressOf, progressSchema } from '../results/progress.ts';
import type { Sweep } from '../results/sweep.ts';
import { readJson, type StateFolder } from './folder.ts';
import { readSweep } from './journal.ts';
import { lockHolder } from './lock.ts';

/** Where the sweep stands. The small file is believed unless it is damaged, or its writer was killed. */
export function readProgress(state: StateFolder): Progress | undefined {
  const progress = readJson(state.progress, progressSchema);
  if (progress && (!isUnderWay(progress.state) || lockHolder(state.dir))) return progress;
  const sweep = readSweep(state.journal);
  return sweep && progressOf(asItStands(sweep, state));
}

/** A journal that says `running` with nobody at work is that of an interrupted sweep. */
export function asItStands(sweep: Sweep, state: StateFolder): Sweep {
  if (!isUnderWay(sweep.phase) || lockHolder(state.dir)) return sweep;
  const detail = 'The runner was killed, or the machine went down.';
  return { ...sweep, phase: 'interrupted', detail, waitingUntil: undefined, inFlight: new Map() };
}
