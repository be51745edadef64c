import type { ConfigFlag } from '../project-paths.ts';
import { requestOfSweep } from '../request-of-sweep.ts';

export function pause(flags: ConfigFlag): Promise<number> {
  return requestOfSweep(
    flags,
    'pause',
    'The sweep pauses once the routes in flight are done. Go on with: claude-runner resume',
  );
}
