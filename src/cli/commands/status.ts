import { paintFor } from '../../report/colors.ts';
import { isUnderWay, type Progress } from '../../results/progress.ts';
import { clockTime, duration, printable } from '../../results/wording.ts';
import { readProgress } from '../../state/progress.ts';
import { EXIT } from '../exit.ts';
import { type ConfigFlag, shown, whereabouts } from '../whereabouts.ts';

const RESUME = 'the command that started it resumes it';
const NEXT: Partial<Record<Progress['state'], string>> = {
  paused: 'claude-runner resume',
  stopped: RESUME,
  halted: RESUME,
  interrupted: RESUME,
  finished: 'claude-runner report --open',
};

export async function status(flags: ConfigFlag & { json?: boolean }): Promise<number> {
  const { state } = await whereabouts(flags);
  const progress = readProgress(state);
  if (flags.json) console.log(JSON.stringify(progress ?? { state: 'none' }, null, 2));
  else if (progress) console.log(describe(progress));
  else console.log(`No sweep yet in ${shown(state.dir)}. Start one with: claude-runner`);
  return EXIT.ok;
}

function describe(progress: Progress): string {
  const { appName, state, detail, total, passed, failed, skipped, pending, timeLeftMs, waitingUntil } = progress;
  const ago = (time: string): string => `${duration(Date.now() - Date.parse(time))} ago`;
  const rows = {
    Why: detail,
    Until: waitingUntil && clockTime(Date.parse(waitingUntil)),
    Routes: `${total - pending} of ${total} done: ${passed} passed, ${failed} failed, ${skipped} skipped, ${pending} pending`,
    Now: progress.currentRoutes.join(', '),
    'Time left': isUnderWay(state) && timeLeftMs !== undefined && `about ${duration(timeLeftMs)}`,
    Started: ago(progress.startedAt),
    Ended: !isUnderWay(state) && ago(progress.updatedAt),
    Cost: progress.costUsd > 0 && `$${progress.costUsd.toFixed(2)}`,
    Next: NEXT[state],
  };
  const lines = Object.entries(rows).flatMap(([name, value]) => (value ? `  ${name.padEnd(10)} ${value}` : []));
  return `${paintFor(process.stdout).bold(printable(`${appName}: ${state}`))}\n${printable(lines.join('\n'))}`;
}
