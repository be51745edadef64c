import { askSweep } from '../ask-sweep.ts';
import type { ConfigFlag } from '../whereabouts.ts';

export function stop(flags: ConfigFlag): Promise<number> {
  return askSweep(
    flags,
    'stop',
    'The sweep stops once the routes in flight are done. The command that started it resumes it.',
  );
}
