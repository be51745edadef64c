import type { Job } from '../results/job.ts';
import type { Causes, TrialResult } from './causes.ts';
import type { ProbeChooser } from './choosing/probe-chooser.ts';
import type { Looker } from './looking/looker.ts';
import type { Probe } from './probe.ts';
import type { Trial } from './trial.ts';
import type { Learned } from './turns.ts';
import type { Side, Versions } from './version.ts';

/** For a caller that follows up on particular differences. */
export interface ComparisonHooks {
  /** Probes to carry out for a route, whichever others are chosen. */
  alsoProbe?(job: Job): Probe[];
  /** Gets each job's trials. `causes` says which of their differences count. */
  onTrials?(trials: Trial[], causes: Causes): void;
}

/** What all the batches of one comparison share. */
export interface Comparison extends Learned, ComparisonHooks {
  versions: Versions;
  lookers: Record<Side, Looker>;
  chooser: ProbeChooser;
  /** What differs on the pages that were opened with no write before, by `placeOf`. */
  atSeed: Map<string, TrialResult>;
  /** Whether a flow or a real press has run, so that the data has to be reset at the end. */
  hasWritten?: boolean;
}
