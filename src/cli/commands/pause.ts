import { askSweep } from '../ask-sweep.ts';
import type { ConfigFlag } from '../whereabouts.ts';

export function pause(flags: ConfigFlag): Promise<number> {
  return askSweep(
    flags,
    'pause',
    'The sweep pauses once the routes in flight are done. Go on with: claude-runner resume',
  );
}
