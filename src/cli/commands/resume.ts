import { isLatest } from '../../report/fix-progress.ts';
import { isUnderWay } from '../../results/progress.ts';
import { readFix } from '../../state/fix-file.ts';
import { lockHolder } from '../../state/lock.ts';
import { readProgress } from '../../state/progress.ts';
import { isRequested, withdraw } from '../../state/requests.ts';
import { EXIT } from '../exit.ts';
import { print } from '../output.ts';
import { type ConfigFlag, projectPaths } from '../project-paths.ts';

export async function resume(flags: ConfigFlag): Promise<number> {
  const { state } = await projectPaths(flags);
  const wasPaused = isRequested(state, 'pause');
  withdraw(state, 'pause');
  const fix = readFix(state.root);
  if (lockHolder(state.root)) {
    const noun = fix && isUnderWay(fix.state) ? 'fix' : 'sweep';
    print(wasPaused ? `The ${noun} goes on.` : `The ${noun} is not paused.`);
  } else if (fix && fix.state !== 'finished' && isLatest(fix, readProgress(state))) {
    print('No fix is running. To resume the unfinished one, run the command that started it.');
  } else {
    print('No sweep is running. To resume an unfinished one, run: claude-runner');
  }
  return EXIT.ok;
}
