import { isUnderWay } from '../results/progress.ts';
import { readFix } from '../state/fix-file.ts';
import { lockHolder } from '../state/lock.ts';
import { request, type SweepRequest } from '../state/requests.ts';
import { EXIT } from './exit.ts';
import { print, shown } from './output.ts';
import { type ConfigFlag, projectPaths } from './project-paths.ts';

/** Leaves a request for the running sweep or fix. With none running, it leaves no request, which would affect the next. */
export async function requestOfSweep(flags: ConfigFlag, what: SweepRequest, howToGoOn: string): Promise<number> {
  const { state } = await projectPaths(flags);
  if (!lockHolder(state.root)) {
    print(`No sweep is running in ${shown(state.dir)}.`);
    return EXIT.ok;
  }
  request(state, what);
  const fix = readFix(state.root);
  const answer =
    fix && isUnderWay(fix.state)
      ? `The fix ${what}s before its next try.`
      : `The sweep ${what}s once the routes in flight are done.`;
  print(`${answer} ${howToGoOn}`);
  return EXIT.ok;
}
