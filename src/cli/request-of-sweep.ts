import { lockHolder } from '../state/lock.ts';
import { request, type SweepRequest } from '../state/requests.ts';
import { EXIT } from './exit.ts';
import { print, shown } from './output.ts';
import { type ConfigFlag, projectPaths } from './project-paths.ts';

/** Leaves a request for the running sweep. With none running, it leaves no request, which would affect the next sweep. */
export async function requestOfSweep(flags: ConfigFlag, what: SweepRequest, answer: string): Promise<number> {
  const { state } = await projectPaths(flags);
  const isRunning = lockHolder(state.root) !== undefined;
  if (isRunning) request(state, what);
  print(isRunning ? answer : `No sweep is running in ${shown(state.dir)}.`);
  return EXIT.ok;
}
