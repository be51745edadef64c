// The `stop`, `pause` and `resume` commands, which send a request to the run that is in progress.
import type { RunKind } from '../../results/progress.ts';
import { currentRun } from '../../state/lock.ts';
import { type ControlRequest, isRequested, request, withdraw } from '../../state/requests.ts';
import { EXIT } from '../exit.ts';
import { print, shown } from '../output.ts';
import { type ConfigFlag, projectPaths } from '../project-paths.ts';
import { currentStatus } from './status.ts';

/** For messages: the name of each kind of run, and the point at which it obeys a stop or pause request. */
const WORDS: Record<RunKind, { name: string; when: string }> = {
  sweep: { name: 'The sweep', when: 'once the routes in flight are done' },
  compare: { name: 'The comparison', when: 'once the work in flight is done' },
  review: { name: 'The review', when: 'once the work in flight is done' },
  fix: { name: 'The fix', when: 'before its next attempt' },
  explore: { name: 'explore', when: 'after the page or form that it is working on' },
  learn: { name: 'learn', when: 'before it next starts claude' },
  record: { name: 'record', when: 'once the flow in flight is done' },
};

export function stop(flags: ConfigFlag): Promise<number> {
  return leaveRequest(flags, 'stop', 'To resume, run the same command that started it.');
}

export function pause(flags: ConfigFlag): Promise<number> {
  return leaveRequest(flags, 'pause', 'Go on with: claude-runner resume');
}

export async function resume(flags: ConfigFlag): Promise<number> {
  const { state } = await projectPaths(flags);
  const wasPaused = isRequested(state, 'pause');
  withdraw(state, 'pause');
  const run = currentRun(state.root);
  if (run) {
    print(`${WORDS[run.kind].name} ${wasPaused ? 'goes on' : 'is not paused'}.`);
    return EXIT.ok;
  }
  const { kind = 'sweep', progress } = currentStatus(state.root) ?? {};
  if (kind !== 'sweep' && progress?.state !== 'finished')
    print(
      `No ${kind === 'compare' ? 'comparison' : kind} is running. To resume the unfinished one, run the command that started it.`,
    );
  else print('Nothing is running. To resume an unfinished one, run: claude-runner');
  return EXIT.ok;
}

/** Writes a stop or pause request for the current run. With no run it writes none, so as not to affect the next. */
async function leaveRequest(flags: ConfigFlag, what: ControlRequest, howToContinue: string): Promise<number> {
  const { state } = await projectPaths(flags);
  const run = currentRun(state.root);
  if (!run) {
    print(`Nothing is running in ${shown(state.dir)}.`);
    return EXIT.ok;
  }
  request(state, what);
  const { name, when } = WORDS[run.kind];
  print(`${name} ${what}s ${when}. ${howToContinue}`);
  return EXIT.ok;
}
