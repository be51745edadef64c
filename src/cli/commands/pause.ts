import type { ConfigFlag } from '../project-paths.ts';
import { requestOfSweep } from '../request-of-sweep.ts';

export function pause(flags: ConfigFlag): Promise<number> {
  return requestOfSweep(flags, 'pause', 'Go on with: claude-runner resume');
}
