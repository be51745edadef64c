import { paintFor } from '../../report/colors.ts';
import { countSubjects, hasOneJobEach, nounsFor } from '../../results/labels.ts';
import { isUnderWay, type Progress } from '../../results/progress.ts';
import { reviewFolder } from '../../state/folder.ts';
import { readProgress } from '../../state/progress.ts';
import { clockTime, duration, printable } from '../../system/text.ts';
import { EXIT } from '../exit.ts';
import { print, printJson, shown } from '../output.ts';
import { type ConfigFlag, projectPaths } from '../project-paths.ts';

const RESUME = 'the command that started it resumes it';
const NEXT: Partial<Record<Progress['state'], string>> = {
  paused: 'claude-runner resume',
  stopped: RESUME,
  halted: RESUME,
  interrupted: RESUME,
  finished: 'claude-runner report --open',
};

export async function status(flags: ConfigFlag & { json?: boolean }): Promise<number> {
  const { state, stateDir } = await projectPaths(flags);
  const ofReview = readProgress(reviewFolder(stateDir));
  const ofState = readProgress(state);
  // A run that was killed looks as if it went on, while another one has the lock.
  const isReviewing = ofReview && isUnderWay(ofReview.state) && ofReview.updatedAt > (ofState?.updatedAt ?? '');
  const progress = isReviewing ? ofReview : ofState;
  if (flags.json) printJson(progress ?? { state: 'none' });
  else if (progress) print(describe(progress));
  else print(`No sweep yet in ${shown(state.dir)}. Start one with: claude-runner`);
  return EXIT.ok;
}

function describe(progress: Progress): string {
  const { appName, state, detail, total, passed, failed, skipped, pending, timeLeftMs, waitingUntil } = progress;
  const ago = (time: string): string => `${duration(Date.now() - Date.parse(time))} ago`;
  const scope = { total, routes: progress.routes ?? total, flows: progress.flows ?? 0 };
  const isMixed = scope.routes > 0 && scope.flows > 0;
  const rows = {
    Incident: progress.incident,
    Why: detail !== progress.incident && detail,
    Until: waitingUntil && clockTime(Date.parse(waitingUntil)),
    Sweep: isMixed && countSubjects(scope),
    [isMixed ? 'Progress' : hasOneJobEach(scope) ? nounsFor(scope).title : 'Jobs']:
      `${total - pending} of ${total} done: ${passed} passed, ${failed} failed, ${skipped} skipped, ${pending} pending`,
    Now: progress.currentRoutes.join(', '),
    'Time left': isUnderWay(state) && timeLeftMs !== undefined && `about ${duration(timeLeftMs)}`,
    Started: ago(progress.startedAt),
    Ended: !isUnderWay(state) && ago(progress.updatedAt),
    Cost: progress.costUsd > 0 && `$${progress.costUsd.toFixed(2)}`,
    Next: NEXT[state],
  };
  const lines = Object.entries(rows).flatMap(([name, value]) => (value ? `  ${name.padEnd(10)} ${value}` : []));
  return `${paintFor(process.stdout).bold(printable(`${appName}: ${state}${state === 'running' && progress.incident ? ', but held up by an incident' : ''}`))}\n${printable(lines.join('\n'))}`;
}
