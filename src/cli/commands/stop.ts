import type { ConfigFlag } from '../project-paths.ts';
import { requestOfSweep } from '../request-of-sweep.ts';

export function stop(flags: ConfigFlag): Promise<number> {
  return requestOfSweep(flags, 'stop', 'The command that started it resumes it.');
}
