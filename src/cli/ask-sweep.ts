import { type Request, request } from '../state/control.ts';
import { lockHolder } from '../state/lock.ts';
import { EXIT } from './exit.ts';
import { type ConfigFlag, shown, whereabouts } from './whereabouts.ts';

/** Leaves a request for the running sweep. With none running, it leaves nothing for the next one to trip over. */
export async function askSweep(flags: ConfigFlag, what: Request, answer: string): Promise<number> {
  const { state } = await whereabouts(flags);
  const isRunning = lockHolder(state.dir) !== undefined;
  if (isRunning) request(state, what);
  console.log(isRunning ? answer : `No sweep is running in ${shown(state.dir)}.`);
  return EXIT.ok;
}
