import { paintFor } from '../../report/colors.ts';
import { countSubjects, hasOneJobEach, nounsFor } from '../../results/labels.ts';
import { isUnderWay, type Progress } from '../../results/progress.ts';
import { reviewFolder } from '../../state/folder.ts';
import { lockHolder } from '../../state/lock.ts';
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
  const { state } = await projectPaths(flags);
  const [ofSweep, ofReview] = [state, reviewFolder(state.dir)].map(readProgress);
  // A program that follows a sweep is not handed a review that has ended.
  const isReview =
    ofReview && ofReview.updatedAt > (ofSweep?.updatedAt ?? '') && (!flags.json || isUnderWay(ofReview.state));
  const progress = isReview ? ofReview : ofSweep;
  if (flags.json) {
    printJson(progress ?? { state: 'none' });
    return EXIT.ok;
  }
  const holder = !(progress && isUnderWay(progress.state)) && lockHolder(state.dir);
  if (holder) print(`${holder} is at work, with no sweep under way. claude may be learning, or deriving criteria.`);
  if (progress) print(describe(progress, isReview));
  else if (!holder) print(`No sweep yet in ${shown(state.dir)}. Start one with: claude-runner`);
  return EXIT.ok;
}

function describe(progress: Progress, isReview = false): string {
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
    Next: isReview && state === 'finished' ? `${NEXT.finished} --review` : NEXT[state],
  };
  const lines = Object.entries(rows).flatMap(([name, value]) => (value ? `  ${name.padEnd(10)} ${value}` : []));
  return `${paintFor(process.stdout).bold(printable(`${appName}: ${isReview ? 'review ' : ''}${state}${state === 'running' && progress.incident ? ', but held up by an incident' : ''}`))}\n${printable(lines.join('\n'))}`;
}
