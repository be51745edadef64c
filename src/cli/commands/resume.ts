import { isRequested, withdraw } from '../../state/control.ts';
import { lockHolder } from '../../state/lock.ts';
import { EXIT } from '../exit.ts';
import { type ConfigFlag, whereabouts } from '../whereabouts.ts';

export async function resume(flags: ConfigFlag): Promise<number> {
  const { state } = await whereabouts(flags);
  const wasPaused = isRequested(state, 'pause');
  withdraw(state, 'pause');
  if (!lockHolder(state.dir)) console.log('No sweep is running. To resume an unfinished one, run: claude-runner');
  else console.log(wasPaused ? 'The sweep goes on.' : 'The sweep is not paused.');
  return EXIT.ok;
}
