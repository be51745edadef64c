import type { Control } from '../../browser/view/controls.ts';
import type { Input } from '../../browser/view/inputs.ts';
import type { Capture } from '../capture.ts';
import type { Probe } from '../probe.ts';
import type { PageSources } from './sources.ts';

/** A request to carry out a probe on one version. */
export interface Look {
  probe: Probe;
  /** Asks for a screenshot, in which these lines of text are marked. */
  marks?: string[];
  /** Further probes are chosen from this page, so its `usables` and `sources` are read too. */
  leadsOn?: boolean;
}

export interface Usables {
  controls: Control[];
  inputs: Input[];
}

/** The result of a `Look`. */
export interface Seen {
  /** Missing if the probe could not be carried out, for the reason in `obstacle`. */
  capture?: Capture;
  obstacle?: string;
  usables?: Usables;
  sources?: PageSources;
  screenshot?: Buffer;
  /** For a probe with `fetch`, in place of a capture: a hash of the server's answer. */
  fingerprint?: string;
}
