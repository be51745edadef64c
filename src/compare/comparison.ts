import type { ProbeChooser } from './choosing/probe-chooser.ts';
import type { Looker } from './looking/looker.ts';
import type { Trial } from './trial.ts';
import type { Learned } from './turns.ts';
import type { Side, Versions } from './version.ts';

/** What all the batches of one comparison share. */
export interface Comparison extends Learned {
  versions: Versions;
  lookers: Record<Side, Looker>;
  chooser: ProbeChooser;
  /** The trials of the pages that were opened with no write before, by `placeOf`. */
  atSeed: Map<string, Trial>;
  /** Whether a flow or a real press has run, so that the data has to be reset at the end. */
  hasWritten?: boolean;
}
