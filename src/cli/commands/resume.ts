import { lockHolder } from '../../state/lock.ts';
import { isRequested, withdraw } from '../../state/requests.ts';
import { EXIT } from '../exit.ts';
import { print } from '../output.ts';
import { type ConfigFlag, projectPaths } from '../project-paths.ts';

export async function resume(flags: ConfigFlag): Promise<number> {
  const { state } = await projectPaths(flags);
  const wasPaused = isRequested(state, 'pause');
  withdraw(state, 'pause');
  if (!lockHolder(state.root)) print('No sweep is running. To resume an unfinished one, run: claude-runner');
  else print(wasPaused ? 'The sweep goes on.' : 'The sweep is not paused.');
  return EXIT.ok;
}
