import type { ConfigFlag } from '../project-paths.ts';
import { requestOfSweep } from '../request-of-sweep.ts';

export function stop(flags: ConfigFlag): Promise<number> {
  return requestOfSweep(
    flags,
    'stop',
    'The sweep stops once the routes in flight are done. The command that started it resumes it.',
  );
}
