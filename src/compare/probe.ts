import type { Job } from '../results/job.ts';
import type { Side } from './version.ts';

/** One thing that is done to both versions: opening an address as a role, and perhaps one action on that page. */
export interface Probe {
  /** The job whose result the probe counts towards. It also gives the browser and the device. */
  job: Job;
  /** The section whose account opens the page. `NO_SECTION` is a signed-out visitor. */
  section: string;
  /** The route to open on each version. They differ only for a link that leads elsewhere on the head. */
  path: Record<Side, string>;
}
